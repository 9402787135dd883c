"""The memories in load order, with the editor beside them."""

from collections.abc import Awaitable, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Intent, Role
from memtend_engine.store.index_edits import move_entry
from memtend_engine.store.search import search
from memtend_tui.session.session import View
from memtend_tui.views.index.editing import Editing
from memtend_tui.views.index.rows import IndexRow, all_rows, draw_row, fact_lines, finder
from memtend_tui.widgets.box import Box, set_title
from memtend_tui.widgets.editor import Editor
from memtend_tui.widgets.field import Field
from memtend_tui.widgets.reader import Reader, source_lines
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import BAD, line
from memtend_tui.widgets.ticks import Ticks


class IndexPane(View):
    DEFAULT_CSS = """
    IndexPane #list { width: 36; }
    IndexPane #facts { height: 5; }
    IndexPane Editor { height: 1fr; }
    .wide IndexPane #list { width: 52; }
    .wide IndexPane #facts { height: 7; }
    .narrow IndexPane #list { width: 1fr; }
    .narrow IndexPane #facts, .narrow IndexPane #source, .narrow IndexPane.editing #list { display: none; }
    IndexPane Editor, IndexPane.editing #source { display: none; }
    IndexPane.editing Editor { display: block; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows: RowList[IndexRow] = RowList(
            self._draw,
            title="Index",
            key=lambda row: row.path if isinstance(row, Document) else row,
            selectable=lambda row: isinstance(row, Document),
            moved=self._show_file,
            empty="Scanning…",
        )
        self.ticks = Ticks(self.rows, lambda row: [row.path] if isinstance(row, Document) else [])
        self.field = Field(placeholder="name, or any words", changed=self._filter)
        self.field.display = False
        set_title(self.field, "Search")
        self.source = Reader(id="source")
        self.facts = Reader("This file", id="facts")
        self.editing = Editing(self, Editor(), self.facts)
        self._query = ""
        self._shown: Document | None = None

    def compose(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="list"):
                yield from (self.field.add_class("open"), self.rows)
            yield from (self.source, self.editing.area)
        yield self.facts

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.source)

    def hints(self) -> Hints:
        if self.editing.document:
            completing = [("tab", "complete")] if self.editing.offers else []
            return (*completing, ("save", "save"), ("^z", "undo typing"), ("cancel", "list"), ("follow", "follow link"))
        if self.screen.focused:
            return (("↑↓", "choose"), ("open", "keep the filter"), ("cancel", "clear"))
        if self.ticks:
            return (
                ("archive", "archive"),
                ("tick", "tick"),
                ("tick_range", "range"),
                ("tick_all", "all shown"),
                ("cancel", "untick"),
            )
        draft = [("apply", "save draft"), ("dismiss", "drop draft")] if self._path in self.editing.drafts else []
        return (
            *(("edit", "edit"), *draft, ("filter", "search"), ("new", "new"), ("priority", "star")),
            *(("J/K", "move"), ("rename", "rename"), ("delete", "delete"), ("undo", "undo")),
            *(("external_edit", "$EDITOR"), ("link", "link"), ("verify", "still true"), ("tick", "tick")),
        )

    def typing_keys(self) -> frozenset[str]:
        if self.editing.document:
            return frozenset({"tab", "up", "down"} if self.editing.offers else ())
        return frozenset({"enter", "up", "down", "pageup", "pagedown"})

    @property
    def _path(self) -> str | None:
        return self.rows.current.path if isinstance(self.rows.current, Document) else None

    def _draw(self, row: IndexRow, width: int) -> Text:
        has_draft = isinstance(row, Document) and row.path in self.editing.drafts
        return draw_row(self.shell.report, row, width, has_draft, ticked=self.ticks.has(row))

    def refill(self, keep: bool = True) -> None:
        snapshot = self.shell.report.snapshot
        found = finder(snapshot).find(self._query) if self._query else all_rows(snapshot)
        rows: Sequence[IndexRow] = [*search(self.editing.unborn(), self._query), *found]
        self.rows.empty = "Nothing matches." if self._query else "No memories yet; N starts one."
        self.rows.fill(rows, keep=keep)
        if keep and self.shell.selected != self._path:
            self._go_to(self.shell.selected)
        self.ticks.keys = {path for path in self.ticks.keys if path in snapshot.documents}
        self._show_title()
        self._show_file()

    def _show_title(self) -> None:
        title = f"{len(self.rows.items):,} found: {self._query}" if self._query else "In load order"
        self.rows.set_title(title, f" · {len(self.ticks):,} ticked" if self.ticks else "")

    def chosen_paths(self) -> list[str]:
        return sorted(map(str, self.ticks.keys))

    def do_tick(self) -> None:
        self.ticks.toggle()
        self.rows.move(1)
        self._show_title()

    def do_tick_range(self) -> None:
        self.ticks.extend()
        self._show_title()

    def do_tick_all(self) -> None:
        self.ticks.toggle_all()
        self._show_title()

    def entered(self) -> None:
        if self._query and self.shell.selected != self._path:
            self._clear_filter()
        self._go_to(self.shell.selected)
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
            self.source.show((), title="")
            self.facts.show(())
            return
        if shell.selected != document.path:
            shell.select(document.path)
        document = shell.snapshot.find(document.path) or document
        findings = shell.report.by_path.get(document.path, [])
        draft = self.editing.drafts.get(document.path)
        same, self._shown = self._shown is not None and self._shown.path == document.path, document
        lines = source_lines(document, 1, {f.line for f in findings if f.line > 1}, draft.text if draft else None)
        title = document.label + (" · unsaved draft" if draft else "")
        self.source.show([line((document.problem, BAD))] if document.problem else lines, title=title, keep_place=same)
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
        self.call_after_refresh(finder, self.shell.report.snapshot)

    def do_open(self) -> Awaitable[None] | None:
        if self.screen.focused is self.field:
            self.screen.set_focus(None)
            self.field.display = False
            return None
        return self.do_edit()

    def do_cancel(self) -> None:
        if self.editing.document:
            self.editing.leave()
            self.refill()
        elif self.ticks and not self.screen.focused:
            self.ticks.keys = set()
            self.refill()
        else:
            self.screen.set_focus(None)
            self._clear_filter()

    def do_edit(self) -> Awaitable[None] | None:
        document = self.rows.current
        if not isinstance(document, Document):
            raise Refusal("There is nothing to edit. N starts a memory.")
        line_number = self.shell.selected_line if self.shell.selected == document.path else 1
        return self.editing.open(self.shell.snapshot.find(document.path) or document, line_number)

    def do_save(self) -> Awaitable[None]:
        return self.editing.save(self._path)

    do_apply = do_save

    async def do_dismiss(self) -> None:
        await self.editing.drop(self._path)
        self.refill()

    def do_follow(self) -> None:
        path = self.editing.link_at_cursor()
        self.editing.leave()
        self.shell.select(path)
        self.entered()

    def do_right(self) -> None:
        if self.editing.offers:
            self.editing.complete()
        else:
            super().do_right()

    def _step(self, steps: int = 0, pages: int = 0) -> None:
        if self.editing.offers:
            self.editing.choose_offer(steps)
        else:
            super()._step(steps, pages)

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
        self.editing.offer_links()
