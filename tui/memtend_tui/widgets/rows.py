"""A list with a cursor, and its ticks. Only the rows on screen are ever drawn."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual import events

from memtend_engine import Refusal
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.text import ACCENT, QUIET, line

Item = TypeVar("Item")


class RowList(Box, Generic[Item]):
    """`draw(item, width)` gives a row. `key` keeps the cursor on its item when the list is refilled.

    The cursor passes over items that are not `selectable`, such as dividers.
    """

    def __init__(
        self,
        draw: Callable[[Item, int], Text],
        *,
        title: str = "",
        key: Callable[[Item], Hashable] | None = None,
        selectable: Callable[[Item], bool] = lambda _: True,
        moved: Callable[[], object] = lambda: None,
        empty: str = "",
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(title, id=id, classes=classes)
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self.empty = empty
        self.lit = True
        self._awaited: Hashable = None
        self._draw, self._key, self._selectable, self._moved = draw, key, selectable, moved

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items and self._selectable(self.items[self.cursor]) else None

    def required(self, otherwise: str) -> Item:
        """The current item, for a key that needs one."""
        if (item := self.current) is None:
            raise Refusal(otherwise)
        return item

    def fill(self, items: Sequence[Item], *, keep: bool = True) -> bool:
        """Does not call `moved`. Returns whether the cursor went back to a bookmark."""
        previous, self.items = self.current, items
        if self._awaited is not None and (at := self._position_of(self._awaited)) is not None:
            self._awaited = None
            self._place(at)
            return True
        at = self._position_of(self._key(previous)) if keep and previous is not None and self._key else None
        self._place(at if at is not None else self.cursor if keep else 0)
        return False

    def _position_of(self, key: Hashable) -> int | None:
        return next((n for n, item in enumerate(self.items) if self._key and self._key(item) == key), None)

    def bookmark(self) -> Callable[[], None]:
        """Once the result is called, the next `fill` that has this item puts the cursor on it, unless it has moved."""
        key = self._key(self.current) if self._key and self.current is not None else None
        return lambda: setattr(self, "_awaited", key)

    def go_to(self, matches: Callable[[Item], bool]) -> bool:
        """Does not call `moved`."""
        at = next((n for n, item in enumerate(self.items) if matches(item)), None)
        if at is not None:
            self._place(at)
        return at is not None

    def move(self, steps: int) -> None:
        before, top, self._awaited = self.cursor, self.top, None
        self._seek(self.cursor + steps, 1 if steps > 0 else -1)
        self.redraw({before - top, self.cursor - top} if top == self.top else None)
        if self.cursor != before:
            self._moved()

    def _place(self, at: int) -> None:
        self._seek(at, 1)
        self.redraw()

    def _seek(self, at: int, direction: int) -> None:
        count = len(self.items)
        at = max(0, min(count - 1, at))
        onward, backward = range(at, count), range(at, -1, -1)
        ways = (onward, backward) if direction > 0 else (backward, onward)
        self.cursor = next((n for way in ways for n in way if count and self._selectable(self.items[n])), 0)
        self._reveal()

    def _reveal(self) -> None:
        # Half a page at a time: scrolling by one row would resend the whole box at every step.
        height = self.size.height
        if height and not self.top <= self.cursor < self.top + height:
            self.top = self.cursor - height // 2
        self.top = 0 if self.cursor < min(3, height) else max(0, min(self.top, len(self.items) - height))

    def on_resize(self) -> None:
        self._reveal()
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            self.move(self.top + offset.y - self.cursor)

    def text_at(self, y: int) -> Text:
        n, width = self.top + y, self.size.width
        if n >= len(self.items):
            return line((f" {self.empty}", QUIET)) if n == 0 else line()
        row = self._draw(self.items[n], width - 2)
        if n != self.cursor or self.current is None:
            has_more = y == self.size.height - 1 and n + 1 < len(self.items)
            return line(("↓ ", ACCENT) if has_more else "  ", row)
        row = line("> ", row)
        row.truncate(width, pad=True)
        row.stylize("bold not dim reverse cyan" if self.lit else "bold")
        return row


class Ticks(Generic[Item]):
    """`keys_of(row)` names what a row stands for. The ticks are kept by those names, so they outlast a refill."""

    def __init__(self, rows: RowList[Item], keys_of: Callable[[Item], Collection[Hashable]]) -> None:
        self.keys: set[Hashable] = set()
        self._rows, self._keys_of = rows, keys_of
        self._last: Collection[Hashable] = ()

    def __len__(self) -> int:
        return len(self.keys)

    def has(self, item: Item) -> bool:
        return bool(self.keys) and not self.keys.isdisjoint(self._keys_of(item))

    def toggle(self) -> None:
        """The row under the cursor."""
        if (item := self._rows.current) is not None:
            self._last = self._keys_of(item)
            self.keys = self.keys.difference(self._last) if self.has(item) else self.keys.union(self._last)
            self._rows.redraw()

    def extend(self) -> None:
        """From the row that was last ticked to the cursor. With none, this row starts the range."""
        items, here = self._rows.items, self._rows.cursor
        last = self.keys.intersection(self._last)
        start = next((n for n, item in enumerate(items) if not last.isdisjoint(self._keys_of(item))), here)
        for item in items[min(start, here) : max(start, here) + 1]:
            self.keys.update(self._keys_of(item))
        self._last = self._keys_of(items[here]) if items else ()
        self._rows.redraw()

    def toggle_all(self) -> None:
        """Exactly the rows in the list, or none if they are ticked already."""
        shown = {key for item in self._rows.items for key in self._keys_of(item)}
        self.keys = set() if shown == self.keys else shown
        self._rows.redraw()
