"""The link graph as text, JSON, Graphviz and Mermaid; and renaming."""

import re
from argparse import ArgumentParser
from collections.abc import Iterator

from memtend_engine.features.links import (
    LinkGraph,
    Web,
    branch_note,
    branch_prefix,
    cited_code,
    dangling,
    link_graph,
    missing_node,
    overview,
    overview_sections,
    overview_summary,
    renaming,
    ties_of,
    web_of,
)
from memtend_engine.matching import in_focus
from memtend_engine.store import edges, is_succession, marks
from memtend_engine.text import counted
from memtend_tui.cli.options import Arguments, add_format, count
from memtend_tui.cli.output import say, say_json, shown_path
from memtend_tui.cli.writing import add_write_options, write

_MOST_ROWS = 8
_SHAPES = {"project": "box", "feedback": "note", "user": "house"}


def say_overview(graph: LinkGraph) -> None:
    shape = overview(graph.snapshot)
    say(", ".join(overview_summary(shape)))
    for title, rows in overview_sections(graph, shape).items():
        say()
        say((f"{title} ({len(rows):,})", "bold"))
        for text, note in rows[:_MOST_ROWS]:
            say(f"  {text}  ", (note, "dim"))
        if len(rows) > _MOST_ROWS:
            say((f"  and {counted(len(rows) - _MOST_ROWS, 'other')}", "dim"))


def say_outline(web: Web, centre: str, depth: int) -> None:
    graph = web.graph
    say((graph.name(centre), "bold"), (f"  {web.about(centre) if centre in web.code else graph.kind(centre)}", "dim"))
    for branch in graph.outline(centre, depth):
        say(branch_prefix(branch), graph.name(branch.node), (f"  {branch_note(graph, branch)}", "dim"))
    for near in web.around(centre)[1]:
        if near.beyond:
            say(f"···  {', '.join(map(web.name, near.beyond))}", (f"  {near.label} {web.name(near.node)}", "dim"))
    for citer in web.code.get(centre, ()):
        for number, sentence in dict(web.quotes(citer, centre)).items():
            say((f"{shown_path(citer)}:{number}  ", "dim"), sentence)


def _say_json(graph: LinkGraph, nodes: list[str]) -> None:
    snapshot, wanted = graph.snapshot, set(nodes)
    links = [edge for edge in edges(snapshot) if edge.target in wanted]
    dead = [(item.source, item.link, None) for item in dangling(snapshot) if missing_node(item) in wanted]
    successors = {path: mark.successor for path, mark in marks(snapshot).items()}
    say_json(
        nodes=[
            {
                "path": shown_path(node),
                "name": graph.name(node),
                "type": graph.kind(node),
                "superseded": node in successors,
                "successor": shown_path(successor) if (successor := successors.get(node)) else None,
            }
            for node in nodes
            if node not in graph.missing
        ],
        edges=[
            {
                "source": shown_path(source.path),
                "line": link.line,
                "text": link.target,
                "kind": link.kind,
                "target": shown_path(target) if target else None,
            }
            for source, link, target in sorted([*links, *dead], key=lambda edge: (edge[0].path, edge[1].start))
            if source.path in wanted
        ],
        ties=[
            {
                "a": shown_path(a),
                "b": shown_path(b),
                "kind": kind,
                "about": shown_path(about) if kind == "code" else about,
            }
            for a, b, kind, about, _ in ties_of(snapshot)
            if a in wanted or b in wanted
        ],
    )


def _arcs(graph: LinkGraph, nodes: list[str]) -> Iterator[tuple[int, int, bool]]:
    """Nodes by number, so that no name has to be a valid identifier; and whether one supersedes the other."""
    numbers = {node: number for number, node in enumerate(nodes)}
    for source in nodes:
        for target in graph.cites.get(source, ()):
            if target in numbers:
                yield numbers[source], numbers[target], is_succession(graph.snapshot, source, target)


def _say_dot(graph: LinkGraph, nodes: list[str]) -> None:
    say("digraph memory {")
    say("  rankdir=LR;")
    for number, node in enumerate(nodes):
        label = graph.name(node).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        style = ", style=dashed" if node in graph.missing else ""
        say(f'  n{number} [label="{label}", shape={_SHAPES.get(graph.kind(node), "ellipse")}{style}];')
    for source, target, succeeds in _arcs(graph, nodes):
        say(f"  n{source} -> n{target}{' [style=bold]' if succeeds else ''};")
    say("}")


def _say_mermaid(graph: LinkGraph, nodes: list[str]) -> None:
    say("flowchart LR")
    say("  classDef missing stroke-dasharray: 4 4")
    for number, node in enumerate(nodes):
        label = re.sub(r"[^\w ./-]", lambda match: f"#{ord(match[0])};", graph.name(node))
        say(f'  n{number}["{label}"]{":::missing" if node in graph.missing else ""}')
    for source, target, succeeds in _arcs(graph, nodes):
        say(f"  n{source} {'==>' if succeeds else '-->'} n{target}")


EXPORTS = {"json": _say_json, "dot": _say_dot, "mermaid": _say_mermaid}


def add_graph_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="only this memory, or file of code, and its neighbours")
    parser.add_argument("--depth", type=count, default=2, metavar="N", help="how many links from FILE (default: 2)")
    add_format(parser, "dot", "mermaid")


def run_graph(arguments: Arguments) -> None:
    """Show links and ties: an overview, what surrounds one memory or file of code, or an export."""
    snapshot = arguments.workspace.scan(evidence=arguments.format in ("text", "json"))
    graph, code = link_graph(snapshot), cited_code(snapshot)
    centre = arguments.file and arguments.workspace.absolute(arguments.file)
    if centre and centre not in code:
        centre = arguments.document(snapshot, arguments.file).path
    if arguments.format == "text" and centre:
        say_outline(web_of(snapshot, {}), centre, arguments.depth)
    elif arguments.format == "text":
        say_overview(graph)
    elif centre:
        near = code.get(centre) or [centre, *(branch.node for branch in graph.outline(centre, arguments.depth))]
        EXPORTS[arguments.format](graph, sorted(set(near)))
    else:
        files = [path for path in graph.documents if in_focus(snapshot, path)]
        cited = [target for path in files for target in graph.cites.get(path, ())]
        EXPORTS[arguments.format](graph, sorted({*files, *cited}))


def add_rename_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("new_name", metavar="NAME", help="the new name, or a path from the memory's folder")
    add_write_options(parser)


def run_rename(arguments: Arguments) -> None:
    """Rename or move a memory: its file, its name, its index line and every link to it."""
    write(arguments, lambda snapshot: renaming(arguments.document(snapshot, arguments.file).path, arguments.new_name))
