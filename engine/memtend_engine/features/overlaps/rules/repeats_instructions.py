from collections.abc import Iterator

from memtend_engine.features.overlaps.repeats import Repeat, repeats
from memtend_engine.features.overlaps.restate import pattern_at, removal, rewording
from memtend_engine.features.patterns.lifecycle import archiving
from memtend_engine.matching.passages import holds_entries
from memtend_engine.model.document import Role
from memtend_engine.model.edits import Intent
from memtend_engine.model.finding import Finding, Place, Rule, Severity
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.store.memory_edits import deletion
from memtend_engine.text.words import shorten


def check(snapshot: Snapshot) -> Iterator[Finding]:
    return (of_repeat(snapshot, repeat) for repeat in repeats(snapshot))


def _retirement(snapshot: Snapshot, repeat: Repeat) -> Intent:
    memory = repeat.memory
    document = snapshot.documents[memory.path]
    if document.role is Role.AGENT and (pattern := pattern_at(document, memory.line)):
        reason = f"superseded by {snapshot.project.short(repeat.places[0].path)}"
        return archiving(memory.path, pattern.text, reason)
    if holds_entries(document):
        return removal(memory.path, memory.text, memory.line)
    rest = "" if repeat.adds_nothing else ", with what else it says"
    return deletion(memory.path, f"Delete {document.file_name}{rest}")


def of_repeat(snapshot: Snapshot, repeat: Repeat) -> Finding:
    memory, winner = repeat.memory, repeat.places[0]
    fixes = [_retirement(snapshot, repeat)]
    places = [*repeat.places, memory]
    if any(place.text != winner.text for place in places):
        fixes.insert(repeat.adds_nothing, rewording(places, winner.text, winner.path))
    source = snapshot.project.short(winner.path)
    return Finding(
        memory.path,
        memory.line,
        shorten(memory.text, 80),
        f"{source}:{winner.line} already says “{shorten(winner.text, 60)}”, and wins",
        tuple(fixes),
        tuple(Place(place.path, place.line) for place in repeat.places),
        about=f"{memory.text}\0{winner.text}",
        cause="repeat the instructions",
        view="dupes",
    )


RULE = Rule(
    "repeats-instructions",
    Severity.NOTE,
    harm=40,
    summary="A memory says what the instructions already say",
    why="The agent reads it twice, and the copy goes on saying it after the instruction has changed.",
    check=check,
    slow=True,
)
