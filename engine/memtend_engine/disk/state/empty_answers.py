"""Which questions about which documents had an empty answer, kept from one run to the next.

Most memories hold no secret, version or open task, and finding that out is most of what an unchanged audit costs. A
`remembered` answer depends only on the document and our own code, so an empty one holds while those stay the same.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b

from memtend_engine.disk.state.files import load_cached, project_cache, save_cached
from memtend_engine.disk.state.fingerprints import document_heading, own_code
from memtend_engine.memo import answers_of, supply_answer
from memtend_engine.model import Document, Snapshot

FEWEST_DOCUMENTS = 200
"""Below this, asking again is as quick as reading the cache."""
_CACHE = "empty-answers"
_KINDS: dict[str, type] = {kind.__name__: kind for kind in (type(None), bool, str, list, tuple, frozenset)}


@contextmanager
def empty_answers_kept(snapshot: Snapshot) -> Iterator[None]:
    """Supplies the empty answers of earlier runs, and afterwards keeps those of any new or changed document."""
    if len(snapshot.documents) < FEWEST_DOCUMENTS:
        yield
        return
    folder, key = project_cache(snapshot.project), blake2b(repr((own_code(), snapshot.stores)).encode()).hexdigest()
    documents = {_digest(document): document for document in snapshot.documents.values()}
    unknown = set(documents)
    for empty, digests in load_cached(folder, _CACHE, key) or ():
        kinds = [(question, _KINDS[kind]) for question, kind in empty]
        for digest in unknown.intersection(digests):
            unknown.remove(digest)
            for question, kind in kinds:
                supply_answer(documents[digest], question, kind())
    yield
    if unknown:
        groups: dict[tuple[tuple[str, str], ...], list[str]] = {}
        for digest, document in documents.items():
            groups.setdefault(_empty_answers(document), []).append(digest)
        save_cached(folder, _CACHE, key, list(groups.items()))


def _digest(document: Document) -> str:
    return blake2b(document_heading(document) + document.raw, digest_size=16).hexdigest()


def _empty_answers(document: Document) -> tuple[tuple[str, str], ...]:
    """Each question, and the type of its answer."""
    plain = ((question, answer) for question, answer in answers_of(document) if type(answer) in _KINDS.values())
    return tuple((question, type(answer).__name__) for question, answer in plain if not answer)
