"""The rows of the graph view, and what it says about the one under the cursor."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from memtend_engine.features.links import Branch, LinkGraph, context_of
from memtend_engine.store import chain_from
from memtend_engine.text import counted, first_sentence
from memtend_tui.views.graph.neighbourhood import node_name, type_mark
from memtend_tui.views.graph.words import OverviewRow, OverviewSection, branch_note, branch_prefix
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.text import ACCENT, CAUTION, QUIET, fit, line

_ROWS_UNFOLDED = 4
_ROOM_FOR_NOTES = 14

OverviewItem = OverviewSection | OverviewRow


def draw_branch(graph: LinkGraph, branch: Branch, width: int) -> Text:
    prefix = branch_prefix(branch)
    note = branch_note(graph, branch).partition(", ")[2]
    name = fit(node_name(graph, branch.node), width - len(prefix) - 2 - (len(note) + 3 if note else 0)).rstrip()
    return line((prefix, QUIET), type_mark(graph, branch.node), " ", name, (f" ({note})" if note else "", QUIET))


def folded(sections: list[OverviewSection], opened: set[str]) -> list[OverviewItem]:
    """Each section's first few rows, or all of them once it has been opened."""
    entries: list[OverviewItem] = []
    for section in sections:
        entries.append(section)
        entries += section.rows if section.title in opened else section.rows[:_ROWS_UNFOLDED]
    return entries


def draw_entry(graph: LinkGraph, entry: OverviewItem, width: int, opened: set[str]) -> Text:
    if isinstance(entry, OverviewSection):
        hidden = 0 if entry.title in opened else len(entry.rows) - _ROWS_UNFOLDED
        title = f"{entry.title} {len(entry.rows):,} "
        more = f" +{hidden:,}" if hidden > 0 else ""
        return line((title, f"bold {ACCENT}"), ("─" * (width - len(title) - len(more) - 1) + more, QUIET))
    is_name = entry.node in graph and entry.text == graph.name(entry.node)
    room = width - 3 - min(cell_len(entry.note) + 1, _ROOM_FOR_NOTES) * bool(entry.note)
    text = fit(node_name(graph, entry.node) if is_name else entry.text, room).rstrip()
    mark = type_mark(graph, entry.node) if is_name else " "
    return line(mark, " ", text, (fit(f"  {entry.note}", width - 2 - cell_len(text)), QUIET))


def detail_lines(graph: LinkGraph, node: str, source: str | None, target: str | None, *, wrap: bool) -> Iterator[Line]:
    """`source` and `target` are the ends of the link that led here, if one did."""
    snapshot = graph.snapshot
    if document := snapshot.find(node):
        about = document.description or first_sentence(document.body)
    else:
        meant = graph.missing[node][0].meant
        about = f"no such file; {graph.name(meant)} looks like it" if meant else "no such file"
        about = "it was deleted" if graph.missing[node][0].removal and not meant else about
        if graph.kind(node) == "unwritten":
            about = f"not written yet; wanted by {counted(len(graph.citers[node]), 'file')}"
            source, target = source or next(iter(graph.citers[node])), target or node
    yield Hanging(line(" "), line((graph.name(node), "bold"), "  ", about), wrap=False)
    if source and (link := graph.cites.get(source, {}).get(target or "")):
        citer = snapshot.documents[source]
        second = line((f"{citer.label}:{link.line}  ", QUIET), context_of(citer, link))
    elif len(chain := chain_from(snapshot, node)) > 1:
        second = line(("Superseded: ", CAUTION), " → ".join(map(graph.name, chain)))
    elif cycle := graph.shortest_cycle(node):
        second = line(("Cycle: ", QUIET), " → ".join(map(graph.name, [*cycle, node])))
    else:
        second = line((snapshot.project.short(node) if document else "", QUIET))
    yield Hanging(line(" "), second, wrap=wrap)
