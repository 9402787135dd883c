"""Getting about in the editor: to a word, a line, a heading or a finding."""

from bisect import bisect_left

from memtend_engine import Refusal
from memtend_engine.text import find_sections
from memtend_tui.session.session import View
from memtend_tui.widgets.box import set_title
from memtend_tui.widgets.editor import Editor
from memtend_tui.widgets.field import Field
from memtend_tui.widgets.screens import Actions


class Jumping(Actions):
    def __init__(self, pane: View) -> None:
        self._pane = pane
        self.area = Editor()
        self.field = Field(placeholder="text to find", changed=lambda _: self._search())
        self.field.id = "find"

    @property
    def is_finding(self) -> bool:
        return self._pane.screen.focused is self.field

    def do_find(self) -> None:
        self._pane.add_class("finding")
        self._pane.screen.set_focus(self.field)
        self.field.select_all()
        self._search()

    def stop_finding(self) -> None:
        self._pane.remove_class("finding")
        self.area.find("")

    def _search(self) -> None:
        self.area.find(self.field.value)
        self._to_match(0)

    def _to_match(self, steps: int) -> None:
        if matches := self.area.matches:
            number = (bisect_left(matches, self.area.cursor_location) + steps) % len(matches)
            self.area.jump_to(*matches[number])
            set_title(self.field, f"Find · {number + 1:,} of {len(matches):,}")
        else:
            set_title(self.field, "Find · not found" if self.field.value else "Find")

    def _go_to(self, line_number: int | None) -> None:
        if line_number is not None:
            self._pane.screen.set_focus(self.area)
            self.area.jump_to(max(0, line_number - 1))

    async def do_go_to_line(self) -> None:
        def number(typed: str) -> int:
            if not typed.isdecimal() or len(typed) > 9:
                raise Refusal("Type the number of a line")
            return int(typed)

        lines = f"1 to {self.area.document.line_count:,}"
        self._go_to(await self._pane.shell.ask_until(number, "Go to line", "", lines))

    async def do_outline(self) -> None:
        if not (sections := find_sections("\n".join(self.area.shown_lines))):
            raise Refusal("This file has no headings.")
        choices = [
            (f"{section.line:>4}  {'  ' * (section.level - 1)}{section.title}", section.line) for section in sections
        ]
        self._go_to(await self._pane.shell.choose("Go to a heading", choices))

    def do_next_finding(self) -> None:
        if not (lines := sorted(self.area.marks)):
            raise Refusal("This file has no findings.")
        self._go_to(next((n for n in lines if n > self.area.cursor_location[0] + 1), lines[0]))
