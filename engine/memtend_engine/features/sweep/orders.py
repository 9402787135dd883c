"""The memories in each order that helps to choose among them."""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.features.sweep.room import saves
from memtend_engine.features.sweep.rules.finished_work import dismissed_as_finished
from memtend_engine.matching.searching import in_focus
from memtend_engine.matching.topics import Topic, topics
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.evidence import reads
from memtend_engine.reading.finished import likely_finished, sweep_order
from memtend_engine.reading.lasting import lasting_lines
from memtend_engine.store.age import age_days, changed_at
from memtend_engine.store.customs import is_put_away
from memtend_engine.text.words import counted, estimate_tokens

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
