"""What has been worked out about each document, kept from one run to the next so that an edit costs what it changed.

A `kept` answer depends only on the document and our own code, so it holds while those stay the same.
"""

import os
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import Any

from memtend_engine.disk.reader import read_file
from memtend_engine.disk.state.files import LARGEST_CACHE, project_cache, write_private
from memtend_engine.disk.state.fingerprints import DIGEST_SIZE, document_digest
from memtend_engine.memo import shelve, unshelve
from memtend_engine.model import Document, Project, Snapshot

FEWEST_BYTES = 200_000
"""In a smaller store, working everything out again is as quick as reading what was kept."""
_NEW_SHARE = 0.01
"""While less of the store than this is new, asking again is quicker than writing all the answers again."""


class KeptAnswers(dict[str, dict[bytes, Any]]):
    """A `Shelf` with one file for each question, which is read when that question is first asked."""

    def __init__(self, project: Project) -> None:
        self._folder = os.path.join(project_cache(project), "answers")
        self._saved: dict[str, int] = {}

    def __missing__(self, question: str) -> dict[bytes, Any]:
        from memtend_engine.disk.state.sealed import unsealed

        answers = unsealed(read_file(os.path.join(self._folder, question), LARGEST_CACHE)[0])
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
        from memtend_engine.disk.state.sealed import sealed

        sizes = {document_digest(d): len(d.raw) for d in snapshot.documents.values() if not d.secrets}
        enough = sum(sizes.values()) * _NEW_SHARE
        for question, answers in list(self.items()):
            new = list(islice(answers, self._saved[question], None))
            if sum(sizes.get(key[:DIGEST_SIZE], 0) for key in new) > enough:
                wanted = {key: answer for key, answer in answers.copy().items() if key[:DIGEST_SIZE] in sizes}
                self._saved[question] += len(new)
                with suppress(OSError):
                    write_private(os.path.join(self._folder, question), sealed(wanted), durable=False)
