"""What a proposal comes to: the sentences that the agent would newly believe, and what would leave its memory."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memtend_engine.errors import Refusal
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
from memtend_engine.text.language import may_give_orders
from memtend_engine.text.progress import open_words
from memtend_engine.text.word_lists import ADVICE, FORBIDDEN, ORDER
from memtend_engine.text.words import counted, fold, listed, shorten
from memtend_engine.tidy.edits import paths_of
from memtend_engine.tidy.evidence import found_evidence
from memtend_engine.tidy.format import Fields, Proposal, masked

NO_EVIDENCE = "The agent gave no evidence."
LAPSED = "no longer holds"
_ORDER = lazy_pattern(rf"(?i)\b(?:{ORDER}|{ADVICE}|{FORBIDDEN})\b")
_ADDRESS = lazy_pattern(r"(?<=\]\()\w+://[^\s)]+")
_LIMITING = lazy_pattern(
    rf"{EXCLUDER.pattern}|\b(?:if|when|while|only|unless|until|before|after|except|than|or|may|might|was|were)\b"
)
_FEWEST_WORDS_LEFT = 4


class Addition(NamedTuple):
    text: str
    under: str
    """The lead-in or heading without which it would be misread."""
    is_pressing: bool
    """It gives an order or calls something open, so it does most harm if it is false."""
    evidence: list[str]
    is_cut: bool = False
    """It is an old sentence less some words, none of which denies or limits the rest."""

    @property
    def in_words(self) -> str:
        return " ".join(self.text.split()) + (f" (under “{shorten(self.under, 50)}”)" if self.under else "")


class Summary(NamedTuple):
    size: str
    """The words before and after, or where they move."""
    adds: list[Addition]
    other_evidence: list[str]
    kept: str
    """A sentence that says where the former text is, if it goes to the archive."""
    is_plain: bool
    """It adds no sentence and its evidence holds, so it may be accepted with others of its kind."""
    is_move: bool
    """Text only moves, word for word."""

    @property
    def cuts(self) -> str:
        """What a short review says in place of the sentences that are only cut."""
        count = sum(add.is_cut for add in self.adds)
        return f"Some words are cut from {counted(count, 'sentence')}." if count else ""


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
    is_plain = not adds and not any(line.startswith(LAPSED) for line in others)
    return Summary(size, adds, others, kept, is_plain, moves and is_plain)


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
        field.key: field.value if isinstance(field.value, str) else ", ".join(field.value)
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


def _said(documents: Sequence[Document]) -> Iterator[tuple[str, tuple[str, ...], Saying]]:
    for document in documents:
        for saying in sayings(document):
            # memtend marks the index line of a superseded memory itself.
            text = saying.text.removeprefix("SUPERSEDED: ") if saying.kind == "hook" else saying.text
            if saying.kind != "field":
                words = comparable_words(unlinked(text), saying.kind == "code")
                yield document.path, (*words, *_ADDRESS.findall(text)), saying


def _setting(saying: Saying) -> tuple[object, ...]:
    """What around a sentence decides its meaning, wherever it stands."""
    return *(comparable_words(unlinked(lead)) for lead in saying.lead_ins[-1:]), _is_inverted(saying)


def _is_inverted(saying: Saying) -> bool:
    return any(map(inverts_its_list, (*saying.headings[-1:], *saying.lead_ins[-1:])))


def _additions(before: Sequence[Document], after: Sequence[Document]) -> list[Addition]:
    """An old sentence is new under another lead-in, or under another of its own file's headings."""
    known: dict[tuple[str, ...], list[tuple[str, Saying]]] = {}
    headings = set()
    for path, words, saying in _said(before):
        known.setdefault(words, []).append((path, saying))
        headings.add((path, saying.headings[-1:]))
    new: dict[object, tuple[Saying, bool]] = {}
    for path, words, now in _said(after):
        home = path if now.headings and (path, now.headings[-1:]) in headings else None
        if not _stands_as(known.get(words, ()), now, home):
            context = (*now.headings[-1:], *now.lead_ins[-1:])[-1:] if words in known or _is_inverted(now) else ()
            longer = (old for was in known if now.kind != "code" and _is_cut(was, words) for old in known[was])
            is_cut = _stands_as(longer, now, home)
            new.setdefault((words, context), (now._replace(headings=(), lead_ins=context), is_cut))
    adds = [
        Addition(saying.text, "".join(saying.lead_ins), _is_pressing(saying), [], is_cut)
        for saying, is_cut in sorted(
            new.values(), key=lambda it: (it[0].kind == "heading", not may_give_orders(it[0].text))
        )
    ]
    return sorted(adds, key=lambda add: not add.is_pressing)


def _stands_as(olds: Iterable[tuple[str, Saying]], now: Saying, home: str | None) -> bool:
    """Within the file `home`, it must also have kept its heading."""
    stayed = (was for at, was in olds if at != home or was.headings[-1:] == now.headings[-1:])
    return _setting(now) in map(_setting, stayed)


def _is_cut(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    rest = iter(old)
    if not _FEWEST_WORDS_LEFT <= len(new) < len(old) or not all(word in rest for word in new):
        return False
    return not _LIMITING.search(" ".join(Counter(old) - Counter(new)))


def _is_pressing(saying: Saying) -> bool:
    return bool(_ORDER.search(saying.text) or open_words(saying.text)) or _is_inverted(saying)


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
