"""What a kept result depends on."""

import os
import sys
from functools import cache
from hashlib import blake2b

from memtend_engine.disk.reader import signature
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Store

DIGEST_SIZE = 16


@remembered
def document_digest(d: Document) -> bytes:
    heading = f"{d.path}\0{d.real}\0{d.link!r} {d.mtime.hex()} {d.size} {d.read_error} {d.role} {_spelt(d.store)}\0"
    return blake2b(heading.encode(errors="surrogatepass") + d.raw, digest_size=DIGEST_SIZE).digest()


@cache
def _spelt(store: Store) -> str:
    return repr(store)


@cache
def own_code() -> bytes:
    """The rules can change while the version does not, as in a checkout."""
    found: list[object] = [sys.version]
    for folder, folders, names in os.walk(__file__.rsplit("/", 3)[0]):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        found += (signature(os.path.join(folder, name)) for name in sorted(names))
    return blake2b(repr(found).encode(), digest_size=DIGEST_SIZE).digest()
