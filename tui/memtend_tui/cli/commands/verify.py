"""Record that a memory or a pattern still holds."""

from argparse import ArgumentParser, Namespace

from memtend_engine.errors import Refusal
from memtend_engine.features.patterns.holdings import holding_at
from memtend_engine.features.patterns.lifecycle import confirming_entry
from memtend_engine.model.document import Role
from memtend_engine.store.memory_edits import verifying
from memtend_engine.text.patterns import Stage
from memtend_engine.text.words import quoted
from memtend_tui.cli.options import find_line, open_workspace
from memtend_tui.cli.output import say
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("place", metavar="FILE[:LINE]")
    parser.add_argument("--session", metavar="ID", help="count this session once, and leave the file untouched")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    snapshot = workspace.scan(evidence=False)
    document, line = find_line(workspace, snapshot, arguments.place)
    entry = holding_at(snapshot, document, line) if document.role is Role.AGENT else None
    pattern = entry.pattern if entry else None
    name = quoted(pattern.text) if pattern else document.label
    if pattern and pattern.stage is Stage.ARCHIVED:
        raise Refusal(f"{name} is archived; restore it first")
    if arguments.session is None:
        intent = confirming_entry(entry) if entry else verifying(document.path)
        return write(workspace, arguments, lambda _: intent)
    if arguments.dry_run:
        say(f"Dry run, nothing written: confirm {name} in this session.")
    elif workspace.confirm_in_session(snapshot, document, pattern.text if pattern else "", arguments.session):
        say(f"Confirmed {name} in this session.")
    else:
        say(f"This session has confirmed {name} already.")
    return 0
