"""What a harness puts before a fresh agent."""

from enum import StrEnum
from typing import Literal, NamedTuple

from memtend_engine.model.document import Document

Unit = Literal["bytes", "characters", "lines"]


class Fault(StrEnum):
    """What keeps a file that a harness finds from arriving as it was meant."""

    MARK = "mark"  # a byte order mark hides the header
    HEADER = "header"  # a skill's header is missing, misplaced or incomplete
    SCOPE = "scope"  # a rule's header does not parse
    KEY = "key"  # a rule names its files under another tool's key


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
    is_excerpt: bool = False
    """Only a piece of the file is sent: a skill's description, or the value of a setting."""
    fault: Fault | None = None
    globs: tuple[str, ...] = ()
    """The files that a rule is for, from the folder `base`."""
    base: str = ""
    displaced_by: Document | None = None
    """The file that the harness reads instead of this one."""

    @property
    def never_loads(self) -> bool:
        return bool(self.when and self.when.startswith("never"))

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


class Skip(StrEnum):
    """Why an import brings nothing."""

    MISSING = "no such file"
    DEEP = "too deep to load"
    PUNCTUATION = "the punctuation after it is taken for part of the name"
    SPACE = "the name ends at its space"
    START = "a name must start with a Latin letter, a dot or a slash"
    JOINED = "no space stands before its @"
    MARKUP = "the underscores in its name are taken for emphasis"
    ENDING = "files with that ending are not imported"
    HTML = "it stands in a block of HTML"
    OUTSIDE = "it leads outside the folders that imports may reach"
    UNSUPPORTED = "imports are not followed in this file"


class BrokenImport(NamedTuple):
    source: Document
    written: Import
    target_path: str
    most_hops: int | None = None
    """Set where the file exists, but too many imports away."""
    why: Skip = Skip.MISSING


LoadStep = Loaded | BrokenImport
