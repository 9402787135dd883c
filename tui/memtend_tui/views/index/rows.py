"""The rows of the index view, and the facts shown about one file."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rich.text import Text

from memtend_engine import remembered
from memtend_engine.audit import Report
from memtend_engine.findings import Finding
from memtend_engine.instructions import index_load
from memtend_engine.matching import Finder, in_load_order
from memtend_engine.model import Document, Draft, Project, Role, Snapshot, Store, StoreKind, reads
from memtend_engine.plans import FileDiff, text_hunks
from memtend_engine.reading import cited_things
from memtend_engine.store import IndexLoad, cited_by, entries, indexed, is_put_away, priority_of
from memtend_engine.text import counted, estimate_tokens
from memtend_tui.widgets.diff import diff_lines
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.text import (
    ACCENT,
    BAD,
    CAUTION,
    GOOD,
    QUIET,
    SEVERITY,
    TYPE_COLOURS,
    age,
    fit,
    fit_name,
    fit_path,
    known_days,
    line,
    meter,
    unprefixed,
)

_STATES = {"gone": ("gone:", BAD), "unknown": ("unknown:", QUIET), "verified": ("✓", GOOD)}


class Divider(NamedTuple):
    title: str
    style: str = QUIET
    load: IndexLoad | None = None


IndexRow = Document | Divider


@remembered
def all_rows(snapshot: Snapshot) -> list[IndexRow]:
    focus = snapshot.project.focus
    stores = sorted(snapshot.stores, key=lambda store: store.path != focus)
    return [row for store in stores for row in _store_rows(snapshot, store)]


@remembered
def finder(snapshot: Snapshot) -> Finder:
    return Finder([row for row in all_rows(snapshot) if isinstance(row, Document)])


def _store_rows(snapshot: Snapshot, store: Store) -> Iterator[IndexRow]:
    index = snapshot.index_of(store)
    load = index_load(index, snapshot.settings) if index else None
    yield Divider(store.label, f"bold {ACCENT}")
    if load:
        yield Divider("", load=load)
    listed, reached = entries(snapshot), indexed(snapshot)
    memories = in_load_order(snapshot, store)
    archived = [m for m in memories if is_put_away(m) and m.path not in reached]
    memories = [m for m in memories if not is_put_away(m) or m.path in reached]
    unreached = [m for m in memories if store.kind is StoreKind.FACTS and m.path not in reached]
    cut = load.cut if load else None
    for memory in memories:
        if cut and memory.path in listed and listed[memory.path].number >= cut:
            yield Divider("not loaded below here", BAD)
            cut = None
        if store.kind is not StoreKind.FACTS or memory.path in reached:
            yield memory
    if index:
        yield index
    if unreached:
        yield Divider("not in the index", CAUTION)
        yield from unreached
    if archived:
        yield Divider("archived")
        yield from archived
    yield from (document for document in snapshot.members(store) if document.problem and document is not index)


def draw_row(report: Report, row: IndexRow, width: int, has_draft: bool, *, ticked: bool = False) -> Text:
    if isinstance(row, Divider):
        if row.load:
            figure = f" {row.load}".replace("characters", "chars")
            return line(
                meter(row.load.share, max(1, width - len(figure) - 1)), (figure, BAD if row.load.cut else QUIET)
            )
        title = fit_path(row.title, width - 5).rstrip()
        return line((f"{title} ", row.style), ("─" * (width - len(title) - 2), QUIET))
    snapshot = report.snapshot
    priority = priority_of(snapshot, row.path)
    worst = next(iter(report.by_path.get(row.path, ())), None)
    mark = ("+", "bold green") if has_draft else ("!", SEVERITY[worst.severity][1]) if worst else (" ", "")
    # The divider above has named the store, and with it any agent.
    name = unprefixed(row.stem) if row.role in (Role.MEMORY, Role.PAGE) else row.label
    name = row.file_name if row.role is Role.INDEX else name
    details = line(
        (f" {fit(row.type[:4].removesuffix('e'), 4)}", TYPE_COLOURS.get(row.type, QUIET)),
        (f"{age(known_days(snapshot, row)):>5}", QUIET),
    )
    if is_put_away(row):
        details = line(("  archived", QUIET))
    details = details if width >= 28 else line()
    stars = "*" * priority.stars if priority else ""
    return line(
        (f"{stars:2}", "bold yellow"),
        ("✓", f"bold {GOOD}") if ticked else " ",
        fit_name(name, width - 5 - len(details)),
        details,
        " ",
        mark,
    )


def draft_lines(draft: Draft, project: Project) -> Iterator[Line]:
    """What was typed, which may be far down the file. A long paragraph as it was would push it out of view."""
    diff = FileDiff(draft.path, "edit", text_hunks(draft.opened or "", draft.text))
    yield from islice(diff_lines([diff], project, wrapped="+"), 1, None)  # the box's title names the file


def fact_lines(snapshot: Snapshot, document: Document, findings: Sequence[Finding]) -> Iterator[Line]:
    days = known_days(snapshot, document)
    facts = [
        document.type or str(document.role),
        *([] if days is None else [f"{counted(days, 'day')} old" if days else "changed today"]),
        f"about {estimate_tokens(document.text):,} tokens",
        f"{counted(len(cited_by(snapshot).get(document.path, ())), 'link')} in, {len(document.links)} out",
    ]
    if sessions := reads(snapshot, document.path):
        facts.append(f"read in {counted(sessions, 'session')}")
    yield Hanging(line(" "), line((" · ".join(facts), QUIET)), wrap=False)
    if cited := sorted(cited_things(snapshot, document), key=lambda thing: list(_STATES).index(thing.state)):
        marks = (line((f"{_STATES[c.state][0]} {c.subject}  ", _STATES[c.state][1])) for c in cited[:20])
        yield Hanging(line((" cites ", QUIET)), line(*marks), wrap=False)
    for finding in findings:
        label, colour = SEVERITY[finding.severity]
        where = f"line {finding.line}: " if finding.line > 1 else ""
        yield Hanging(line(" ", (label, colour), " "), line(where, finding.message), wrap=False)
