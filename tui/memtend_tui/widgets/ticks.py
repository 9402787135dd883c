"""Ticking rows of a list, to act on several at once."""

from collections.abc import Callable, Collection, Hashable
from typing import Generic, TypeVar

from memtend_tui.widgets.rows import RowList

Item = TypeVar("Item")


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
