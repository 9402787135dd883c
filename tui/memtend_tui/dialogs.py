"""Questions that any view can ask, and the review of a change. Each returns a typed answer."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from rich.text import Text
from textual.app import ComposeResult

from memtend_engine.audit import evident_warnings, new_warnings
from memtend_engine.findings import Finding
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Plan, visible_diffs
from memtend_engine.store import short_name
from memtend_tui.jobs import computed
from memtend_tui.widgets.box import Box, set_title
from memtend_tui.widgets.diff import READING_SECONDS, diff_lines, notice_lines, size_of
from memtend_tui.widgets.field import Field
from memtend_tui.widgets.reader import Line, Reader, first_text_line
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog
from memtend_tui.widgets.text import QUIET, fit, line

if TYPE_CHECKING:
    from memtend_engine.matching import Loss


Value = TypeVar("Value")
_FILTER_FROM = 9


def _note(title: str, message: str, screen_width: int, room: int) -> Reader:
    note, width = Reader(classes="open"), max(20, min(76, screen_width) - 12)
    set_title(note, title)
    note.styles.height = max(2, min(1 + sum(1 + len(part) // width for part in message.split("\n")), room))
    note.show([line(part) for part in message.split("\n")])
    return note


class AskText(Dialog[str]):
    HINTS = (("open", "go on"), ("cancel", "cancel"))

    def __init__(self, title: str, value: str, placeholder: str, message: str = "") -> None:
        super().__init__(classes="small")
        self._title, self._message = title, message
        self.field = Field(value, placeholder=placeholder)
        set_title(self.field, "" if message else title)

    def content(self) -> ComposeResult:
        if self._message:
            yield _note(self._title, self._message, self.app.size.width, self.app.size.height - 5)
        yield self.field

    def do_open(self) -> None:
        self.dismiss(self.field.value.strip())


class EditText(Dialog[str]):
    """Given the `document` that the text will be, it starts below the header, which a stray key would break."""

    HINTS = (("save", "go on to the review"), ("cancel", "cancel"))

    def __init__(self, title: str, text: str, document: Document | None = None) -> None:
        from memtend_tui.widgets.editor import Editor

        super().__init__()
        self.editor = Editor(text)
        self._original = text
        self._start = first_text_line(document) if document else 1
        self.editor.header_lines = document.header.last_line if document else 0
        set_title(self.editor, title)
        self.parts = (self.editor,)

    def on_mount(self) -> None:
        self.editor.move_cursor((min(self._start, self.editor.document.line_count) - 1, 0))

    def typing_keys(self) -> frozenset[str]:
        return frozenset()

    def do_save(self) -> None:
        self.dismiss(self.editor.text)

    def do_cancel(self) -> None:
        if self.editor.text == self._original:
            self.dismiss(None)
        else:
            self._original = self.editor.text
            self.say("Esc again throws this text away; ^s keeps it.", error=True)


class Choose(Dialog[Value]):
    """A long list filters as you type."""

    HINTS = (("↑↓", "choose"), ("open", "go on"), ("cancel", "cancel"))

    def __init__(self, title: str, choices: Sequence[tuple[str, Value]], message: str = "") -> None:
        super().__init__(classes="small")
        self._title, self._choices, self._message = title, choices, message
        self.field = Field(placeholder="type to filter", changed=self._filter) if len(choices) >= _FILTER_FROM else None
        self.rows: RowList[tuple[str, Value]] = RowList(_draw_choice, empty="Nothing matches.")
        set_title(self.field or self.rows, "" if message else title)

    def content(self) -> ComposeResult:
        # The choices are never pushed off a small screen, where the cursor could not be seen.
        room = self.app.size.height - 4 - 2 * bool(self.field)
        shown = max(1, min(len(self._choices), 12, room - 3 * bool(self._message)))
        self.rows.styles.height = shown + 2
        if self._message:
            yield _note(self._title, self._message, self.app.size.width, room - shown)
        if self.field:
            yield self.field.add_class("open")
        self.rows.fill(self._choices)
        yield self.rows

    def _filter(self, query: str) -> None:
        words = query.casefold().split()
        matching = [choice for choice in self._choices if all(word in choice[0].casefold() for word in words)]
        self.rows.fill(sorted(matching, key=lambda c: not c[0].casefold().startswith(query.casefold())), keep=False)

    def boxes(self) -> Sequence[Box]:
        return (self.rows,)

    def do_open(self) -> None:
        if choice := self.rows.current:
            self.dismiss(choice[1])


def _draw_choice(choice: tuple[str, object], width: int) -> Text:
    """What follows a tab is an aside."""
    label, _, aside = choice[0].partition("\t")
    if not aside:
        return line(fit(label, width))
    left = min(width, max(len(label) + 2, width // 2))
    return line(fit(label, left), (fit(aside, width - left), QUIET))


class Page(Dialog[None]):
    HINTS = (("j/k", "scroll"), ("cancel", "close"))

    def __init__(self, title: str, lines: Iterable[Line]) -> None:
        super().__init__()
        self.reader = Reader(title)
        self.reader.show(lines)
        self.parts = (self.reader,)

    def do_open(self) -> None:
        self.do_cancel()

    do_help = do_open


_MOST_LOSSES = 12


class PlanReview(Dialog[bool]):
    """It works out the plan's new warnings unless it is given them, and agrees to nothing until they are showing."""

    HINTS = (("apply", "apply"), ("j/k", "scroll"), ("cancel", "cancel"))

    def __init__(
        self,
        snapshot: Snapshot,
        plan: Plan,
        lost: Sequence["Loss"],
        warnings: Sequence[Finding] | None,
        kind: str,
        lead: Sequence[Line] = (),
        why: str = "",
    ) -> None:
        super().__init__()
        self._snapshot, self._plan, self._lost, self._kind = snapshot, plan, lost, kind
        self._lead, self._why = lead, why
        self._diffs = visible_diffs(plan, snapshot.project)
        self._warnings = (evident_warnings(snapshot, plan) or ()) if warnings is None else warnings
        self._warned_at = float("-inf")
        self._checked = asyncio.Event()
        if warnings is not None:
            self._checked.set()
        self.reader = Reader()
        self.reader.set_title(plan.title, f" ({size_of(self._diffs)})")
        self._show()
        self.parts = (self.reader,)

    def on_mount(self) -> None:
        self.say(f"{self._why} Nothing is written until you press a.".strip())
        if not self._checked.is_set():
            self.in_background("foresee", self._foresee)

    def on_unmount(self) -> None:
        self._checked.set()

    async def _foresee(self) -> None:
        warnings = await computed(lambda progress: new_warnings(self._snapshot, self._plan, progress=progress))
        if {finding.id for finding in warnings} - {finding.id for finding in self._warnings}:
            self._warnings, self._warned_at = warnings, time.monotonic()
            self._show()
        self._checked.set()

    def _show(self) -> None:
        notices = notice_lines(self._plan, self._warnings, self._lost, _MOST_LOSSES, kind=self._kind)
        diff = diff_lines(self._diffs, self._snapshot.project, partial(short_name, self._snapshot))
        self.reader.show(chain(notices, self._lead, diff))

    async def do_apply(self) -> None:
        pressed = time.monotonic()
        if not self._checked.is_set():
            self.say("Checking whether this adds any warnings…")
            await self._checked.wait()
        if pressed - self._warned_at > READING_SECONDS:
            self.dismiss(True)
        else:
            self._warned_at = float("-inf")
            self.say("Read the warnings above. Press a again to apply it all the same.", error=True)

    do_open = do_apply
