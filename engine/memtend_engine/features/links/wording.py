"""The words for the link graph, as the command prints it."""

from typing import NamedTuple

from memtend_engine.features.links.graph import Branch, LinkGraph, Overview
from memtend_engine.store.successors import marks
from memtend_engine.text.words import counted, listed


class OverviewRow(NamedTuple):
    text: str
    note: str


class OverviewSection(NamedTuple):
    title: str
    rows: list[OverviewRow]


def overview_summary(shape: Overview) -> list[str]:
    counts = ((shape.ties, "tie"), (len(shape.clusters), "cluster"), (len(shape.cycles), "cycle"))
    parts = [counted(shape.files, "file"), counted(shape.links, "link"), *(counted(*c) for c in counts if c[0])]
    if missing := len(shape.unwritten) + len(shape.broken):
        parts.append(f"{missing:,} missing")
    return parts


def overview_sections(graph: LinkGraph, shape: Overview) -> list[OverviewSection]:
    def row(node: str, note: str) -> OverviewRow:
        return OverviewRow(graph.name(node), note)

    def names(nodes: list[str]) -> str:
        return listed([graph.name(node) for node in nodes], 2)

    def cycle(knot: list[str]) -> OverviewRow:
        around = [*graph.shortest_cycle(knot[0]), knot[0]]
        return OverviewRow(" → ".join(map(graph.name, around)), f"knot of {len(knot):,}" if len(knot) > 2 else "")

    sections = [
        OverviewSection("Unwritten", [row(n, f"wanted by {len(graph.citers[n]):,}") for n in shape.unwritten]),
        OverviewSection("Broken", [row(n, f"in {names(list(graph.citers[n]))}") for n in shape.broken]),
        OverviewSection("Hubs", [row(n, graph.kind(n)) for n in shape.hubs]),
        OverviewSection("Clusters", [row(cluster[0], f"with {names(cluster[1:])}") for cluster in shape.clusters]),
        OverviewSection(
            "Superseded",
            [OverviewRow(" → ".join(map(graph.name, c)), "" if c[1:] else "no successor") for c in shape.chains],
        ),
        OverviewSection("Cycles", [cycle(knot) for knot in shape.cycles]),
        OverviewSection("On their own", [row(n, graph.kind(n)) for n in shape.orphans]),
    ]
    return [section for section in sections if section.rows]


def branch_prefix(branch: Branch) -> str:
    stems = "".join("    " if last else "│   " for last in branch.lasts[:-1])
    return f"{stems}{'└' if branch.lasts[-1] else '├'}{'<─' if branch.inward else '─>'} "


def branch_note(graph: LinkGraph, branch: Branch) -> str:
    node = branch.node
    notes = [graph.kind(node)]
    if node in graph.missing and len(graph.citers[node]) > 1:
        notes.append(f"wanted by {len(graph.citers[node]):,}")
    if node in marks(graph.snapshot):
        notes.append("superseded")
    if branch.closes_cycle:
        notes.append("cycle")
    elif branch.is_repeat and node not in graph.missing:
        notes.append("again")
    return ", ".join(notes)
