"""Per-agent patterns, and who owns the instructions."""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from memtend_engine.audit import SAVING_REPORT, report_text
from memtend_engine.features.lifecycle import (
    Destination,
    Holding,
    Lesson,
    agent_stores,
    audit_status,
    elevating,
    filing_away,
    holding_at,
    lessons,
    promoting,
)
from memtend_engine.instructions import main_instructions, outline
from memtend_engine.plans import Intent
from memtend_engine.store import REASONS
from memtend_engine.text import counted
from memtend_tui.cli.options import Arguments, add_format
from memtend_tui.cli.output import say, say_json, say_table, shown_path
from memtend_tui.cli.writing import add_write_options, write


def add_patterns_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every pattern, at every stage")
    parser.add_argument("--report", action="store_true", help="save the audit report, which `--format markdown` prints")
    add_format(parser, "markdown")
    add_write_options(parser)


def run_patterns(arguments: Arguments) -> None:
    """List the patterns that qualify for promotion, or report on every agent."""
    if arguments.report:
        write(arguments, lambda _: SAVING_REPORT, evidence=True)
        return
    snapshot = arguments.workspace.scan()
    chosen = [lesson for lesson in lessons(snapshot) if arguments.all or lesson.criteria]
    if arguments.format == "json":
        say_json(patterns=[_described(lesson) for lesson in chosen])
    elif arguments.format == "markdown":
        for line in report_text(snapshot).splitlines():
            say(line)
    elif not agent_stores(snapshot):
        say("This project has no per-agent memory.")
    else:
        for lesson in chosen:
            say((f"{lesson.stage:<10}", "cyan"), (lesson.text, "bold"))
            holders = ", ".join(lesson.agents) or lesson.lead.agent
            say(" " * 10, f"{lesson.grounds}: " if lesson.criteria else "", holders)
            say(" " * 10, (f"{shown_path(lesson.lead.document.path)}:{lesson.lead.pattern.line}", "dim"))
        waiting = sum(lesson.is_promotable for lesson in chosen)
        say(f"{counted(len(chosen), 'pattern')}, {waiting} still to promote; {audit_status(snapshot)}.")


def _described(lesson: Lesson) -> dict[str, Any]:
    stated = lesson.stated
    return {
        "text": lesson.text,
        "agents": lesson.agents,
        "criteria": lesson.criteria,
        "stage": lesson.stage,
        "sessions": lesson.sessions,
        "framework_hint": lesson.framework_hint,
        "stated": {"path": shown_path(stated.path), "line": stated.line} if stated else None,
        "places": [
            {"path": shown_path(e.document.path), "line": e.pattern.line, "text": e.pattern.text}
            for e in lesson.entries
        ],
    }


def add_promote_arguments(parser: ArgumentParser) -> None:
    _add_pattern_argument(parser)
    parser.add_argument("--move", action="store_true", help="also take it out of every agent's active patterns")
    parser.add_argument("--framework", action="store_true", help="mark it as affecting the framework")


def run_promote(arguments: Arguments) -> None:
    """Record a pattern as a promotion candidate."""
    _write_pattern(
        arguments,
        lambda e: promoting(
            e.document.path, e.pattern.text, under=e.pattern.under, move=arguments.move, framework=arguments.framework
        ),
        evidence=True,
    )


def add_elevate_arguments(parser: ArgumentParser) -> None:
    _add_pattern_argument(parser)
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--section", metavar="TITLE", help="a heading of CLAUDE.md; accents and case do not count")
    where.add_argument("--rule", metavar="NAME", help="the file .claude/rules/NAME.md, created if need be")
    parser.add_argument("--retire", action="store_true", help="also archive the agents' own copies")


def run_elevate(arguments: Arguments) -> None:
    """Put a pattern into a project-owned section of CLAUDE.md, or into a rule."""
    to = Destination(arguments.section) if arguments.rule is None else Destination(arguments.rule, is_rule=True)
    _write_pattern(
        arguments,
        lambda e: elevating(e.document.path, e.pattern.text, to, under=e.pattern.under, retire=arguments.retire),
    )


def add_archive_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "places", nargs="+", metavar="FILE", help="a memory, or FILE:LINE for a bullet of an agent's MEMORY.md"
    )
    add_write_options(parser)
    way = parser.add_mutually_exclusive_group()
    way.add_argument(
        "--reason", default="", metavar="TEXT", help=f"{', '.join(REASONS)}, or your own words; a pattern needs one"
    )
    way.add_argument("--restore", action="store_true", help="bring it back, with its old index line")
    parser.add_argument("--category", default="", metavar="TITLE", help="the sub-heading to restore a pattern under")


def run_archive(arguments: Arguments) -> None:
    """Put memories or patterns away in the archive, or bring them back."""
    snapshot = arguments.workspace.scan(evidence=False)
    places = [arguments.document_and_line(snapshot, typed) for typed in arguments.places]
    intent = filing_away(snapshot, places, arguments.reason, restore=arguments.restore, category=arguments.category)
    write(arguments, lambda _: intent)


def add_sections_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="another instruction file, such as AGENTS.md")
    add_format(parser)


def run_sections(arguments: Arguments) -> None:
    """Show who owns each section of CLAUDE.md."""
    snapshot = arguments.workspace.scan(evidence=False)
    main = main_instructions(snapshot)
    documents = [d for d in main if d.file_name == main[0].file_name]
    if arguments.file:
        documents = [arguments.document(snapshot, arguments.file)]
    rows = [(shown_path(d.path), section) for d in documents for section in outline(snapshot, d)]
    if arguments.format == "json":
        fields = ("heading", "line", "owner", "layer", "basis")
        say_json(sections=[{"path": path, **{name: getattr(s, name) for name in fields}} for path, s in rows])
    elif rows:
        table = [(f"{p}:{s.line}", s.layer or "-", s.owner or "unmarked", s.basis or "", s.heading) for p, s in rows]
        say_table([("Place", "Layer", "Owner", "Known by", "Section"), *table])
    else:
        say(f"{documents[0].label} has no headings." if documents else "This project has no CLAUDE.md or AGENTS.md.")


def _add_pattern_argument(parser: ArgumentParser) -> None:
    parser.add_argument("place", metavar="FILE:LINE", help="a bullet of an agent's MEMORY.md, or a subagent's memory")
    add_write_options(parser)


def _write_pattern(arguments: Arguments, choose: Callable[[Holding], Intent], *, evidence: bool = False) -> None:
    """The line is read once. If an agent then shifts the lines, the plan follows the pattern's words."""
    snapshot = arguments.workspace.scan(evidence=False)
    intent = choose(holding_at(snapshot, *arguments.document_and_line(snapshot, arguments.place)))
    write(arguments, lambda _: intent, evidence=evidence)
