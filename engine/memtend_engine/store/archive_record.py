"""What an archived memory remembers of its folder and its index entries, in a comment under its header."""

import json
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from hashlib import sha256
from itertools import islice, pairwise
from typing import Any, NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Snapshot, is_within, joined, relative
from memtend_engine.store.customs import is_archive_folder, is_put_away
from memtend_engine.store.index_edits import Placed, without_entries
from memtend_engine.store.resolving import resolver
from memtend_engine.text.index import IndexLine, parse_index
from memtend_engine.text.index_lines import Cut, alone, entry_end, shared_without
from memtend_engine.text.lines import insert_lines, margin, replace_lines, splice
from memtend_engine.text.links import find_links, unquote_target
from memtend_engine.text.outline import HEADING
from memtend_engine.text.secrets import mask_secrets

_LONGEST_KEY = 80


class FormerEntry(NamedTuple):
    """The key of an entry is the path of its memory when that is not archived, and of any other line its digest."""

    lines: Sequence[str]
    after: str = ""
    before: str = ""
    blanks: int = 0
    """How many blank lines stood above it, or -1 if one was taken out with it."""
    peers: Sequence[str] = ()
    """The keys of all that shared its line, itself included, in order."""
    partings: Sequence[str] = ()
    """The punctuation after each peer but the last."""
    has_ending: bool = False
    """Whether the words after the last link were said of all the peers."""
    stub: Sequence[str] = ()
    """The line that it left in its place, for a link that nothing else in the index has."""
    nested: Sequence[str] = ()
    """The keys of the lines under it that stayed, each with `dedented` fewer spaces."""
    dedented: int = 0
    left_a_line: bool = False
    page: str = ""
    """The topic page or the other store's index that it was on, from the store's folder."""

    @property
    def is_heading(self) -> bool:
        """A heading that went with its last entry is kept like one. Its neighbours are the headings around it."""
        return bool(HEADING.match(self.lines[0]))


def digest(text: str) -> str:
    """Of a line without its secrets, and without its links, which change when files move."""
    words = splice(text, [(link.start, link.end, "") for link in find_links(text)])
    return "#" + sha256(mask_secrets(words).strip()[:_LONGEST_KEY].encode(errors="replace")).hexdigest()[:12]


def described(
    lines: tuple[IndexLine, ...], n: int, entry: IndexLine, cut: Cut, key: Callable[[IndexLine], str]
) -> FormerEntry:
    """All but its place among the lines."""
    if not cut.left:
        return FormerEntry([line.text for line in lines[n : cut.end]])
    line, former = lines[n], FormerEntry(alone(lines, n, entry), left_a_line=True)
    if not line.parts:
        below = lines[entry_end(lines, n) : cut.end]
        if not any(other.links for other in below):  # mere details go with it
            return former._replace(lines=[other.text for other in lines[n : cut.end]], stub=cut.left)
        dedented = margin(below[-1].text) - margin(cut.left[-1])
        return former._replace(stub=cut.left[: -len(below)], nested=[*map(key, below)], dedented=dedented)
    peers = [*map(key, line.parts)]
    partings = [line.text[one.end : other.start] for one, other in pairwise(line.parts)]
    label = line.text[: line.parts[0].start]
    if not former.lines[0].startswith(label):  # it is a fact, which stays when all its entries have gone
        fact = label.rstrip()[:-1].rstrip()
        peers, partings = [digest(fact), *peers], [label[len(fact) :], *partings]
    return former._replace(
        peers=peers,
        partings=partings,
        has_ending=bool(line.text[line.parts[-1].end :].strip()),
        stub=cut.left[len(shared_without(lines, n, entry)) :],
    )


_OPENING = "<!-- memtend:archived "
_CLOSING = "-->"
_TEXTS = ("lines", "stub")
"""These follow the JSON as plain lines, where a secret is found and replaced as it is in any other text."""
_WIDEST_MARGIN = 200


class ArchiveRecord(NamedTuple):
    path: str
    """Where it was, from the store's folder."""
    entries: list[FormerEntry]
    into: str = ""
    """The memory whose text took the place of this one's, from the store's folder."""


def without_archived(
    snapshot: Snapshot,
    index: Document,
    paths: Collection[str],
    before_cut: Callable[[tuple[IndexLine, ...], Placed, Cut], object] | None = None,
) -> tuple[IndexLine, ...]:
    """The index's lines once these memories are archived. What is nested under an entry goes with it."""
    resolve, going = resolver(snapshot).resolve, set(paths)
    return without_entries(snapshot, index, lambda link: resolve(index, link) in going, before_cut, with_details=True)


@remembered
def home_of(memory: Document) -> str:
    """Its path in the store when it is not archived. A record cannot lead out of the store."""
    store, record = memory.store.path, record_of(memory)
    *folders, name = relative(memory.path, store).split("/")
    if not is_put_away(memory):
        return "/".join([*folders, name])
    path = joined(store, record.path) if record else ""
    if not (is_within(path, store) and path.endswith(".md") and "/." not in path[len(store) :]):
        return "/".join([*(folder for folder in folders if not is_archive_folder(folder)), name])
    folder, former_name = posixpath.split(relative(path, store))
    was_only_numbered = re.fullmatch(rf"{re.escape(former_name[:-3])}-\d+", memory.stem)
    return posixpath.join(folder, former_name if was_only_numbered else name)


def _record_lines(memory: Document) -> range:
    """Counted from 1. Of a comment that is never closed, only the first."""
    at = memory.text.find(_OPENING)
    if at < 0 or memory.text[at - 1 : at] not in ("", "\n"):
        return range(0)
    if any(span.start <= at < span.end for span in memory.code if span.kind == "fence"):
        return range(0)
    first = memory.text.count("\n", 0, at) + 1
    closing = next((n for n, line in enumerate(memory.lines[first - 1 :], first) if _CLOSING in line), first)
    return range(first, (closing if memory.line(closing).strip() == _CLOSING else first) + 1)


@remembered
def record_of(memory: Document) -> ArchiveRecord | None:
    """None also where it cannot be read, and the memory then gets a new entry."""
    if not (numbers := _record_lines(memory)):
        return None
    version, _, body = memory.line(numbers[0]).removeprefix(_OPENING).removesuffix(_CLOSING).partition(" ")
    texts = (re.sub(r"(?<=--)\\(?=\\*>)", "", memory.line(number)) for number in numbers[1:-1])
    try:
        stored = json.loads(body)
        later: Callable[[dict[str, Any]], FormerEntry] = partial(_from_version_2, texts=texts)
        read = {"v1": _from_version_1, "v2": later, "v3": later}[version]
        record = ArchiveRecord(stored["path"], [*map(read, stored["entries"])], stored.get("into", ""))
        return record if _is_sound(record) and next(texts, None) is None else None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return None


def _from_version_2(stored: dict[str, Any], texts: Iterator[str]) -> FormerEntry:
    return FormerEntry(**{**stored, **{field: [*islice(texts, stored.get(field, 0))] for field in _TEXTS}})


def _from_version_1(stored: dict[str, Any]) -> FormerEntry:
    """It named other lines by their text or their link's target, and kept a shared line whole."""

    def key(written: str) -> str:
        is_path = re.fullmatch(r"\S+\.md", written)
        return posixpath.normpath(unquote_target(written)) if is_path else written and digest(written)

    def key_of(line: IndexLine) -> str:
        return key(line.links[0].target if line.entries else line.text)

    former = FormerEntry(stored["lines"])
    if stored.get("shared"):
        whole, left = stored["shared"]
        lines, own = parse_index("\n".join(whole)), key_of(parse_index(former.lines[0])[0])
        if entry := next((entry for entry in lines[0].entries if key_of(entry) == own), None):
            former = described(lines, 0, entry, Cut(0, len(lines), left), key_of)
    after, before = key(stored.get("after", "")), key(stored.get("before", ""))
    return former._replace(after=after, before=before, blanks=stored.get("blanks", 0))


def _is_sound(record: ArchiveRecord) -> bool:
    texts = [record.path, record.into]
    for entry in record.entries:
        lists = (entry.lines, entry.stub, entry.peers, entry.partings, entry.nested)
        if not entry.lines or not all(isinstance(items, list | tuple) for items in lists):
            return False
        if not isinstance(entry.blanks, int) or not isinstance(entry.dedented, int) or entry.dedented > _WIDEST_MARGIN:
            return False
        if len(entry.partings) != len(entry.peers[1:]):
            return False
        texts += [entry.after, entry.before, entry.page, *(text for items in lists for text in items)]
    return all(isinstance(text, str) for text in texts)


def with_record(memory: Document, record: ArchiveRecord) -> str:
    entries = [
        {field: len(value) if field in _TEXTS else value for field, value in entry._asdict().items() if value}
        for entry in record.entries
    ]
    stored = {"path": record.path, "entries": entries} | ({"into": record.into} if record.into else {})
    # Nothing may end the comment early.
    body = json.dumps(stored, ensure_ascii=False).replace(">", "\\u003e")
    texts = [
        re.sub(r"(?<=--)(?=\\*>)", r"\\", text) for entry in record.entries for text in (*entry.lines, *entry.stub)
    ]
    version = 3 if any(entry.page or entry.is_heading for entry in record.entries) else 2
    bare = memory.with_text(without_record(memory))
    return insert_lines(bare.text, bare.body_line, [f"{_OPENING}v{version} {body}", *texts, _CLOSING])


def without_record(memory: Document) -> str:
    if not (numbers := _record_lines(memory)):
        return memory.text
    if not memory.line(numbers[0]).startswith(tuple(f"{_OPENING}v{version} " for version in (1, 2, 3))):
        raise Refusal(f"{memory.file_name} was archived by a newer memtend, which is needed to bring it back")
    return replace_lines(memory.text, numbers[0], numbers[-1], [])
