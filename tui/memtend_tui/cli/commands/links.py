"""The link graph, and renaming."""

from argparse import ArgumentParser, Namespace

from memtend_engine.features.links import link_graph, renaming
from memtend_engine.matching import in_focus
from memtend_tui.cli import graph_formats
from memtend_tui.cli.options import add_format, count, find_file, open_workspace
from memtend_tui.cli.writing import add_write_options, write


def add_graph_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="only this memory and its neighbours")
    parser.add_argument("--depth", type=count, default=2, metavar="N", help="how many links from FILE (default: 2)")
    add_format(parser, "dot", "mermaid")


def run_graph(arguments: Namespace) -> int:
    """Show how memories link: an overview, one memory's neighbourhood, or an export."""
    workspace = open_workspace(arguments)
    snapshot = workspace.scan(evidence=False)
    graph = link_graph(snapshot)
    centre = find_file(workspace, snapshot, arguments.file).path if arguments.file else None
    if arguments.format == "text" and centre:
        graph_formats.say_outline(graph, centre, arguments.depth)
    elif arguments.format == "text":
        graph_formats.say_overview(graph)
    elif centre:
        near = [centre, *(branch.node for branch in graph.outline(centre, arguments.depth))]
        graph_formats.EXPORTS[arguments.format](graph, sorted(set(near)))
    else:
        files = [path for path in graph.documents if in_focus(snapshot, path)]
        cited = [target for path in files for target in graph.cites.get(path, ())]
        graph_formats.EXPORTS[arguments.format](graph, sorted({*files, *cited}))
    return 0


def add_rename_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("new_name", metavar="NAME", help="the new name, or a path from the memory's folder")
    add_write_options(parser)


def run_rename(arguments: Namespace) -> int:
    """Rename or move a memory: its file, its name, its index line and every link to it."""
    workspace = open_workspace(arguments)
    return write(
        workspace,
        arguments,
        lambda snapshot: renaming(find_file(workspace, snapshot, arguments.file).path, arguments.new_name),
    )
