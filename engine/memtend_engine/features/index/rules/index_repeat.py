from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding, Place, Rule, Severity
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.context import nodes_above
from memtend_engine.store.index_edits import Placed, placed_entries, remove_links, set_hook
from memtend_engine.store.index_entries import Pointer, entries, pointers
from memtend_engine.text.index import IndexLine
from memtend_engine.text.index_lines import (
    alone,
    block_end,
    cited_in,
    cut_entry,
    entry_end,
    hook_at,
    is_numbered,
)
from memtend_engine.text.lines import join_like
from memtend_engine.text.outline import Node

Lines = tuple[IndexLine, ...]


def check(snapshot: Snapshot) -> Iterator[Finding]:
    seen: dict[tuple[str, str, str], list[Pointer]] = {}
    for pointer in pointers(snapshot):
        if pointer.is_own_entry and pointer.target and pointer.target in snapshot.documents:
            # Entries for different sections of one file are different entries.
            earlier = seen.setdefault((pointer.index_path, pointer.target, pointer.link.anchor), [])
            if earlier:
                yield _finding(snapshot, earlier, pointer)
            elif (first := entries(snapshot)[pointer.target]) is not pointer and _is_in_parts(snapshot, first, pointer):
                yield _on_a_page(first, pointer)
            earlier.append(pointer)


def _is_in_parts(snapshot: Snapshot, first: Pointer, later: Pointer) -> bool:
    """Whether the two are entries for the same thing in different parts of one index."""
    one, other = (snapshot.documents[pointer.index_path] for pointer in (first, later))
    return one is not other and one.store == other.store and first.link.anchor == later.link.anchor


def _on_a_page(first: Pointer, later: Pointer) -> Finding:
    def remove(edits: Edits) -> None:
        remove_links(edits, later.index_path, lambda link: link.target == later.link.target)

    return Finding(
        later.index_path,
        later.number,
        later.link.target,
        f"lists {later.link.target}, which {first.index_path.rpartition('/')[2]} lists too",
        (Intent("Remove the entry on the topic page", remove, kind="remove-entry"),),
        (Place(first.index_path, first.number),),
        cause="Topic pages list memories that have another entry",
        proof=(f"The other entry is: {first.line.text[first.line.start : first.line.end]}",),
    )


def _finding(snapshot: Snapshot, earlier: list[Pointer], later: Pointer) -> Finding:
    index = snapshot.documents[later.index_path]
    lines, scope = index.index_lines, _scope(index, later.number)
    first = next((p for p in earlier if _scope(index, p.number) == scope), earlier[0])
    is_deliberate = _scope(index, first.number) != scope or is_numbered(later.line)
    one, other = (_whole(lines, (p.number - 1, p.line)) for p in (first, later))
    where = _Twins(index.path, later.target or "", one, other)
    fixes = [
        Intent("Remove the later entry", where.drop_later, one == other and not is_deliberate, kind="remove-entry")
    ]
    if one != other:
        fixes.append(Intent("Remove the earlier entry", where.drop_earlier, kind="remove-earlier-entry"))
        # The joined summary goes to the memory's first entry, which may be one for a section of it.
        if first is entries(snapshot)[where.path] and _can_join(lines, first, later):
            fixes.insert(0, Intent("Join both summaries in the earlier entry", where.join, kind="join-entries"))
    name = later.link.target
    how = (
        "in another part of the index" if is_deliberate else "word for word" if one == other else "with another summary"
    )
    return Finding(
        index.path,
        later.number,
        name,
        f"lists {name} again, {how}",
        tuple(fixes),
        (Place(index.path, first.number),),
        convention=is_deliberate,
        cause=f"The index lists {'memories' if one == other or is_deliberate else name} again, {how}",
        quote=later.line.text[later.line.start : later.line.end],
        proof=(f"Line {first.number} has: {first.line.text[first.line.start : first.line.end]}",),
    )


def _scope(index: Document, number: int) -> tuple[Node, ...]:
    """The heading, lead-in or parent above a line. To list a file under two is a choice."""
    return nodes_above(index, number)[-1:]


def _whole(lines: Lines, placed: Placed) -> list[str]:
    """With what is nested under it: two entries are the same only if that is too."""
    n, entry = placed
    nested = () if lines[n].parts else lines[entry_end(lines, n) : block_end(lines, n)]
    return [text.strip() for text in (*alone(lines, n, entry), *(line.text for line in nested))]


def _can_join(lines: Lines, first: Pointer, later: Pointer) -> bool:
    return all(p.line.hook and not p.line.is_row and not cited_in(lines, p.number - 1, p.line) for p in (first, later))


class _Twins(NamedTuple):
    """Two entries for one memory, known by their text."""

    index_path: str
    path: str
    earlier: list[str]
    later: list[str]

    def drop_later(self, edits: Edits) -> None:
        self._drop(edits, self.later)

    def drop_earlier(self, edits: Edits) -> None:
        self._drop(edits, self.earlier)

    def join(self, edits: Edits) -> None:
        n, entry = self._find(edits, self.later)
        index = edits.document(self.index_path)
        m, kept = placed_entries(edits, index, self.path)[0]
        hook, added = hook_at(index.index_lines, m, kept), hook_at(index.index_lines, n, entry)
        added = added if entry.title in (kept.title, entry.links[0].target) else f"{entry.title}: {added}"
        self._drop(edits, self.later)
        if added not in hook:
            set_hook(edits, self.path, f"{hook.rstrip('.;')}; {added}")

    def _find(self, edits: Edits, wanted: list[str]) -> Placed:
        index = edits.document(self.index_path)
        lines, placed = index.index_lines, placed_entries(edits, index, self.path)
        matching = [each for each in placed if _whole(lines, each) == wanted]
        if len(placed) < 2 or not matching:
            raise Refusal("That entry is no longer repeated")
        if len(matching) <= 2:
            return matching[-1]
        # A twin under the same heading goes before one that was listed elsewhere on purpose.
        scopes = [_scope(index, n + 1) for n, _ in matching]
        return next(
            (each for each, scope in zip(matching[::-1], scopes[::-1], strict=True) if scopes.count(scope) > 1),
            matching[-1],
        )

    def _drop(self, edits: Edits, wanted: list[str]) -> None:
        n, entry = self._find(edits, wanted)
        index, is_copy = edits.document(self.index_path), self.earlier == self.later
        cut = cut_entry(index.index_lines, n, entry, lambda _: not is_copy)
        left = [] if is_copy and not index.index_lines[n].parts else cut.left
        edits.write(index.path, join_like(index.text, [*index.lines[: cut.first], *left, *index.lines[cut.end :]]))


RULE = Rule(
    "index-repeat",
    Severity.NOTE,
    harm=30,
    summary="One memory has two index entries",
    why="Each line costs a place in the part that loads, and two summaries of one file drift apart.",
    check=check,
)
