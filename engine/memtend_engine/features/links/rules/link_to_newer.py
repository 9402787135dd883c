from collections.abc import Iterator
from functools import cache, partial

from memtend_engine.features.links.edits import unlinking
from memtend_engine.features.links.graph import link_graph
from memtend_engine.findings import Finding, Need, Place, Rule, Severity, Tag
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_engine.store.age import age_days
from memtend_engine.store.memory_edits import verify_memory
from memtend_engine.text.words import counted

# Memories written in one sitting cite each other freely, and may straddle midnight.
_GRACE_DAYS = 1


def check(snapshot: Snapshot) -> Iterator[Finding]:
    graph = link_graph(snapshot)

    @cache
    def age(path: str) -> int:
        return age_days(snapshot, snapshot.documents[path])

    for source, targets in graph.memory_arcs.items():
        for target in targets:
            gap = age(source) - age(target)
            if gap <= _GRACE_DAYS:
                continue
            link = graph.cites[source][target]
            fixes = [Intent("Record that this memory still holds", partial(verify_memory, path=source), kind="verify")]
            if link.kind != "field":
                fixes.append(unlinking(source, link))
            yield Finding(
                source,
                link.line,
                link.target,
                f"cites {graph.name(target)}, which is {counted(gap, 'day')} newer",
                tuple(fixes),
                (Place(target),),
                cause="Links lead to newer memories",
                view="graph",
            )


RULE = Rule(
    "link-to-newer",
    Severity.NOTE,
    harm=8,
    summary="A memory cites one that is newer than itself",
    why="What it rests on was written or changed after it, so it may no longer follow from it.",
    check=check,
    convention=True,
    needs=(Need.CONFIRMATIONS, Need.MISSING_FILES, Need.REPOSITORY),
    tags=Tag.SLOW,
)
