"""Words and meters for loads and surveys, shared by the commands and the app."""

from memtend_engine.machine import Survey
from memtend_engine.model.finding import Severity
from memtend_engine.model.load import Loaded
from memtend_engine.text.words import counted


def loss_of(item: Loaded) -> str:
    if not item.cut:
        return ""
    if item.lost >= item.size:
        return "none of it loads"
    first, last = item.cut
    return f"line {first:,} is cut" if first == last else f"lines {first:,} to {last:,} are cut"


def brief_amount(item: Loaded) -> str:
    return item.amount.replace("characters", "chars")


def fit_path(path: str, width: int) -> str:
    """Exactly `width` cells. A path loses its beginning, since the end tells files apart."""
    from memtend_tui.text import fit

    return fit(path if len(path) <= width else f"…{path[len(path) - width + 1 :]}", width)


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
