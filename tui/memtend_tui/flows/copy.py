"""Copy the selected path to the clipboard of the user's own machine."""

from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    path = shell.document.path
    shell.copy_to_clipboard(path.encode(errors="replace").decode())
    shell.say(f"Sent {shell.workspace.project.short(path)} to your terminal's clipboard.")
