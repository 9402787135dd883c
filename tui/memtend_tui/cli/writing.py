"""What every command that writes does: plan, print the diff, apply."""

import shlex
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache

from memtend_engine import Refusal
from memtend_engine.audit import new_warnings
from memtend_engine.model import Snapshot, is_within
from memtend_engine.plans import Guard, Guarded, Intent, Objection, Operation, Plan, visible_diffs
from memtend_engine.workspace import Outcome, Workspace
from memtend_tui.cli.options import Arguments
from memtend_tui.cli.output import say, shown_path

_COLOURS = {"+": "green", "-": "red", " ": ""}
_MOST_WARNINGS = 10
_MOST_LOSSES = 40


def add_write_options(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="print the diff and write nothing")
    parser.add_argument("--follow-links", action="store_true", help="also write files that link out of the project")


def carried_out(arguments: Arguments, choose: Callable[[Snapshot], Intent], *, evidence: bool = False) -> Outcome:
    """The one way from a command to the disk. `choose` may run again, on a newer snapshot, if an agent writes."""

    def consent(objection: Objection) -> bool:
        return objection.guard is Guard.OUTSIDE and arguments.follow_links

    @cache
    def say_waiting() -> None:
        print("memtend: waiting for another memtend to finish writing", file=sys.stderr)

    try:
        with nullcontext() if arguments.dry_run else arguments.workspace.locked(say_waiting):
            return arguments.workspace.perform(choose, consent, evidence=evidence, dry_run=arguments.dry_run)
    except Guarded as guarded:
        if all(objection.guard is Guard.OUTSIDE for objection in guarded.objections):
            raise Refusal(f"{guarded}\nPass --follow-links to write there all the same.") from None
        raise


def write(arguments: Arguments, choose: Callable[[Snapshot], Intent], *, evidence: bool = False) -> None:
    """Carry it out, and say what was done."""
    outcome = carried_out(arguments, choose, evidence=evidence)
    _say_losses(outcome.snapshot, outcome.plan)
    say_plan(arguments.workspace, outcome.plan)
    warnings = new_warnings(outcome.snapshot, outcome.plan)
    for finding in warnings[:_MOST_WARNINGS]:
        where = f"{finding.rule} in {shown_path(finding.path)}"
        say((f"New {finding.severity}: ", "yellow"), f"{where}: {finding.message}")
    if len(warnings) > _MOST_WARNINGS:
        say(f"And {len(warnings) - _MOST_WARNINGS} more new warnings.")
    say_result(arguments, outcome.plan, outcome.operation)


def _say_losses(snapshot: Snapshot, plan: Plan) -> None:
    from memtend_engine.matching import losses

    lost = losses(snapshot, plan)
    for n, loss in enumerate(lost[:_MOST_LOSSES]):
        if not n or loss.fate != lost[n - 1].fate:
            say((f"{loss.fate}:", "red" if loss.is_grave else "yellow"))
        say(f"  {shown_path(loss.path)}:{loss.line}  {' '.join(loss.in_words.split())}")
    if lost[_MOST_LOSSES:]:
        say(f"  and {len(lost) - _MOST_LOSSES:,} more, in the diff below")


def say_plan(workspace: Workspace, plan: Plan) -> None:
    for diff in visible_diffs(plan, workspace.project):
        say((f"--- {'/dev/null' if diff.action == 'create' else shown_path(diff.moved_from or diff.path)}", "bold"))
        say((f"+++ {'/dev/null' if diff.action == 'delete' else shown_path(diff.path)}", "bold"))
        for hunk in diff.hunks:
            old, new = (sum(line.sign != other for line in hunk) for other in "+-")
            say((f"@@ -{hunk[0].old_number - (not old)},{old} +{hunk[0].new_number - (not new)},{new} @@", "cyan"))
            for line in hunk:
                say((line.sign + line.text, _COLOURS[line.sign]))
    for note in plan.notes:
        say(note)


def say_result(arguments: Arguments, plan: Plan, operation: Operation | None) -> None:
    if operation:
        project = arguments.workspace.project
        elsewhere = (
            ""
            if shown_path(project.cwd) == "." and is_within(project.cwd, project.root)
            else f" -C {shlex.quote(project.root)}"
        )
        way_back = "redo" if operation.undoes else "undo"
        say((f"Applied #{operation.id}: {plan.title}. ", "green"), f"`memtend {way_back}{elsewhere}` takes it back.")
    elif plan.changes and arguments.dry_run:
        say(f"Dry run, nothing written: {plan.title}.")
    else:
        say("Nothing to change.")
