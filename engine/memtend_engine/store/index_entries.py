"""Which memories an index reaches, and by which lines."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.snapshot import from_the_files
from memtend_engine.store.resolving import resolver
from memtend_engine.text.index import IndexLine, LineKind, Priority
from memtend_engine.text.index_lines import hook_at
from memtend_engine.text.links import MENTION, Link


class Pointer(NamedTuple):
    """One link in an index. `target` is None where it is dead. `line` is just the entry, where several share one."""

    index_path: str
    number: int
    line: IndexLine
    link: Link
    target: str | None

    @property
    def is_own_entry(self) -> bool:
        """Whether the entry exists to point at this target."""
        return self.line.kind is LineKind.ENTRY and self.link is self.line.links[0]


def pointers_in(snapshot: Snapshot, index: Document) -> Iterator[Pointer]:
    resolve = resolver(snapshot).resolve
    for number, line in enumerate(index.index_lines, 1):
        for part in line.parts or (line,):
            for link in part.links:
                yield Pointer(index.path, number, part, link, resolve(index, link))


@from_the_files
def pointers(snapshot: Snapshot) -> list[Pointer]:
    return [pointer for index in snapshot.with_role(Role.INDEX) for pointer in pointers_in(snapshot, index)]


@from_the_files
def entries(snapshot: Snapshot) -> dict[str, Pointer]:
    """For each file that an index links to, its first entry of its own, else its first mention."""
    found: dict[str, Pointer] = {}
    for pointer in pointers(snapshot):
        if pointer.target:
            first = found.setdefault(pointer.target, pointer)
            if first is not pointer and pointer.is_own_entry and not first.is_own_entry:
                found[pointer.target] = pointer
    return found


@from_the_files
def unlinked_names(snapshot: Snapshot) -> list[Pointer]:
    """The Markdown files that an index names in plain text or backticks. Each link spans only the name."""
    found = []
    resolve = resolver(snapshot).resolve
    for index in snapshot.with_role(Role.INDEX):
        for number, line in enumerate(index.index_lines, 1):
            if line.kind is LineKind.HIDDEN or line.text.count(".md") <= sum(".md" in k.target for k in line.links):
                continue
            for name in MENTION.finditer(line.text):
                if not any(link.start <= name.start() < link.end for link in line.links):
                    link = Link("markdown", name[0], "", "", *name.span(), name.start(), 1)
                    found.append(Pointer(index.path, number, line, link, resolve(index, link)))
    return found


@from_the_files
def indexed(snapshot: Snapshot) -> frozenset[str]:
    """Linked, or named in plain text, which an agent follows just as well."""
    named = {pointer.target for pointer in unlinked_names(snapshot) if pointer.target}
    return frozenset(named.union(entries(snapshot)))


def whole_hook(snapshot: Snapshot, pointer: Pointer) -> str:
    """With the lines that the entry wraps onto."""
    lines = snapshot.documents[pointer.index_path].index_lines
    return hook_at(lines, pointer.number - 1, pointer.line)


def priority_of(snapshot: Snapshot, path: str) -> Priority | None:
    entry = entries(snapshot).get(path)
    return entry.line.priority if entry and entry.is_own_entry else None
