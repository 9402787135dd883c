"""List the memories in load order, or search them."""

from argparse import ArgumentParser, Namespace

from memtend_engine.model.evidence import reads
from memtend_engine.store.age import age_days
from memtend_engine.store.entries import indexed, priority_of
from memtend_engine.text.secrets import shown
from memtend_engine.text.words import shorten
from memtend_tui.cli.options import add_format, open_workspace
from memtend_tui.cli.output import say, say_json, say_table, shown_path


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--query", default="", metavar="TEXT", help="match names, descriptions and full text")
    parser.add_argument("--instructions", action="store_true", help="include instructions, skills and automations")
    add_format(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    snapshot = workspace.scan()
    found = workspace.search(arguments.query, snapshot, instructions=arguments.instructions)
    if arguments.format == "json":
        memories = [
            {
                "path": shown_path(document.path),
                "name": document.name,
                "description": document.description,
                "type": document.type or None,
                "priority": priority_of(snapshot, document.path),
                "indexed": document.path in indexed(snapshot),
                "age_days": age_days(snapshot, document),
                "reads": reads(snapshot, document.path),
            }
            for document in found
        ]
        say_json(memories=memories)
    elif found:
        say_table(
            [
                (
                    "*" * priority.stars if (priority := priority_of(snapshot, d.path)) else "",
                    shown_path(d.path),
                    d.type,
                    f"{age_days(snapshot, d)}d",
                    shorten(shown(d.description), 80),
                )
                for d in found
            ]
        )
    else:
        say("No memory matches." if arguments.query else "No memories here. `memtend audit` says where it looked.")
    return 0
