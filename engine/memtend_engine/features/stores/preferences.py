"""Preferences that several projects each learned, and that belong at the user's own level."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend_engine.matching.paraphrase import group_wordings, same_pattern, wording
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.records import PERSONAL_TYPES
from memtend_engine.reading.status import is_live
from memtend_engine.text.context import first_statement
from memtend_engine.text.secrets import MASK
from memtend_engine.text.sentences import find_sentences

_FEWEST_WORDS = 4


class SharedPreference(NamedTuple):
    text: str
    sources: tuple[tuple[str, Document], ...]
    """A project's name and its memory, one to a project."""


def statement(memory: Document) -> str:
    """A user memory's description tends to be a label, such as "Who the user is", which says nothing."""
    return first_statement(memory.body) if memory.type == "user" else memory.description


def shared_preferences(snapshots: Sequence[Snapshot], user_text: str) -> list[SharedPreference]:
    """What `user_text` already says is left out."""
    stated = {
        document.real: (snapshot.project, document)
        for snapshot in snapshots
        for document in snapshot.with_role(Role.MEMORY)
        if document.type in PERSONAL_TYPES
        and len(statement(document).split()) >= _FEWEST_WORDS
        and is_live(snapshot, document)
    }
    items = list(stated.values())
    said = [wording(sentence.text) for sentence in find_sentences(user_text)]
    found = []
    for group in group_wordings([statement(document) for _, document in items]):
        sources = {items[n][0].root: (items[n][0].name, items[n][1]) for n in sorted(group)}
        text = statement(items[group[0]][1])
        if len(sources) > 1 and not any(same_pattern(wording(text), line) for line in said) and MASK not in text:
            found.append(SharedPreference(text, tuple(sources.values())))
    return sorted(found, key=lambda preference: -len(preference.sources))
