"""When each document last said something new, as opposed to being moved or repaired."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress

from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.checkout import Checkout
from memtend_engine.disk.git.run import Git, GitFailed
from memtend_engine.model import Document, relative
from memtend_engine.model.repository import Written
from memtend_engine.store.age import essence
from memtend_engine.text.encoding import NotText, decode

_CACHE, _FORMAT = "git-essences", "1"
_LOOKS = (2, 6, 1_000)  # how many versions back; nearly always the last edit said something new


def written_times(checkout: Checkout, documents: Iterable[Document]) -> dict[str, Written]:
    """A document that says something uncommitted is left out: its file's time is the better guide."""
    log = checkout.log
    tracked = {d: versions for d in documents if (versions := log.versions.get(relative(d.real, checkout.root)))}
    firsts = _first_versions(checkout, {d: [blob for _, blob in versions] for d, versions in tracked.items()})
    merged = _as_committed(checkout, [d for d, n in firsts.items() if n < 0 and len(tracked[d]) > 1])
    # A merge that joined two edits made a version that the log lacks. The later edit is as near as it gets.
    firsts.update({document: len(tracked[document]) - 1 for document in merged})
    return {
        document.path: Written(log.commit(versions[n][0]).time, n > 0, document.raw)
        for document, versions in tracked.items()
        if (n := firsts[document]) >= 0
    }


def _as_committed(checkout: Checkout, documents: list[Document]) -> list[Document]:
    """Those whose text is in the last commit."""
    named = [document for document in documents if "\n" not in document.real]
    asked = "".join(f"{checkout.head.commit}:{relative(document.real, checkout.root)}\n" for document in named)
    with suppress(GitFailed):
        rows = checkout.git.ask("cat-file", "--batch-check", data=os.fsencode(asked)).split(b"\n") if named else []
        return [d for d, row in zip(named, rows, strict=False) if _is_blob(d.raw, os.fsdecode(row).partition(" ")[0])]
    return []


def _first_versions(checkout: Checkout, versions: dict[Document, list[str]]) -> dict[Document, int]:
    """The version since which each document has said what it says now, or -1."""
    found = {d: 0 for d, blobs in versions.items() if len(blobs) == 1 and _is_blob(d.raw, blobs[0])}
    stored = load_cached(checkout.cache, _CACHE, _FORMAT) or {}
    essences: dict[str, int] = {}
    for back in _LOOKS:
        unsettled = {document: blobs[-back:] for document, blobs in versions.items() if document not in found}
        wanted = dict.fromkeys(blob for blobs in unsettled.values() for blob in blobs if blob not in essences)
        essences |= {blob: stored[blob] for blob in wanted if blob in stored}
        essences |= _essences(checkout.git, [blob for blob in wanted if blob not in stored])
        for document, blobs in unsettled.items():
            n, unseen = _first_alike(document, blobs, essences), len(versions[document]) - len(blobs)
            if n > 0 or not unseen:
                found[document] = n + unseen
    if essences.keys() - stored.keys():
        save_cached(checkout.cache, _CACHE, _FORMAT, essences)
    return found


def _first_alike(document: Document, blobs: list[str], essences: dict[str, int]) -> int:
    n = len(blobs) - 1
    now = essences.get(blobs[n]) if _is_blob(document.raw, blobs[n]) else essence(document.unmasked)
    # After a merge, the version in hand need not be the last one logged.
    while n >= 0 and essences.get(blobs[n]) != now:
        n -= 1
    while n > 0 and now is not None and essences.get(blobs[n - 1]) == now:
        n -= 1
    return n


def _is_blob(raw: bytes, id: str) -> bool:
    digest = hashlib.sha1 if len(id) == 40 else hashlib.sha256
    return digest(b"blob %d\0%s" % (len(raw), raw), usedforsecurity=False).hexdigest() == id


def _essences(git: Git, blobs: list[str]) -> dict[str, int]:
    found = {}
    with suppress(GitFailed):
        for id, raw in git.blobs(blobs):
            try:
                found[id] = essence(decode(raw))
            except NotText:
                found[id] = -1
    return found
