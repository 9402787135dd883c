"""Which definitions each file lost, in each stretch of the main line.

Reading every patch of a long history is slow. So the main line is cut into stretches, and only the files at their ends
are compared. A name that came and went within one stretch is not seen.
"""

import time
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from memtend_engine.code.definitions import defined_in, is_code
from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.checkout import Checkout
from memtend_engine.disk.git.log import MOST_RECHECKED, LoggedChange, blobs_of, parse_raw
from memtend_engine.disk.git.run import DIFF, LARGEST_DIFFED, Git, GitFailed, searching

_PIECE = 600
_ANCHOR = 160
_FARTHEST = 40_000
_SHORTEST, _LONGEST = 3, 400


def lost_lines(old: bytes, new: bytes) -> bytes:
    """As a diff shows them, without those too short or long to define a name. A line that only moved may be there.

    Git's diff hashes every line. Here long runs are compared whole, and only the pieces that differ are cut into lines.
    """
    gone, came = _differing(old, new) if new else (old, b"")
    # A Rust attribute such as `#[arg(long)]` makes the next line a definition, so it never counts as kept.
    kept = set(came.replace(b"#[", b"").split(b"\n"))
    lines = [line for line in gone.split(b"\n") if line not in kept and _SHORTEST <= len(line) <= _LONGEST]
    return b"\n-".join([b"", *lines])


def _differing(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """What is left of each without the runs of whole lines that they share."""
    gone, came, view = [], [], memoryview(old)
    at, new_at, size = 0, 0, _PIECE
    while end := old.find(b"\n", at + size) + 1 or old.rfind(b"\n", at) + 1:
        if new.startswith(view[at:end], new_at):
            at, new_at, size = end, new_at + end - at, size * 2
        elif size > _PIECE:
            size = _PIECE
        else:
            # With the line before, which may be such an attribute.
            gone.append(old[_line_before(old, at) : end])
            if resumes := new.find(old[end - 1 : end + _ANCHOR], max(new_at - 1, 0), new_at + _FARTHEST) + 1:
                came.append(new[_line_before(new, new_at) : resumes])
                new_at = resumes
            at = end
    return b"".join([*gone, old[_line_before(old, at) :]]), b"".join([*came, new[_line_before(new, new_at) :]])


def _line_before(text: bytes, start: int) -> int:
    return text.rfind(b"\n", 0, max(start - 1, 0)) + 1


_CACHE, _FORMAT = "git-definitions", "6"
_MOST_STRETCHES = 128
_SECONDS = 60
_BATCH = 10_000  # edits; what was read before time ran out is kept for the next run

Losses = dict[str, dict[str, str]]
"""By stretch, as `older..newer` and oldest first, and by file: the names defined on the lines that it lost, spaced."""


class _Edit(NamedTuple):
    """A file's blobs at the two ends of a stretch. `new` is empty if the file went."""

    path: str
    stretch: str
    old: str
    new: str = ""


def read_losses(checkout: Checkout) -> tuple[Losses, bool]:
    """Also whether the clone has every file's old contents. A new commit costs only the files that it changed."""
    git, head = checkout.git, checkout.head
    stored: list[Any] = load_cached(checkout.cache, _CACHE, _FORMAT) or ["", [], {}, {}]
    read_at, stretches, losses, lacking = stored
    at = f"{head.commit} {head.depth}"
    if read_at != at:
        stretches = _stretches(git, head.commit)
    arrived = git.sizes(blob for blobs in lacking.values() for blob in blobs).keys()
    losses = {s: losses[s] for s in stretches if s in losses and arrived.isdisjoint(lacking.get(s, ()))}
    lacking = {stretch: blobs for stretch, blobs in lacking.items() if stretch in losses}
    unread = [stretch for stretch in stretches if stretch not in losses]
    try:
        with searching(_SECONDS) as seconds:
            deadline = time.monotonic() + seconds
            for batch in _batches(git, unread):
                lost, missing = _read(git, batch, deadline - time.monotonic())
                losses |= lost
                lacking |= missing
    finally:
        if unread or read_at != at:
            save_cached(checkout.cache, _CACHE, _FORMAT, [at, stretches, losses, lacking])
    return {stretch: losses[stretch] for stretch in stretches}, not lacking


def _stretches(git: Git, head: str) -> list[str]:
    """Counted from the first commit, so that they stay the same as history grows. The newest commits stand alone."""
    line = git.ask("rev-list", "--first-parent", "--reverse", head, "--").decode().split()
    length = 1 << (len(line) // _MOST_STRETCHES).bit_length()
    tail = (len(line) - 1) // length * length
    return [f"{older}..{newer}" for older, newer in pairwise(line[:tail:length] + line[tail:])]


def _batches(git: Git, stretches: list[str]) -> Iterator[dict[str, list[_Edit]]]:
    """The edits to code in each stretch. Git is given no pathspec, as matching one costs more than the listing."""
    if not stretches:
        return
    ends = "".join("{2} {0}\n".format(*stretch.partition("..")) for stretch in stretches)
    listed = dict(parse_raw(git.ask(*DIFF, "--raw", "-z", "--no-renames", "--format=%H", data=ends.encode())))
    is_source = cache(lambda path: is_code(path) and not path.endswith(".json"))
    batch: dict[str, list[_Edit]] = {}
    for stretch in stretches:
        changes = listed.get(stretch.partition("..")[2], ())
        batch[stretch] = _edits(stretch, [change for change in changes if is_source(change[1])])
        if stretch == stretches[-1] or sum(map(len, batch.values())) >= _BATCH:
            yield batch
            batch = {}


def _edits(stretch: str, changes: list[LoggedChange]) -> list[_Edit]:
    """A file that moved unchanged has lost nothing. One that was edited as it moved seems to have lost everything."""
    files = [(change[0][-1], change[1], blobs) for change in changes if (blobs := blobs_of(change))]
    added = {blobs[0] for kind, _, blobs in files if kind == "A"}
    return [
        _Edit(path, stretch, *blobs)
        for kind, path, blobs in files
        if kind == "M" or (kind == "D" and blobs[0] not in added)
    ]


def _read(git: Git, batch: dict[str, list[_Edit]], seconds: float) -> tuple[Losses, dict[str, list[str]]]:
    """Also, by stretch, some of the blobs for want of which files were left out."""
    edits = [edit for stretch in reversed(batch) for edit in batch[stretch]]
    sizes = {"": 0, **git.sizes({blob for edit in edits for blob in (edit.old, edit.new)})}
    losses: Losses = {stretch: {} for stretch in batch}
    lacking: dict[str, list[str]] = {}
    readable = []
    # A file's versions, from the newest back, are what git unpacks most cheaply.
    for edit in sorted(edits, key=lambda edit: edit.path):
        if missing := [blob for blob in (edit.old, edit.new) if blob not in sizes]:
            lacking[edit.stretch] = [*lacking.get(edit.stretch, ()), *missing][:MOST_RECHECKED]
        elif max(sizes[edit.old], sizes[edit.new]) <= LARGEST_DIFFED:
            readable.append(edit)
    versions = _versions(git, [blob for edit in readable for blob in (edit.new, edit.old)], seconds)
    for edit, new, old in zip(readable, versions, versions, strict=True):
        if names := defined_in(lost_lines(old, new)):
            losses[edit.stretch][edit.path] = " ".join(sorted(set(names)))
    return losses, lacking


def _versions(git: Git, blobs: list[str], seconds: float) -> Iterator[bytes]:
    """The text of each blob in turn; none for a binary file or an empty id. An id that repeats at once is read once."""
    runs = [(blob, len(list(repeats))) for blob, repeats in groupby(blobs)]
    contents = git.blobs([blob for blob, _ in runs if blob], seconds)
    for blob, count in runs:
        id, raw = next(contents, ("", b"")) if blob else ("", b"")
        if id != blob:
            raise GitFailed("its objects changed while they were read")
        yield from [b"" if b"\0" in raw[:8000] else raw] * count
    next(contents, None)  # lets git end
