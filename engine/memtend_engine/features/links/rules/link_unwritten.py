from collections.abc import Iterator

from memtend_engine.features.links.dead_ends import wishes
from memtend_engine.features.links.edits import fixes_for
from memtend_engine.findings import Finding, Need, Place, Rule, Severity
from memtend_engine.model import Snapshot
from memtend_engine.reading.status import is_live

_MOST_RELATED = 10


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for items in wishes(snapshot).values():
        places = {item.source.path: Place(item.source.path, item.link.line) for item in reversed(items)}
        first = sorted(places.values())[: _MOST_RELATED + 1]
        wanted = f"; {len(places)} files want it" if len(places) > 1 else ""
        for item in (item for item in items if is_live(snapshot, item.source)):
            yield Finding(
                item.source.path,
                item.link.line,
                item.link.target,
                f"links to {item.name}, which is not written yet{wanted}",
                fixes_for(item),
                tuple(place for place in first if place.path != item.source.path),
                about=item.link.target,
                cause="Links name memories that are not written yet",
                weight=len(places) - 1,
                view="graph",
            )


RULE = Rule(
    "link-unwritten",
    Severity.NOTE,
    harm=35,
    summary="A [[link]] names a memory that is not written yet",
    why="Someone thought it worth writing. The more memories ask for it, the more it is worth.",
    check=check,
    needs=(Need.MISSING_FILES,),
)
