"""The shell: it holds the current report, and routes keys to the panes."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Collection
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message

from memtend_engine.audit.report import Report
from memtend_engine.audit.run import without_settled
from memtend_engine.errors import Refusal
from memtend_engine.model.document import Document
from memtend_engine.model.edits import Intent
from memtend_engine.model.plan import Plan
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.text.words import counted, shorten
from memtend_engine.workspace import Workspace
from memtend_tui.asking import Asking
from memtend_tui.keymap import BY_ACTION, BY_KEY, WHILE_TYPING
from memtend_tui.scanner import News, Result, Scanner
from memtend_tui.terminal import AsciiOnly, is_utf8
from memtend_tui.text import ACCENT, BAD, QUIET, line
from memtend_tui.view import Actions, Dialog, Pane
from memtend_tui.widgets.bar import Bar, key_hints, tabs
from memtend_tui.widgets.key_order import caught_up

_ALWAYS = ("help", "palette", "quit", "stores", "rescan", "history", "undo", "redo")
_SILENT = ("cancel", "back", "open")


class Scanned(Message):
    def __init__(self, scanner: Scanner, number: int, result: Result) -> None:
        super().__init__()
        self.scanner, self.number, self.result = scanner, number, result


class Shell(Asking, inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (70, "normal"), (120, "wide")]  # noqa: RUF012

    def __init__(self, workspace: Workspace, *, strict: bool = False) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self.animation_level = "none"
        if not is_utf8():
            self._filters.append(AsciiOnly())
        self.view = "triage"
        self.panes: dict[str, Pane] = {}
        self.said = ""
        self.failure: BaseException | None = None
        self.launched_on = workspace
        self._tabs, self._status, self._keys = Bar(id="tabs"), Bar(id="status"), Bar(id="keys")
        self._views = Container(id="views")
        self._work_on(workspace, strict or None)

    def _work_on(self, workspace: Workspace, strict: bool | None) -> None:
        self.workspace = workspace
        self.selected: str | None = None
        self.selected_line = 1
        self._report: Report | None = None
        self._snapshot: Snapshot | None = None
        scanner = Scanner(workspace, lambda number, result: self.post_message(Scanned(scanner, number, result)))
        scanner.strict = strict
        self.scanner = scanner

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self._views, self._status, self._keys)

    async def on_mount(self) -> None:
        await self.open_view("triage")
        self._status.show(right=line(("Scanning… ", QUIET)))
        self.call_after_refresh(self.scanner.request)

    def on_unmount(self) -> None:
        self.scanner.stop()

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print every local variable, and with them the user's text and secrets."""
        self.failure = getattr(error, "error", error)
        if self.is_headless:
            super()._handle_exception(error)
        else:
            self._close_messages_no_wait()

    def on_resize(self) -> None:
        self.call_later(self.show_hints)

    # What the panes see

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
    def pane(self) -> Pane:
        return self.panes[self.view]

    @property
    def document(self) -> Document:
        """The selected file."""
        if document := self.snapshot.find(self.selected or ""):
            return document
        raise Refusal("Select a memory first")

    def select(self, path: str | None, line: int = 1) -> None:
        self.selected, self.selected_line = path, line

    def say(self, text: str, *, error: bool = False, then: str = "") -> None:
        """`then` is a closing sentence that stays in view however long `text` is."""
        if then:
            text = f"{shorten(text, max(20, self.size.width - len(then) - 4)).rstrip('.')}. {then}".replace("….", "…")
        self.said = text
        for bar in (self._status, *([self.screen.status] if isinstance(self.screen, Dialog) else [])):
            bar.show(line((f" {text}", BAD if error else "")))

    def show_hints(self) -> None:
        if isinstance(self.screen, Dialog) and self.screen.is_mounted:
            self.screen.show_hints()
        if self.view in self.panes:
            width = self.size.width
            name = f"{self.workspace.project.name} · " if width >= 100 else ""
            self._tabs.show(tabs(self.view, width), line((name, QUIET), ("memtend ", f"bold {ACCENT}")))
            help_key = key_hints([("F1" if self.screen_stack[0].focused else "help", "help")], width)
            self._keys.show(key_hints(self.pane.hints(), width - len(help_key)), help_key)

    # Scans

    def on_scanned(self, message: Scanned) -> None:
        result = message.result
        if message.scanner is not self.scanner or message.number != self.scanner.latest:
            return
        if isinstance(result, Report):
            first = self._report is None
            self._snapshot = None
            self._status.show(right=line())
            self._show_report(result)
            if first:
                self.act("welcome")
        elif isinstance(result, News):
            if result.files and not self.said:
                self.say(f"{counted(result.files, 'file')} changed since your last review. C shows them.")
        elif isinstance(result, str):
            self._status.show(right=line((f" {result} ", QUIET)))
        else:
            self._status.show(right=line())
            self.say(str(result), error=True)

    def _show_report(self, report: Report) -> None:
        self._report = report
        self._guarded(self.pane.refill)
        self.show_hints()

    def applied(self, plan: Plan, snapshot: Snapshot, settles: Collection[str] = ()) -> None:
        """Go on at once, as if the rescan were already in."""
        self._snapshot = snapshot.after(plan)
        for change in plan.changes:
            if change.moved_from and change.moved_from == self.selected:
                self.select(change.path)
        self.scanner.request()
        if settles:
            self._show_report(without_settled(self.report, set(settles)))

    def catch_up(self) -> Snapshot:
        """Read the files now, for a plan that cannot wait for the scan."""
        self._snapshot = replace(self.workspace.scan(evidence=False), gathered=self.snapshot.gathered)
        self.scanner.request()
        return self._snapshot

    async def open_workspace(self, workspace: Workspace) -> None:
        self.scanner.stop()
        self._work_on(workspace, self.scanner.strict)
        self.panes = {}
        await self._views.remove_children()
        await self.open_view("triage")
        self.scanner.request()

    async def open_view(self, name: str) -> Pane:
        with self.batch_update():
            return await self._switch_to(name)

    async def _switch_to(self, name: str) -> Pane:
        pane = self.panes.get(name)
        if pane is None:
            pane = getattr(import_module(f"memtend_tui.panes.{name}"), f"{name.capitalize()}Pane")()
            await self._views.mount(pane)
            self.panes[name] = pane
            if pane.box:
                pane.activate(pane.box)
        self.view = name
        for other in self.panes.values():
            other.display = other is pane
        self.screen_stack[0].set_focus(None)
        selected = self.selected, self.selected_line
        if self.ready:
            pane.refill()
            self.select(*selected)
            pane.entered()
        self.show_hints()
        return pane

    # Keys

    async def on_event(self, event: events.Event) -> None:
        # Taken here, before Textual routes it, so that a key which opens a field does so before the next.
        if not isinstance(event, events.Key) or event.is_forwarded or not self.panes:
            return await super().on_event(event)
        await self._until_ready_for_keys()
        name = event.character if event.is_printable and event.character != " " else event.key
        # tmux sends Escape and a quick next key as one alt+key.
        name = "escape" if event.key.startswith("alt+") and len(event.key) == 5 else name or ""
        if self.focused and name not in WHILE_TYPING and name not in self._target.typing_keys():
            return await super().on_event(event)
        if self.focused:
            await caught_up(self.focused)
        if name == "ctrl+c":
            self.say("Press q to quit.")
        elif key := BY_KEY.get(name):
            if key.action.startswith("view_") and not isinstance(self.screen, Dialog):
                await self._awaited(self._go(key.action.removeprefix("view_")))
            else:
                self.act(key.action)
        return None

    async def _until_ready_for_keys(self) -> None:
        """Let the last key open its editor or dialog, or letters typed ahead would act as commands."""
        for _ in range(200):
            if isinstance(self.screen, Dialog):
                if self.screen.takes_keys:
                    return
            elif not any(worker.group == "action" and not worker.is_finished for worker in self.workers):
                return
            await asyncio.sleep(0.005)

    @property
    def _target(self) -> Actions:
        return self.screen if isinstance(self.screen, Dialog) else self.pane

    async def _go(self, view: str) -> None:
        self.say("")
        await self.open_view(view)

    def act(self, action: str) -> None:
        """The view's own answer to an action, else the app's, else why there is none."""
        target = self._target
        if isinstance(target, Pane) and not self.ready and action not in _ALWAYS:
            return
        if method := getattr(target, f"do_{action}", None):
            self._guarded(method)
        elif isinstance(target, Dialog):
            return
        elif action.startswith("view_"):
            self._guarded(lambda: self._go(action.removeprefix("view_")))
        elif find_spec(f"memtend_tui.flows.{action}"):
            self._guarded(lambda: import_module(f"memtend_tui.flows.{action}").run(self))
        elif action in BY_ACTION and action not in _SILENT:
            key = BY_ACTION[action]
            self.say(f"“{key.title}” works {key.where or 'in another view'}.")
        self.show_hints()

    def _guarded(self, call: Callable[[], object]) -> None:
        try:
            result = call()
        except (Refusal, OSError) as refusal:
            self.say(str(refusal), error=True)
        else:
            if inspect.isawaitable(result):
                self.run_worker(self._awaited(result), group="action")

    async def _awaited(self, work: Awaitable[object]) -> None:
        try:
            await work
        except (Refusal, OSError) as refusal:
            self.say(str(refusal), error=True)
        if self.screen_stack:
            self.show_hints()

    # Writes

    async def review(self, intent: Intent, settles: Collection[str] = ()) -> bool:
        """Show the diff, and apply it if the user agrees. `settles` are the ids of findings that it mends."""
        from memtend_tui.applying import carry_out

        return await carry_out(self, intent, settles, review=True)

    async def apply(self, intent: Intent, settles: Collection[str] = ()) -> bool:
        """For a change that is already on screen."""
        from memtend_tui.applying import carry_out

        return await carry_out(self, intent, settles, review=False)

    async def edit(self, path: str, line: int = 1) -> None:
        self.select(path, line)
        await self.open_view("index")
        self.act("edit")
