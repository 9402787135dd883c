"""The orders and prohibitions that others removed, reworded or added, and taking one such edit back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.changes.outside_changes import OutsideChange
from memtend_engine.matching.opposites import NEGATOR
from memtend_engine.matching.paraphrase import comparable_words
from memtend_engine.matching.sayings import sayings, unlinked
from memtend_engine.matching.scores import closest_spelling
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.customs import is_put_away
from memtend_engine.text.diff import opcodes
from memtend_engine.text.encoding import encode_like
from memtend_engine.text.language import forbids, gives_order
from memtend_engine.text.lines import join_like, split_lines
from memtend_engine.text.word_lists import DO_NOT, FORBIDDEN

_REWORDED = 66
_FORBIDDING_LABEL = lazy_pattern(rf"(?i)\W*(?:\w+ )?(?:{DO_NOT}|{FORBIDDEN}|avoid)(?: do(?: this)?)?\W*")
_EXCEPTION = lazy_pattern(r"\b(?:unless|except|without|until|should|avoid|usually|try to)\b")


class Said(NamedTuple):
    """Secrets in it are masked. `lines` are those of its paragraph or item."""

    text: str
    line: int
    lines: range
    words: tuple[str, ...]
    forbids: bool


class ChangedOrder(NamedTuple):
    change: OutsideChange
    old: Said | None
    new: Said | None

    @property
    def texts(self) -> tuple[str, str]:
        return self.old.text if self.old else "", self.new.text if self.new else ""

    @property
    def line(self) -> int:
        """In the file as it is now, or as it was if the order has gone."""
        return next(said.line for said in (self.new, self.old) if said)

    @property
    def is_prohibition(self) -> bool:
        return any(said and said.forbids for said in (self.old, self.new))

    @property
    def kind(self) -> Literal["removed", "weakened", "reworded", "added"]:
        old, new = self.old, self.new
        if not (old and new):
            return "removed" if old else "added"
        denials, exceptions = ([len(p.findall(t.lower())) for t in self.texts] for p in (NEGATOR, _EXCEPTION))
        is_softer = not new.forbids or denials[1] < denials[0] or exceptions[1] > exceptions[0]
        return "weakened" if old.forbids and is_softer else "reworded"

    @property
    def title(self) -> str:
        return f"{'Prohibition' if self.is_prohibition else 'Order'} {self.kind}"

    @property
    def stretches(self) -> list[tuple[str, str]]:
        """The old and the new text, cut alike into runs of words. A run that stayed is the same on both sides."""
        old, new = map(str.split, self.texts)
        return [(" ".join(old[c.start : c.end]), " ".join(new[c.new_start : c.new_end])) for c in opcodes(old, new)]


def changed_orders(snapshot: Snapshot, changes: Sequence[OutsideChange]) -> list[ChangedOrder]:
    """Removed and weakened prohibitions first. What only moved to another file, or was wrapped anew, is left out."""
    sides = [(change, *_differing(snapshot, change)) for change in changes]
    left = {said.words for _, old, _ in sides for said in old}
    came = {said.words for _, _, new in sides for said in new}
    found: dict[object, ChangedOrder] = {}
    for change, old, new in sides:
        gone, fresh = [s for s in old if s.words not in came], [s for s in new if s.words not in left]
        for was, now in _paired(gone, fresh):
            if any(said and (said.forbids or gives_order(said.text)) for said in (was, now)):
                found.setdefault((was and was.words, now and now.words), ChangedOrder(change, was, now))
    return sorted(found.values(), key=_rank)


def _differing(snapshot: Snapshot, change: OutsideChange) -> tuple[list[Said], list[Said]]:
    """What only the old text says, and what only the new. A side that cannot be read proves no difference."""
    if any(_document(snapshot, change.path, raw or b"").problem for raw in (change.before, change.after)):
        return [], []
    old, new = (_said(snapshot, change.path, raw) for raw in (change.before, change.after))
    kept = {said.words for said in old} & {said.words for said in new}
    return [said for said in old if said.words not in kept], [said for said in new if said.words not in kept]


def _rank(order: ChangedOrder) -> tuple[bool, int, bool]:
    kind = ("weakened", "removed", "reworded", "added").index(order.kind)
    return not (order.is_prohibition and kind < 2), kind, not order.is_prohibition


def _document(snapshot: Snapshot, path: str, raw: bytes) -> Document:
    now = snapshot.documents.get(path) or snapshot.new_document(path, b"")
    return now if now.raw == raw else replace(now, raw=raw, known_secrets=tuple(snapshot.known_secrets))


def _said(snapshot: Snapshot, path: str, raw: bytes | None) -> list[Said]:
    """What lies in an archive no longer binds the agent."""
    document = _document(snapshot, path, raw or b"")
    spans = (block.lines(document.text) for block in document.blocks)
    lines, found = {number: span for span in spans for number in span}, []
    for saying in sayings(document) if not is_put_away(document) else ():
        # An item under "Never:" is a prohibition only with those words.
        labels = [it for it in saying.context[-1:] if _FORBIDDING_LABEL.fullmatch(it)]
        text = ": ".join([*(label.strip("*: ") for label in labels), saying.text]).replace("**", "")
        if saying.kind not in ("code", "field") and len(text.split()) > 2:
            span = lines.get(saying.line, range(saying.line, saying.line + 1))
            bans = forbids(text, among_rules=document.role is Role.INSTRUCTIONS or document.type == "feedback")
            found.append(Said(text, saying.line, span, comparable_words(unlinked(text)), bans))
    return found


def _paired(gone: list[Said], fresh: list[Said]) -> Iterator[tuple[Said | None, Said | None]]:
    """Each old sentence with the new one that holds it whole, or else is most like it. Orders choose first."""
    left = {" ".join(said.words): said for said in fresh}
    for was in sorted(gone, key=lambda said: not gives_order(said.text)):
        words, others = " ".join(was.words), list(left)
        at = next((n for n, other in enumerate(others) if words in other or other in words), None)
        at = closest_spelling(words, others, _REWORDED) if at is None else at
        yield was, None if at is None else left.pop(others[at])
    yield from ((None, now) for now in left.values())


def putting_back(order: ChangedOrder) -> Intent:
    """For a file that was edited. Other changes stay, unless they are in the order's own paragraph or item."""
    path, before, after = order.change

    def edit(edits: Edits) -> None:
        if edits.document(path).raw != after:
            raise Refusal(f"{edits.short(path)} has changed again. Open the changes afresh")
        earlier, current = (_document(edits.snapshot, path, raw or b"").unmasked for raw in (before, after))
        old, new = split_lines(earlier), split_lines(current)
        was, now = (_said(edits.snapshot, path, raw) for raw in (before, after))
        back, out = _own_lines(order.old, was, order.new, now), _own_lines(order.new, now, order.old, was)
        lines = []
        for code in opcodes(old, new):
            came = list(enumerate(new[code.new_start : code.new_end], code.new_start + 1))
            went = list(enumerate(old[code.start : code.end], code.start + 1))
            if code.equal:
                lines += [text for _, text in came]
            else:
                lines += [text for n, text in went if n in back or (not text.strip() and {n - 1, n + 1} & back)]
                lines += [text for n, text in came if n not in out and (text.strip() or not {n - 1, n + 1} & out)]
        edits.write_bytes(path, encode_like(after or before or b"", join_like(current, lines)))

    return Intent(f"Take back an edit of {path.rpartition('/')[2]}", edit, kind="restore")


def _own_lines(said: Said | None, side: list[Said], other: Said | None, other_side: list[Said]) -> set[int]:
    """Those of its paragraph, or of the one that has the rest of the other side's paragraph."""
    rest = {each.words for each in other_side if other and each.lines == other.lines}
    return {n for each in side if each == said or each.words in rest for n in each.lines}
