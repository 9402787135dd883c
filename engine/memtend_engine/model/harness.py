"""What we know about one agent program: where it keeps things, and what it loads."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from memtend_engine.model.document import Document
from memtend_engine.model.load import LoadStep
from memtend_engine.model.project import Project, is_within, joined
from memtend_engine.model.settings import Settings
from memtend_engine.model.store import Store, StoreKind


class Files(Protocol):
    """The disk during a scan, and afterwards what the scan saw of it."""

    @property
    def system_root(self) -> str: ...

    def read(self, path: str) -> Document | None: ...

    def is_missing(self, path: str) -> bool:
        """False where that is not known."""

    def glob(self, folder: str, pattern: str) -> list[str]: ...


@dataclass(frozen=True)
class Start:
    """An agent starting in `folder`. `nested` are the harnesses' files and folders in subfolders."""

    project: Project
    settings: Settings
    stores: tuple[Store, ...]
    files: Files
    folder: str
    nested: tuple[str, ...] = ()

    def limit(self, name: str, default: int) -> int:
        return self.settings.limits.get(name, default)

    def folders_down(self, *, from_root: bool = True) -> list[str]:
        """From the project's root, or else from the top of the machine, down to `folder`."""
        parts = self.folder.split("/")
        folders = dict.fromkeys("/".join(parts[:n]) or "/" for n in range(1, len(parts) + 1))
        top = self.project.root if from_root else self.files.system_root
        return [f for f in folders if is_within(f, top) or is_within(f, self.project.root)] or [self.folder]

    def folders_below(self, name: str) -> list[str]:
        """The subfolders of `folder` that hold a file or folder of this name."""
        start, end = f"{self.folder}/", f"/{name}"
        holders = (path.removesuffix(end) for path in self.nested if path.endswith(end))
        return [folder for folder in holders if folder.startswith(start)]

    def present(self, folder: str, *names: str) -> list[Document]:
        return [document for name in names if (document := self.files.read(joined(folder, name)))]

    def matching(self, folder: str, pattern: str) -> list[Document]:
        return [document for path in self.files.glob(folder, pattern) if (document := self.files.read(path))]


class UserStore(NamedTuple):
    """Stores that belong to no project: `pattern` under the folder that `variable` names, or under `default`."""

    variable: str
    default: str
    pattern: str
    kind: StoreKind
    read_only: bool = False


class Connection(NamedTuple):
    """The new text of the file at `path`, with which a harness gets instructions that it would not find."""

    path: str
    text: str
    is_setting: bool = False


class Misnamed(NamedTuple):
    """A file that `harness` would read if it lay at `right`."""

    path: str
    right: str
    harness: str


class ScopedRule(NamedTuple):
    """How to write a rule that loads only with some files. `header` makes its fields from their globs."""

    folder: str
    ending: str
    header: Callable[[list[str]], str]


class Harness(NamedTuple):
    """Patterns are relative to a project's root; `*` is one name and `**` any number of folders."""

    name: str
    title: str
    load: Callable[[Start], Iterable[LoadStep]]
    instructions: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    """The folders in which it looks for `NAME/SKILL.md`. The first is the one that it prefers."""
    prompts: tuple[str, ...] = ()
    """Subagent definitions and commands, which load on request as skills do."""
    stores: tuple[tuple[str, StoreKind], ...] = ()
    user_stores: tuple[UserStore, ...] = ()
    nested: tuple[str, ...] = ()
    """Names of its files and folders that count in subfolders too."""
    settings: tuple[tuple[str, str], ...] = ()
    """The file in which a `hook` is set, and the one for an `mcp` server."""
    workspaces: Callable[[Start], Iterable[str]] | None = None
    """Folders outside any repository that the harness works in."""
    marks: tuple[str, ...] = ()
    """Files and folders, besides its instructions, that only a project which uses it has."""
    mistakes: tuple[tuple[str, str], ...] = ()
    """Names that people expect it to read, each with the one that it does read. `*` stands for the same in both."""
    own_memory: Callable[[Start], str | None] | None = None
    """The folder outside the project in which it keeps an index and memories for the project."""
    connect: Callable[[Start, Document], Connection | None] | None = None
    """How to make it load that file, by an import or a setting."""
    scoped_rule: ScopedRule | None = None
    personal: Callable[[Project], tuple[str, ...]] = lambda _: ()
    """The user's own instructions for it, in its own folder, and then any files that it may read instead."""


class Surroundings(NamedTuple):
    """What the harnesses looked at, beyond a snapshot's own documents."""

    system_root: str
    documents: Mapping[str, Document]
    missing: frozenset[str]
    """Missing, or in the snapshot: either way, gone if the snapshot lacks it."""
    listings: Mapping[tuple[str, str], list[str]]
    nested: tuple[str, ...]
    marked: frozenset[str] = frozenset()
    """The harnesses whose `marks` the project has."""
    misnamed: tuple[Misnamed, ...] = ()
    installed: frozenset[str] = frozenset()
    """The harnesses whose own folder the user has."""
