"""Each kind of overlap as a finding with its fixes, for the rules and for the list of pairs."""

from memtend_engine.features.overlaps.conflicts import Conflict
from memtend_engine.features.overlaps.merge import merging
from memtend_engine.features.overlaps.repeated_entries import Twins
from memtend_engine.features.overlaps.repeats import Repeat
from memtend_engine.features.overlaps.restate import pattern_at, removal, retiring_losers, rewording, updating
from memtend_engine.matching.alike_files import Likeness
from memtend_engine.matching.passages import holds_entries
from memtend_engine.model import Document, Finding, Intent, Place, Role, Snapshot
from memtend_engine.store.age import changed_at
from memtend_engine.store.agent_files import archiving_pattern
from memtend_engine.store.entries import priority_of
from memtend_engine.store.memory_edits import deletion
from memtend_engine.store.precedence import precedence, who_wins
from memtend_engine.store.resolver import cited_by
from memtend_engine.store.supersede import superseding
from memtend_engine.text.index import rank
from memtend_engine.text.words import shorten


def keep_and_other(snapshot: Snapshot, pair: Likeness) -> tuple[Document, Document]:
    """The better survivor is starred, more cited or longer, so that less has to move."""

    def claim(document: Document) -> tuple[int, ...]:
        citers = cited_by(snapshot).get(document.path, ())
        return rank(priority_of(snapshot, document.path)), -len(citers), -len(document.body)

    return (pair.a, pair.b) if claim(pair.a) <= claim(pair.b) else (pair.b, pair.a)


def of_files(snapshot: Snapshot, pair: Likeness) -> Finding:
    a, b = pair.a, pair.b
    keep, other = keep_and_other(snapshot, pair)
    older, newer = sorted((other, keep), key=lambda document: changed_at(snapshot, document))
    name = b.file_name if a.folder == b.folder else snapshot.project.short(b.path)
    return Finding(
        a.path,
        1,
        snapshot.project.short(b.path),
        f"{pair.score:.0f}% like {name}",
        (merging(keep.path, other.path), merging(other.path, keep.path), superseding(older.path, newer.path)),
        (Place(b.path),),
        about=f"{a.body}\0{b.body}",
        weight=pair.score / 50,
        view="dupes",
    )


def of_entries(twins: Twins) -> Finding:
    fuller, lesser = twins.fuller, twins.lesser
    where = "line " if fuller.path == lesser.path else f"{fuller.path.rpartition('/')[2]}:"
    return Finding(
        lesser.path,
        lesser.line,
        shorten(lesser.text, 80),
        f"“{shorten(lesser.text, 48)}” is also at {where}{fuller.line}",
        tuple(removal(x.path, x.text, x.line, (y.path, y.text)) for x, y in ((lesser, fuller), (fuller, lesser))),
        (Place(fuller.path, fuller.line),),
        about=f"{fuller.text}\0{lesser.text}",
        view="dupes",
    )


def of_conflict(snapshot: Snapshot, conflict: Conflict) -> Finding:
    """It stands on the place that yields to all the others, and lists those in order of precedence."""
    places = [stance.statement for stance in conflict.stances]
    writable = [place for place in places if not snapshot.documents[place.path].store.read_only] or places
    # Not by date, so that the id holds when a file is touched.
    at = max(
        writable, key=lambda place: (precedence(snapshot, snapshot.documents[place.path]), place.path, -place.line)
    )
    fixes = [
        fix for side in conflict.sides for fix in (updating(conflict, side), retiring_losers(snapshot, conflict, side))
    ]
    winner = who_wins(snapshot, [stance.statement.path for stance in conflict.sides])
    return Finding(
        at.path,
        at.line,
        conflict.subject,
        f"{conflict.subject}: {conflict.reason}" + (f". {winner}" if winner else ""),
        tuple(filter(None, fixes)),
        tuple(dict.fromkeys(Place(p.path, p.line) for p in places if (p.path, p.line) != (at.path, at.line))),
        about="\0".join(sorted(place.text for place in places)),
        view="dupes",
    )


def _retirement(snapshot: Snapshot, repeat: Repeat) -> Intent:
    memory = repeat.memory
    document = snapshot.documents[memory.path]
    if document.role is Role.AGENT and (pattern := pattern_at(document, memory.line)):
        reason = f"superseded by {snapshot.project.short(repeat.places[0].path)}"
        return archiving_pattern(memory.path, pattern.text, reason)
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
