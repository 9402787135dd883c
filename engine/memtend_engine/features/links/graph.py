"""Who cites whom: one neighbourhood at a time, and the shape of the whole."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from memtend_engine.features.links.dead_ends import Dangling, dangling
from memtend_engine.matching.searching import in_focus
from memtend_engine.memo import lazy, remembered
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot, is_within
from memtend_engine.store.resolving import edges
from memtend_engine.store.successors import is_succession, marks
from memtend_engine.text.links import Link, as_inert_text
from memtend_engine.text.mentions import Mention
from memtend_engine.text.sentences import sentence_at
from memtend_engine.text.words import shorten

if TYPE_CHECKING:
    from memtend_engine.features.links.ties import Tie

_MISSING = "?"
_REACH = 400


class Branch(NamedTuple):
    """One row of an outline. `lasts` says, for each level down to this one, whether it is the last child."""

    node: str
    inward: bool
    lasts: tuple[bool, ...]
    closes_cycle: bool
    is_repeat: bool


@dataclass(eq=False)
class LinkGraph:
    """A node is a document's path, or a key of `missing`. Each arc keeps the first link that makes it."""

    snapshot: Snapshot
    documents: dict[str, Document] = field(default_factory=dict)
    missing: dict[str, list[Dangling]] = field(default_factory=dict)
    cites: dict[str, dict[str, Link]] = field(default_factory=dict)
    citers: dict[str, dict[str, Link]] = field(default_factory=dict)

    def __contains__(self, node: object) -> bool:
        return node in self.snapshot.documents or node in self.missing

    def name(self, node: str) -> str:
        """Namesakes also say where they are."""
        if node in self.missing:
            return self.missing[node][0].name
        if node not in self.snapshot.documents:
            return self.snapshot.project.short(node)  # any other file of the project
        document = self.snapshot.documents[node]
        name = _plain_name(document)
        namesakes = self._by_name.get(name, ())
        if len(namesakes) < 2:
            return name
        project, store = self.snapshot.project, document.store
        if not is_within(node, project.root):
            return f"{name} ({store.label})"
        tail = f"/{document.folder.rpartition('/')[2]}"
        is_enough = sum(other.folder.endswith(tail) for other in namesakes) == 1
        where = tail[1:] if is_enough else project.short(document.folder)
        return name if document.folder == project.root else f"{name} ({where})"

    @lazy
    def _by_name(self) -> dict[str, list[Document]]:
        found: dict[str, list[Document]] = {}
        for document in self.documents.values():
            found.setdefault(_plain_name(document), []).append(document)
        return found

    def kind(self, node: str) -> str:
        """A memory's type, else its role; `unwritten` or `broken` where there is no file."""
        if node in self.missing:
            return "unwritten" if self.missing[node][0].is_wish else "broken"
        document = self.snapshot.documents[node]
        return document.type or document.role.value

    def degree(self, node: str) -> int:
        return len(self.cites.get(node, ())) + len(self.citers.get(node, ()))

    def outline(self, node: str, depth: int) -> Iterator[Branch]:
        """What `node` cites, then what cites it. Each node is opened once in each direction."""
        for arcs in (self.cites, self.citers):
            yield from self._branches(arcs, (node,), (), depth, {node, *arcs.get(node, ())})

    def _branches(
        self,
        arcs: dict[str, dict[str, Link]],
        trail: tuple[str, ...],
        lasts: tuple[bool, ...],
        depth: int,
        seen: set[str],
    ) -> Iterator[Branch]:
        inward = arcs is self.citers
        children = list(arcs.get(trail[-1], ()))
        more_below = not lasts and not inward and trail[0] in self.citers
        fresh = {child for child in children if not lasts or child not in seen}
        seen.update(children)
        for position, child in enumerate(children, 1):
            here = (*lasts, position == len(children) and not more_below)
            yield Branch(child, inward, here, child in trail, child not in fresh)
            if child in fresh and len(here) < depth:
                yield from self._branches(arcs, (*trail, child), here, depth, seen)

    @lazy
    def memory_arcs(self) -> dict[str, list[str]]:
        """Citations between memories. A supersede notice and its answer are not a cycle."""
        memories = {memory.path for memory in self.snapshot.with_role(Role.MEMORY)}
        return {
            source: [t for t in targets if t in memories and not is_succession(self.snapshot, source, t)]
            for source, targets in self.cites.items()
            if source in memories
        }

    @lazy
    def knots(self) -> list[list[str]]:
        """The groups of memories in which each leads to every other, largest first.

        This is Kosaraju's method. An audit would spend longer on importing networkx than on any rule.
        """
        backward: dict[str, list[str]] = {}
        for source, targets in self.memory_arcs.items():
            for target in targets:
                backward.setdefault(target, []).append(source)
        groups, taken = [], set[str]()
        for node in reversed(_finishing_order(self.memory_arcs)):
            if node not in taken:
                groups.append(sorted(_reached(backward, node, taken)))
                taken.update(groups[-1])
        return sorted((group for group in groups if len(group) > 1), key=lambda knot: (-len(knot), knot))

    @lazy
    def knot_of(self) -> dict[str, int]:
        return {path: number for number, knot in enumerate(self.knots) for path in knot}

    def shortest_cycle(self, start: str) -> list[str]:
        """From `start` to the last memory before it returns; empty if it is in no knot."""
        if start not in self.knot_of:
            return []
        came_from = _reached(self.memory_arcs, start)
        cycle = [next(node for node in came_from if node != start and start in self.memory_arcs.get(node, ()))]
        while cycle[-1] != start:
            cycle.append(came_from[cycle[-1]])
        return cycle[::-1]


def _reached(arcs: dict[str, list[str]], start: str, barred: Container[str] = ()) -> dict[str, str]:
    """Each node that `start` leads to, nearest first, with the one before it."""
    came_from, waiting = {start: start}, [start]
    for node in waiting:
        for target in arcs.get(node, ()):
            if target not in came_from and target not in barred:
                came_from[target] = node
                waiting.append(target)
    return came_from


def _finishing_order(arcs: dict[str, list[str]]) -> list[str]:
    """The nodes, as a depth-first walk is done with each."""
    order, seen, trail = [], set(), [("", iter(arcs))]
    while trail:
        if node := next((target for target in trail[-1][1] if target not in seen), None):
            seen.add(node)
            trail.append((node, iter(arcs.get(node, ()))))
        else:
            order.append(trail.pop()[0])
    return order[:-1]


def _plain_name(document: Document) -> str:
    return (
        document.label if document.role is Role.INSTRUCTIONS or document.label != document.file_name else document.stem
    )


@remembered
def link_graph(snapshot: Snapshot) -> LinkGraph:
    graph = LinkGraph(snapshot, {d.path: d for d in snapshot.with_role(*sorted(KNOWLEDGE))})

    def connect(source: Document, target: str, link: Link) -> None:
        graph.documents[source.path] = source
        graph.cites.setdefault(source.path, {}).setdefault(target, link)
        graph.citers.setdefault(target, {}).setdefault(source.path, link)

    for source, link, target in edges(snapshot):
        document = snapshot.documents.get(target or "")
        if target and document and document is not source and not source.store.is_inherited:
            graph.documents[target] = document
            connect(source, target, link)
    for item in dangling(snapshot):
        if not item.source.store.is_inherited and (node := missing_node(item)):
            graph.missing.setdefault(node, []).append(item)
            connect(item.source, node, item.link)
    return graph


def missing_node(item: Dangling) -> str | None:
    """None for a dead link to code or a picture, which would never be part of the graph."""
    if item.link.kind != "markdown":
        return _MISSING + item.key
    return f"{_MISSING}{item.key}.md" if item.link.target.endswith(".md") else None


def context_of(source: Document, link: Link | Mention) -> str:
    """The sentence around a link or a cited path, as plain text."""
    around = sentence_at(source.text, link.start)
    before, after = source.text[around.start : link.start], source.text[link.end : min(around.end, link.end + _REACH)]
    lead = before if len(before) <= 80 else "…" + before[-80:].partition(" ")[2]
    sentence = lead + source.text[link.start : link.end] + after
    return shorten(as_inert_text(sentence).lstrip("-*+> ").replace("**", ""), 200)


# An island larger than this is no topic, so it is split into its communities.
_LARGEST_TOPIC = 12
_MOST_FOR_LOUVAIN = 2_000
_FEWEST_FOR_A_HUB = 3
_MOST_HUBS = 10


class Overview(NamedTuple):
    """Every list is ranked, and a cluster starts with its hub."""

    files: int
    links: int
    ties: int
    clusters: list[list[str]]
    hubs: list[str]
    orphans: list[str]
    cycles: list[list[str]]
    chains: list[list[str]]
    unwritten: list[str]
    broken: list[str]


@remembered
def overview(snapshot: Snapshot) -> Overview:
    from memtend_engine.features.links.ties import ties_of

    graph = link_graph(snapshot)
    tied = [tie for tie in ties_of(snapshot) if in_focus(snapshot, tie.a) and in_focus(snapshot, tie.b)]
    joined = {path for tie in tied for path in (tie.a, tie.b)}
    files = sorted(joined.union(path for path in graph.documents if in_focus(snapshot, path)))
    shown = set(files)
    arcs = [(source, target) for source in files for target in graph.cites.get(source, ())]
    clusters, hubs = _clusters(files, [arc for arc in arcs if arc[1] in shown], tied)
    missing = [node for node in graph.missing if not shown.isdisjoint(graph.citers[node])]
    missing.sort(key=lambda node: (-len(graph.citers[node]), node))
    return Overview(
        files=len(files),
        links=len(arcs),
        ties=len(tied),
        clusters=clusters,
        hubs=hubs,
        orphans=[path for path in files if not graph.degree(path) and path not in joined],
        cycles=[knot for knot in graph.knots if not shown.isdisjoint(knot)],
        chains=[chain for chain in _chains(snapshot) if chain[0] in shown],
        unwritten=[node for node in missing if graph.kind(node) == "unwritten"],
        broken=[node for node in missing if graph.kind(node) == "broken"],
    )


def _clusters(paths: list[str], arcs: list[tuple[str, str]], ties: list["Tie"]) -> tuple[list[list[str]], list[str]]:
    """The clusters, and the hubs."""
    if not arcs and not ties:
        return [], []
    import networkx as nx

    # Numbers hash alike in every run, so the communities are the same each time.
    numbers = {path: number for number, path in enumerate(paths)}
    network: nx.Graph[int] = nx.Graph()
    for a, b, weight in (*((a, b, 1) for a, b in arcs), *((tie.a, tie.b, tie.weight) for tie in ties)):
        earlier = network.get_edge_data(numbers[a], numbers[b], {"weight": 0})
        network.add_edge(numbers[a], numbers[b], weight=earlier["weight"] + weight)
    groups: list[set[int]] = []
    for island in nx.connected_components(network):
        if len(island) <= _LARGEST_TOPIC:
            groups.append(island)
        elif len(island) <= _MOST_FOR_LOUVAIN:
            groups += nx.community.louvain_communities(network.subgraph(island).copy(), seed=0)
        else:
            groups += nx.community.fast_label_propagation_communities(network.subgraph(island).copy(), seed=0)
    pull = dict(network.degree(weight="weight"))
    for source, _ in arcs:
        pull[numbers[source]] -= 1  # a page that merely lists the others is no hub

    def ranked(members: Iterable[int]) -> list[str]:
        return [paths[n] for n in sorted(members, key=lambda n: (-pull[n], n))]

    hubs = ranked(n for n in network if len(network[n]) >= _FEWEST_FOR_A_HUB)[:_MOST_HUBS]
    return sorted(map(ranked, groups), key=lambda cluster: (-len(cluster), cluster[0])), hubs


def _chains(snapshot: Snapshot) -> list[list[str]]:
    """Each oldest superseded memory, and its successors in turn."""
    if not marks(snapshot):
        return []
    import networkx as nx

    succession: nx.DiGraph[str] = nx.DiGraph([(old, m.successor) for old, m in marks(snapshot).items() if m.successor])
    succession.add_nodes_from(marks(snapshot))
    oldest = sorted(path for path in succession if not succession.in_degree(path))
    return [list(nx.dfs_preorder_nodes(succession, path)) for path in oldest]
