"""Preferences that several projects each learned, and that belong at the user's own level."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend_engine.matching.opposites import opposes
from memtend_engine.model.document import Document, Role
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.store.status import is_live
from memtend_engine.text.secrets import find_secrets
from memtend_engine.text.words import first_sentence, fold

_PERSONAL = ("user", "feedback")
_SAME = 85
_FEWEST_WORDS = 4


class SharedPreference(NamedTuple):
    text: str
    sources: tuple[tuple[str, Document], ...]
    """A project's name and its memory, one to a project."""


def statement(memory: Document) -> str:
    """A user memory's description tends to be a label, such as "Who the user is", which says nothing."""
    return first_sentence(memory.body) if memory.type == "user" else memory.description


def shared_preferences(snapshots: Sequence[Snapshot], user_text: str) -> list[SharedPreference]:
    """What `user_text` already says is left out."""
    from rapidfuzz import fuzz, process

    stated = {
        document.real: (snapshot.project, document)
        for snapshot in snapshots
        for document in snapshot.with_role(Role.MEMORY)
        if document.type in _PERSONAL
        and len(statement(document).split()) >= _FEWEST_WORDS
        and is_live(snapshot, document)
    }
    items = list(stated.values())
    words = {n: _words(statement(document)) for n, (_, document) in enumerate(items)}
    said = [_words(line) for line in user_text.split("\n")]
    found = []
    for n, (project, document) in enumerate(items):
        if (own := words.pop(n, None)) is None:
            continue
        sources = {project.root: (project.name, document)}
        for _, _, m in process.extract(own, words, scorer=fuzz.ratio, score_cutoff=_SAME, limit=None):
            other_project, other = items[m]
            if not opposes(statement(document), statement(other)):
                sources.setdefault(other_project.root, (other_project.name, other))
                del words[m]
        is_news = len(sources) > 1 and not process.extractOne(own, said, scorer=fuzz.ratio, score_cutoff=_SAME)
        if is_news and not find_secrets(statement(document)):
            found.append(SharedPreference(statement(document), tuple(sources.values())))
    return sorted(found, key=lambda preference: -len(preference.sources))


def _words(text: str) -> str:
    return " ".join(sorted(fold(text).split("-")))
