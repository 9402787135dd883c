"""The memories in each order that helps to choose among them, and acting on the chosen ones as one operation."""

from collections.abc import Callable, Collection, Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.sweep.room import meter_without, saves
from memtend_engine.features.sweep.rules.finished_work import dismissed_as_finished
from memtend_engine.matching.searching import in_focus
from memtend_engine.matching.topics import Topic, topics
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.evidence import reads
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.finished import lasting_lines, likely_finished, sweep_order
from memtend_engine.store.age import age_days, changed_at
from memtend_engine.store.archive import named
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.index_edits import indexes_for, remove_links, set_priority, sink
from memtend_engine.store.memory_edits import verify_memory
from memtend_engine.store.resolving import cited_by, resolver
from memtend_engine.text.index import Priority
from memtend_engine.text.links import Link
from memtend_engine.text.words import counted, estimate_tokens, listed

LESSON = "may hold a lesson"


class Order(StrEnum):
    RETIRE = "retire"
    TOPIC = "topic"
    SIZE = "size"
    COST = "cost"
    AGE = "age"
    READS = "reads"


class Candidate(NamedTuple):
    """`reasons` are short phrases that say why it stands where it does. `score` is how likely it is to be over."""

    memory: Document
    reasons: tuple[str, ...]
    score: float = 0
    is_likely: bool = False


def candidates(snapshot: Snapshot) -> list[Candidate]:
    """What could be retired, the likeliest first. What is starred as current is left out."""
    found, kept = [], dismissed_as_finished(snapshot)
    for finished in sweep_order(snapshot):
        memory = finished.memory
        if in_focus(snapshot, memory.path):
            is_likely = finished.is_likely and memory.path not in kept and likely_finished(snapshot, memory) is not None
            reasons = (*[LESSON] * bool(is_likely and lasting_lines(memory)), *finished.reasons)
            reasons = ("you chose to keep it", *reasons) if memory.path in kept else reasons
            found.append(Candidate(memory, reasons, finished.score, is_likely))
    return sorted(found, key=lambda candidate: not candidate.is_likely)


def topics_in_view(snapshot: Snapshot) -> list[Topic]:
    return [topic for topic in topics(snapshot) if in_focus(snapshot, topic.paths[0])]


def sorted_by(snapshot: Snapshot, order: Order) -> list[Candidate]:
    """The memories and pages outside the archive: the largest, costliest, oldest or least read first."""
    measures: dict[Order, Callable[[Document], tuple[float, str]]] = {
        Order.SIZE: lambda d: (-len(d.raw), f"about {estimate_tokens(d.text):,} tokens"),
        Order.COST: lambda d: (-(units := saves(snapshot, d)), f"{counted(units, 'character')} of the index"),
        Order.AGE: lambda d: (changed_at(snapshot, d), f"{counted(age_days(snapshot, d), 'day')} old"),
        Order.READS: lambda d: (times := reads(snapshot, d.path), f"read in {counted(times, 'session')}"),
    }
    documents = snapshot.with_role(Role.MEMORY, Role.PAGE, Role.NOTE)
    measured = [(*measures[order](d), d) for d in documents if in_focus(snapshot, d.path) and not is_put_away(d)]
    return [Candidate(d, (said,)) for _, said, d in sorted(measured, key=lambda row: (row[0], row[2].path))]


_SINGLE = (Role.MEMORY, Role.PAGE, Role.NOTE)


def deleting_all(paths: Sequence[str]) -> Intent:
    """Ticking all that is shown ticks instruction files too, and those are not deleted this way."""
    deleting = _for_each("Delete {}", "delete", paths, _SINGLE, Edits.delete)

    def edit(edits: Edits) -> None:
        snapshot = edits.snapshot
        going = {document.path for document in map(edits.document, paths) if document.role in _SINGLE}
        for index_path in {index.path for path in going for index in indexes_for(edits, path)}:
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
