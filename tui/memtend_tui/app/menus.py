"""Three ways to find a key: the row's menu, the palette of every command, and the help."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from math import ceil

from rich.text import Text

from memtend_engine import VERSION
from memtend_engine.audit import can_archive
from memtend_engine.model import KNOWLEDGE, Document, Role
from memtend_tui.keymap import FIRST_KEYS, GROUPS, key_label, label_for, titled
from memtend_tui.session.session import Session
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog, Hints
from memtend_tui.widgets.text import ACCENT, QUIET, fit, line

_COLUMN = 38
Entry = tuple[str, str, str]
"""A key, what it does in words, and its action."""


def _keyed(key: str, title: str, width: int) -> Text:
    return line((f"{key:>5} ", f"bold {ACCENT}"), fit(title, width - 6))


class Menu(Dialog[str]):
    """An entry is taken with Enter, or with the key that it has outside the menu too."""

    HINTS = (("↑↓", "choose"), ("open", "do it"), ("cancel", "close"))

    def __init__(self, title: str, entries: Sequence[Entry]) -> None:
        super().__init__(classes="small")
        self.rows: RowList[Entry] = RowList(lambda entry, width: _keyed(entry[0], entry[1], width), title=title)
        self.rows.styles.height = min(len(entries) + 2, self.app.size.height - 2)
        self.rows.fill(entries)
        self.parts = (self.rows,)

    def own_keys(self) -> Mapping[str, str]:
        return {key: f"take:{action}" for key, _, action in self.rows.items if len(key) == 1 or key == "space"}

    def do_take(self, action: str) -> None:
        self.dismiss(action)

    def do_open(self) -> None:
        self.dismiss(self.rows.required("")[2])

    def do_menu(self) -> None:
        self.do_cancel()


def _for_any_file(document: Document | None) -> list[str]:
    if document is None:
        return []
    if document.store.read_only:
        return ["copy"]
    archive = ["archive"] if can_archive(document) else []
    of_a_memory = ["rename", "link", "supersede", "move", "delete"] if document.role in KNOWLEDGE - {Role.AGENT} else []
    return ["edit", "external_edit", *archive, *of_a_memory, "copy"]


async def do_menu(shell: Session) -> None:
    """What can be done with the current row."""
    mode, document = shell.pane.mode, shell.selected_file
    general = titled(*_for_any_file(document), "palette")
    graph = [("view_graph", "See what to check if it is wrong")] if document and shell.view != "graph" else []
    entries: dict[str, Entry] = {}
    for action, title in (*mode.menu(), *graph, *general):
        key = mode.key_for(action)
        if shell.answers(action) and mode.own_keys().get(key, action) == action:
            entries.setdefault(key, ("" if key == action else key, title[0].upper() + title[1:], action))
    if chosen := await shell.ask(Menu(document.label if document else "Menu", list(entries.values()))):
        shell.act(chosen)


async def do_palette(shell: Session) -> None:
    """Every action by name."""
    keys = [key for name, group in GROUPS.items() if name != "Move" for key in group if key.action != "palette"]
    choices = [(title, action) for action, title in shell.pane.COMMANDS_HERE.items()]
    choices += [(f"{key.title}\t{label_for(key.action)}", key.action) for key in keys]
    if action := await shell.choose("Commands", choices):
        shell.act(action)


async def do_help(shell: Session) -> None:
    await shell.read(f"Help · memtend {VERSION}", _help_lines(shell))


def _help_lines(shell: Session) -> Iterator[Text]:
    first = [(label_for(action), title) for action, title in FIRST_KEYS.items()]
    sections: dict[str, Hints] = {
        "The keys that matter": first,
        "Here, now": [("1-8", "go to a view"), *shell.pane.mode.footer()],
    }
    if shell.screen_stack[0].focused:
        sections = {"While you type": shell.pane.mode.footer(), "Once you have pressed esc": first}
    for name, group in GROUPS.items():
        rest = (key for key in group if key.action not in FIRST_KEYS and not key.action.startswith("view_"))
        sections[name] = [(key_label(key.keys[0]), key.title) for key in rest]
    sections["Typing"] = [
        *sections["Typing"],
        ("^z ^y", "Undo or redo typing"),
        ("tab", "Complete a [[link]]"),
        ("esc", "Keep the draft"),
    ]
    columns = max(1, (shell.size.width - 4) // _COLUMN)
    for name, keys in sections.items():
        yield line((name, "bold"))
        cells = [_keyed(key, title, _COLUMN) for key, title in keys]
        depth = ceil(len(cells) / columns) or 1
        for row in zip_longest(*(cells[n : n + depth] for n in range(0, len(cells), depth)), fillvalue=line()):
            yield line(*row)
        yield line()
    yield line(("If Esc feels slow in tmux: set -s escape-time 10", QUIET))
    yield line(("To copy through tmux: set -s set-clipboard on", QUIET))
