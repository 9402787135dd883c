"""Which memories an index reaches, and by which lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, joined
from memtend_engine.store.resolver import resolver
from memtend_engine.text.index import IndexLine, LineKind, Priority
from memtend_engine.text.links import Link

_MENTION = re.compile(r"(?<![\w./-])[\w./-]{1,200}\.md\b")


class Pointer(NamedTuple):
    """One link in an index. `target` is None where it is dead."""

    index_path: str
    number: int
    line: IndexLine
    link: Link
    target: str | None

    @property
    def is_own_entry(self) -> bool:
        """Whether the line exists to point at this target."""
        return self.line.kind is LineKind.ENTRY and self.link is self.line.links[0]


def pointers_in(snapshot: Snapshot, index: Document) -> Iterator[Pointer]:
    resolve = resolver(snapshot).resolve
    for number, line in enumerate(index.index_lines, 1):
        for link in line.links:
            yield Pointer(index.path, number, line, link, resolve(index, link))


@remembered
def pointers(snapshot: Snapshot) -> list[Pointer]:
    return [pointer for index in snapshot.with_role(Role.INDEX) for pointer in pointers_in(snapshot, index)]


@remembered
def entries(snapshot: Snapshot) -> dict[str, Pointer]:
    """For each file that an index links to, its first entry of its own, else its first mention."""
    found: dict[str, Pointer] = {}
    for pointer in pointers(snapshot):
        if pointer.target:
            first = found.setdefault(pointer.target, pointer)
            if first is not pointer and pointer.is_own_entry and not first.is_own_entry:
                found[pointer.target] = pointer
    return found


@remembered
def indexed(snapshot: Snapshot) -> frozenset[str]:
    """Linked, or named in plain text, which an agent follows just as well."""
    named = {
        joined(index.folder, name)
        for index in snapshot.with_role(Role.INDEX)
        for line in index.index_lines
        if line.kind is not LineKind.HIDDEN and line.text.count(".md") > len(line.links)
        for name in _MENTION.findall(line.text)
    }
    return frozenset(named.union(entries(snapshot)))


def priority_of(snapshot: Snapshot, path: str) -> Priority | None:
    entry = entries(snapshot).get(path)
    return entry.line.priority if entry and entry.is_own_entry else None
