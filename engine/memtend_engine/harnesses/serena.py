from collections.abc import Iterator

from memtend_engine.harnesses._loading import whole
from memtend_engine.model.harness import Harness, Start, UserStore
from memtend_engine.model.load import Loaded
from memtend_engine.model.paths import joined
from memtend_engine.model.store import StoreKind


def load(start: Start) -> Iterator[Loaded]:
    for memory in start.matching(joined(start.project.root, ".serena/memories"), "**/*.md"):
        yield whole(memory, "on request; only its name loads at the start")


HARNESS = Harness(
    "serena",
    "Serena",
    load,
    stores=((".serena/memories", StoreKind.NOTES),),
    user_stores=(UserStore("", ".serena", "memories", StoreKind.NOTES),),
)
