"""What a proposal comes to: the sentences that the agent would newly believe, and what would leave its memory."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.changes.orders import changed_orders
from memtend_engine.features.changes.outside_changes import OutsideChange
from memtend_engine.features.pins.standing import pins_on
from memtend_engine.matching.lost_text import Loss
from memtend_engine.matching.opposites import EXCLUDER, inverts_its_list
from memtend_engine.matching.paraphrase import comparable_words
from memtend_engine.matching.plan_losses import losses
from memtend_engine.matching.sayings import Saying, sayings, unlinked
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Plan
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.labels import short_name
from memtend_engine.text.diff import opcodes, shared_ends
from memtend_engine.text.language import gives_order, may_give_orders
from memtend_engine.text.progress import open_words
from memtend_engine.text.word_lists import ADVICE, FORBIDDEN, LIMITING, ORDER
from memtend_engine.text.words import counted, fold, listed, shorten
from memtend_engine.tidy.edits import paths_of
from memtend_engine.tidy.evidence import found_evidence
from memtend_engine.tidy.format import Fields, Proposal, masked

NO_EVIDENCE = "The agent gave no evidence."
LAPSED = "no longer holds"
_ORDER = lazy_pattern(rf"(?i)\b(?:{ORDER}|{ADVICE}|{FORBIDDEN})\b")
_ADDRESS = lazy_pattern(r"(?<=\]\()\w+://[^\s)]+")
_LIMITING = lazy_pattern(rf"{EXCLUDER.pattern}|\b(?:{LIMITING})\b")
_PIECE = lazy_pattern(r"\w+|\W")
_FEWEST_WORDS_LEFT = 4


class Addition(NamedTuple):
    text: str
    aside: str
    """Where it stands, if it would be misread without that."""
    is_pressing: bool
    """It gives an order or calls something open, so it does most harm if it is false."""
    evidence: list[str]
    cut: str = ""
    """What goes from the old text, if it is otherwise the same."""

    @property
    def cuts_a_limit(self) -> bool:
        return bool(_LIMITING.search(self.cut.lower())) or gives_order(self.cut)

    @property
    def is_cut(self) -> bool:
        """What is left means what it meant: a whole clause went, or words that did not deny or limit it."""
        return bool(self.cut) and (";" in (self.cut[0], self.cut[-1]) or not self.cuts_a_limit)

    @property
    def in_words(self) -> str:
        return " ".join(self.text.split()) + (f" ({self.aside})" if self.aside else "")


class Summary(NamedTuple):
    size: str
    """The words before and after, or where they move."""
    adds: list[Addition]
    other_evidence: list[str]
    kept: str
    """A sentence that says where the former text is, if it goes to the archive."""
    is_plain: bool
    """It adds no sentence, discards no order and its evidence holds, so it may be accepted with others of its kind."""
    is_move: bool
    """Text only moves, word for word."""
    takes: list[str]
    """The orders, prohibitions and limits that go."""
    notes: list[str]
    """Sentences on what changes file, and on the other words that are cut."""


def summary_of(snapshot: Snapshot, plan: Plan, proposals: Sequence[Proposal]) -> Summary:
    before, after = _live(map(snapshot.documents.get, plan.outcome)), _live(plan.outcome.values())
    named = {path for proposal in proposals for path in paths_of(snapshot.project, proposal)}
    edited = (new for new in after if new.path in named and new.path in snapshot.documents)
    adds = [add for new in edited for add in _field_changes(snapshot.documents[new.path], new)]
    adds += _additions(before, after)
    for add in adds:
        add.evidence.extend(_beside(_evidence_line(snapshot, pin.evidence)) for pin in pins_on(snapshot, add.text))
    others = [line for proposal in proposals for line in _placed_evidence(snapshot, masked(proposal), adds)]
    old, new = ({d.path: len(d.body.split()) for d in side} for side in (before, after))
    # The index and the files that are only relinked would drown the figures.
    paths = [path for path in plan.outcome if path in named or path not in old] or list(plan.outcome)
    size = f"{sum(old.get(path, 0) for path in paths):,} → {counted(sum(new.get(path, 0) for path in paths), 'word')}"
    grown = {path: words for path in paths if (words := new.get(path, 0) - old.get(path, 0)) > 0}
    ops = {edit["op"] for proposal in proposals for edit in proposal.edits}
    if moves := bool(grown and ops and ops <= {"move", "refile"}):
        size = f"moves {counted(sum(grown.values()), 'word')} to {listed([p.rpartition('/')[2] for p in grown], 1)}"
    archived = ["/".join(path.split("/")[-2:]) for path in _archived(snapshot, plan)]
    kept = f"The former text is kept in {listed(archived)}." if archived else ""
    cuts = [(add, f"“{add.cut.strip(' ;,')}”, which leaves “{shorten(add.text, 60)}”") for add in adds if add.cut]
    takes = [*_lost_orders(snapshot, plan, adds), *(said for add, said in cuts if add.cuts_a_limit)]
    notes = [*_arrivals(snapshot, before, after), *(f"It cuts {said}" for add, said in cuts if not add.cuts_a_limit)]
    is_plain = not adds and not any(line.startswith(LAPSED) for line in others) and bool(archived or not takes)
    return Summary(size, adds, others, kept, is_plain, moves and is_plain and not takes, takes, notes)


def _lost_orders(snapshot: Snapshot, plan: Plan, adds: Sequence[Addition]) -> list[str]:
    """One that is only reworded shows among the new sentences, and one that another file has too does not go."""
    sides = ((path, snapshot.documents.get(path), new) for path, new in plan.outcome.items())
    changes = [OutsideChange(path, old.raw if old else None, new.raw if new else None) for path, old, new in sides]
    cut = tuple(add.text.replace("**", "") for add in adds if add.cut and add.cuts_a_limit)
    orders = [
        order.old.text
        for order in changed_orders(snapshot, changes)
        if order.old and not order.texts[1].endswith(cut)
        if order.kind != "reworded" or any(gives_order(was) and not gives_order(now) for was, now in order.stretches)
    ]
    lost = tuple(loss.text.replace("**", "") for loss in what_goes(snapshot, plan)) if orders else ()
    return [text for text in orders if text.endswith(lost)]


def _arrivals(snapshot: Snapshot, before: Sequence[Document], after: Sequence[Document]) -> Iterator[str]:
    homes: dict[tuple[str, ...], list[str]] = {}
    for document, words, _ in _said(before):
        homes.setdefault(words, []).append(document.path)
    lines: dict[tuple[str, str], set[int]] = {}
    for document, words, saying in _said(after):
        if len(words) >= _FEWEST_WORDS_LEFT and words in homes and document.path not in homes[words]:
            lines.setdefault((homes[words][0], document.path), set()).add(saying.line)
    for paths, numbers in lines.items():
        origin, into = (short_name(snapshot, path) for path in paths)
        yield f"It puts {counted(len(numbers), 'line')} of {origin} into {into}."


def what_goes(snapshot: Snapshot, plan: Plan) -> list[Loss]:
    """The plan's losses, were it not for what it puts in the archive."""
    archived = _archived(snapshot, plan)
    outcome = {path: document for path, document in plan.outcome.items() if path not in archived}
    return losses(
        snapshot, replace(plan, changes=tuple(c for c in plan.changes if c.path not in archived), outcome=outcome)
    )


def evidence_lines(snapshot: Snapshot, proposal: Proposal) -> list[str]:
    return [_evidence_line(snapshot, item) for item in masked(proposal).evidence]


def _evidence_line(snapshot: Snapshot, item: Fields) -> str:
    try:
        return found_evidence(snapshot, item)
    except Refusal as refusal:
        return f"{LAPSED}  {refusal}"


def _live(documents: Iterable[Document | None]) -> list[Document]:
    return [document for document in documents if document and not is_put_away(document)]


def _archived(snapshot: Snapshot, plan: Plan) -> list[str]:
    return [path for path, new in plan.outcome.items() if new and is_put_away(new) and path not in snapshot.documents]


def _fields(document: Document) -> dict[str, str]:
    header = document.header
    return {
        field.key: field.text
        for field in (*(header.second.fields if header.second else ()), *header.fields)
        if field.value and field.key != "description" and (field.key, field.value) != ("name", document.stem)
    }


def _field_changes(before: Document, after: Document) -> Iterator[Addition]:
    """A field decides how a file is loaded and trusted, so losing one is as new as gaining one."""
    old, new = _fields(before), _fields(after)
    for key in old | new:
        if unlinked(old.get(key, "")) != unlinked(new.get(key, "")):
            said = f"{key}: {new[key]}" if key in new else f"no {key}"
            yield Addition(f"The header of {after.file_name} has “{said}”.", "", False, [])


def _said(documents: Sequence[Document]) -> Iterator[tuple[Document, tuple[str, ...], Saying]]:
    for document in documents:
        for saying in sayings(document):
            # memtend marks the index line of a superseded memory itself.
            text = saying.text.removeprefix("SUPERSEDED: ") if saying.kind == "hook" else saying.text
            if saying.kind != "field":
                words = comparable_words(unlinked(text), saying.kind == "code")
                yield document, (*words, *_ADDRESS.findall(text)), saying


def _setting(saying: Saying) -> tuple[object, ...]:
    """What around a sentence decides its meaning, wherever it stands."""
    return *(comparable_words(unlinked(lead)) for lead in saying.lead_ins[-1:]), _is_inverted(saying)


def _is_inverted(saying: Saying) -> bool:
    return any(map(inverts_its_list, (*saying.headings[-1:], *saying.lead_ins[-1:])))


def _additions(before: Sequence[Document], after: Sequence[Document]) -> list[Addition]:
    """An old sentence is new under another lead-in, or under another of its own file's headings."""
    known: dict[tuple[str, ...], list[tuple[Document, Saying]]] = {}
    headings = set()
    for document, words, saying in _said(before):
        known.setdefault(words, []).append((document, saying))
        headings.add((document.path, saying.headings[-1:]))
    said = list(_said(after))
    staying = {words for _, words, _ in said}
    gone = [old for words, olds in known.items() if words not in staying for old in olds]
    new: dict[object, list[Addition]] = {}
    for document, words, now in sorted(said, key=lambda it: (it[2].kind == "heading", it[2].kind != "hook")):
        home = document.path if now.headings and (document.path, now.headings[-1:]) in headings else None
        if not any(_stands_as(old, now, home) for old in known.get(words, ())):
            context = (*now.headings[-1:], *now.lead_ins[-1:])[-1:] if words in known or _is_inverted(now) else ()
            aside = f"under “{shorten(context[0], 50)}”" if context else _entry_of(document, now)
            olds = [old for old in gone if old[1].kind == now.kind]
            if now.kind == "code":
                pieces = _new_lines(document, now, [old for old in olds if _stands_as(old, now, home)])
            else:
                cuts = (cut for old in olds if (cut := _cut(old[1], now)) and _stands_as(old, now, home))
                pieces = [(now.text, next(cuts, ""))]
            adds = [Addition(text, aside, _is_pressing(text) or _is_inverted(now), [], cut) for text, cut in pieces]
            new.setdefault((words, context), adds)
    every = (add for adds in new.values() for add in adds)
    return sorted(every, key=lambda add: (not add.is_pressing, not may_give_orders(add.text)))


def _stands_as(old: tuple[Document, Saying], now: Saying, home: str | None) -> bool:
    """Within the file `home`, it must also have kept its heading."""
    document, was = old
    return (document.path != home or was.headings[-1:] == now.headings[-1:]) and _setting(was) == _setting(now)


def _entry_of(document: Document, saying: Saying) -> str:
    entries = document.index_lines[saying.line - 1].entries if saying.kind == "hook" else ()
    titles = (entry.links[0].label or entry.links[0].target for entry in entries if saying.text in entry.text)
    return next((f"in the entry “{shorten(title, 50)}”" for title in titles if saying.text not in title), "")


def _cut(was: Saying, now: Saying) -> str:
    """The one stretch of `was` that `now` lacks, if that is all the difference."""
    half = len(now.text) // 2
    is_alike = was.text.startswith(now.text[:half]) or was.text.endswith(now.text[half:])
    if not (is_alike and _FEWEST_WORDS_LEFT <= len(now.text.split()) < len(was.text.split())):
        return ""
    old, new = _PIECE.findall(was.text), _PIECE.findall(now.text)
    head, tail = shared_ends(old, new)
    return "".join(old[head : len(old) - tail]).strip() if head + tail == len(new) else ""


def _new_lines(document: Document, code: Saying, olds: Sequence[tuple[Document, Saying]]) -> list[tuple[str, str]]:
    """Against the old block that is most like it. One that only loses lines is given as a cut."""
    new = _lines_of(document, code)
    old = max((_lines_of(*each) for each in olds), key=lambda lines: len({*lines} & {*new}), default=[])
    changed = [stretch for stretch in opcodes(old, new) if not stretch.equal]
    cut = "; ".join(text for stretch in changed for text in old[stretch.start : stretch.end])
    added = [(text, "") for stretch in changed for text in new[stretch.new_start : stretch.new_end]]
    return added or [(f"the rest of a code block in {document.file_name}", cut)]


def _lines_of(document: Document, code: Saying) -> list[str]:
    block = next(block for block in reversed(document.blocks) if block.line <= code.line)
    lines = (" ".join(text.split()) for text in document.text[block.start : block.end].split("\n"))
    return [text for text in lines if text]


def _is_pressing(text: str) -> bool:
    return bool(_ORDER.search(text) or open_words(text))


def _placed_evidence(snapshot: Snapshot, proposal: Proposal, adds: Sequence[Addition]) -> Iterator[str]:
    """Puts each piece that no pin has placed beside the sentence most like it, and yields the rest."""
    for item in proposal.evidence:
        line, terms = _evidence_line(snapshot, item), _terms(item.get("quote") or " ".join(item.values()))
        best = max((add for add in adds if not add.is_cut), key=lambda add: len(terms & _terms(add.text)), default=None)
        if any(_beside(line) in add.evidence for add in adds):
            continue
        # One shared word, such as the project's name, does not make it evidence for that sentence.
        if best and terms and len(terms & _terms(best.text)) >= min(len(terms), 2):
            best.evidence.append(_beside(line))
        else:
            yield line


def _beside(line: str) -> str:
    return line.removeprefix("quote found  ")


def _terms(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]{4,}|\d{2,}", fold(text)))
