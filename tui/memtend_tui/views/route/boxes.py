"""The parts of the routing wizard: what is typed, the rows, and the box that shows what would be written."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual import events

from memtend_engine import Refusal
from memtend_engine.features.routing import (
    NOT_WRITTEN,
    Case,
    Filing,
    Layer,
    Suggestion,
    fact_title,
    filing_intent,
    impact,
    open_details,
)
from memtend_engine.findings import Finding
from memtend_engine.matching import Match
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import visible_diffs
from memtend_engine.workspace import Preview, Workspace
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session
from memtend_tui.widgets.diff import READING_SECONDS, diff_lines, notice_lines
from memtend_tui.widgets.editor import Editor
from memtend_tui.widgets.reader import Hanging, Line, Reader, first_text_line, source_lines
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, GOOD, QUIET, fit, line

_LAYERS = {
    Layer.WIKI: "about the world",
    Layer.CONFIG: "agent behaviour",
    Layer.SESSION: "only for this conversation",
    Layer.SKIP: "in the repository already",
}
INTRODUCTION: tuple[Line, ...] = (
    line("A fact goes where it applies:"),
    line(),
    *(
        Hanging(line((f" {name:<17}", ACCENT)), line((example, QUIET)))
        for name, example in (
            ("Some files", "“When editing db/*.sql, always add an index.”"),
            ("This project", "“We chose SQLite for its one file.”"),
            ("All my projects", "“In all my projects, ask before deleting a branch.”"),
        )
    ),
    line(),
    line(("To refile something that is already written, select it and press m.", QUIET)),
)


def draw_match(snapshot: Snapshot, match: Match, width: int) -> Text:
    document = snapshot.find(match.path)
    place = fit(f"{document.label if document else ''}:{match.line}", min(28, width // 2))
    score = (f"{match.score:3}% ", f"bold {CAUTION}" if match.is_same else QUIET)
    return line(score, place, " ", (fit(match.text, width - len(place) - 6), QUIET))


def suggestion_line(suggestion: Suggestion) -> Text:
    lead = ("Suggested: ", f"bold {GOOD}") if suggestion.sure else ("Unsure; perhaps ", f"bold {CAUTION}")
    what = "for some files" if suggestion.case is Case.SCOPED else _LAYERS[suggestion.case.layer]
    return line(lead, f"{'all your projects' if suggestion.everywhere else what}, because {suggestion.reason}.")


def file_lines(action: str, name: str, readers: str, column: int, width: int) -> Iterator[Hanging]:
    """The readers stand in a column, or as near it as they fit, or else whole on the next line."""
    gutter = line((f" {action:<7}", {"create": GOOD, "delete": BAD}.get(action, CAUTION)))
    room = width - len(gutter) - 3 - cell_len(readers)
    if cell_len(name) <= room:
        yield Hanging(gutter, line(fit(name, min(column, room)), (f"  {readers}", QUIET)))
        return
    yield Hanging(gutter, line(name))
    if readers:
        yield Hanging(line(" " * len(gutter)), line((f"seen by {readers}", QUIET)))


_LONGEST_WAIT = 10


class Foreseen(NamedTuple):
    """The lines to show for a filing, and the very plan that they show. Without one, `refusal` says why."""

    filing: Filing
    lines: list[Line]
    preview: Preview | None = None
    warnings: Sequence[Finding] = ()
    needs_reading: bool = False
    refusal: str = ""


class FilingPreview:
    def __init__(self) -> None:
        self.box = Reader()
        self._shown: Foreseen | None = None
        self._is_drawn = asyncio.Event()
        self._changed_at = float("-inf")

    def _shows(self, filing: Filing) -> bool:
        return self._shown is not None and self._shown.filing == filing

    def outdate(self) -> None:
        self._is_drawn.clear()

    def introduce(self, note: Document | None) -> None:
        """`note` is the one whose lesson is about to be typed."""
        if note:
            self.box.show(source_lines(note, first_text_line(note)), title=note.label)
        else:
            self.box.show(INTRODUCTION, title="Where will the next agent look?")

    def explain_key(self, key: str) -> None:
        self.box.show([line(f"Keys type text here. If you meant the key {key}, press esc and then {key}.")], title="")

    async def show(self, shell: Session, filing: Filing, why: Suggestion | None, *, is_review: bool) -> None:
        """`why` is the suggestion, if the filing follows it."""
        new = await in_thread(_foresee, shell.workspace, shell.snapshot, filing, self.box.size.width, is_review)
        self.box.show(
            [suggestion_line(why), *new.lines] if why and not new.needs_reading else new.lines,
            title="Would go to" if not is_review else filing_intent(filing).title if new.preview else "No change",
            keep_place=self._shows(filing),
        )
        if is_review and self._shown and self._shows(filing) and self._shown.lines != new.lines:
            self._changed_at = time.monotonic()
        self._shown = new if is_review else None
        self._is_drawn.set()

    async def settled(self, filing: Filing) -> Foreseen:
        """A key that was typed ahead waits for the plan, and does not count if the plan needs reading."""
        was_seen = self._shows(filing)
        if not was_seen:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_drawn.wait(), _LONGEST_WAIT)
        if self._shown is None or not self._shows(filing):
            raise Refusal("The change was not ready, so nothing was applied.")
        if self._shown.refusal:
            raise Refusal(self._shown.refusal)
        if (self._shown.needs_reading and not was_seen) or time.monotonic() - self._changed_at < READING_SECONDS:
            raise Refusal("Read the change first, then press the key again.")
        return self._shown


def _foresee(workspace: Workspace, snapshot: Snapshot, filing: Filing, width: int, is_review: bool) -> Foreseen:
    """What is lost and what to know, then the files and who sees each, the start-up cost and the diff."""
    try:
        if not filing.is_written:
            raise Refusal(NOT_WRITTEN[filing.case])
        preview = workspace.preview(filing_intent(filing), snapshot)
    except Refusal as refusal:
        return Foreseen(filing, [line((str(refusal), CAUTION))], refusal=str(refusal))
    plan, lost, warnings = preview.plan, preview.losses(), preview.new_warnings() if is_review else []
    effect, diffs = impact(snapshot, plan), visible_diffs(plan, snapshot.project, 1)
    names = [snapshot.project.short(diff.path) for diff in diffs]
    links = {change.path for change in plan.changes if change.is_folder_link}
    lines = list(notice_lines(plan, warnings, lost))
    for diff, name in zip(diffs, names, strict=True):
        action = "link" if diff.path in links else diff.action
        lines += file_lines(action, name, effect.readers.get(diff.path, ""), max(map(cell_len, names)), width)
    lines += [line((effect.start_up, ACCENT)), *diff_lines(diffs, snapshot.project)]
    return Foreseen(filing, lines, preview, warnings, bool(lost or warnings or filing.taken_from))


_DETAILS = {
    "title": ("Title", "names the new file"),
    "why": ("Why?", "the reason; Enter skips"),
    "how": ("How to apply it?", "Enter skips"),
    "schedule": ("How often?", "every Friday at 9, or 0 9 * * 5"),
    "when": ("When to read it?", "for the pointer to a page or a skill"),
    "source": ("Source", "for the Timeline line"),
}


class FactEditor(Editor):
    """Enter is taken here, in turn with the letters, so that it never overtakes the end of the fact."""

    def __init__(self, submitted: Callable[[], object]) -> None:
        super().__init__(numbered=False)
        self._submitted = submitted

    async def _on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.stop()
            event.prevent_default()
            self._submitted()


async def ask_detail(shell: Session, filing: Filing, field: str | None) -> Filing | None:
    """Without a `field`, it first asks which."""
    field = field or await shell.choose("Change", [(title, name) for name, (title, _) in _DETAILS.items()])
    if not field:
        return None
    title, hint = _DETAILS[field]
    value = await shell.ask_text(title, fact_title(filing) if field == "title" else getattr(filing, field), hint)
    change: dict[str, Any] = {field: value}
    return None if value is None else filing._replace(**change)


async def ask_open_details(shell: Session, filing: Filing) -> Filing | None:
    for field in open_details(filing):
        if (answered := await ask_detail(shell, filing, field)) is None:
            return None
        filing = answered
    return filing
