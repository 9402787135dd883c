"""Taking entries out of an index so that they can be put back where they were."""

from collections.abc import Collection, Container, Iterable

from memtend_engine.model import Document, Edits, path_from
from memtend_engine.store.archive_record import FormerEntry, record_of, without_archived
from memtend_engine.store.index_edits import Placed
from memtend_engine.store.resolver import resolver
from memtend_engine.text.index import IndexLine, LineKind, parse_index
from memtend_engine.text.index_lines import Cut, alone, block_end, entry_end, indent
from memtend_engine.text.lines import join_like, margin, splice
from memtend_engine.text.links import quote_target

_SKIPPED = (LineKind.BLANK, LineKind.WRAPPED)
_LONGEST_KEY = 80
Neighbours = dict[str, FormerEntry]
"""The entries that are out of an index, by their key."""


def _key(line: IndexLine) -> str:
    return line.links[0].target if line.entries else line.text.strip()[:_LONGEST_KEY]


def archived_neighbours(memories: Iterable[Document]) -> Neighbours:
    records = filter(None, map(record_of, memories))
    return {_key(parse_index(e.lines[0] or " ")[0]): e for r in records for e in r.entries if not e.shared}


def take_out(edits: Edits, index: Document, paths: Collection[str]) -> dict[str, list[FormerEntry]]:
    """Remove these memories' entries in one pass, and say for each what and where they were."""
    resolve = resolver(edits.snapshot).resolve
    earlier = archived_neighbours(edits.snapshot.members(index.store))
    taken: dict[str, list[FormerEntry]] = {}

    def remember(lines: tuple[IndexLine, ...], placed: Placed, cut: Cut) -> None:
        n, entry = placed
        above = next((m for m in range(n - 1, -1, -1) if _is_anchor(lines[m], lines[n])), None)
        below = next((line for line in lines[cut.end :] if _is_anchor(line, lines[n])), None)
        whole = [line.text for line in lines[n : cut.end]]
        blanks = next((count for count in range(n) if lines[n - 1 - count].kind is not LineKind.BLANK), n)
        after = _last_before(earlier, _key(lines[n]))
        blanks -= _blanks(_chain(earlier, after or "", ()))
        former = FormerEntry(
            alone(lines, n, entry) if cut.left else whole,
            after or ("" if above is None else _key(lines[above])),
            _key(below) if below else "",
            -1 if cut.first < n else max(blanks, 0),
            (whole, cut.left) if cut.left else None,
        )
        taken.setdefault(resolve(index, entry.links[0]) or "", []).insert(0, former)

    kept = without_archived(edits.snapshot, index, paths, remember)
    edits.write(index.path, join_like(index.text, [line.text for line in kept]))
    return taken


def _is_anchor(line: IndexLine, entry: IndexLine) -> bool:
    return line.kind not in _SKIPPED and indent(line) <= indent(entry)


def _last_before(earlier: Neighbours, key: str) -> str | None:
    """The entry that stood just above, if it was archived earlier. So the order holds whichever comes back first."""
    above = {name: entry for name, entry in earlier.items() if entry.before == key}
    passed = {entry.after for entry in above.values()}
    return next((name for name in above if name not in passed), None)


def _chain(neighbours: Neighbours, key: str, present: Container[str]) -> list[FormerEntry]:
    """The archived entry `key`, and those that stood in a row above it."""
    chain: dict[str, FormerEntry] = {}
    while key in neighbours and key not in present and key not in chain:
        chain[key] = neighbours[key]
        key = chain[key].after
    return list(chain.values())


def _blanks(entries: list[FormerEntry]) -> int:
    """The blank lines that they left behind."""
    return sum(max(entry.blanks, 0) for entry in entries)


def put_back(edits: Edits, index_path: str, former: FormerEntry, neighbours: Neighbours, new_path: str | None) -> bool:
    """False if it has no place any more. `new_path` is for a memory that comes back under another name."""
    index = edits.document(index_path)
    texts = list(index.lines)
    if former.shared and not new_path:
        whole, left = former.shared
        if (at := next((n for n in range(len(texts)) if texts[n : n + len(left)] == left), None)) is not None:
            edits.write(index_path, join_like(index.text, [*texts[:at], *whole, *texts[at + len(left) :]]))
            return True
    first = parse_index(former.lines[0] or " ")[0]
    at = _place(index.index_lines, first, former, neighbours)
    if at is None or not first.entries:
        return False
    link, own = first.links[0], list(former.lines)
    if new_path:
        own[0] = splice(own[0], [(link.target_start, link.target_end, quote_target(path_from(index.folder, new_path)))])
    texts[at:at] = [""] * (former.blanks < 0 and at > 0 and bool(texts[at - 1].strip())) + own
    if former.blanks < 0 and at > 0 and not texts[at - 1].strip() and at + len(own) < len(texts):
        texts.insert(at + len(own), "")
    edits.write(index_path, join_like(index.text, texts))
    return True


def _place(lines: tuple[IndexLine, ...], entry: IndexLine, former: FormerEntry, neighbours: Neighbours) -> int | None:
    """Below the nearest neighbour above that is in the index, else above the one below, else at the list's end."""
    places: dict[str, list[int]] = {}
    for n, line in enumerate(lines):
        if line.kind not in _SKIPPED:
            places.setdefault(_key(line), []).append(n)
    below = places.get(former.before, [len(lines)])[0]
    chain = [former, *_chain(neighbours, former.after, places)]
    top = chain[-1]
    if top.after in places:
        above = max((n for n in places[top.after] if n < below), default=places[top.after][0])
        is_child = margin(entry.text) > margin(lines[above].text)
        at = entry_end(lines, above) if is_child else block_end(lines, above)
    elif not top.after:
        at = 0
    elif former.before in places:
        return below
    else:
        peers = [n for n, line in enumerate(lines) if line.entries and line.is_row == entry.is_row and not indent(line)]
        return block_end(lines, peers[-1]) if peers else None
    for _ in range(min(_blanks(chain), len(lines))):
        at += at < len(lines) and lines[at].kind is LineKind.BLANK
    return at
