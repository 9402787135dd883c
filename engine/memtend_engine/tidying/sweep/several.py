"""Deleting, starring or verifying several memories as one operation."""

from collections.abc import Callable, Collection, Sequence

from memtend_engine.errors import Refusal
from memtend_engine.model import Edits, Intent, Role
from memtend_engine.store.index_edits import set_priority, sink
from memtend_engine.store.memory_edits import delete_memory, verify_memory
from memtend_engine.store.query import is_archived
from memtend_engine.text.index import Priority
from memtend_engine.text.words import counted, listed

_SINGLE = (Role.MEMORY, Role.PAGE, Role.NOTE)


def deleting_all(paths: Sequence[str]) -> Intent:
    """Ticking all that is shown ticks instruction files too, and those are not deleted this way."""
    return _for_each("Delete {}", "delete", paths, _SINGLE, delete_memory)


def verifying_all(paths: Sequence[str]) -> Intent:
    return _for_each("Mark {} as still true", "verify", paths, _SINGLE, verify_memory)


def starring_all(paths: Sequence[str], priority: Priority | None) -> Intent:
    def star(edits: Edits, path: str) -> None:
        if is_archived(edits.document(path)):
            raise Refusal("An archived memory has no index line")
        set_priority(edits, path, priority)

    return _for_each("Star {}" if priority else "Unstar {}", "star", paths, [Role.MEMORY], star)


def sinking_all(paths: Sequence[str]) -> Intent:
    return _for_each("Sink {}", "sink", paths, [Role.MEMORY], sink)


def _for_each(
    title: str, kind: str, paths: Sequence[str], roles: Collection[Role], change: Callable[[Edits, str], object]
) -> Intent:
    """A file that the change does not suit is left alone, and named."""

    def edit(edits: Edits) -> None:
        left: dict[str, str] = {}
        for document in list(map(edits.document, paths)):
            try:
                if document.role not in roles:
                    raise Refusal(f"{document.label} is not a single memory")
                with edits.attempt():
                    change(edits, document.path)
            except Refusal as refusal:
                left[document.path] = str(refusal)
        if len(left) == len(paths):
            raise Refusal(next(iter(left.values())))
        if left:
            names, cause = [edits.document(path).label for path in left], next(iter(left.values()))
            edits.note(f"Left {listed(names)} alone. {cause.rstrip('.')}.")

    return Intent(title.format(named(paths)), edit, kind=kind)


def named(paths: Sequence[str]) -> str:
    return paths[0].rpartition("/")[2] if len(paths) == 1 else counted(len(paths), "memory")
