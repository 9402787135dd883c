from collections.abc import Iterator

from memtend_engine.features.links.edits import unlinking
from memtend_engine.features.links.graph import link_graph
from memtend_engine.findings import Finding, Need, Place, Rule, Severity, Tag
from memtend_engine.model import Snapshot
from memtend_engine.store.age import age_days


def check(snapshot: Snapshot) -> Iterator[Finding]:
    graph = link_graph(snapshot)
    for knot in graph.knots:
        cycle = graph.shortest_cycle(knot[0])
        arcs = list(zip(cycle, [*cycle[1:], cycle[0]], strict=True))
        line = graph.cites[cycle[0]][cycle[1]].line
        # The link out of the oldest memory is the one that runs against the convention.
        arcs.sort(key=lambda arc: -age_days(snapshot, snapshot.documents[arc[0]]))
        fixes = tuple(
            unlinking(source, link).titled(f"Unlink {graph.name(target)} in {graph.name(source)}")
            for source, target in arcs[:4]
            if (link := graph.cites[source][target]).kind != "field"
        )
        route = " → ".join(map(graph.name, [*cycle, cycle[0]] if len(cycle) < 6 else cycle[:3]))
        route += "" if len(cycle) < 6 else " → …"
        yield Finding(
            knot[0],
            line,
            graph.name(knot[0]),
            route if len(knot) == len(cycle) < 6 else f"{len(knot)} memories lead to each other, as in {route}",
            fixes,
            tuple(Place(path) for path in knot[1:]),
            about=" ".join(map(graph.name, knot)),
            cause="Groups of memories cite each other in a circle",
            view="graph",
        )


RULE = Rule(
    "link-cycle",
    Severity.NOTE,
    harm=10,
    summary="Memories cite each other in a circle",
    why="When links run one way, from a plan to what it rests on, it is plain which memory is the source.",
    check=check,
    convention=True,
    costly=True,
    needs=(Need.CONFIRMATIONS, Need.MISSING_FILES, Need.REPOSITORY),
    tags=Tag.SLOW,
)
