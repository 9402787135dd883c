"""The memories in load order or in that of the sweep, with their text and the editor."""

from collections.abc import Awaitable, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from memtend_engine import Refusal
from memtend_engine.features.sweep import Order
from memtend_engine.matching import Topic, first_hit, search
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.store import awaits_git, is_put_away, move_entry
from memtend_tui.jobs import in_thread
from memtend_tui.keymap import titled
from memtend_tui.views.index.choosing import EMPTY, Choosing
from memtend_tui.views.index.editing import Editing
from memtend_tui.views.index.rows import (
    Divider,
    SweepRow,
    all_rows,
    candidate_lines,
    cost_aside,
    draft_lines,
    draw_candidate,
    draw_row,
    draw_topic,
    fact_lines,
    finder,
    topic_lines,
)
from memtend_tui.widgets.box import Box, set_title
from memtend_tui.widgets.field import Field
from memtend_tui.widgets.reader import Reader, source_lines
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Actions, Hints
from memtend_tui.widgets.text import BAD, line

_ON_TICKED = (
    ("archive", "Archive them"),
    ("merge", "Merge them into one"),
    ("priority", "Set their priority"),
    ("verify", "Mark them as still true"),
    ("delete", "Delete them"),
)
_ON_THE_LIST = (
    "tick",
    "tick_range",
    "tick_all",
    "filter",
    "order",
    "fit",
    "sweep",
    "topics",
    "reword",
    "ask",
    "template",
)
_FIRST_LINES = 4


class IndexPane(Choosing):
    DEFAULT_CSS = """
    IndexPane #list { width: 36; }
    IndexPane #facts { height: 5; }
    .wide IndexPane #list { width: 52; }
    .wide IndexPane #facts { height: 7; }
    .narrow IndexPane #list { width: 1fr; }
    .narrow IndexPane #facts, .narrow IndexPane #source { display: none; }
    IndexPane.sweeping > #browsing { layout: vertical; }
    IndexPane.sweeping #list, .narrow IndexPane.sweeping #list { width: 1fr; height: 1fr; }
    IndexPane.sweeping #facts { display: none; }
    .narrow IndexPane.sweeping #source { display: block; }
    .wide IndexPane.sweeping > #browsing { layout: horizontal; }
    .wide IndexPane.sweeping #list { width: 55%; }
    IndexPane Editor { height: 1fr; }
    IndexPane Editor, IndexPane #find, IndexPane.editing #browsing { display: none; }
    IndexPane.editing Editor, IndexPane.finding #find { display: block; }
    Screen IndexPane.editing #facts.bare { display: block; height: 3; }
    Screen IndexPane.editing.finding #facts.bare { display: none; }
    """

    # Otherwise a search typed at launch would be lost, and its letters taken for keys.
    BEFORE_SCAN = frozenset({"filter", "open", "cancel"})

    def __init__(self) -> None:
        super().__init__(
            RowList(
                self._draw,
                title="Index",
                key=lambda row: row.path if isinstance(row, Document) else row,
                selectable=lambda row: not isinstance(row, Divider),
                moved=self._show_file,
                empty="Scanning…",
            )
        )
        self.field = Field(placeholder="words, a question, type:project", changed=self._filter)
        self.field.display = False
        set_title(self.field, "Search")
        self.source = Reader(id="source")
        self.facts = Reader("This file", id="facts")
        self.editing = Editing(self, self.facts)
        self._query = ""
        self._shown: Document | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="browsing"):
            with Vertical(id="list"):
                yield from (self.field.add_class("open"), self.rows)
            yield self.source
        yield from (self.editing.area, self.facts, self.editing.field)

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.source)

    def hints(self) -> Hints:
        if self.screen.focused:
            return (("↑↓", "choose"), ("open", "keep the filter"), ("cancel", "clear"))
        row, order, leave = self.rows.current, self.listed and self.listed.order, ("cancel", "back")
        if order is Order.TOPIC:
            return (("merge", "merge"), ("tick", "tick"), ("next", "next topic"), ("archive", "archive"), leave)
        if self.ticks:
            more = ("next", "last likely") if order is Order.RETIRE else ("merge", "merge")
            return (("archive", "archive"), ("tick", "tick"), ("tick_range", "range"), more, ("cancel", "untick"))
        if self._path in self.shell.drafts:
            return (("apply", "save the draft"), ("edit", "go on editing"), ("dismiss", "drop it"))
        if order:
            return (("tick", "tick"), ("archive", "archive"), ("lesson", "keep a lesson"), ("order", "sort"), leave)
        own = ("archive", "bring back") if isinstance(row, Document) and is_put_away(row) else ("new", "new")
        return (("edit", "edit"), own, ("filter", "search"), ("fit", "fit the index"), ("sweep", "sweep"))

    def menu(self) -> Hints:
        row, order = self.rows.current, self.listed and self.listed.order
        items = [*_ON_TICKED] if self.chosen_paths() else []
        if self._path in self.shell.drafts:
            items += [("apply", "Save the draft"), ("dismiss", "Drop the draft")]
        if isinstance(row, Document) and row.role is Role.MEMORY:
            items += titled("lesson") if order else titled("lesson", "line_up", "line_down")
        if order in (Order.TOPIC, Order.RETIRE):
            items.append(("next", "Go to the next topic" if order is Order.TOPIC else "Go to the last likely one"))
        items += titled(*_ON_THE_LIST)
        if self.ticks or order or self._query:
            items.append(("cancel", "Untick all" if self.ticks else "Show every memory, in load order"))
        return items

    @property
    def mode(self) -> Actions:
        return self.editing if self.editing.document else self

    @property
    def _path(self) -> str | None:
        return self.rows.current.path if isinstance(self.rows.current, Document) else None

    def _draw(self, row: SweepRow, width: int) -> Text:
        if isinstance(row, Topic):
            return draw_topic(row, width)
        if self.listed and isinstance(row, Document):
            return draw_candidate(self.listed, row, width, ticked=self.ticks.has(row))
        has_draft = isinstance(row, Document) and row.path in self.shell.drafts
        return draw_row(self.shell.report, row, width, has_draft, ticked=self.ticks.has(row))

    def refill(self, keep: bool = True) -> None:
        if not self.shell.ready:
            return
        snapshot = self.shell.report.snapshot
        self.keep_order_fresh()
        self.rows.empty = "Nothing matches." if self._query else EMPTY[self.listed and self.listed.order]
        has_returned = self.rows.fill(self._rows_to_show(snapshot), keep=keep)
        if keep and not has_returned and self.shell.selected != self._path:
            self._go_to(self.shell.selected)
        self.ticks.keys = {path for path in self.ticks.keys if path in self.shell.snapshot.documents}
        self.count_ticks()
        self._show_file()

    def _rows_to_show(self, snapshot: Snapshot) -> Sequence[SweepRow]:
        found = finder(snapshot).find(self._query) if self._query else None
        if self.listed:
            present = self.shell.snapshot.documents  # what was just archived goes before the next scan is in
            return self.listed.narrowed(present if found is None else {d.path for d in found if d.path in present})
        return [*search(self.editing.unborn(), self._query), *(all_rows(snapshot) if found is None else found)]

    def show_title(self) -> None:
        title = self.listed.title if self.listed else "In load order"
        if self._query:
            found = f"{sum(isinstance(row, Document) for row in self.rows.items):,} found: {self._query}"
            title = f"{title} · {found}" if self.listed else found
        ticked = f"{len(self.ticks):,} ticked" if self.ticks else ""
        if self.listed:
            meter = str(self.meter or "") if ticked or self.listed.is_of_one_store else ""
            parts = (ticked, meter, "still checking…" * awaits_git(self.listed.snapshot))
            self.rows.set_title(title, "".join(f" · {part}" for part in parts if part))
        else:  # the list is too narrow for more
            self.rows.set_title(f"{ticked} · index {self.meter.shares}" if ticked and self.meter else ticked or title)

    def entered(self) -> None:
        selected = self.shell.selected_file
        if self._query and self.shell.selected != self._path and not self._go_to(self.shell.selected):
            self._clear_filter()
        is_elsewhere = self.shell.selected and not (selected and is_put_away(selected))
        if not self._go_to(self.shell.selected) and self.listed and is_elsewhere:
            self.leave_order()
        self._show_file()
        if self.editing.document:
            self.editing.leave()

    def _go_to(self, path: str | None) -> bool:
        return self.rows.go_to(lambda row: isinstance(row, Document) and row.path == path)

    def _show_file(self) -> None:
        document, shell = self.rows.current, self.shell
        if self.editing.document:
            self.editing.refresh()
            return
        if not isinstance(document, Document):
            if self.listed:
                shell.select(None)
            topic = topic_lines(self.listed, document) if self.listed and isinstance(document, Topic) else ()
            self.source.show(topic, title="About one thing" if topic else "")
            self.facts.show(())
            return
        hit = first_hit(document, self._query) if self._query else 1
        if shell.selected != document.path or self._query:
            shell.select(document.path, hit if hit >= document.body_line else 1)
        document = shell.snapshot.find(document.path) or document
        findings = shell.report.by_path.get(document.path, [])
        draft = self.shell.drafts.get(document.path)
        same, self._shown = self._shown is not None and self._shown.path == document.path, document
        marked = {finding.line for finding in findings if finding.line > 1}
        lines = (
            draft_lines(draft, document.secret_values, shell.workspace.project)
            if draft
            else source_lines(document, 1 if hit < document.body_line + _FIRST_LINES else hit - 1, marked)
        )
        if self.listed and not draft and not document.problem:
            aside = cost_aside(self.listed, document)
            self.source.show(candidate_lines(self.listed, document), title=document.label, aside=aside, keep_place=same)
        else:
            text = [line((document.problem, BAD))] if document.problem else lines
            self.source.show(text, title=document.label, aside=" · unsaved draft" * bool(draft), keep_place=same)
        self.facts.show(fact_lines(shell.report.snapshot, document, findings), title="This file")
        shell.show_hints()

    def _filter(self, query: str) -> None:
        if query.strip() != self._query:
            self._query = query.strip()
            self.refill(keep=False)

    def _clear_filter(self) -> None:
        self._query, self.field.value, self.field.display = "", "", False
        self.refill()

    def do_filter(self) -> None:
        self.field.display = True
        self.activate(self.rows)
        self.screen.set_focus(self.field)
        if self.shell.ready:
            snapshot = self.shell.report.snapshot
            self.in_background("finder", partial(in_thread, lambda: finder(snapshot).relevance))

    def do_open(self) -> Awaitable[None] | None:
        if self.screen.focused is self.field:
            self.screen.set_focus(None)
            self.field.display = False
            return None
        return self.do_edit()

    def do_cancel(self) -> None:
        if self.ticks and not self.screen.focused:
            self.untick()
        elif self.listed and not (self._query or self.screen.focused):
            self.leave_order()
        else:
            self.screen.set_focus(None)
            self._clear_filter()

    def do_edit(self) -> Awaitable[None] | None:
        document, origin, self.shell.edited_from = self.rows.current, self.shell.edited_from, "index"
        if isinstance(document, Topic):
            raise Refusal("This row is a topic. M merges its memories, and space ticks them.")
        if not isinstance(document, Document):
            raise Refusal("There is nothing to edit. N starts a memory.")
        line_number = self.shell.selected_line if self.shell.selected == document.path else 1
        try:
            return self.editing.open(self.shell.snapshot.find(document.path) or document, line_number, origin)
        except Refusal as refusal:
            return self._turn_back(origin, refusal)

    async def _turn_back(self, origin: str, refusal: Refusal) -> None:
        await self.shell.open_view(origin)
        raise refusal

    def do_save(self) -> Awaitable[None]:
        return self.editing.save(self._path)

    def do_apply(self) -> Awaitable[None]:
        if self._path not in self.shell.drafts:
            how = "X shows what archiving the ticked ones does" if self.ticks else "e edits this file"
            raise Refusal(f"No change is showing, so there is nothing to apply. {how}.")
        return self.do_save()

    async def do_dismiss(self) -> None:
        await self.editing.drop(self._path)
        self.refill()

    async def do_line_down(self, steps: int = 1) -> None:
        document = self.shell.document
        if document.role is not Role.MEMORY:
            raise Refusal("Only a memory has an index line to move")
        title = f"Move {document.file_name} {'down' if steps > 0 else 'up'} the index"
        await self.shell.apply(Intent(title, partial(move_entry, path=document.path, steps=steps)))

    async def do_line_up(self) -> None:
        await self.do_line_down(-1)

    def on_text_area_changed(self) -> None:
        self.editing.typed()

    def on_text_area_selection_changed(self) -> None:
        self.editing.moved()

    def on_descendant_blur(self) -> None:
        if not self.editing.is_finding and self.has_class("finding"):
            self.editing.stop_finding()
            self.shell.show_hints()
