"""The keys, those of the current view first."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.text import Text

from memtend_engine.version import VERSION
from memtend_tui.app import Shell
from memtend_tui.keymap import GROUPS, VIEWS, key_label, label_for
from memtend_tui.text import ACCENT, QUIET, fit, line

_COLUMN = 38


async def run(shell: Shell) -> None:
    await shell.read(f"Help · memtend {VERSION}", _lines(shell))


def _lines(shell: Shell) -> Iterator[Text]:
    sections = {f"Now, in {VIEWS[shell.view]}": [(label_for(action), word) for action, word in shell.pane.hints()]}
    for name, group in GROUPS.items():
        sections[name] = [(key_label(key.keys[0]), key.title) for key in group if not key.action.startswith("view_")]
    sections["Views"].insert(0, ("1-8", "Go to a view"))
    sections["Typing"] += [("^z ^y", "Undo or redo typing"), ("tab", "Complete a [[link]]"), ("esc", "Keep the draft")]
    columns = max(1, (shell.size.width - 4) // _COLUMN)
    for name, keys in sections.items():
        yield line((name, "bold"))
        cells = [line((f"{key:>5} ", f"bold {ACCENT}"), fit(title, _COLUMN - 6)) for key, title in keys]
        depth = -(-len(cells) // columns) or 1
        for row in zip_longest(*(cells[n : n + depth] for n in range(0, len(cells), depth)), fillvalue=line()):
            yield line(*row)
        yield line()
    yield line(("Every change is previewed and can be undone, even after a restart.", QUIET))
    yield line(("If Esc feels slow in tmux: set -s escape-time 10", QUIET))
    yield line(("To copy through tmux: set -s set-clipboard on", QUIET))
