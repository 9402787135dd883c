"""How a finding, or a group of them, reads in the queue."""

from collections.abc import Iterator
from itertools import islice

from rich.text import Text

from memtend_engine.audit.ranking import why_it_ranks
from memtend_engine.audit.registry import rule_named
from memtend_engine.audit.report import Group, Report
from memtend_engine.model import Finding, Place, Severity, Snapshot, StoreKind
from memtend_engine.text.words import counted, listed
from memtend_tui.widgets.reader import Line, source_lines
from memtend_tui.widgets.text import ACCENT, GOOD, QUIET, SEVERITY, fit, line, unprefixed


def place_name(snapshot: Snapshot, place: Place) -> str:
    document = snapshot.documents.get(place.path)
    name = document.label if document else place.path.rpartition("/")[2]
    return f"{name}:{place.line}" if place.line > 1 else name


def draw_group(snapshot: Snapshot, group: Group, width: int, *, ticked: bool, new: bool, nested: bool) -> Text:
    first = group.first
    label, colour = SEVERITY[first.severity]
    if group.is_single:
        where, what = place_name(snapshot, Place(first.path, first.line)), first.message
    else:
        one_file = first.path == group.findings[-1].path
        where = f"▸ {len(group.findings):,} in {place_name(snapshot, Place(first.path))}" if one_file else ""
        where, what = where or f"▸ {counted(len(group.findings), 'file')}", first.cause or ""
    tag = ("new", ACCENT) if new else ("safe", GOOD) if first.fixes and first.fixes[0].safe else ("", "")
    rule_width = 0 if nested or width < 70 else 17 if width < 100 else 24
    where_width = min(44, (width - 6 - rule_width) * 2 // 5)
    rest = width - 6 - rule_width - where_width - (len(tag[0]) + 1 if tag[0] else 0)
    return line(
        (label, colour),
        ("✓", f"bold {GOOD}") if ticked else " ",
        (fit(first.rule, rule_width - 1) + " " if rule_width else "", QUIET),
        (
            fit(where if len(where) <= where_width else unprefixed(where), where_width),
            "bold" if not group.is_single else "",
        ),
        " ",
        fit(what, rest),
        (f" {tag[0]}" if tag[0] else "", tag[1]),
    )


def why_lines(snapshot: Snapshot, group: Group) -> Iterator[Line]:
    first = group.first
    if group.is_single:
        yield line((f"{place_name(snapshot, Place(first.path, first.line))} ", "bold"), first.message)
    else:
        names = [f.subject if f.path == group.findings[-1].path == first.path else f.path for f in group.findings]
        yield line((listed([name.rpartition("/")[2] for name in names], 2), "bold"))
    reasons = list(why_it_ranks(snapshot, first.path)) if group.is_single else []
    lifted = f" Ranked higher because {listed(reasons)}." if reasons else ""
    yield line((rule_named(first.rule).why + lifted, QUIET))
    if others := [place_name(snapshot, place) for place in first.related[:4]] if group.is_single else []:
        more = f" and {len(first.related) - 4:,} more" if len(first.related) > 4 else ""
        yield line(("See also ", QUIET), ", ".join(others) + more)


def evidence_lines(snapshot: Snapshot, finding: Finding) -> Iterator[Line]:
    """The lines concerned, where there is no diff to show."""
    for place in (Place(finding.path, finding.line), *finding.related[:8]):
        yield line((snapshot.project.short(place.path), "bold"))
        if document := snapshot.documents.get(place.path):
            start, count = (place.line, 1) if finding.related else (max(1, place.line - 1), 12)
            yield from islice(source_lines(document, start, {place.line}), count)


def totals(report: Report) -> str:
    return ", ".join(counted(report.counts[severity], severity) for severity in Severity if report.counts[severity])


def has_memory(snapshot: Snapshot) -> bool:
    return any(store.kind is not StoreKind.INSTRUCTIONS for store in snapshot.stores)


def empty_lines(report: Report) -> Iterator[Line]:
    snapshot = report.snapshot
    if not has_memory(snapshot):
        yield line(("No agent memory here yet. ", "bold"), "N starts a store, and o opens another project's.")
        yield line(("Looked in:", QUIET))
        yield from (line((f"  {snapshot.project.short(path)}", QUIET)) for path in snapshot.searched)
        return
    for store in snapshot.stores:
        yield line(("✓ ", GOOD), store.label, (f"  {counted(len(snapshot.memories(store)), 'file')}", QUIET))
    yield from (line((limit, QUIET)) for limit in report.limits)
    if report.dismissed:
        yield line((f"{len(report.dismissed):,} dismissed or snoozed; D shows them.", QUIET))
