"""What a kept result depends on."""

import os

from memtend_engine.disk.reader import Signature, signature
from memtend_engine.model import Document


def document_heading(d: Document) -> bytes:
    """All that a document is, but for its bytes."""
    return f"{(d.path, d.real, d.link, d.mtime, len(d.raw), d.size, d.read_error, d.store.path)}{d.role}".encode()


def own_code() -> list[Signature]:
    """The rules can change while the version does not, as in a checkout."""
    found: list[Signature] = []
    for folder, folders, names in os.walk(__file__.rsplit("/", 3)[0]):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        found += (signature(os.path.join(folder, name)) for name in sorted(names))
    return found
