"""The shape of a project's whole link graph."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.features.links.graph import LinkGraph, link_graph
from memtend_engine.matching.searching import in_focus
from memtend_engine.memo import remembered
from memtend_engine.model import Snapshot
from memtend_engine.store.successors import marks

# An island larger than this is no topic, so it is split into its communities.
_LARGEST_TOPIC = 12
_MOST_FOR_LOUVAIN = 2_000


class Overview(NamedTuple):
    """Every list is ranked, and a cluster starts with its best linked member."""

    files: int
    links: int
    islands: int
    clusters: list[list[str]]
    hubs: list[str]
    orphans: list[str]
    cycles: list[list[str]]
    chains: list[list[str]]
    unwritten: list[str]
    broken: list[str]


@remembered
def overview(snapshot: Snapshot) -> Overview:
    graph = link_graph(snapshot)
    files = sorted(path for path in graph.documents if in_focus(snapshot, path))
    shown = set(files)
    arcs = [(source, target) for source in files for target in graph.cites.get(source, ())]
    islands, clusters = _clusters(graph, [arc for arc in arcs if arc[1] in shown])

    def most_cited(nodes: Iterator[str]) -> list[str]:
        return sorted(nodes, key=lambda node: (-len(graph.citers[node]), node))

    missing = most_cited(node for node in graph.missing if not shown.isdisjoint(graph.citers[node]))
    return Overview(
        files=len(files),
        links=len(arcs),
        islands=islands,
        clusters=clusters,
        hubs=most_cited(path for path in files if len(graph.citers.get(path, ())) > 1),
        orphans=[path for path in files if not graph.degree(path)],
        cycles=[knot for knot in graph.knots if not shown.isdisjoint(knot)],
        chains=[chain for chain in _chains(snapshot) if chain[0] in shown],
        unwritten=[node for node in missing if graph.kind(node) == "unwritten"],
        broken=[node for node in missing if graph.kind(node) == "broken"],
    )


def _clusters(graph: LinkGraph, arcs: list[tuple[str, str]]) -> tuple[int, list[list[str]]]:
    if not arcs:
        return 0, []
    import networkx as nx

    # Numbers hash alike in every run, so the communities are the same each time.
    paths = sorted({path for arc in arcs for path in arc})
    numbers = {path: number for number, path in enumerate(paths)}
    network: nx.Graph[int] = nx.Graph([(numbers[source], numbers[target]) for source, target in arcs])
    islands = list(nx.connected_components(network))
    groups: list[set[int]] = []
    for island in islands:
        if len(island) <= _LARGEST_TOPIC:
            groups.append(island)
        elif len(island) <= _MOST_FOR_LOUVAIN:
            groups += nx.community.louvain_communities(network.subgraph(island).copy(), seed=0)
        else:
            groups += nx.community.fast_label_propagation_communities(network.subgraph(island).copy(), seed=0)
    clusters = [sorted((paths[n] for n in group), key=lambda path: (-graph.degree(path), path)) for group in groups]
    return len(islands), sorted(clusters, key=lambda cluster: (-len(cluster), cluster[0]))


def _chains(snapshot: Snapshot) -> list[list[str]]:
    """Each oldest superseded memory, and its successors in turn."""
    if not marks(snapshot):
        return []
    import networkx as nx

    succession: nx.DiGraph[str] = nx.DiGraph([(old, m.successor) for old, m in marks(snapshot).items() if m.successor])
    succession.add_nodes_from(marks(snapshot))
    oldest = sorted(path for path in succession if not succession.in_degree(path))
    return [list(nx.dfs_preorder_nodes(succession, path)) for path in oldest]
