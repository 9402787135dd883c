from collections.abc import Iterator

from memtend_engine.features.overlaps.conflicts import Conflict, conflicts
from memtend_engine.features.overlaps.restate import retiring, updating
from memtend_engine.model.finding import Finding, Place, Rule, Severity
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.store.precedence import precedence, verdict


def check(snapshot: Snapshot) -> Iterator[Finding]:
    return (of_conflict(snapshot, conflict) for conflict in conflicts(snapshot))


def of_conflict(snapshot: Snapshot, conflict: Conflict) -> Finding:
    """It stands on the place that yields to all the others, and lists those in order of precedence."""
    places = [stance.statement for stance in conflict.stances]
    writable = [place for place in places if not snapshot.documents[place.path].store.read_only] or places
    # Not by date, so that the id holds when a file is touched.
    at = max(
        writable, key=lambda place: (precedence(snapshot, snapshot.documents[place.path]), place.path, -place.line)
    )
    fixes = [fix for side in conflict.sides for fix in (updating(conflict, side), retiring(snapshot, conflict, side))]
    winner = verdict(snapshot, [stance.statement.path for stance in conflict.sides])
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


RULE = Rule(
    "conflict",
    Severity.WARNING,
    harm=90,
    summary="Two places disagree on one subject",
    why="An agent follows whichever it read last, so it is wrong some of the time and cannot tell when.",
    check=check,
    slow=True,
)
