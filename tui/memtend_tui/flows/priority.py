"""Star the selected memory, or sink it."""

from functools import partial

from memtend_engine.model.edits import Intent
from memtend_engine.store.index_edits import set_priority, sink
from memtend_engine.text.index import Priority
from memtend_tui.app import Shell

_MEANINGS = {
    Priority.READ_FIRST: "the recovery baseline",
    Priority.FRONTIER: "the current frontier",
    Priority.ACTIVE: "work in progress",
    Priority.PREF: "a lasting preference",
    Priority.FEEDBACK: "how to work",
}


async def run(shell: Shell) -> None:
    path, name = shell.document.path, shell.document.file_name
    choices = [
        (f"{priority}\t{meaning}", Intent(f"Star {name}", partial(set_priority, path=path, priority=priority)))
        for priority, meaning in _MEANINGS.items()
    ]
    choices.append(("No star\treference", Intent(f"Unstar {name}", partial(set_priority, path=path, priority=None))))
    choices.append(("Sink\tno star, and last in the index", Intent(f"Sink {name}", partial(sink, path=path))))
    if intent := await shell.choose(f"Priority of {name}", choices):
        await shell.review(intent)
