"""The secrets in a document, found once for all who ask."""

from memtend_engine.memo import kept
from memtend_engine.model import Document
from memtend_engine.text.secrets import Secret, find_secrets


@kept
def secrets_in(document: Document) -> list[Secret]:
    return find_secrets(document.text)
