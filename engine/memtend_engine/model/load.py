"""What a harness puts before a fresh agent."""

from typing import Literal, NamedTuple

from memtend_engine.model.document import Document

Unit = Literal["bytes", "characters", "lines"]


class Loaded(NamedTuple):
    """One file. `text` is what the agent gets; `size`, `limit` and `lost` are in `unit`."""

    document: Document
    text: str
    size: int
    unit: Unit = "bytes"
    limit: int | None = None
    """The room that this file has, which earlier files may have used up."""
    lost: int = 0
    cut: tuple[int, int] | None = None
    """The first and last line that do not arrive whole."""
    when: str | None = None
    """The condition, for a file that does not load at the start."""
    depth: int = 0
    """How many imports away it is."""
    note: str = ""
    is_index: bool = False

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def share(self) -> float | None:
        return None if self.limit is None else self.size / max(self.limit, 1)

    @property
    def loss(self) -> str:
        if not self.cut:
            return ""
        if self.lost >= self.size:
            return "none of it loads"
        first, last = self.cut
        return f"line {first:,} is cut" if first == last else f"lines {first:,} to {last:,} are cut"

    @property
    def brief_amount(self) -> str:
        return self.amount.replace("characters", "chars")

    @property
    def amount(self) -> str:
        return f"{self.size:,}{'' if self.limit is None else f'/{self.limit:,}'} {self.unit}"


class Import(NamedTuple):
    """An `@path`. `target` is as written, and `start` is where its `@` stands."""

    target: str
    line: int
    start: int


class BrokenImport(NamedTuple):
    source: Document
    written: Import
    target_path: str
    most_hops: int | None = None
    """Set where the file exists, but too many imports away."""


LoadStep = Loaded | BrokenImport
