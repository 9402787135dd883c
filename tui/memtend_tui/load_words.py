"""Words and meters for loads and surveys, shared by the commands and the app."""

from memtend_engine.findings import Severity
from memtend_engine.formats.words import counted
from memtend_engine.machine import Survey
from memtend_engine.model.load import Loaded


def loss_of(item: Loaded) -> str:
    if not item.cut:
        return ""
    if item.lost >= item.size:
        return "none of it loads"
    first, last = item.cut
    return f"line {first:,} is cut" if first == last else f"lines {first:,} to {last:,} are cut"


def tally(survey: Survey) -> tuple[int, int, int]:
    """Errors, warnings and notes, counting findings with one cause once, as triage does."""
    levels = [group.first.severity for group in survey.report.groups] if survey.report else []
    return levels.count(Severity.ERROR), levels.count(Severity.WARNING), levels.count(Severity.NOTE)


def state_of(survey: Survey) -> str:
    errors, warnings, _ = tally(survey)
    parts = [
        survey.problem,
        "stranded" * survey.site.is_orphaned,
        counted(errors, "error") * bool(errors),
        counted(warnings, "warning") * bool(warnings),
        f"{survey.news} changed" * bool(survey.news),
    ]
    return ", ".join(filter(None, parts)) or "nothing to mend"
