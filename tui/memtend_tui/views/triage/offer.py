"""The fixes on offer for a row or a set of ticks, and which of them is picked."""

import re
from collections.abc import Hashable, Iterator, Sequence

from memtend_engine.audit import Choice, can_archive, choices_for, has_tag
from memtend_engine.findings import PROPOSAL, Finding, Tag
from memtend_engine.model import Role, Snapshot
from memtend_engine.store import measure
from memtend_engine.text import LineKind
from memtend_tui.keymap import VIEWS
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.text import ACCENT, CAUTION, QUIET, line

_MUCH_OWN_TEXT = 0.5
_OF_THE_WHOLE_FILE = ("delete", "archive", "sink")


class Offer:
    """Only a recommended fix is picked unasked. A pick is held by what it does, so a scan cannot swap it."""

    def __init__(self, snapshot: Snapshot, findings: Sequence[Finding], picked: Hashable = None) -> None:
        self._snapshot, self.findings = snapshot, findings
        self.can_sweep = _leads_to_sweep(snapshot, findings[0])
        self.choices = choices_for(findings)
        names = [self._name(choice) for choice in self.choices]
        self._default = 0 if self.choices and self.choices[0].recommended else None
        self.is_picked = picked in names
        self.position = names.index(picked) if self.is_picked else self._default
        if picked is not None and not self.is_picked:
            self.position = None

    def _name(self, choice: Choice) -> Hashable:
        return choice.kind, choice.fixes[0][1].title if len(self.findings) == 1 else choice.recommended

    @property
    def choice(self) -> Choice | None:
        return None if self.position is None else self.choices[self.position]

    @property
    def picked(self) -> Hashable:
        return self._name(self.choice) if self.choice and self.is_picked else None

    def step(self, steps: int, *, from_none: bool) -> None:
        """Where nothing is recommended, the way round leads back to the list of choices."""
        stops: list[int | None] = [*range(len(self.choices))]
        if self._default is None or from_none or self.position is None:
            stops.append(None)
        self.position = stops[(stops.index(None if from_none else self.position) + steps) % len(stops)]
        self.is_picked = self.position is not None

    @property
    def heading(self) -> str:
        if self.choice is None or self.position is None:
            return "Your call"
        if self.choice.kind == PROPOSAL:
            return f"Proposed{self._reach(self.choice)}"
        number = f" {self.position + 1}/{len(self.choices)}" if self.choices[1:] else ""
        return f"Fix{number}{self._reach(self.choice)}: {_title(self.choice)}"

    def _reach(self, choice: Choice) -> str:
        if len(self.findings) == 1:
            return ""
        return (
            f" for {len(choice.fixes):,} of {len(self.findings):,}"
            if choice.left
            else f" for all {len(choice.fixes):,}"
        )

    def _reached(self, choice: Choice) -> str:
        reach = self._reach(choice).strip()
        return f"{reach}: {_title(choice)}" if reach else _title(choice)

    def lines(self, obstacle: str = "", *, is_habit: bool = False) -> Iterator[Line]:
        """What the user can do where no fix is picked. `obstacle` is why the recommended one is not."""
        first, is_single = self.findings[0], len(self.findings) == 1
        document = self._snapshot.documents.get(first.path)
        if obstacle:
            yield line((obstacle, CAUTION))
        if is_single and first.is_from_agent:
            yield from _verdicts(first)
            return
        if is_habit:
            yield _option("i", "accept it as your habit, in new files too")
        if self.can_sweep:
            yield _option("enter", "open the sweep, and choose what to archive")
        elif not is_single:
            yield _option("enter", "go through them one by one")
        elif first.view in VIEWS:
            yield _option("enter", f"open it in {VIEWS[first.view]}")
        if has_tag(first, Tag.ROOM):
            yield _option("Y", "reword the index's summaries yourself, with a live count")
        if is_single and document:
            yield _option("e", "edit this sentence" if first.line > 1 else "edit the file")
        for position, choice in enumerate(self.choices):
            yield _option("or" if position else "]", self._reached(choice), is_key=not position)
        kinds = {choice.kind for choice in self.choices}
        if is_single and document and can_archive(document) and "archive" not in kinds:
            yield _option("X", "archive the memory")
        if is_single and has_tag(first, Tag.STALE) and "verify" not in kinds:
            yield _option("v", "it is still true")
        if is_single and document:
            yield _option("T", "ask your agent to propose a fix")
        yield _option("x", "dismiss it as fine" if is_single else "dismiss them all as fine")


def _leads_to_sweep(snapshot: Snapshot, finding: Finding) -> bool:
    """Not from an index that is full of its own text, where archiving cannot help."""
    index = snapshot.find(finding.path)
    if finding.view != "sweep" or index is None or index.role is not Role.INDEX:
        return finding.view == "sweep"
    own_text = [text for text in index.index_lines if text.kind is not LineKind.ENTRY]
    if measure(index, own_text, snapshot.settings).share < _MUCH_OWN_TEXT:
        return True  # the usual case, and much quicker than trying it
    from memtend_engine.features.sweep import needs_more_than_archiving

    return not needs_more_than_archiving(snapshot, index)


def _verdicts(row: Finding) -> Iterator[Line]:
    if row.is_question:
        yield _option("a", "answer it; your agent gets the answer in its next brief")
    elif row.fixes:
        yield _option("]", "see the change all the same")
    yield _option("x", "reject it for good")


def _title(choice: Choice) -> str:
    finding, fix = choice.fixes[0]
    if choice.kind in _OF_THE_WHOLE_FILE and (verb := re.match(r"(\w+) it\b", fix.title)):
        # Under a finding about a file of the code, "it" would seem to be that one.
        count = len({each.path for each, _ in choice.fixes})
        what = f"{count:,} memories" if count > 1 else finding.path.rpartition("/")[2]
        return f"{verb[1]} {what}{fix.title[verb.end() :]}"
    return fix.title + (", and so on" if any(other.title != fix.title for _, other in choice.fixes) else "")


def _option(key: str, words: str, *, is_key: bool = True) -> Hanging:
    return Hanging(line((f" {key:5} ", f"bold {ACCENT}" if is_key else QUIET)), line(words), wrap=False)
