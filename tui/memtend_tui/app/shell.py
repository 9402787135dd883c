"""The window: it mounts each view when first opened, and routes keys to it."""

import asyncio
import os
import signal
import sys
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.color import Color
from textual.containers import Container
from textual.filter import LineFilter
from textual.reactive import Reactive

from memtend_engine.text import shown
from memtend_engine.workspace import Workspace
from memtend_tui.keymap import BY_ACTION, BY_KEY, OPTIONAL_VIEWS, VIEWS, WHILE_BUSY, WHILE_TYPING
from memtend_tui.session.session import Session
from memtend_tui.widgets.box import Bar, key_hints, project_label, tabs
from memtend_tui.widgets.field import caught_up
from memtend_tui.widgets.screens import WIDE, Actions, Dialog, Pane
from memtend_tui.widgets.text import QUIET, line

_LOOKALIKES = {
    "─━—–": "-",
    "│┃▌▎▊": "|",
    "╭╮╰╯┌┐└┘├┤┬┴┼": "+",
    "“”": '"',
    "‘’": "'",
    "…·⋮": ".",
    "→›▸▶": ">",
    "←‹": "<",
    "↓▾": "v",
    "↑": "^",
    "×": "x",
    "⭐●•★✓∗": "*",
    "█▓▒░": "#",
}


def is_utf8() -> bool:
    """With no locale set, as under many SSH servers, the terminal is nearly always UTF-8."""
    # Python turns LC_CTYPE into C.UTF-8 by itself, so that value says nothing.
    names = [os.environ.get(name, "") for name in ("LC_ALL", "LC_CTYPE", "LANG")]
    locale = names[0] or (names[1] if names[1] != "C.UTF-8" else "") or names[2]
    return not locale or "utf" in locale.lower()


@cache
def _ascii(character: str) -> str:
    plain = next((to for group, to in _LOOKALIKES.items() if character in group), None)
    plain = plain or unicodedata.normalize("NFD", character).encode("ascii", "ignore").decode()[:1] or "?"
    return plain * cell_len(character)


class AsciiOnly(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [s if s.text.isascii() else Segment("".join(map(_ascii, s.text)), s.style) for s in segments]


_ALWAYS = ("help", "palette", "quit", "stores", "rescan", "history", "undo", "redo")
_ANYWHERE = {
    action: f"memtend_tui.{module}"
    for module, actions in {
        "app.actions": "quit rescan copy welcome install offer_hooks",
        "app.menus": "help menu palette",
        "app.memory_actions": "apply_safe dismissed conventions verify archive link rename supersede",
        "views.index.actions": "edit external_edit delete priority template sweep topics reword",
        "views.index.fitting": "fit",
        "views.route.pane": "new move lesson",
        "views.load.sections": "sections",
        "views.history": "undo redo history",
        "views.changes": "changes",
        "session.tidying": "ask accept_plain",
        "views.stores": "stores",
    }.items()
    for action in actions.split()
}
"""The module whose `do_<action>` answers where the current view has no answer of its own."""
_ALWAYS_HINTED = (("menu", "menu"), ("help", "help"))
_IN_ONE_FILE = ("ledger",)
_SILENT = ("cancel", "back", "open")


class Shell(Session, inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (70, "normal"), (WIDE, "wide")]  # noqa: RUF012
    theme = Reactive("ansi-dark", init=False)  # to set it later would parse and apply the styles twice

    def __init__(self, workspace: Workspace, *, strict: bool = False) -> None:
        super().__init__(workspace, strict=strict)
        self.animation_level = "none"
        if not is_utf8():
            self._filters.append(AsciiOnly())
        self.failure: BaseException | None = None
        self._tabs, self._keys = Bar(id="tabs"), Bar(id="keys")
        self._views = Container(id="views")

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self._views, self._status, self._keys)

    async def on_mount(self) -> None:
        await self.open_view("triage")
        self._status.show(right=line(("Scanning… ", QUIET)))
        self.call_after_refresh(self.scanner.request)

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print every local variable, and with them the user's text and secrets."""
        self.failure = getattr(error, "error", error)
        if self.is_headless:
            super()._handle_exception(error)
        else:
            self._close_messages_no_wait()

    def on_resize(self) -> None:
        self.call_later(self.show_hints)

    def show_hints(self) -> None:
        if isinstance(self.screen, Dialog) and self.screen.is_mounted:
            self.screen.show_hints()
        if self.view in self.panes:
            width = self.size.width
            self._show_tabs(width)
            always = key_hints([("F1", "help")] if self.screen_stack[0].focused else _ALWAYS_HINTED, width)
            self._keys.show(key_hints(self.pane.mode.footer(), width - len(always)), always)

    def _show_tabs(self, width: int) -> None:
        listed, tokens, share = VIEWS.keys() - OPTIONAL_VIEWS, 0, None
        if self.ready:
            from memtend_engine.audit import at_a_glance

            needed, tokens, share = at_a_glance(self.report.snapshot)
            listed |= needed
        left = tabs(self.view, width, listed)
        self._tabs.show(left, project_label(self.workspace.project.name, tokens, share, width - left.cell_len))

    async def open_workspace(self, workspace: Workspace) -> None:
        self.scanner.stop()
        self.end_visit()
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
            module = import_module(f"memtend_tui.views.{name}" + ".pane" * (name not in _IN_ONE_FILE))
            pane = getattr(module, f"{name.capitalize()}Pane")()
            await self._views.mount(pane)
            self.panes[name] = pane
            if pane.box:
                pane.activate(pane.box)
        self.view = name
        self._tabs.display = True  # the editor hides them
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
        if name == "escape" and self.is_waiting:
            return self.stop_writing()
        if self.focused and name not in WHILE_TYPING and name not in self._target.typing_keys():
            return await super().on_event(event)
        if self.focused:
            await caught_up(self.focused)
        if name == "ctrl+c":
            self.say("Press q to quit.")
        elif not self.is_busy and (own := self._target.own_keys().get(name)):
            self.act(own)
        elif key := BY_KEY.get(name):
            if key.action.startswith("view_") and not isinstance(self.screen, Dialog):
                await self._awaited(self._go(key.action.removeprefix("view_")))
            elif self.is_busy and not self.is_waiting and key.action not in WHILE_BUSY:
                self.say("Still working on the last key, so this one did nothing.")
            else:
                self.act(key.action)
        return None

    async def _until_ready_for_keys(self) -> None:
        """Let the last key open its editor or dialog, or letters typed ahead would act as commands."""
        for _ in range(200):
            if self.is_waiting:
                return
            is_opening = isinstance(self.screen, Dialog) and not self.screen.takes_keys
            if not (is_opening or self.is_busy or self.is_writing):
                return
            await asyncio.sleep(0.005)

    @property
    def _target(self) -> Actions:
        return self.screen if isinstance(self.screen, Dialog) else self.pane.mode

    async def _go(self, view: str) -> None:
        self.say("")
        await self.open_view(view)

    def _method(self, action: str) -> Callable[..., object] | None:
        if action == "previous" and (onward := self._method("next")):
            return partial(onward, -1)
        name, _, which = action.partition(":")
        if which and (method := self._method(name)):
            return partial(method, which)
        targets = [self.screen] if isinstance(self.screen, Dialog) else [self.pane.mode, self.pane]
        return next(filter(None, (getattr(target, f"do_{action}", None) for target in targets)), None)

    def answers(self, action: str) -> bool:
        return action in _ANYWHERE or action.startswith("view_") or self._method(action) is not None

    def act(self, action: str, *, anywhere: bool = False) -> None:
        """The view's own answer to an action, unless `anywhere`; else the app's; else why there is none."""
        target = self._target
        if isinstance(target, Pane) and not self.ready and action not in (*_ALWAYS, *target.BEFORE_SCAN):
            return
        if not anywhere and (method := self._method(action)):
            self.guarded(method)
        elif isinstance(target, Dialog):
            return
        elif action.startswith("view_"):
            self.guarded(lambda: self._go(action.removeprefix("view_")))
        elif action in _ANYWHERE:
            self.guarded(lambda: getattr(import_module(_ANYWHERE[action]), f"do_{action}")(self))
        elif action in BY_ACTION and action not in _SILENT:
            key = BY_ACTION[action]
            self.say(f"“{key.title}” works {key.where or 'in another view'}.")
        self.show_hints()


def run_app(workspace: Workspace, *, strict: bool = False, mouse: bool = True) -> int:
    # The scan shares the interpreter with the screen, which must not wait long for its turn.
    sys.setswitchinterval(0.001)
    shell = Shell(workspace, strict=strict)

    def abandon(status: int) -> None:
        shell.stop_writing(wait=True)
        os._exit(status)

    def leave(number: int, _: object) -> None:
        """An apply under way finishes first. Drafts are on disk already."""
        if os.isatty(0):
            shell.call_later(shell.exit, return_code=128 + number)
        else:
            shell.call_later(abandon, 128 + number)  # there is no terminal left to restore
        if shell._loop:
            shell._loop.call_soon_threadsafe(lambda: None)

    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, leave)
    shell.run(mouse=mouse)
    shell.stop_writing(wait=True)
    if shell.failure:
        raise shell.failure
    if not shell.return_code:
        shell.end_visit()
        for visit in shell.visits:
            print(shown(visit) if is_utf8() else "".join(map(_ascii, shown(visit))))
    return shell.return_code or 0
