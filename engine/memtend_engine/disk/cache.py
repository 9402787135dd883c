"""A project's one cache: a table in sqlite3, and the answers about each document that are kept in it.

A cache that is stale, damaged, locked or unwritable is only a miss.
"""

import json
import os
import sys
import zlib
from collections.abc import Collection
from contextlib import closing, suppress
from enum import Enum
from functools import cache
from hashlib import blake2b
from io import BytesIO
from itertools import islice
from typing import Any

from memtend_engine.disk.reader import signature
from memtend_engine.disk.state.files import make_private_folder, project_cache
from memtend_engine.memo import remembered, shelve, unshelve
from memtend_engine.model import Document, Project, Snapshot, Store
from memtend_engine.version import VERSION

FILE_NAME = "cache.sqlite3"
MOST_BYTES = 250_000_000
DIGEST_SIZE = 16
FEWEST_BYTES = 200_000
"""In a smaller store, working everything out again is as quick as reading what was kept."""
_NEW_SHARE = 0.01
"""While less of the store than this is new, asking again is quicker than writing all the answers again."""
_PATIENCE_SECONDS = 0.2
# Each value has a checksum, so a crash needs no journal. What is replaced is overwritten, and its room given back.
_BEFORE_WRITING = """
    PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA auto_vacuum = FULL;
    CREATE TABLE IF NOT EXISTS kept (name TEXT PRIMARY KEY, size INTEGER, value BLOB)
"""
_DROP_OLDEST = """
    DELETE FROM kept WHERE rowid IN (
        SELECT id FROM (SELECT rowid AS id, sum(size) OVER (ORDER BY rowid DESC) AS total FROM kept) WHERE total > ?
    )
"""

_found_locked: set[str] = set()
"""Nobody waits a second time for a cache that stays locked."""


def load_cached(folder: str, name: str, key: str) -> Any:
    """What `save_cached` stored under the same `key`, else None."""
    return json.loads(_load(folder, name, key) or b"null")


def save_cached(folder: str, name: str, key: str, value: Any) -> None:
    _save(folder, name, key, json.dumps(value, separators=(",", ":")).encode())


def is_cached(folder: str, name: str) -> bool:
    """Under whichever key."""
    return bool(_ask(folder, "SELECT 1 FROM kept WHERE name = ?", name))


def _seal(name: str, key: str, data: bytes) -> bytes:
    """Differs if the data is stale, or damaged in a way that sqlite does not notice."""
    return blake2b(repr((VERSION, name, key, zlib.crc32(data))).encode(), digest_size=DIGEST_SIZE).digest()


def _load(folder: str, name: str, key: str) -> bytes | None:
    stored = _ask(folder, "SELECT value FROM kept WHERE name = ?", name)
    if not isinstance(stored, bytes):
        return None
    data = stored[DIGEST_SIZE:]
    return data if stored.startswith(_seal(name, key, data)) else None


def _save(folder: str, name: str, key: str, data: bytes) -> None:
    with suppress(OSError):
        make_private_folder(folder)
        os.close(os.open(os.path.join(folder, FILE_NAME), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    if len(data) < MOST_BYTES:
        _ask(folder, "REPLACE INTO kept VALUES (?, ?, ?)", name, len(data), _seal(name, key, data) + data, writes=True)


def _ask(folder: str, statement: str, *values: object, writes: bool = False) -> object:
    """The first value of the answer. Each call has its own connection, so any thread or process may ask."""
    path = os.path.join(folder, FILE_NAME)
    if not os.path.isfile(path):
        return None
    import sqlite3

    # Were sqlite to create a file that has just been purged, others could read it.
    address = f"file:%{os.fsencode(path).hex('%')}?mode=rw"
    patience = 0 if path in _found_locked else _PATIENCE_SECONDS
    try:
        with closing(sqlite3.connect(address, patience, uri=True)) as database, database:
            if writes:
                database.executescript(_BEFORE_WRITING)
            rows = database.execute(statement, values).fetchall()
            if writes:
                database.execute(_DROP_OLDEST, [MOST_BYTES])
    except (sqlite3.Error, UnicodeError, MemoryError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            _found_locked.add(path)
        elif writes:
            with suppress(OSError):
                os.unlink(path)
        return None
    if writes:
        _found_locked.discard(path)
    return rows[0][0] if rows else None


@remembered
def document_digest(d: Document) -> bytes:
    heading = f"{d.path}\0{d.real}\0{d.link!r} {d.mtime.hex()} {d.size} {d.read_error} {d.role} {_spelt(d.store)}\0"
    return blake2b(heading.encode(errors="surrogatepass") + d.raw, digest_size=DIGEST_SIZE).digest()


@cache
def _spelt(store: Store) -> str:
    return repr(store)


@cache
def own_code() -> str:
    """The rules can change while the version does not, as in a checkout."""
    found: list[object] = [sys.version]
    for folder, folders, names in os.walk(__file__.rsplit("/", 2)[0]):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        found += (signature(os.path.join(folder, name)) for name in sorted(names))
    return blake2b(repr(found).encode(), digest_size=DIGEST_SIZE).hexdigest()


class KeptAnswers(dict[str, dict[bytes, Any]]):
    """A `Shelf` with one row for each question, which is read when that question is first asked.

    A `kept` answer depends only on the document and our own code, so an edit costs only what it changed.
    """

    def __init__(self, project: Project) -> None:
        self._folder = project_cache(project)
        self._saved: dict[str, int] = {}

    def __missing__(self, question: str) -> dict[bytes, Any]:
        data = _load(self._folder, question, own_code())
        answers = unpickled(data) if data else {}
        self._saved[question] = len(answers)
        return self.setdefault(question, answers)

    def supply(self, documents: Collection[Document]) -> None:
        is_large = sum(len(document.raw) for document in documents) >= FEWEST_BYTES
        for document in documents:
            if is_large:
                shelve(document, self, document_digest(document))
            else:
                unshelve(document)

    def save(self, snapshot: Snapshot) -> None:
        """Nothing is kept of a file that has gone, or that holds a secret."""
        if all(len(answers) == self._saved[question] for question, answers in list(self.items())):
            return
        sizes = {document_digest(d): len(d.raw) for d in snapshot.documents.values() if not d.secrets}
        enough = sum(sizes.values()) * _NEW_SHARE
        for question, answers in list(self.items()):
            new = list(islice(answers, self._saved[question], None))
            if sum(sizes.get(key[:DIGEST_SIZE], 0) for key in new) > enough:
                wanted = {key: answer for key, answer in answers.copy().items() if key[:DIGEST_SIZE] in sizes}
                self._saved[question] += len(new)
                _save(self._folder, question, own_code(), _pickled(wanted))


def _pickled(answers: dict[bytes, Any]) -> bytes:
    import pickle

    class DataWriter(pickle.Pickler):
        def reducer_override(self, value: object) -> Any:
            """A third quicker for named tuples than pickle's own way."""
            return (type(value), tuple(value)) if isinstance(value, tuple) else NotImplemented

    DataWriter(data := BytesIO()).dump(answers)
    return data.getvalue()


def unpickled(data: bytes) -> dict[bytes, Any]:
    """Builds only our own named tuples and enums, so a cache can run no code."""
    import pickle

    class DataReader(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = getattr(sys.modules.get(module), name, None) if module.startswith("memtend_engine.") else None
            if isinstance(found, type) and issubclass(found, tuple | Enum):
                return found
            raise pickle.UnpicklingError(f"{module}.{name} is not plain data")

    try:
        answers = DataReader(BytesIO(data)).load()
    except (pickle.UnpicklingError, EOFError):
        return {}
    return answers if isinstance(answers, dict) else {}
