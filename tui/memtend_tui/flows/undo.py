"""Take back the latest operation."""

from memtend_tui.app import Shell


async def run(shell: Shell, number: int | None = None, *, redo: bool = False) -> None:
    history = shell.workspace.history
    plan, _ = history.redo() if redo else history.undo(number)
    shell.workspace.forget([change.path for change in plan.changes])
    shell.scanner.request()
    shell.say(". ".join([plan.title, *plan.notes]), then="u undoes it." if redo else "U redoes it.")
