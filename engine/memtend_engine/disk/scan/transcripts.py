"""Claude Code's transcripts, streamed. Only paths and session ids are kept, never any text."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.reader import DiskReader
from memtend_engine.text.encoding import json_object

_LONGEST_RECORD = 1 << 20
_HEAD_RECORDS = 40
_CACHE = ("transcripts", "1")


def transcripts_in(folder: str, reader: DiskReader, *, subagents: bool = False) -> Iterator[str]:
    """Not watched: a live session appends all the time, and that is no reason to scan again."""
    for entry in reader.entries(folder, watch=False):
        if not entry.is_folder and entry.name.endswith(".jsonl"):
            yield f"{folder}/{entry.name}"
        elif subagents and entry.is_folder:
            yield from transcripts_in(f"{folder}/{entry.name}/subagents", reader)


def _open(path: str) -> BinaryIO:
    if not os.path.isfile(path):
        raise OSError(f"{path} is not a regular file")
    return open(path, "rb", buffering=1 << 18)


def _lines(file: BinaryIO) -> Iterator[bytes]:
    """An overlong record comes in pieces, none of which parses."""
    return iter(lambda: file.readline(_LONGEST_RECORD), b"")


def _folder(value: object) -> str | None:
    return os.path.normpath(value) if isinstance(value, str) and value[:1] == "/" and "\0" not in value else None


def started_in(path: str) -> str | None:
    """The folder in which a session began."""
    with suppress(OSError), _open(path) as file:
        for _, line in zip(range(_HEAD_RECORDS), _lines(file), strict=False):
            if b'"cwd"' in line and (folder := _folder(json_object(line).get("cwd"))):
                return folder
    return None


def prompted_in(history: str) -> set[str]:
    """The folders in the prompt history, which outlives the transcripts."""
    with suppress(OSError), _open(history) as file:
        return {folder for line in _lines(file) if (folder := _folder(json_object(line).get("project")))}
    return set()


def sessions_by_file(transcripts: list[str], cache_folder: str) -> dict[str, set[str]]:
    """For each Markdown file, the sessions that read it. A transcript that grew is read from where it was left."""
    cached = load_cached(cache_folder, *_CACHE) or {}
    fresh = {}
    for path in transcripts:
        with suppress(OSError):
            fresh[path] = _reads(path, cached.get(path))
    if fresh != cached:
        save_cached(cache_folder, *_CACHE, fresh)
    sessions: dict[str, set[str]] = {}
    for known in fresh.values():
        for session, file in known["reads"]:
            sessions.setdefault(file, set()).add(session)
    return sessions


def _reads(path: str, known: dict[str, Any] | None) -> dict[str, Any]:
    status = os.stat(path)
    stamp = [status.st_ino, status.st_size, status.st_mtime_ns]
    if known and known["stamp"] == stamp:
        return known
    if not known or known["stamp"][0] != status.st_ino or known["stamp"][1] >= status.st_size:
        known = {"offset": 0, "reads": []}
    reads = {tuple(read) for read in known["reads"]}
    *_, session, holder, name = path.split("/")
    own_session = session if holder == "subagents" else name.removesuffix(".jsonl")
    line = b"\n"
    with _open(path) as file:
        file.seek(known["offset"])
        for line in _lines(file):
            if b'"Read"' in line and b'.md"' in line:
                reads.update(_read_calls(json_object(line), own_session))
        # A record that is still being written is read again next time.
        offset = file.tell() - (0 if line.endswith(b"\n") else len(line))
    return {"stamp": stamp, "offset": offset, "reads": sorted(map(list, reads))}


def _read_calls(record: dict[str, Any], own_session: str) -> Iterator[tuple[str, str]]:
    message, session = record.get("message"), record.get("sessionId")
    content = message.get("content") if isinstance(message, dict) else None
    for part in content if isinstance(content, list) else ():
        match part:
            case {"type": "tool_use", "name": "Read", "input": {"file_path": str(file)}} if file.endswith(".md"):
                if path := _folder(os.path.join(_folder(record.get("cwd")) or "", file)):
                    yield session if isinstance(session, str) else own_session, path
