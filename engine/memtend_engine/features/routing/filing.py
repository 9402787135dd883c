"""The routing protocol's layers and cases, and a fact on its way to one of them."""

from enum import StrEnum
from typing import NamedTuple

from memtend_engine.text.index import Priority


class Layer(StrEnum):
    WIKI = "wiki"
    CONFIG = "config"
    SESSION = "session"
    SKIP = "skip"


class Case(StrEnum):
    WORLD = "world"
    DECISION = "decision"
    BELIEF = "belief"
    TOOL = "tool"
    PREFERENCE = "preference"
    RULE = "rule"
    WORKFLOW = "workflow"
    SCHEDULE = "schedule"
    PROJECT = "project-instruction"
    SCOPED = "scoped"
    DOC = "doc"
    ONE_OFF = "one-off"
    DERIVABLE = "derivable"

    @property
    def layer(self) -> Layer:
        return next((layer for layer, cases in CASES.items() if self in cases), Layer.CONFIG)

    @property
    def is_written(self) -> bool:
        return self.layer in (Layer.WIKI, Layer.CONFIG)


CASES = {
    Layer.WIKI: (Case.WORLD, Case.DECISION, Case.BELIEF, Case.TOOL),
    Layer.CONFIG: (Case.RULE, Case.PREFERENCE, Case.PROJECT, Case.WORKFLOW, Case.SCHEDULE),
    Layer.SESSION: (Case.ONE_OFF,),
    Layer.SKIP: (Case.DERIVABLE,),
}
"""Those that a fact's wording alone can suggest. `scoped` needs the project's files, and `doc` the user's choice."""
NOT_WRITTEN = {
    Case.ONE_OFF: "It matters only to this conversation, so nothing is written.",
    Case.DERIVABLE: "The repository already records it, so nothing is written. What was not obvious about it?",
}


class Origin(NamedTuple):
    """Where a fact stands now: these lines of a file or, without lines, the whole file."""

    path: str
    lines: tuple[str, ...] = ()
    context: str = ""
    """What the lines stand under, or the title of the whole file."""
    heading: str = ""
    """Set where a whole section moves, which starts at `line`."""
    line: int = 0


class Filing(NamedTuple):
    """Every choice about one fact. What is left empty follows from the text and the workspace."""

    text: str
    case: Case
    type: str = ""
    """Makes it a typed memory, whatever the case."""
    priority: Priority | None = None
    into: str = ""
    """The file to add to."""
    replaces: str = ""
    """The line of `into` that the fact takes the place of."""
    folder: str = ""
    """Where a new page goes."""
    also: bool = False
    """The case's optional extra: a belief's line in USER.md, a tool's projection, an instruction's wiki page."""
    family: str = ""
    start_wiki: bool = False
    title: str = ""
    why: str = ""
    how: str = ""
    schedule: str = ""
    source: str = ""
    paths: tuple[str, ...] = ()
    """The globs that a `scoped` rule is for."""
    when: str = ""
    """When to read a page or follow a skill, as its pointer will say."""
    origin: Origin | None = None
    lesson_of: str = ""
    """A note that is archived in the same operation, as this fact is all that lasts of it."""
    everywhere: bool = False
    """It goes into the user's own instructions, whatever the case."""

    @property
    def is_written(self) -> bool:
        """False for a passing remark, or for what the repository records, unless a place was chosen for it."""
        return self.case.is_written or bool(self.type or self.into or self.everywhere)

    @property
    def taken_from(self) -> str:
        """The file that has the fact now, if any does."""
        return self.origin.path if self.origin else self.lesson_of
