"""Archiving, deleting, starring or verifying several memories as one operation."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.features.sweep.room import meter_without
from memtend_engine.model import Role
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.finished import likely_finished
from memtend_engine.reading.lasting import lasting_lines
from memtend_engine.store.archive import named
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.index_edits import index_for, remove_links, set_priority, sink
from memtend_engine.store.memory_edits import verify_memory
from memtend_engine.store.resolving import cited_by, resolver
from memtend_engine.text.index import Priority
from memtend_engine.text.links import Link
from memtend_engine.text.words import listed

_SINGLE = (Role.MEMORY, Role.PAGE, Role.NOTE)


def deleting_all(paths: Sequence[str]) -> Intent:
    """Ticking all that is shown ticks instruction files too, and those are not deleted this way."""
    deleting = _for_each("Delete {}", "delete", paths, _SINGLE, Edits.delete)

    def edit(edits: Edits) -> None:
        snapshot = edits.snapshot
        going = {document.path for document in map(edits.document, paths) if document.role in _SINGLE}
        for index_path in {index.path for path in going if (index := index_for(edits, path))}:
            leads_to = partial(resolver(snapshot).resolve, edits.document(index_path))
            remove_links(edits, index_path, partial(_leads_among, leads_to, going))
        deleting.edit(edits)
        if citers := {citer for path in going for citer in cited_by(snapshot).get(path, ())} - going:
            edits.note(f"Still cited by {listed(sorted(citer.rpartition('/')[2] for citer in citers), 8)}.")

    return Intent(deleting.title, edit, kind=deleting.kind)


def _leads_among(leads_to: Callable[[Link], str | None], paths: set[str], link: Link) -> bool:
    return leads_to(link) in paths


def with_its_effect(archiving: Intent, paths: Sequence[str]) -> Intent:
    """The review of an archiving then says what it saves, and which lessons would go with it."""

    def edit(edits: Edits) -> None:
        snapshot = edits.snapshot
        if (meter := meter_without(snapshot, paths)) and meter.after != meter.before:
            whose = "The index" if meter.name == "index" else meter.name
            edits.note(f"{whose} goes from {meter.before.share:.0%} to {meter.after.share:.0%} full.")
        notes = [d for d in map(edits.document, paths) if likely_finished(snapshot, d) and lasting_lines(d)]
        if notes:
            edits.note(f"{listed([note.stem for note in notes], 2)} may hold a lesson, which is archived too.")
        archiving.edit(edits)

    return Intent(archiving.title, edit, kind=archiving.kind)


def verifying_all(paths: Sequence[str]) -> Intent:
    return _for_each("Mark {} as still true", "verify", paths, _SINGLE, verify_memory)


def starring_all(paths: Sequence[str], priority: Priority | None) -> Intent:
    def star(edits: Edits, path: str) -> None:
        if is_put_away(edits.document(path)):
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
