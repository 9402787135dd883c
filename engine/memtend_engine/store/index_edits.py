"""Edits to an index. Each touches only its own lines: an index is never regenerated."""

import re
from collections.abc import Callable, Sequence

from memtend_engine.errors import Refusal
from memtend_engine.model import TYPES, Document, Edits, Role, StoreKind, joined, path_from
from memtend_engine.store.index_placement import below_pinned, block_end, entry_end, indent, index_sections, place_for
from memtend_engine.store.resolver import resolver
from memtend_engine.text.index import (
    IndexLine,
    LineKind,
    Priority,
    format_entry,
    format_hook,
    format_link,
    rank,
    with_hook,
    with_priority,
)
from memtend_engine.text.lines import append_block, insert_lines, join_like, margin, replace_lines
from memtend_engine.text.links import Link, unquote_target
from memtend_engine.text.sentences import first_sentence

_MARKER = re.compile(r"(?:[*+]|\d+[.)])(?= )")


def index_for(edits: Edits, path: str) -> Document | None:
    """The index of the store that holds `path`, which may have been deleted by an earlier edit."""
    memory = edits.find(path) or edits.snapshot.require(path)
    return edits.find(memory.store.index_path) if memory.store.kind is StoreKind.FACTS else None


def leads_to(edits: Edits, index: Document, link: Link, path: str) -> bool:
    if link.kind == "markdown" and joined(index.folder, unquote_target(link.target)) == path:
        return True
    return resolver(edits.snapshot).resolve(index, link) == path


def own_entries(edits: Edits, index: Document, path: str) -> list[int]:
    """The positions, from 0, of the lines that exist to point at `path`."""
    return [
        n
        for n, line in enumerate(index.index_lines)
        if line.kind is LineKind.ENTRY and line.links and leads_to(edits, index, line.links[0], path)
    ]


def title_of(memory: Document) -> str:
    name = memory.name
    if " " in name:
        return name
    words = name.replace("_", "-").split("-")
    title = " ".join(words[1:] if words[0] in TYPES and len(words) > 1 else words)
    return title[:1].upper() + title[1:]


def hook_of(memory: Document) -> str:
    return memory.description or first_sentence(memory.body)


def add_entry(edits: Edits, path: str, priority: Priority | None = None, title: str | None = None) -> None:
    """Give a memory its line, creating the index if the store has none."""
    memory = edits.document(path)
    store = memory.store
    if store.kind is not StoreKind.FACTS or memory.role is not Role.MEMORY:
        raise Refusal(f"{edits.short(path)} is not the kind of file that an index lists")
    if not edits.find(store.index_path):
        edits.create(store.index_path, "", Role.INDEX, store)
    index = edits.document(store.index_path)
    target, title = path_from(store.path, path), title or title_of(memory)
    entry = format_entry(title, target, hook_of(memory), priority)
    at = place_for(edits, index, memory, priority)
    if at is None:
        edits.write(index.path, append_block(index.text, entry))
        return
    model = next((line for line in index.index_lines[max(at - 1, 0) : at + 1] if line.kind is LineKind.ENTRY), None)
    if model and model.text.startswith("|") and model.links:
        entry = _table_row(model, format_link(title, target, priority), memory)
    elif model and (marker := _MARKER.match(model.text)):
        entry = marker[0] + entry[1:]
    edits.write(index.path, insert_lines(index.text, at + 1, [entry]))


def _table_row(model: IndexLine, link: str, memory: Document) -> str:
    cells = [cell.strip() for cell in model.text.strip().strip("|").split("|")]
    linked = min(model.text.count("|", 0, model.links[0].start) - 1, len(cells) - 1)
    row = [memory.type if cell.lower() in TYPES else "" for cell in cells]
    others = [n for n in range(len(cells)) if n != linked and not row[n]]
    if others:
        row[max(others, key=lambda n: len(cells[n]))] = format_hook(hook_of(memory))
    row[linked] = link
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"


def remove_entries(edits: Edits, path: str) -> None:
    """Take a memory out of its index, before or after deleting it."""
    if index := index_for(edits, path):
        remove_links(edits, index.path, lambda link: leads_to(edits, index, link, path))


def remove_links(edits: Edits, index_path: str, unwanted: Callable[[Link], bool], only: int | None = None) -> None:
    """An entry goes with its only link. In any other line the link becomes its label, and the prose stays."""
    index = edits.document(index_path)
    lines, kept = index.index_lines, list(index.lines)
    gone: set[int] = set()
    for n in reversed(range(len(lines))) if only is None else [only]:
        line = lines[n]
        going = [link for link in line.links if unwanted(link)] if line.links else None
        if not going:
            continue
        if line.kind is LineKind.ENTRY and len(going) == len(line.links):
            # What was nested under it moves up, or it would read as part of the entry above.
            end = entry_end(lines, n)
            nested = range(end, block_end(lines, n))
            spare = min((margin(kept[m]) for m in nested), default=0) - margin(line.text)
            for m in nested:
                kept[m] = kept[m][max(spare, 0) :]
            gone.update(range(n, end))
            continue
        for link in reversed(going):
            label = link.label if link.label and not link.label.endswith(".md") else link.target.removesuffix(".md")
            kept[n] = kept[n][: link.start] + label + kept[n][link.end :]
    edits.write(index_path, join_like(index.text, [text for n, text in enumerate(kept) if n not in gone]))


def _entry(edits: Edits, path: str) -> tuple[Document, int]:
    index = index_for(edits, path)
    found = own_entries(edits, index, path) if index else []
    if not index or not found:
        raise Refusal(f"{edits.short(path)} has no index line of its own")
    return index, found[0]


def has_entry(edits: Edits, path: str) -> bool:
    index = index_for(edits, path)
    return bool(index and own_entries(edits, index, path))


def set_hook(edits: Edits, path: str, hook: str) -> None:
    index, n = _entry(edits, path)
    line = with_hook(index.index_lines[n], format_hook(hook))
    edits.write(index.path, replace_lines(index.text, n + 1, entry_end(index.index_lines, n), [line]))


def set_priority(edits: Edits, path: str, priority: Priority | None) -> None:
    """Change the stars, and move the line to where its new rank belongs."""
    if not has_entry(edits, path):
        add_entry(edits, path, priority)
        return
    index, n = _entry(edits, path)
    lines = index.index_lines
    edits.write(index.path, replace_lines(index.text, n + 1, n + 1, [with_priority(lines[n], priority)]))
    filled = [group for group in index_sections(lines) if group.entries]
    group = next((group for group in filled if n in group.entries), None)
    if group is None or rank(priority) == rank(lines[n].priority):
        return
    if priority and priority.stars > 1 and _same_shape(lines[filled[0].entries[0]], lines[n]):
        group = filled[0]
    group.entries = [other for other in group.entries if other != n]
    if group.entries:
        _move(edits, index.path, n, below_pinned(lines, group, priority))


def sink(edits: Edits, path: str) -> None:
    """Stars off, and to the end of the list."""
    index, n = _entry(edits, path)
    lines = index.index_lines
    edits.write(index.path, replace_lines(index.text, n + 1, n + 1, [with_priority(lines[n], None)]))
    # A nested entry stays under its parent.
    outer = (m for m in range(n, len(lines)) if lines[m].text.strip() and indent(lines[m]) < indent(lines[n]))
    last = max(m for m in range(n, next(outer, len(lines))) if _are_peers(lines[m], lines[n]))
    _move(edits, index.path, n, block_end(lines, last))


def move_entry(edits: Edits, path: str, steps: int) -> None:
    """Past `steps` other entries: down if positive."""
    index, n = _entry(edits, path)
    lines = index.index_lines
    peers = [m for m, line in enumerate(lines) if _are_peers(line, lines[n])]
    other = peers[max(0, min(len(peers) - 1, peers.index(n) + steps))]
    if other == n:
        raise Refusal(f"It is already {'last' if steps > 0 else 'first'} in the index")
    # One step over a heading lands just across it, so that the opposite step returns.
    crosses = abs(steps) == 1 and any(line.kind is LineKind.HEADING for line in lines[min(n, other) : max(n, other)])
    _move(edits, index.path, n, block_end(lines, other) if (steps > 0) != crosses else other)


def _are_peers(line: IndexLine, entry: IndexLine) -> bool:
    return line.kind is LineKind.ENTRY and _same_shape(line, entry) and indent(line) == indent(entry)


def _same_shape(line: IndexLine, other: IndexLine) -> bool:
    return line.text.startswith("|") == other.text.startswith("|")


def _move(edits: Edits, index_path: str, n: int, to: int) -> None:
    index = edits.document(index_path)
    end = block_end(index.index_lines, n)
    lines = index.lines
    if to < n:
        edits.write(index_path, join_like(index.text, [*lines[:to], *lines[n:end], *lines[to:n], *lines[end:]]))
    elif to > end:
        edits.write(index_path, join_like(index.text, [*lines[:n], *lines[end:to], *lines[n:end], *lines[to:]]))


def reorder(edits: Edits, index_path: str, key: Callable[[IndexLine], Sequence[float]]) -> None:
    """Sort each run of entries by `key`. Headings, prose and nested lists stay where they are."""
    index = edits.document(index_path)
    lines = index.index_lines
    ordered: list[str] = []
    run: list[tuple[Sequence[float], list[str]]] = []
    for line in (*lines, IndexLine("", LineKind.BLANK)):
        if run and line.text[:1] in (" ", "\t") and line.kind is not LineKind.BLANK:
            run[-1][1].append(line.text)
        elif line.kind is LineKind.ENTRY:
            run.append((tuple(key(line)), [line.text]))
        else:
            ordered += [text for _, texts in sorted(run, key=lambda item: tuple(item[0])) for text in texts]
            ordered.append(line.text)
            run = []
    edits.write(index_path, join_like(index.text, ordered[:-1]))
