"""Show who owns each section of CLAUDE.md."""

from argparse import ArgumentParser, Namespace

from memtend_engine.instructions.ownership import main_instructions, outline
from memtend_tui.cli.options import add_format, find_file, open_workspace
from memtend_tui.cli.output import say, say_json, say_table, shown_path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="another instruction file, such as AGENTS.md")
    add_format(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    snapshot = workspace.scan(evidence=False)
    main = main_instructions(snapshot)
    documents = [d for d in main if d.file_name == main[0].file_name]
    if arguments.file:
        documents = [find_file(workspace, snapshot, arguments.file)]
    rows = [(shown_path(d.path), section) for d in documents for section in outline(snapshot, d)]
    if arguments.format == "json":
        fields = ("heading", "line", "owner", "layer", "basis")
        say_json(sections=[{"path": path, **{name: getattr(s, name) for name in fields}} for path, s in rows])
    elif rows:
        table = [(f"{p}:{s.line}", s.layer or "-", s.owner or "unmarked", s.basis or "", s.heading) for p, s in rows]
        say_table([("Place", "Layer", "Owner", "Known by", "Section"), *table])
    else:
        say(f"{documents[0].label} has no headings." if documents else "This project has no CLAUDE.md or AGENTS.md.")
    return 0
