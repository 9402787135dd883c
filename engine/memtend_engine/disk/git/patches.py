"""Reading git's patches, while stepping around files whose old contents this clone lacks."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from memtend_engine.disk.git.log import MOST_RECHECKED, blobs_of, parse_raw
from memtend_engine.disk.git.run import Git, GitFailed

_DIFF = ("diff-tree", "--stdin", "--always", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--no-abbrev")
_PATCH = (
    "-p",
    "-U0",
    "-M",
    "--diff-filter=MDR",
    "--no-prefix",
    "--no-indent-heuristic",
    "--submodule=short",
    "--format=%x00%H %at",
)
_SECONDS = 60
_MOST_SKIPPED = 500
_CHUNK = 1 << 20
_PATHS = re.compile(rb"\n--- ([^\t\n]+)\t?\n\+\+\+ ([^\t\n]+)\t?(?=\n)")


class FilePatch(NamedTuple):
    """`hunks` starts with a line break. `new_path` is /dev/null for a deletion."""

    path: str
    new_path: str
    hunks: bytes


class Patch(NamedTuple):
    """`lacking` holds some of the blobs for want of which files were left out."""

    commit: str
    time: int
    files: list[FilePatch]
    lacking: list[str]


def read_patches(git: Git, steps: dict[str, str], paths: Sequence[str]) -> Iterator[Patch]:
    """For each commit in `steps`, its difference from the commit given, or from its parent if that is empty."""
    left = dict(steps)
    try:
        for patch in _streamed(git, steps, paths):
            del left[patch.commit]
            yield patch
    except GitFailed:
        changes = parse_raw(git.ask(*_DIFF, "--raw", "-z", "--format=%H", "--", *paths, data=_lines(left)))
        missing = git.missing({blob for _, changed in changes for change in changed for blob in blobs_of(change)})
        if not missing:
            raise
        for commit, changed in changes:
            if broken := {c[1]: blob for c in changed for blob in blobs_of(c) if blob in missing}:
                step, lacking = {commit: left.pop(commit)}, sorted(broken.values())[:MOST_RECHECKED]
                if len(broken) == len(changed) or len(broken) > _MOST_SKIPPED:
                    yield Patch(commit, 0, [], lacking)
                else:
                    others = [*paths, *(f":(exclude,literal){path}" for path in broken)]
                    yield from (patch._replace(lacking=lacking) for patch in _streamed(git, step, others))
        yield from _streamed(git, left, paths)


def _lines(steps: dict[str, str]) -> bytes:
    return "".join(f"{commit} {base}".strip() + "\n" for commit, base in steps.items()).encode()


def _streamed(git: Git, steps: dict[str, str], paths: Sequence[str]) -> Iterator[Patch]:
    """The last patch is held back until git has ended well, since it may be cut short."""
    if not steps:
        return
    last = b""
    with git.stream(*_DIFF, *_PATCH, "--", *paths, seconds=_SECONDS, data=_lines(steps)) as output:
        for text in _commits(output):
            if last:
                yield _parsed(last)
            last = text
    if last:
        yield _parsed(last)


def _commits(output: IO[bytes]) -> Iterator[bytes]:
    parts: list[bytes] = []
    output.read(1)
    while chunk := output.read(_CHUNK) + output.readline():
        first, *rest = (b"\n" + chunk if chunk[:1] == b"\0" else chunk).split(b"\n\0")
        parts.append(first)
        for start in rest:
            yield b"".join(parts)
            parts = [start]
    yield b"".join(parts)


def _parsed(text: bytes) -> Patch:
    heading, *sections = text.split(b"\ndiff --git ")
    commit, _, stamp = heading.decode().strip().partition(" ")
    files = [
        FilePatch(os.fsdecode(names[1]), os.fsdecode(names[2]), section[names.end() :])
        for section in sections
        if (names := _PATHS.search(section))
    ]
    return Patch(commit, int(stamp) if stamp.isdecimal() and len(stamp) < 12 else 0, files, [])
