"""List the patterns that qualify for promotion, or report on every agent."""

from argparse import ArgumentParser, Namespace
from typing import Any

from memtend_engine.audit.agents_report import SAVING_REPORT, report_text
from memtend_engine.features.patterns.audit_dates import audit_status
from memtend_engine.features.patterns.holdings import agent_stores
from memtend_engine.features.patterns.shared_patterns import Lesson, lessons
from memtend_engine.text.words import counted
from memtend_tui.cli.options import add_format, open_workspace
from memtend_tui.cli.output import say, say_json, shown_path
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every pattern, at every stage")
    parser.add_argument("--report", action="store_true", help="save the audit report, which `--format markdown` prints")
    add_format(parser, "markdown")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    workspace = open_workspace(arguments)
    if arguments.report:
        return write(workspace, arguments, lambda _: SAVING_REPORT, evidence=True)
    snapshot = workspace.scan()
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
    return 0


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
