"""The words for the link graph, as the command prints it."""

from collections.abc import Iterable

from memtend_engine.features.links.graph import Branch, LinkGraph, Overview
from memtend_engine.store.successors import marks
from memtend_engine.text.words import counted, listed


def overview_summary(shape: Overview) -> list[str]:
    counts = ((shape.ties, "tie"), (len(shape.clusters), "cluster"), (len(shape.cycles), "cycle"))
    parts = [counted(shape.files, "file"), counted(shape.links, "link"), *(counted(*c) for c in counts if c[0])]
    if missing := len(shape.unwritten) + len(shape.broken):
        parts.append(f"{missing:,} missing")
    return parts


def overview_sections(graph: LinkGraph, shape: Overview) -> dict[str, list[tuple[str, str]]]:
    """By its title, each section's rows: a text and a note."""

    def names(nodes: Iterable[str]) -> str:
        return listed([graph.name(node) for node in nodes], 2)

    def chain(nodes: list[str]) -> str:
        return " → ".join(map(graph.name, nodes))

    sections = {
        "Unwritten": [(graph.name(n), f"wanted by {len(graph.citers[n]):,}") for n in shape.unwritten],
        "Broken": [(graph.name(n), f"in {names(graph.citers[n])}") for n in shape.broken],
        "Hubs": [(graph.name(n), graph.kind(n)) for n in shape.hubs],
        "Clusters": [(graph.name(hub), f"with {names(others)}") for hub, *others in shape.clusters],
        "Superseded": [(chain(nodes), "" if nodes[1:] else "no successor") for nodes in shape.chains],
        "Cycles": [
            (chain([*graph.shortest_cycle(knot[0]), knot[0]]), f"knot of {len(knot):,}" if len(knot) > 2 else "")
            for knot in shape.cycles
        ],
        "On their own": [(graph.name(n), graph.kind(n)) for n in shape.orphans],
    }
    return {title: rows for title, rows in sections.items() if rows}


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
