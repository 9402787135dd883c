"""The link graph: one memory's neighbourhood, its outline, and the shape of the whole."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from memtend_engine import Refusal
from memtend_engine.features.links import (
    Branch,
    LinkGraph,
    OverviewRow,
    OverviewSection,
    fixes_for,
    link_graph,
    overview,
    overview_sections,
    overview_summary,
    writing_missing,
)
from memtend_engine.findings import Finding
from memtend_engine.store import resolver
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import View
from memtend_tui.views.graph.rows import (
    CITERS,
    CITES,
    Neighbourhood,
    OverviewItem,
    detail_lines,
    draw_branch,
    draw_entry,
    folded,
    node_name,
)
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Hints

_DEEPEST = 6
_TRAIL_SHOWN = 3
_PROBLEMS = ("Unwritten", "Broken", "Cycles")


class GraphPane(View):
    DEFAULT_CSS = """
    GraphPane #drawing { height: 2fr; }
    GraphPane Horizontal { height: 2fr; }
    GraphPane #detail { height: 4; }
    .wide GraphPane Horizontal { height: 3fr; }
    .wide GraphPane #detail { height: 5; }
    .narrow GraphPane #detail { display: none; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.drawing = Neighbourhood(self._follow_cursor, id="drawing", classes="open")
        self.outline: RowList[Branch] = RowList(
            lambda branch, width: draw_branch(self.graph, branch, width),
            key=lambda branch: branch[:3],
            moved=self._follow_cursor,
            empty="No links yet; L adds one.",
            classes="open",
        )
        self.whole: RowList[OverviewItem] = RowList(
            lambda entry, width: draw_entry(self.graph, entry, width, self._opened),
            title="Whole store",
            key=lambda entry: entry.title if isinstance(entry, OverviewSection) else entry,
            moved=self._follow_cursor,
            empty="Working…",
            classes="open",
        )
        self.detail = Reader(id="detail")
        self._centre: str | None = None
        self._trail: list[str] = []
        self._depth = 2
        self._sections: list[OverviewSection] = []
        self._opened: set[str] = set()

    def compose(self) -> ComposeResult:
        yield self.drawing
        yield Horizontal(self.outline, self.whole)
        yield self.detail

    def boxes(self) -> Sequence[Box]:
        return (self.drawing, self.outline, self.whole)

    def hints(self) -> Hints:
        node = self._node if self.shell.ready else None
        if node and node in self.graph.missing:
            mend = ("new", "write it") if self.graph.kind(node) == "unwritten" else ("apply", "mend")
            return (mend, ("open", "centre"), ("back", "back"), ("h/l", "across"), ("next", "problem"))
        on_section = self.box is self.whole and isinstance(self.whole.current, OverviewSection)
        is_centred = self.box is self.drawing and node == self._centre
        return (
            ("open", "fold" if on_section else "edit" if is_centred else "centre"),
            *(("h/l", "across"), ("back", "back"), ("next", "problem"), ("link", "link"), ("+/-", "depth")),
            *(("filter", "go to"), ("rename", "rename"), ("supersede", "supersede")),
        )

    @property
    def graph(self) -> LinkGraph:
        return link_graph(self.shell.report.snapshot)

    @property
    def _node(self) -> str | None:
        """What the cursor is on. The overview may be one scan behind."""
        if self.box is self.drawing:
            return self.drawing.current
        row = self.outline.current if self.box is self.outline else self.whole.current
        return row.node if isinstance(row, Branch | OverviewRow) and row.node in self.graph else None

    # Showing

    def refill(self) -> None:
        graph = self.graph
        self._trail = [node for node in self._trail if node in graph]
        if self._centre is None or self._centre not in graph:
            self._centre = self._selected() or (self._trail.pop() if self._trail else graph.busiest)
        self._draw()
        self.in_background("overview", partial(self._fill_overview, graph))

    def _selected(self) -> str | None:
        return self.shell.selected if self.shell.selected in self.graph.documents else None

    def entered(self) -> None:
        if (selected := self._selected()) and selected != self._node:
            self._trail, self._centre = [], selected
            self.activate(self.drawing)
            self.drawing.centre = None
        self._draw()

    def reveal(self, finding: Finding) -> None:
        self._go(finding.path)
        cites = self.graph.cites.get(finding.path, {})
        here = [node for node, link in cites.items() if link.target == finding.subject]
        here += [node for node, link in cites.items() if link.line == finding.line]
        if here:
            self.drawing.point_at(here[0])
            self._follow_cursor()

    async def _fill_overview(self, graph: LinkGraph) -> None:
        def compute() -> tuple[str, list[OverviewSection]]:
            shape = overview(graph.snapshot)
            return ", ".join(overview_summary(shape)[:3]), overview_sections(graph, shape)

        title, self._sections = await in_thread(compute)
        self.whole.empty = "Nothing here."
        self.whole.set_title(title)
        self.whole.fill(folded(self._sections, self._opened))

    def _draw(self) -> None:
        graph, centre = self.graph, self._centre
        stays = centre == self.drawing.centre
        self.drawing.show(graph, centre)
        citers, cites = (len(arcs.get(centre or "", ())) for arcs in (graph.citers, graph.cites))
        self.drawing.set_title(f"Cited by {citers:,}, cites {cites:,}")
        self.outline.fill(list(graph.outline(centre, self._depth)) if centre else [], keep=stays)
        self.outline.set_title(f"Outline, depth {self._depth}")
        steps = [node_name(graph, node) for node in (*self._trail[-_TRAIL_SHOWN:], centre) if node]
        trail = " > ".join(["…"] * (len(self._trail) > _TRAIL_SHOWN) + steps)
        self.detail.set_title(f"Trail: {trail}" if self._trail else "Selected")
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        node = self._node or self._centre
        if node is None:
            self.detail.show([])
            return
        source = target = None
        if self.box is self.outline and (branch := self.outline.current):
            source, target = (node, branch.parent) if branch.inward else (branch.parent, node)
        elif self.box is self.drawing and self.drawing.side in (CITERS, CITES):
            source, target = (node, self._centre) if self.drawing.side == CITERS else (self._centre, node)
        self.detail.show(list(detail_lines(self.graph, node, source, target, wrap=self.detail.size.height > 2)))
        self.shell.select(None if node in self.graph.missing else node)
        self.shell.show_hints()

    def _go(self, node: str) -> None:
        if self._centre and node != self._centre:
            self._trail.append(self._centre)
        self._centre = node
        self.activate(self.drawing)
        self._draw()

    # Keys

    def do_right(self) -> None:
        self._across(1)

    def do_left(self) -> None:
        self._across(-1)

    def _across(self, direction: int) -> None:
        if self.box is not self.drawing or not self.drawing.step_aside(direction):
            self._step_box(direction)
            self._follow_cursor()

    async def do_open(self) -> None:
        entry, node = self.whole.current, self._node
        if self.box is self.whole and isinstance(entry, OverviewSection):
            self._opened ^= {entry.title}
            self.whole.fill(folded(self._sections, self._opened))
        elif node and (node != self._centre or self.box is not self.drawing):
            self._go(node)
        elif node in self.graph.missing:
            await self.do_apply()
        elif node:
            await self.shell.edit(node)

    def do_back(self) -> None:
        if not self._trail:
            raise Refusal("This is where the trail starts")
        left, self._centre = self._centre, self._trail.pop()
        self.activate(self.drawing)
        self._draw()
        self.drawing.point_at(left or "")
        self._follow_cursor()

    def do_more(self) -> None:
        self._depth = min(_DEEPEST, self._depth + 1)
        self._draw()

    def do_less(self) -> None:
        self._depth = max(1, self._depth - 1)
        self._draw()

    def do_next(self, step: int = 1) -> None:
        """To the next problem."""
        rows = [row for section in self._sections if section.title in _PROBLEMS for row in section.rows]
        nodes = [row.node for row in rows if row.node in self.graph]
        if not nodes:
            raise Refusal("No link is unwritten or broken, and there is no cycle")
        at = (nodes.index(self._centre) + step if self._centre in nodes else min(step, 0)) % len(nodes)
        self._go(nodes[at])
        self.shell.say(f"Problem {at + 1:,} of {len(nodes):,}.")

    async def do_filter(self) -> None:
        graph = self.graph
        nodes = sorted(graph.documents, key=lambda node: (-graph.degree(node), node))
        choices = [(f"{graph.name(node)}\t{graph.documents[node].description}", node) for node in nodes]
        if (node := await self.shell.choose("Go to", choices)) and node in self.graph:
            self._go(node)

    async def do_new(self) -> None:
        items = self.graph.missing.get(self._node or "")
        if not items:
            self.shell.act("new", anywhere=True)
            return
        wanted = items[0]
        body = await self.shell.edit_text(f"What {wanted.name} says (leave it empty for a stub)", "")
        if body is not None and await self.shell.review(writing_missing(wanted, body.strip())):
            # If the centre was the missing name, the next report centres on the selection instead.
            self.shell.select(resolver(self.shell.snapshot).resolve(wanted.source, wanted.link))

    async def do_apply(self) -> None:
        items = self.graph.missing.get(self._node or "")
        if not items:
            raise Refusal("Nothing to mend here; ] goes to the next problem")
        item = next((item for item in items if item.source.path == self._centre), items[0])
        title = f"{item.link.target} in {item.source.label}"
        fix = await self.shell.choose(title, [(fix.title, fix) for fix in fixes_for(item)])
        if fix and await self.shell.review(fix):
            self.shell.select(item.source.path)
