"""All that can be decided about a row, each choice with its key, and which fix is picked."""

from collections.abc import Hashable, Iterator, Sequence

from memtend_engine.audit import Choice, can_archive, choice_in_brief, choice_title, choices_for, has_tag
from memtend_engine.findings import Finding, Tag
from memtend_engine.model import Snapshot
from memtend_tui.keymap import FIX_KEYS, SPARE_KEYS, VIEWS

_SCREENS = {"sweep": "choose what to archive", "fit": "choose how small", "sections": "choose sections to move"}


class Offer:
    """Only a recommended fix is picked unasked. A pick is held by what it does, so a scan cannot swap it."""

    def __init__(self, snapshot: Snapshot, findings: Sequence[Finding], picked: Hashable = None) -> None:
        self._snapshot, self.findings = snapshot, findings
        self.choices = choices_for(findings)
        names = [self._name(choice) for choice in self.choices]
        self._default = 0 if self.choices and self.choices[0].recommended else None
        self.is_picked = picked in names
        self.position = names.index(picked) if self.is_picked else self._default
        if picked is not None and not self.is_picked:
            self.position = None
        self.keys: dict[str, str] = {}
        for position, choice in enumerate(self.choices):
            usual = FIX_KEYS.get(choice.kind, "")
            if key := next((key for key in usual + SPARE_KEYS if key not in self.keys), None):
                self.keys[key] = f"choose:{position}"

    def _name(self, choice: Choice) -> Hashable:
        return choice.kind, choice.fixes[0][1].title if len(self.findings) == 1 else choice.recommended

    @property
    def choice(self) -> Choice | None:
        return None if self.position is None else self.choices[self.position]

    @property
    def picked(self) -> Hashable:
        return self._name(self.choice) if self.choice and self.is_picked else None

    def pick(self, position: int | None) -> None:
        self.position, self.is_picked = position, position is not None

    def step(self, steps: int, *, from_none: bool) -> None:
        """Where nothing is recommended, the way round leads back to no pick."""
        stops: list[int | None] = [*range(len(self.choices))]
        if self._default is None or from_none or self.position is None:
            stops.append(None)
        self.pick(stops[(stops.index(None if from_none else self.position) + steps) % len(stops)])

    @property
    def heading(self) -> str:
        if self.choice is None:
            return ""
        if (first := self.choice.fixes[0][0]).is_from_agent:
            return f"Proposed{self._reach(self.choice)}" if self.findings[1:] else first.message
        return f"Fix{self._reach(self.choice)}: {choice_title(self.choice)}"

    def _reach(self, choice: Choice) -> str:
        if len(self.findings) == 1:
            return ""
        count = len(choice.fixes)
        return f" for {count:,} of {len(self.findings):,}" if choice.left else f" for all {count:,}"

    def answers(self, *, can_apply: bool, is_habit: bool, in_full: bool = False) -> Iterator[tuple[str, str]]:
        """(action, words) for every choice. The fix that is showing has the action `apply`."""
        first, is_single = self.findings[0], len(self.findings) == 1
        if all(row.is_from_agent for row in self.findings):
            yield from self._verdicts(can_apply)
            return
        for position, choice in enumerate(self.choices):
            words = choice_title(choice) if in_full else choice_in_brief(choice, self.choices)
            yield "apply" if can_apply and position == self.position else f"choose:{position}", words
        document = self._snapshot.documents.get(first.path) if is_single else None
        if first.view in _SCREENS:
            yield "open", _SCREENS[first.view]
        elif not is_single:
            yield "open", "one by one"
        elif first.view in VIEWS:
            yield "open", f"open in {VIEWS[first.view]}"
        if has_tag(first, Tag.ROOM):
            yield "reword", "reword the summaries"
        if document:
            yield "edit", "edit"
        if document and can_archive(document) and not self.choices:
            yield "archive", "archive"
        if is_habit:
            yield "habit", "it is my habit"
        yield "dismiss", "it is fine" if is_single else "they are fine"

    def _verdicts(self, can_apply: bool) -> Iterator[tuple[str, str]]:
        if self.findings[0].is_question and not self.findings[1:]:
            yield "apply", "answer it, for your agent's next brief"
        elif can_apply:
            yield from (("apply", "accept"), ("open", "see what goes"), ("edit", "edit first"))
        elif self.choices:
            yield "choose:0", "see the change"
        yield "dismiss", "reject for good"
