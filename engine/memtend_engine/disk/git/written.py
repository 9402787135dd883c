"""When each document last said something new, as opposed to being moved or repaired."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress

from memtend_engine.disk.git.log import Log
from memtend_engine.disk.git.run import Git, GitFailed
from memtend_engine.disk.state.files import load_cached, save_cached
from memtend_engine.model import Document, relative
from memtend_engine.model.repository import Written
from memtend_engine.store.age import essence
from memtend_engine.text.encoding import NotText, decode

_CACHE, _FORMAT = "git-essences", "1"
_BATCH = 2_000


def written_times(git: Git, log: Log, documents: Iterable[Document], cache: str) -> dict[str, Written]:
    """A document that says something uncommitted is left out: its file's time is the better guide."""
    tracked = [(d, versions) for d in documents if (versions := log.versions.get(relative(d.real, git.root)))]
    changed = {d for d, versions in tracked if len(versions) > 1 or not _is_blob(d.raw, versions[0][1])}
    essences = _essences(git, {blob for d, versions in tracked if d in changed for _, blob in versions}, cache)
    found = {}
    for document, versions in tracked:
        n = len(versions) - 1
        if document in changed:
            newest = versions[n][1]
            now = essences.get(newest) if _is_blob(document.raw, newest) else essence(document.text)
            # After a merge, the version in hand need not be the last one logged.
            while n >= 0 and essences.get(versions[n][1]) != now:
                n -= 1
            while n > 0 and now is not None and essences.get(versions[n - 1][1]) == now:
                n -= 1
        if n >= 0:
            found[document.path] = Written(log.commits[versions[n][0]][1], n > 0, document.raw)
    return found


def _is_blob(raw: bytes, id: str) -> bool:
    digest = hashlib.sha1 if len(id) == 40 else hashlib.sha256
    return digest(b"blob %d\0%s" % (len(raw), raw), usedforsecurity=False).hexdigest() == id


def _essences(git: Git, blobs: set[str], cache: str) -> dict[str, int]:
    known: dict[str, int] = (blobs and load_cached(cache, _CACHE, _FORMAT)) or {}
    if wanted := sorted(blobs - known.keys()):
        with suppress(GitFailed):
            for start in range(0, len(wanted), _BATCH):
                for id, raw in git.blobs(wanted[start : start + _BATCH]):
                    try:
                        known[id] = essence(decode(raw))
                    except NotText:
                        known[id] = -1
        save_cached(cache, _CACHE, _FORMAT, {id: known[id] for id in blobs if id in known})
    return known
