"""Every action by name."""

from memtend_tui.app import Shell
from memtend_tui.keymap import GROUPS, label_for


async def run(shell: Shell) -> None:
    keys = [key for name, group in GROUPS.items() if name != "Move" for key in group if key.action != "palette"]
    choices = [(title, action) for action, title in shell.pane.COMMANDS_HERE.items()]
    choices += [(f"{key.title}\t{label_for(key.action)}", key.action) for key in keys]
    if action := await shell.choose("Commands", choices):
        shell.act(action)
