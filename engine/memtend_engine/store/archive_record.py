"""What an archived memory remembers of its folder and its index entries, in a comment under its header."""

import json
from collections.abc import Callable, Collection
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Snapshot
from memtend_engine.store.index_edits import Placed, without_entries
from memtend_engine.store.resolver import resolver
from memtend_engine.text.index import IndexLine
from memtend_engine.text.index_lines import Cut
from memtend_engine.text.lines import insert_lines, replace_lines

_OPENING = "<!-- memtend:archived "
_VERSION = "v1"
_CLOSING = " -->"


class FormerEntry(NamedTuple):
    """`after` and `before` name its neighbours: an entry by its link's target, any other line by its text."""

    lines: list[str]
    after: str = ""
    before: str = ""
    blanks: int = 0
    """How many blank lines stood above it, or -1 if one was taken out with it."""
    shared: tuple[list[str], list[str]] | None = None
    """Where it left something behind, such as the rest of its line: that text with it and without it."""


class ArchiveRecord(NamedTuple):
    path: str
    """Where it was, from the store's folder."""
    entries: list[FormerEntry]


def without_archived(
    snapshot: Snapshot,
    index: Document,
    paths: Collection[str],
    before_cut: Callable[[tuple[IndexLine, ...], Placed, Cut], object] | None = None,
) -> tuple[IndexLine, ...]:
    """The index's lines once these memories are archived. What is nested under an entry goes with it."""
    resolve, going = resolver(snapshot).resolve, set(paths)
    return without_entries(snapshot, index, lambda link: resolve(index, link) in going, before_cut, with_details=True)


def _record_line(memory: Document) -> int | None:
    if _OPENING not in memory.text:
        return None
    in_code = [span for span in memory.code if span.kind == "fence"]
    at = memory.text.index(_OPENING)
    is_real = memory.text[at - 1 : at] in ("", "\n") and not any(span.start <= at < span.end for span in in_code)
    return memory.text.count("\n", 0, at) + 1 if is_real else None


@remembered
def record_of(memory: Document) -> ArchiveRecord | None:
    """None also where it cannot be read, and the memory then gets a new entry."""
    number = _record_line(memory)
    version, _, body = memory.line(number or 0).removeprefix(_OPENING).removesuffix(_CLOSING).partition(" ")
    try:
        stored = json.loads(body)
        record = ArchiveRecord(stored["path"], [FormerEntry(**entry) for entry in stored["entries"]])
        return record if version == _VERSION and _is_sound(record) else None
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def _is_sound(record: ArchiveRecord) -> bool:
    texts = [record.path]
    for entry in record.entries:
        whole, left = entry.shared or ([], [])
        if not entry.lines or not all(isinstance(lines, list) for lines in (entry.lines, whole, left)):
            return False
        texts += [entry.after, entry.before, *entry.lines, *whole, *left]
    return all(isinstance(t, str) for t in texts) and all(isinstance(e.blanks, int) for e in record.entries)


def with_record(memory: Document, record: ArchiveRecord) -> str:
    entries = [{key: value for key, value in entry._asdict().items() if value} for entry in record.entries]
    body = json.dumps({"path": record.path, "entries": entries}, ensure_ascii=False)
    # Neither may end the comment early or open another.
    body = body.replace("-->", "--\\u003e").replace("<!--", "\\u003c!--")
    bare = memory.with_text(without_record(memory))
    return insert_lines(bare.text, bare.body_line, [f"{_OPENING}{_VERSION} {body}{_CLOSING}"])


def without_record(memory: Document) -> str:
    number = _record_line(memory)
    if number is None:
        return memory.text
    if not memory.line(number).startswith(f"{_OPENING}{_VERSION} "):
        raise Refusal(f"{memory.file_name} was archived by a newer memtend, which is needed to bring it back")
    return replace_lines(memory.text, number, number, [])
