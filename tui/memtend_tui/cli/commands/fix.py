"""Apply every safe fix, or the first fix of chosen findings."""

from argparse import ArgumentParser, Namespace

from memtend_engine.audit.choices import safe_fix
from memtend_engine.errors import Refusal
from memtend_engine.model.edits import Intent
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.text.words import counted
from memtend_tui.cli.options import add_path, add_select, count, open_workspace, selected_rules
from memtend_tui.cli.output import say
from memtend_tui.cli.writing import add_write_options, write


def configure(parser: ArgumentParser) -> None:
    add_path(parser)
    add_select(parser)
    parser.add_argument("--unsafe", action="store_true", help="also fixes that need review; needs --select")
    parser.add_argument("--id", action="append", default=[], help="fix this finding; may be repeated")
    parser.add_argument("--choice", type=count, default=1, metavar="N", help="with --id: take its Nth fix")
    parser.add_argument("--strict", action="store_true", help="turn the convention rules on")
    add_write_options(parser)


def run(arguments: Namespace) -> int:
    select = selected_rules(arguments)
    if arguments.unsafe and not select and not arguments.id:
        raise Refusal("--unsafe needs --select RULE, to say which fixes you mean")
    if arguments.choice > 1 and not arguments.id:
        raise Refusal("--choice needs --id, to say which finding you mean")
    workspace = open_workspace(arguments)
    left: list[str] = []

    def choose(snapshot: Snapshot) -> Intent:
        report = workspace.audit(snapshot, strict=bool(arguments.strict or arguments.id) or None, select=select)
        if not arguments.id:
            fixes = [(f, f.fixes[0] if arguments.unsafe else safe_fix(f)) for f in report.findings if f.fixes]
            left[:] = [finding.rule for finding, fix in fixes if not fix]
            return workspace.bulk([(finding, fix) for finding, fix in fixes if fix])
        findings = [report.finding(key) for key in dict.fromkeys(arguments.id)]
        for finding in findings:
            if len(finding.fixes) < arguments.choice:
                lack = f"only {len(finding.fixes)} to choose from" if finding.fixes else "no automatic fix"
                raise Refusal(f"{finding.rule} in {snapshot.project.short(finding.path)} has {lack}")
        chosen = [(finding, finding.fixes[arguments.choice - 1]) for finding in findings]
        return chosen[0][1] if len(chosen) == 1 else workspace.bulk(chosen)

    status = write(workspace, arguments, choose, evidence=True)
    if left:
        say(
            f"Left {counted(len(left), 'finding')} whose fix needs a look. Open `memtend`, "
            f"or preview with `memtend fix --select {left[0]} --unsafe --dry-run`."
        )
    return status
