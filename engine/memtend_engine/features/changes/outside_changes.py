"""What others changed since the user last reviewed a project, what shrank, and putting a file back as it was."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import Literal, NamedTuple

from memtend_engine.findings import Finding, Place
from memtend_engine.matching.searching import in_focus
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import INDEX_NAME, Role, Snapshot, Store, StoreKind
from memtend_engine.model.evidence import Reviewed
from memtend_engine.plans import Change, Edits
from memtend_engine.reading.status import is_live
from memtend_engine.store.index_edits import add_entry, has_entry, leads_to
from memtend_engine.store.memory_edits import delete_memory
from memtend_engine.text.encoding import NotText, decode, encode_like, merge_bytes
from memtend_engine.text.index import LineKind, parse_index
from memtend_engine.text.lines import insert_lines
from memtend_engine.text.secrets import MASK, mask_secrets
from memtend_engine.text.unmasking import unmask

QUARTER = 0.25
# A line or two from a very short file is an ordinary edit.
_LEAST_BYTES = 80


class Step(NamedTuple):
    """A file's text in one commit that was checked out."""

    text: bytes | None
    is_new_work: bool
    """The commit was made here, after the review."""


def is_quarter(lost: int, size: int) -> bool:
    return lost >= max(QUARTER * size, _LEAST_BYTES)


def has_shrunk(before: bytes, after: bytes) -> bool:
    return is_quarter(len(before) - len(after), len(before))


def is_overwritten(before: bytes, after: bytes) -> bool:
    """A quarter of the words have gone, however many took their place. A header's own words hardly ever go."""
    if before == after:
        return False
    body = before.partition(b"\n---")[2] if before.startswith(b"---") else b""
    words = body.split() if body.strip(b"- \r\n") else before.split()
    gone = Counter(words) - Counter(after.split())
    return sum(map(len, gone.elements())) > QUARTER * sum(map(len, words))


def has_lost_text(before: bytes, after: bytes | None) -> bool:
    return after is None or has_shrunk(before, after) or is_overwritten(before, after)


def has_every_line(before: bytes, after: bytes | None) -> bool:
    return after is not None and set(before.splitlines()).issubset([b"", *after.splitlines()])


def as_git_left_it(copy: bytes, steps: Sequence[Step], stashed: Sequence[bytes | None]) -> bytes | None:
    """What to compare a file with. That is its copy, unless git holds the copy's text and has put another there.

    What was committed here is somebody's edit, and stays one when git brings it back from another branch.
    """
    holds = cache(lambda text: has_every_line(unmasked(copy, text), text))
    left: bytes | None = copy
    edited_from: dict[bytes | None, bytes | None] = {}
    is_held, last = False, None
    for text, is_new_work in steps:
        if holds(text):
            is_held, left = True, copy
        elif text != last and is_new_work:
            if is_held := is_held or not has_lost_text(copy, text):
                edited_from[text] = left
        elif text != last and is_held:
            left = edited_from.get(text, text)
        last = text
    is_stashed = not holds(last) and any(map(holds, stashed))
    return last if is_stashed else left


def unmasked(copy: bytes, now: bytes | None) -> bytes:
    """A purged copy, with the lines whose secrets the file still has. So no mask is shown or restored for those."""
    if now is None or copy == now or MASK.encode() not in copy:
        return copy
    try:
        text, current = decode(copy), decode(now)
    except NotText:
        return copy
    return encode_like(copy, unmask(text, mask_secrets(current), current, same_lines_only=True).text)


class OutsideChange(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None

    @property
    def kind(self) -> Literal["added", "edited", "deleted"]:
        return "added" if self.before is None else "deleted" if self.after is None else "edited"


def is_new(snapshot: Snapshot, finding_id: str) -> bool:
    reviewed = snapshot.evidence(Reviewed)
    return reviewed is not None and finding_id not in reviewed.finding_ids


def with_own_changes(files: Mapping[str, bytes], changes: Iterable[Change]) -> dict[str, bytes]:
    """The reviewed files as they would be had only the user touched them since."""
    result = dict(files)
    for change in changes:
        seen = unmasked(result[change.path], change.before) if change.path in result else None
        if change.after is None:
            result.pop(change.path, None)
        elif change.moved_from and change.moved_from not in result:
            continue  # an agent's new file is still news under another name
        elif change.before is None or seen == change.before:
            result[change.path] = change.after
        elif seen is not None and (merged := merge_bytes(change.before, change.after, seen)) is not None:
            result[change.path] = merged
        elif seen is not None:
            result[change.path] = _without_removed_lines(seen, change.before, change.after)
    return result


def still_overwritten(texts: Iterable[tuple[str, bytes]], changes: Iterable[Change]) -> tuple[tuple[str, bytes], ...]:
    """An overwritten text follows its file's renaming, and ends when the user restores it or deletes the file."""
    for change in changes:
        moved = [(change.path if path == change.moved_from else path, raw) for path, raw in texts]
        after = change.after
        texts = [(p, raw) for p, raw in moved if p != change.path or after not in (None, unmasked(raw, after))]
    return tuple(texts)


def _without_removed_lines(seen: bytes, before: bytes, after: bytes) -> bytes:
    """Where our change and an agent's overlap, what we cut must still not count as the agent's cut."""
    if len(after) >= len(before):
        return seen
    removed = set(before.splitlines()).difference(after.splitlines())
    return b"".join(line for line in seen.splitlines(keepends=True) if line.rstrip(b"\r\n") not in removed)


def outside_changes(snapshot: Snapshot, files: Mapping[str, bytes], gone: Iterable[str]) -> list[OutsideChange]:
    """Deletions first, since they are the easiest to miss."""
    changes = [OutsideChange(path, files[path], None) for path in gone]
    changes += [
        OutsideChange(path, files.get(path), document.raw)
        for path, document in snapshot.documents.items()
        if files.get(path) != document.raw and not document.read_error and not document.store.is_inherited
    ]
    order = ("deleted", "edited", "added")
    return sorted((c for c in changes if in_focus(snapshot, c.path)), key=lambda c: (order.index(c.kind), c.path))


def renames(changes: Sequence[OutsideChange]) -> dict[str, str]:
    """For each deleted file whose very text was added under another name, that name."""
    added = {change.after: change.path for change in changes if change.before is None and change.after}
    return {c.path: added[c.before] for c in changes if c.after is None and c.before and c.before in added}


def restore(edits: Edits, change: OutsideChange, reviewed: dict[str, bytes]) -> None:
    """A deleted memory gets its index line back too, and an added one loses its own."""
    path = change.path
    if change.before is None:
        delete_memory(edits, path)
    elif edits.find(path):
        edits.write_bytes(path, change.before)
    else:
        new = edits.snapshot.new_document(path, change.before)
        if twin := next((d for d in edits.snapshot.documents.values() if d.raw == new.raw and d.raw), None):
            edits.note(f"{edits.short(twin.path)} has the same text, so there will be two copies.")
        edits.open(path)
        edits.create(path, new.raw, new.role, new.store)
        index = edits.find(new.store.index_path)
        if new.role is Role.MEMORY and index and not index.problem and not has_entry(edits, path):
            for part in edits.snapshot.indexes_of(new.store):
                _restore_entry(edits, path, part.path, reviewed.get(part.path, b""))
            # It was written after the review, so its line may be in no copy of the index.
            if path not in reviewed and not has_entry(edits, path) and is_live(edits.result(), new):
                add_entry(edits, path)


def _restore_entry(edits: Edits, path: str, index_path: str, old_index: bytes) -> None:
    index = edits.document(index_path)
    try:
        old = parse_index(decode(old_index))
    except NotText:
        add_entry(edits, path)
        return
    for n, line in enumerate(old):
        if line.kind is LineKind.ENTRY and line.links and leads_to(edits, index, line.links[0], path):
            numbers = {text: number for number, text in enumerate(index.lines, 1) if text.strip()}
            below = next((numbers[other.text] for other in old[n + 1 : n + 2] if other.text in numbers), None)
            above = next((numbers[other.text] for other in reversed(old[:n]) if other.text in numbers), 0)
            edits.write(index.path, insert_lines(index.text, below or above + 1, [line.text]))
            return


_PAIRED = {"conflict": "contradicts", "duplicate": "repeats", "repeats-instructions": "repeats"}
_LEFT_BEHIND = ("index-dead-link", "link-broken")
_ENDS_PASSAGE = lazy_pattern(rb"\s*(?:$|[-*+] |\d+[.)] |[#|])")


def findings_of_changes(
    findings: Iterable[Finding], changes: Sequence[OutsideChange], snapshot: Snapshot
) -> dict[str, list[Finding]]:
    """By path, worst first. What was there before the change is left out, and a deleted file gets the links to it."""
    changed = {change.path: change for change in changes}
    deleted = {change.path.rpartition("/")[2]: change.path for change in changes if change.after is None}
    was_reviewed = snapshot.evidence(Reviewed) is not None
    found: dict[str, list[Finding]] = {}
    for finding in findings:
        if was_reviewed and not is_new(snapshot, finding.id):
            continue
        places = [Place(finding.path, finding.line), *(finding.related if finding.rule in _PAIRED else ())]
        # These can be new through another file or the code, however old the passage is.
        needs_new_text = finding.rule in _PAIRED or finding.rule.startswith("stale-") or not was_reviewed
        paths = {p.path for p in places if p.path in changed and not (needs_new_text and _is_old(changed[p.path], p))}
        if finding.rule in _LEFT_BEHIND and (gone := deleted.get(finding.subject.rpartition("/")[2])):
            paths.add(gone)
        for path in paths:
            found.setdefault(path, []).append(finding)
    return found


def _is_old(change: OutsideChange, place: Place) -> bool:
    """Whether the passage that starts there was in the file before. Line 1 stands for the whole file."""
    if change.before is None or change.after is None or place.line == 1:
        return False
    lines = change.after.splitlines()[place.line - 1 :]
    passage = [*lines[:1], *takewhile(lambda line: not _ENDS_PASSAGE.match(line), lines[1:])]
    return set(passage) <= set(change.before.splitlines())


def gist_of(finding: Finding, path: str) -> str:
    """A few words, as seen from the file at `path`."""
    if finding.rule not in _PAIRED:
        return finding.rule if finding.path == path else "still linked"
    paths = dict.fromkeys((finding.path, *(place.path for place in finding.related)))
    # An index takes part only through the summaries of the memories themselves.
    others = [other for other in paths if other != path and not other.endswith(f"/{INDEX_NAME}")]
    if len(others) != 1:
        return finding.rule
    return f"{_PAIRED[finding.rule]} {others[0].rpartition('/')[2].removesuffix('.md')}"


class Shrunk(NamedTuple):
    """`path` is a store's or a file's. `changes` are those that took text away, the largest first."""

    path: str
    size: int
    lost: int
    changes: tuple[OutsideChange, ...]


class Shrinkage(NamedTuple):
    found: tuple[Shrunk, ...]
    reviewed: Mapping[str, bytes]
    """Those files at the last review, and their indexes, from which a restored memory gets its entry back."""


def shrinkage(snapshot: Snapshot, changes: Sequence[OutsideChange], earlier: Mapping[str, bytes]) -> Shrinkage | None:
    """Text that only moved to another file is not lost. One deleted file counts only towards its store."""
    smaller = [change for change in changes if len(change.before or b"") > len(change.after or b"")]
    if not smaller:
        return None
    kept = {line.strip() for document in snapshot.documents.values() for line in document.raw.splitlines()}
    lost = {change.path: _lost_bytes(change, kept) for change in smaller}
    by_store: dict[Store, list[OutsideChange]] = {}
    for change in sorted(changes, key=lambda change: -lost.get(change.path, 0)):
        by_store.setdefault(_store_of(snapshot, change.path), []).append(change)
    found = []
    for store, own in by_store.items():
        cuts = tuple(change for change in own if lost.get(change.path))
        shrunk_by = sum(len(change.before or b"") - len(change.after or b"") for change in own)
        size = shrunk_by + sum(len(document.raw) for document in snapshot.members(store))
        total = min(shrunk_by, sum(lost[change.path] for change in cuts))
        is_about_one_file = len(cuts) == 1 and cuts[0].after is not None
        if is_quarter(total, size) and not is_about_one_file and store.kind is not StoreKind.INSTRUCTIONS:
            found.append(Shrunk(store.path, size, total, cuts))
            continue
        for change in cuts:
            if change.after is not None and is_quarter(lost[change.path], size := len(change.before or b"")):
                found.append(Shrunk(change.path, size, lost[change.path], (change,)))
    pages = (page.path for store in by_store for page in snapshot.indexes_of(store))
    needed = [*(store.index_path for store in by_store), *pages, *(c.path for shrunk in found for c in shrunk.changes)]
    return Shrinkage(tuple(found), {path: earlier[path] for path in needed if path in earlier}) if found else None


def _lost_bytes(change: OutsideChange, kept: set[bytes]) -> int:
    """All that it shrank by, less its share of text that stands elsewhere."""
    before, after = change.before or b"", change.after or b""
    still_there = {line.strip() for line in after.splitlines()}
    removed = [line for line in map(bytes.strip, before.splitlines()) if line not in still_there]
    gone = sum(len(line) for line in removed if line not in kept)
    # Lines of a header recur in every memory, so a little that is found elsewhere has not moved there.
    return len(before) - len(after) if 2 * gone >= sum(map(len, removed)) > 0 else min(gone, len(before) - len(after))


def _store_of(snapshot: Snapshot, path: str) -> Store:
    if document := snapshot.documents.get(path):
        return document.store
    store, folder = snapshot.new_document(path, b"").store, path.rpartition("/")[0]
    # A store that has lost its last file is no longer in the snapshot.
    is_gone = store.kind is StoreKind.INSTRUCTIONS and "memor" in snapshot.project.short(folder).lower()
    return Store(folder, StoreKind.NOTES, snapshot.project.short(folder)) if is_gone else store
