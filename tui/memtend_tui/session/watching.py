"""The half of a session that reads: the current report, the selection and the status row."""

import inspect
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from textual.app import App
from textual.message import Message
from textual.worker import Worker

from memtend_engine import Refusal
from memtend_engine.audit import Report, Standing, achieved, standing, without_settled
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Plan
from memtend_engine.text import counted, shorten
from memtend_engine.workspace import Workspace
from memtend_tui.jobs import Job, in_thread
from memtend_tui.session.scanner import News, Result, Scanner
from memtend_tui.widgets.box import Bar
from memtend_tui.widgets.screens import Dialog, Pane
from memtend_tui.widgets.text import BAD, QUIET, line

if TYPE_CHECKING:
    from memtend_engine.tidy import Agent
    from memtend_tui.session.drafts import HeldDrafts
    from memtend_tui.widgets.reader import Line


Value = TypeVar("Value")


class Asking(App[None], inherit_bindings=False):
    async def ask(self, dialog: Dialog[Value]) -> Value | None:
        return await self.push_screen_wait(dialog)

    async def ask_text(self, title: str, value: str = "", placeholder: str = "") -> str | None:
        from memtend_tui.dialogs import AskText

        return await self.ask(AskText(title, value, placeholder))

    async def edit_text(self, title: str, text: str) -> str | None:
        from memtend_tui.dialogs import EditText

        return await self.ask(EditText(title, text))

    async def choose(self, title: str, choices: Sequence[tuple[str, Value]], message: str = "") -> Value | None:
        """`choices` are (label, value) pairs; in a label, what follows a tab is an aside."""
        from memtend_tui.dialogs import Choose

        return await self.ask(Choose(title, choices, message))

    async def ask_until(self, accept: Callable[[str], Value], title: str, value: str, hint: str = "") -> Value | None:
        """If `accept` refuses, it asks again with what was typed, so that one slip does not cost all of it."""
        while value := await self.ask_text(title, value, hint) or "":
            try:
                return accept(value)
            except Refusal as refusal:
                title = str(refusal)
        return None

    async def confirm(self, title: str, message: str, yes: str) -> bool:
        return bool(await self.choose(title, [("Cancel", False), (yes, True)], message))

    async def read(self, title: str, lines: Iterable["Line"]) -> None:
        from memtend_tui.dialogs import Page

        await self.ask(Page(title, lines))


class Scanned(Message):
    def __init__(self, scanner: Scanner, number: int, result: Result) -> None:
        super().__init__()
        self.scanner, self.number, self.result = scanner, number, result


class Watching(Asking, inherit_bindings=False):
    """The window that derives from it supplies the views, the keys and the hints."""

    def __init__(self, workspace: Workspace, *, strict: bool) -> None:
        super().__init__(ansi_color=True)
        self.view = "triage"
        self.edited_from = "index"
        """The view that asked for the editor, which returns there."""
        self.panes: dict[str, Pane] = {}
        self.said, self._said_error = "", False
        self._started_on: dict[Worker[None], object] = {}
        self.launched_on = workspace
        self.agent_job: Job | None = None
        """Set while the user's agent works on a brief."""
        self.agent_faults: list[str] = []
        """What went wrong in its last run, until the user has read it."""
        self.typed_agent: Agent | None = None
        """The last program that the user named by its command."""
        self.visits: list[str] = []
        """What changed in each project that the user has left."""
        self._status = Bar(id="status")
        self._drafts: HeldDrafts | None = None
        self._work_on(workspace, strict or None)

    def on_unmount(self) -> None:
        self.scanner.stop()
        self.wait_for_drafts()
        if job := self.agent_job:
            job.cancel()
            job.join()  # it has a program to stop, which would otherwise outlive us

    async def open_view(self, name: str) -> Pane:
        raise NotImplementedError

    async def open_workspace(self, workspace: Workspace) -> None:
        raise NotImplementedError

    def act(self, action: str, *, anywhere: bool = False) -> None:
        raise NotImplementedError

    def answers(self, action: str) -> bool:
        raise NotImplementedError

    def show_hints(self) -> None:
        raise NotImplementedError

    @property
    def pane(self) -> Pane:
        return self.panes[self.view]

    def _work_on(self, workspace: Workspace, strict: bool | None) -> None:
        self.wait_for_drafts()
        self.workspace = workspace
        self.selected: str | None = None
        self.selected_line = 1
        self.selected_column = 0
        self._drafts = None
        self.bookmarks: dict[int, Callable[[], None]] = {}
        """By operation: what puts the cursor back where it was, for when that operation is undone."""
        self._report: Report | None = None
        self._snapshot: Snapshot | None = None
        self._on_arrival: Standing | None = None
        scanner = Scanner(workspace, lambda number, result: self.post_message(Scanned(scanner, number, result)))
        scanner.strict = strict
        self.scanner = scanner

    @property
    def drafts(self) -> "HeldDrafts":
        from memtend_tui.session.drafts import HeldDrafts

        if self._drafts is None:
            self._drafts = HeldDrafts(self.workspace, partial(self.call_later, partial(self.say, error=True)))
        return self._drafts

    def wait_for_drafts(self) -> None:
        if self._drafts is not None:
            self._drafts.wait()

    @property
    def ready(self) -> bool:
        return self._report is not None

    @property
    def report(self) -> Report:
        if self._report is None:
            raise Refusal("Still scanning")
        return self._report

    @property
    def snapshot(self) -> Snapshot:
        """What to plan on: the report's snapshot, with whatever has been applied since."""
        return self._snapshot or self.report.snapshot

    @property
    def selected_file(self) -> Document | None:
        return self.snapshot.find(self.selected or "")

    @property
    def document(self) -> Document:
        """The selected file, for a key that needs one."""
        if document := self.selected_file:
            return document
        raise Refusal("Select a memory first")

    def select(self, path: str | None, line: int = 1) -> None:
        self.selected, self.selected_line, self.selected_column = path, line, 0

    def say(self, text: str, *, error: bool = False, then: str = "") -> None:
        """`then` is a closing sentence that stays in view however long `text` is."""
        if then:
            text = f"{shorten(text, max(20, self.size.width - len(then) - 4)).rstrip('.')}. {then}".replace("….", "…")
        self.said, self._said_error = text, error
        self._status.show(line((f" {text}", BAD if error else "")))
        if isinstance(self.screen, Dialog):
            self.screen.say(text, error=error)

    def show_progress(self, text: str) -> None:
        self._status.show(right=line((f" {text} ", QUIET)) if text else line())

    def forget_refusal(self) -> None:
        """What a key could not do on one row would read as if it were about the next."""
        if self._said_error:
            self.say("")

    def on_scanned(self, message: Scanned) -> None:
        result = message.result
        is_closing = not self.screen_stack
        if is_closing or message.scanner is not self.scanner or message.number != self.scanner.latest:
            return
        if isinstance(result, Report):
            first = self._report is None
            self._snapshot = None
            self.show_progress("")
            self._show_report(result)
            if first:
                self.call_after_refresh(self.act, "welcome")
        elif isinstance(result, News):
            if result.files and not self.said:
                since = self.workspace.review.beginning
                self.say(f"{counted(result.files, 'file')} changed since {since}. C shows them.")
            elif not self.said:
                self.act("offer_hooks")
        elif isinstance(result, str):
            self.show_progress(f"Checking: {result[0].lower()}{result[1:]}")
        else:
            self.show_progress("")
            self.say(str(result), error=True)

    def _show_report(self, report: Report) -> None:
        self._report = report
        if report.complete and self._on_arrival is None:
            self._on_arrival = standing(report)
        self.guarded(self.pane.refill)
        self.show_hints()

    def end_visit(self) -> None:
        if self._on_arrival:
            # The last change may not have been scanned yet.
            is_current = self.report.complete and self._snapshot is None
            report = self.report if is_current else self.workspace.audit(strict=self.scanner.strict)
            figures = achieved(self._on_arrival, standing(report))
            self.visits.append(f"{self.workspace.project.name}: {figures}.")

    def applied(self, plan: Plan, snapshot: Snapshot, settles: Collection[str] = ()) -> None:
        """Go on at once, as if the rescan were already in."""
        self._snapshot = plan.applied_to(snapshot)
        for change in plan.changes:
            if change.moved_from and change.moved_from == self.selected:
                self.select(change.path)
        self.scanner.request(settles)
        if settles:
            self._show_report(without_settled(self.report, set(settles)))

    async def catch_up(self) -> Snapshot:
        """Read the files now, for a plan that cannot wait for the scan."""
        fresh = await in_thread(self.workspace.scan, evidence=False)
        self._snapshot = replace(fresh, gathered=self.snapshot.gathered)
        self.scanner.request()
        return self._snapshot

    async def edit(self, path: str, line: int = 1, column: int = 0) -> None:
        self.select(path, line)
        self.edited_from = self.view
        await self.open_view("index")
        self.selected_column = column
        self.act("edit")

    def guarded(self, call: Callable[[], object]) -> None:
        try:
            result = call()
        except (Refusal, OSError) as refusal:
            self.say(str(refusal), error=True)
        else:
            if inspect.isawaitable(result):
                self._started_on[self.run_worker(self._awaited(result), group="action")] = self.screen

    @property
    def is_busy(self) -> bool:
        """Whether a key pressed on this screen is still being carried out."""
        self._started_on = {worker: on for worker, on in self._started_on.items() if not worker.is_finished}
        return any(on is self.screen or not isinstance(self.screen, Dialog) for on in self._started_on.values())

    async def _awaited(self, work: Awaitable[object]) -> None:
        try:
            await work
        except (Refusal, OSError) as refusal:
            self.say(str(refusal), error=True)
        if self.screen_stack:
            self.show_hints()
