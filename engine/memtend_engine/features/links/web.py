"""Links, ties and clusters as one web: what stands around any memory, file of code or group."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from memtend_engine.features.links.graph import LinkGraph, context_of, link_graph, overview
from memtend_engine.features.links.ties import Citations, cited_code
from memtend_engine.findings import Finding
from memtend_engine.matching.topics import title_of, topics
from memtend_engine.model import Snapshot
from memtend_engine.store.successors import chain_from, marks
from memtend_engine.text.lines import line_at
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import counted

WHOLE = "#"
"""The node that stands for the whole project. Other groups' keys start with it."""
_MOST_FILES = 8
_MOST_FOR_A_TITLE = 12


class Neighbour(NamedTuple):
    """`beyond` are the files that the centre reaches through it."""

    node: str
    label: str
    is_link: bool = False
    beyond: Sequence[str] = ()


class NodeGroup(NamedTuple):
    title: str
    about: str
    members: Sequence[str]


@dataclass(eq=False)
class Web:
    """With only its `graph`, it has links and no ties."""

    graph: LinkGraph
    stale: Mapping[str, Finding] = field(default_factory=dict)
    code: Citations = field(default_factory=dict)
    groups: dict[str, NodeGroup] = field(default_factory=dict)
    inward: dict[str, list[Neighbour]] = field(default_factory=dict)
    outward: dict[str, list[Neighbour]] = field(default_factory=dict)

    def __contains__(self, node: object) -> bool:
        return node == WHOLE or node in self.graph or node in self.code or node in self.groups

    def name(self, node: str) -> str:
        if node == WHOLE:
            return self.graph.snapshot.project.name
        return self.groups[node].title if node in self.groups else self.graph.name(node)

    def about(self, node: str) -> str:
        if node in self.code:
            return f"Cited by {counted(len(self.code[node]), 'file')}."
        if document := self.graph.snapshot.documents.get(node):
            return document.description or first_sentence(document.body)
        if node not in self.graph.missing:
            return self.groups[node].about if node in self.groups else "Looking for ties…"
        item = self.graph.missing[node][0]
        if item.meant:
            return f"There is no such file; {self.graph.name(item.meant)} looks like it."
        return "It was deleted." if item.removal else "It is not written yet." if item.is_wish else "No such file."

    def around(self, centre: str) -> tuple[list[Neighbour], list[Neighbour]]:
        """What points at it; and what it points at, then what it is tied to. What is linked is not also tied."""
        citers, cites = self.graph.citers.get(centre, {}), self.graph.cites.get(centre, {})
        left = [Neighbour(node, self._link_label(node, centre), True) for node in citers]
        right = [Neighbour(node, self._link_label(centre, node), True) for node in cites]
        tied = [
            near._replace(beyond=[n for n in near.beyond if n != centre and n not in cites and n not in citers])
            for near in self.outward.get(centre, ())
        ]
        return [*left, *self.inward.get(centre, ())], [*right, *tied]

    def _link_label(self, source: str, target: str) -> str:
        for old, new, label in ((source, target, "superseded"), (target, source, "supersedes")):
            if (mark := marks(self.graph.snapshot).get(old)) and mark.successor == new:
                return label
        return "links"

    def quotes(self, source: str, target: str) -> Iterator[tuple[int, str]]:
        """The lines and sentences in which `source` links to or cites `target`."""
        link = self.graph.cites.get(source, {}).get(target)
        for place in [link] if link else self.code.get(target, {}).get(source, ()):
            document = self.graph.snapshot.documents[source]
            yield line_at(document.text, place.start), context_of(document, place)

    def trouble(self, node: str) -> str:
        if node in self.stale:
            return f"Stale: {self.stale[node].message}"
        chain = chain_from(self.graph.snapshot, node)
        return f"Superseded by {', then '.join(map(self.name, chain[1:]))}" if chain[1:] else ""


def web_of(snapshot: Snapshot, stale: Mapping[str, Finding]) -> Web:
    web, shape = Web(link_graph(snapshot), stale, cited_code(snapshot)), overview(snapshot)

    def group(key: str, title: str, about: str, members: Sequence[str]) -> str:
        web.groups[WHOLE + key] = NodeGroup(title, about, members)
        web.outward[WHOLE + key] = [Neighbour(member, "") for member in members]
        return WHOLE + key

    for title, paths in topics(snapshot):
        topic = Neighbour(group(f"topic {paths[0]}", title, "Memories on one topic.", paths), "topic", beyond=paths)
        for path in paths:
            web.outward[path] = [topic]
    # A file that few cite says most about those few, and one that nothing else cites ties nothing.
    for path, citers in sorted(web.code.items(), key=lambda item: (len(item[1]) == 1, len(item[1]))):
        paths = tuple(sorted(citers, key=lambda citer: (citer not in stale, -len(citers[citer]))))
        web.inward[path] = [Neighbour(citer, "cites") for citer in paths]
        for citer in paths:
            web.outward.setdefault(citer, []).append(Neighbour(path, "cites", beyond=paths))

    clusters = []
    for paths_in in shape.clusters:
        title = title_of(snapshot, [snapshot.documents[path] for path in paths_in[:_MOST_FOR_A_TITLE]])
        about = f"{len(paths_in):,} files that links and ties hold together. Its hub is {web.name(paths_in[0])}."
        clusters.append(Neighbour(group(f"cluster {paths_in[0]}", title, about, paths_in), "", beyond=paths_in))
    if shape.orphans:
        about = "They share no link, file of code or topic with another."
        clusters.append(Neighbour(group("alone", "on their own", about, shape.orphans), "", beyond=shape.orphans))
    lists = (
        ("stale", "The repository has overtaken something that each of these says.", [n for n in stale if n in web]),
        ("dead links", "Links lead to these names, and no file has them.", [*shape.broken, *shape.unwritten]),
        ("superseded", "Each of these has been replaced.", list(marks(snapshot))),
        ("cycles", "From each of these, links lead back to it.", [knot[0] for knot in shape.cycles]),
        ("hubs", "The most links and ties meet at these.", shape.hubs),
    )
    files = sorted((path for path in web.code if len(web.code[path]) > 1), key=lambda path: -len(web.code[path]))
    counts = f"{counted(shape.files, 'file')}, {counted(shape.links, 'link')}, {counted(shape.ties, 'tie')}"
    web.groups[WHOLE] = NodeGroup("", counts if shape.files else "No memories yet; N starts one.", ())
    web.outward[WHOLE] = clusters
    web.inward[WHOLE] = [
        *(Neighbour(group(title, title, about, nodes), f"{len(nodes):,}") for title, about, nodes in lists if nodes),
        *(Neighbour(path, f"{len(web.code[path]):,}") for path in files[:_MOST_FILES]),
    ]
    return web
