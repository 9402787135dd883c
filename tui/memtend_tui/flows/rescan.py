"""Read everything again."""

from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    if shell.ready:
        shell.workspace.forget(list(shell.snapshot.documents))
    shell.scanner.request()
    shell.say("Reading every file again.")
