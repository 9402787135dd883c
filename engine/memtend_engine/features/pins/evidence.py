"""Which pins no longer hold, and the commit that took each quote away."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from memtend_engine.code.definitions import is_code
from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.absence import first_holders
from memtend_engine.disk.git.checkout import Checkout, checkout_of
from memtend_engine.disk.git.run import LOG, GitFailed, HistoryIsSlow, names
from memtend_engine.disk.reader import DiskReader, read_file, signature
from memtend_engine.disk.state.pins import Pin, load_pins, pins_file
from memtend_engine.errors import Refusal
from memtend_engine.features.pins.quotes import Code
from memtend_engine.features.pins.standing import holder_of, stored_of
from memtend_engine.model import Snapshot, is_within, joined
from memtend_engine.model.repository import Commit
from memtend_engine.text.encoding import NotText, decode
from memtend_engine.text.words import digest

_MOST_COMMITS = 200
_CLOCK_SLACK = 2  # seconds
_CACHE = "pin-removals"


class Break(NamedTuple):
    pin: Pin
    file: str
    """The file that changed, under today's name."""
    is_there: bool = True
    commit: Commit | None = None


class BrokenPins(NamedTuple):
    breaks: tuple[Break, ...]
    limits: tuple[str, ...] = ()


def stamp_of(path: str, now: float) -> str:
    """Empty for a file that was written just now, since it may change again and keep its times."""
    seen = signature(path)
    return digest(str(seen)) if seen and seen[1] / 1e9 < now - _CLOCK_SLACK else ""


def is_in_project(root: str, path: str) -> bool:
    real = os.path.realpath(path)
    return is_within(path, root) and is_within(real, root) and ".git" not in real[len(root) :].split("/")


def code_at(root: str, name: str) -> Code | None:
    """None unless it is a file of the project. A symlink may have taken its place since it was pinned."""
    path = joined(root, name)
    return code_in(read_file(path)[0]) if is_in_project(root, path) and os.path.isfile(path) else None


def code_in(raw: bytes) -> Code:
    with suppress(NotText):
        return Code(decode(raw))
    return Code("")


def _has(code: Code | None, pin: Pin) -> bool:
    return code is not None and code.has(pin.evidence["quote"], loosely=pin.is_loose)


def gather_broken_pins(snapshot: Snapshot, reader: DiskReader) -> BrokenPins | None:
    root = snapshot.project.root
    if not reader.watch(pins_file(snapshot.project).path):
        return None
    try:
        stored = stored_of(snapshot).pins or load_pins(snapshot.project).pins
    except Refusal as refusal:
        return BrokenPins((), (f"No pin was checked, because {str(refusal).rstrip('.')}.",))
    by_file: dict[str, list[Pin]] = {}
    for pin in stored:
        by_file.setdefault(pin.evidence.get("path", ""), []).append(pin)
    breaks = list(_appeared(snapshot, [pin for pin in by_file.pop("", ()) if holder_of(snapshot, pin)]))
    for name, pins in by_file.items():
        reader.watch(path := joined(root, name))
        stamp = stamp_of(path, snapshot.now) or None
        if doubted := [pin for pin in pins if pin.stamp != stamp and holder_of(snapshot, pin)]:
            # Where git cannot say whether a missing file has moved, nothing is claimed.
            with suppress(GitFailed, HistoryIsSlow):
                breaks += _lost_quotes(snapshot, name, doubted)
    return BrokenPins(tuple(breaks))


def _appeared(snapshot: Snapshot, pins: list[Pin]) -> Iterator[Break]:
    for pin in pins:
        if (name := pin.evidence.get("missing")) and os.path.lexists(joined(snapshot.project.root, name)):
            yield Break(pin, name)
    if texts := {pin.evidence["absent"] for pin in pins if "absent" in pin.evidence}:
        with suppress(GitFailed):
            holders = first_holders(snapshot, texts)
            yield from (Break(pin, name) for pin in pins if (name := holders.get(pin.evidence.get("absent", ""))))


def _lost_quotes(snapshot: Snapshot, name: str, pins: list[Pin]) -> list[Break]:
    root, checkout = snapshot.project.root, checkout_of(snapshot) if snapshot.project.in_git else None
    trail, code = [name], code_at(root, name)
    if checkout and not code:
        if checkout.lacks(name):
            return []
        trail = checkout.log.trail(name)
        code = code_at(root, trail[-1])
    lost = [pin for pin in pins if not _has(code, pin)]
    if checkout and not code:
        moved = _elsewhere(snapshot, [pin for pin in lost if name.rpartition("/")[2] not in pin.sentence])
        lost = [pin for pin in lost if pin not in moved]
    commits: list[Commit | None] = [None] * len(lost)
    if checkout and lost:
        with suppress(GitFailed, HistoryIsSlow):
            commits = _removals(checkout, trail, lost)
    return [Break(pin, trail[-1], bool(code), commit) for pin, commit in zip(lost, commits, strict=True)]


def _elsewhere(snapshot: Snapshot, pins: list[Pin]) -> list[Pin]:
    """Those whose quote another source file has. Code often outlives the file that it was in."""
    root, git = snapshot.project.root, checkout_of(snapshot).git
    read = cache(lambda name: code_at(root, name))

    def has_moved(pin: Pin) -> bool:
        words = re.findall(r"\w+", pin.evidence["quote"]) or ["\0"]
        asked = ("grep", "--no-textconv", "--untracked", "--all-match", "-lzIF", "-f", "-")
        found = names(git.ask(*asked, data="\n".join(words).encode(), allow=1))
        return any(_has(read(name), pin) for name in found if is_code(name) and not snapshot.find(joined(root, name)))

    return list(filter(has_moved, pins))


def _removals(checkout: Checkout, trail: list[str], pins: list[Pin]) -> list[Commit | None]:
    """For each pin, the last commit before which the file had its quote. None if the change is not committed."""
    known = load_cached(checkout.cache, _CACHE, checkout.head.commit) or {}
    keys = [digest(*trail, pin.evidence["quote"], str(pin.is_loose)) for pin in pins]
    if wanted := {key: pin for key, pin in zip(keys, pins, strict=True) if key not in known}:
        known |= dict.fromkeys(wanted)
        given = os.fsencode("HEAD\n--\n" + "".join(f":(literal){name}\n" for name in trail))
        log = checkout.git.ask(*LOG, f"-{_MOST_COMMITS}", "--format=%H %at", "--stdin", data=given).decode()
        commits = [Commit(id, int(time)) for id, time in map(str.split, log.splitlines())]
        versions = {f"{f'{c.id}^' if c else 'HEAD'}:{name}": c for c in (None, *commits) for name in trail}
        for version, raw in checkout.git.blobs(versions):
            code = code_in(raw)
            for key in [key for key, pin in wanted.items() if _has(code, pin)]:
                known[key] = versions[version]
                del wanted[key]
            if not wanted:
                break
        save_cached(checkout.cache, _CACHE, checkout.head.commit, known)
    return [known[key] and Commit(*known[key]) for key in keys]
