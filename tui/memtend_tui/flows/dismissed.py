"""List what was dismissed or snoozed, and bring one back."""

from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.model.edits import Intent, bring_back
from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    hidden = shell.report.dismissed
    if not hidden:
        raise Refusal("Nothing is dismissed or snoozed")
    choices = [(f"{f.path.rpartition('/')[2]}\t{f.message}", [f.id]) for f in hidden]
    if ids := await shell.choose("Bring back", [*choices, ("All of them", [f.id for f in hidden])]):
        await shell.apply(Intent("Bring back what was dismissed", partial(bring_back, ids=ids)))
