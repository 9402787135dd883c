"""Listing, sweeping, verifying and deleting memories."""

from argparse import ArgumentParser
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memtend_engine import Refusal
from memtend_engine.audit import stale_at, still_true, tagged
from memtend_engine.features.lifecycle import confirming_entry, holding_at
from memtend_engine.findings import Tag
from memtend_engine.model import Role, Snapshot, reads
from memtend_engine.store import age_days, deletion, indexed, priority_of
from memtend_engine.text import Stage, counted, quoted, shorten, shown
from memtend_tui.cli.options import Arguments, add_format
from memtend_tui.cli.output import say, say_json, say_table, shown_path
from memtend_tui.cli.writing import add_write_options, write

if TYPE_CHECKING:
    from memtend_engine.features.sweep import Candidate


def add_list_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--query", default="", metavar="TEXT", help="words or a question, and filters such as type:project"
    )
    parser.add_argument("--instructions", action="store_true", help="include instructions, skills and automations")
    add_format(parser)


def run_list(arguments: Arguments) -> None:
    """List the memories in load order, or search them."""
    workspace = arguments.workspace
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


def add_sweep_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="also print those unlikely to be over, as JSON always does")
    add_format(parser)


def run_sweep(arguments: Arguments) -> None:
    """Show what could be retired, likeliest first, and what belongs together.

    It writes nothing. Pass your choice to `memtend archive` or `memtend merge`, or press Z in the app.
    """
    from memtend_engine.features.sweep import candidates, saves, topics_in_view

    snapshot = arguments.workspace.scan()
    found, groups = candidates(snapshot), topics_in_view(snapshot)
    if arguments.format == "json":
        say_json(
            candidates=[
                {
                    "path": shown_path(c.memory.path),
                    "score": round(c.score, 3),
                    "likely": c.is_likely,
                    "reasons": c.reasons,
                    "saves": saves(snapshot, c.memory),
                }
                for c in found
            ],
            topics=[{"title": topic.title, "paths": [*map(shown_path, topic.paths)]} for topic in groups],
        )
        return
    _say_candidates(snapshot, found, show_all=arguments.all)
    if groups:
        say()
        say((f"{counted(len(groups), 'topic')} that several memories are about", "bold"))
        say_table([(topic.title, " ".join(path.rpartition("/")[2] for path in topic.paths)) for topic in groups])


def _say_candidates(snapshot: Snapshot, found: Sequence["Candidate"], *, show_all: bool) -> None:
    from memtend_engine.features.sweep import meter_without, saves

    likely = [candidate for candidate in found if candidate.is_likely]
    meter = meter_without(snapshot, [candidate.memory.path for candidate in likely])
    if likely:
        effect = f" (archived: {meter})" if meter and meter.after != meter.before else ""
        say((f"Likely to be finished work: {counted(len(likely), 'memory')}{effect}", "bold"))
    else:
        say("No memory looks like finished work.")
    if printed := found if show_all else likely:
        rows = [
            (f"{c.score:.2f}", str(saves(snapshot, c.memory)), shown_path(c.memory.path), "; ".join(c.reasons))
            for c in printed
        ]
        say_table([("score", "saves", "memory", "why"), *rows])
    if others := len(found) - len(printed):
        say(f"--all adds the {counted(others, 'memory')} less likely to be over.")


def add_verify_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("place", metavar="FILE[:LINE]")
    parser.add_argument("--session", metavar="ID", help="count this session once, and leave the file untouched")
    add_write_options(parser)


def run_verify(arguments: Arguments) -> None:
    """Record that a memory or a pattern still holds."""
    workspace = arguments.workspace
    snapshot = workspace.scan(evidence=False)
    document, line = arguments.document_and_line(snapshot, arguments.place)
    entry = holding_at(snapshot, document, line) if document.role is Role.AGENT else None
    pattern = entry.pattern if entry else None
    name = quoted(pattern.text) if pattern else document.label
    if pattern and pattern.stage is Stage.ARCHIVED:
        raise Refusal(f"{name} is archived; restore it first")
    if arguments.session is None:
        report = workspace.audit(select=tagged(Tag.STALE | Tag.AGE))
        broken = stale_at(report, document, line or 0)
        intent = confirming_entry(entry) if entry and not broken else still_true(report, document, broken)[0]
        write(arguments, lambda _: intent)
        return
    if arguments.dry_run:
        say(f"Dry run, nothing written: confirm {name} in this session.")
    elif workspace.confirm_in_session(snapshot, document, pattern.text if pattern else "", arguments.session):
        say(f"Confirmed {name} in this session.")
    else:
        say(f"This session has confirmed {name} already.")


def add_delete_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    add_write_options(parser)


def run_delete(arguments: Arguments) -> None:
    """Remove a memory and its index line."""
    write(arguments, lambda snapshot: deletion(arguments.document(snapshot, arguments.file).path))
