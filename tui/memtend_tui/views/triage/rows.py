"""How a finding, or a group of them, reads in the queue."""

from collections import Counter

from rich.cells import cell_len
from rich.text import Text

from memtend_engine.audit import Group, Report
from memtend_engine.findings import PROPOSAL, QUESTION, Severity
from memtend_engine.model import Snapshot
from memtend_engine.text import counted
from memtend_tui.widgets.text import ACCENT, GOOD, QUIET, SEVERITY, fit, fit_file, fit_name, line

_LEVEL_WIDTH = 5
_FROM_AGENT = {PROPOSAL: ("PROP", ACCENT), QUESTION: ("ASK ", ACCENT)}


def problem(group: Group) -> str:
    """It starts with a capital, unless it starts with a name from the user's text."""
    text = group.problem
    word = text.partition(" ")[0]
    is_ours = word.isalpha() and word.islower() and word != group.first.subject
    return text[0].upper() + text[1:] if is_ours else text


def _where(snapshot: Snapshot, group: Group, width: int) -> str:
    """Exactly `width` cells."""
    if len(paths := group.paths) > 1:
        return fit(f"▸ {counted(len(paths), 'file')}", width)
    lead = "" if group.is_single else f"▸ {len(group.findings):,} in "
    document = snapshot.documents.get(paths[0])
    if document is None:
        return lead + fit_name(paths[0].rpartition("/")[2], width - len(lead))
    return lead + fit_file(document, width - len(lead))


def _widths(width: int) -> tuple[int, int]:
    """Of the problem, and of the file's name."""
    where = min(30, width // 4)
    return width - _LEVEL_WIDTH - where - 1, where


def is_cut(group: Group, width: int) -> bool:
    return cell_len(group.problem) > _widths(width)[0]


def draw_group(snapshot: Snapshot, group: Group, width: int, *, ticked: bool, new: bool) -> Text:
    label, colour = _FROM_AGENT.get(group.first.rule) or SEVERITY[group.first.severity]
    what, where = _widths(width)
    tag = "new " * new
    return line(
        (label, colour),
        ("✓", f"bold {GOOD}") if ticked else " ",
        fit(problem(group), what),
        (f" {tag}", ACCENT),
        (_where(snapshot, group, where - len(tag)), QUIET if group.is_single else "bold"),
    )


def totals(report: Report) -> str:
    """In rows, since each row is one decision."""
    counts = Counter(g.first.rule if g.first.is_from_agent else g.first.severity for g in report.groups)
    return ", ".join(counted(counts[kind], kind) for kind in (*_FROM_AGENT, *Severity) if counts[kind])
