"""A preference that several projects have learned, and what of each copy it would stand for."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memtend_engine.matching.already_written import unsaid
from memtend_engine.matching.paraphrase import group_wordings, same_pattern, wording
from memtend_engine.model import Document, Project, Role, Snapshot
from memtend_engine.reading.status import PERSONAL_TYPES, is_live
from memtend_engine.text.context import first_statement
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.outline import LABEL
from memtend_engine.text.secrets import MASK
from memtend_engine.text.sentences import find_sentences

_FEWEST_WORDS = 4


class SharedPreference(NamedTuple):
    text: str
    sources: tuple[tuple[Project, Document], ...]
    """One memory to a project."""

    @property
    def in_full(self) -> str:
        """With the Why and the How to apply of the first copy that has a Why."""
        found = (_labelled(memory) for _, memory in self.sources if MASK not in memory.text)
        parts = next((parts for parts in found if "Why" in parts), {})
        claim = as_inert_text(self.text) + "." * self.text[-1].isalnum()
        return "\n\n".join([claim, *(f"**{label}:** {as_inert_text(text)}" for label, text in parts.items())])

    def beyond(self, memory: Document) -> tuple[list[str], list[str]]:
        """What a copy says that `in_full` does not: its other reasons, and all the rest."""
        reasons = _labelled(memory).get("Why", "")
        extra = unsaid(LABEL.sub("", memory.body), LABEL.sub("", f"{self.in_full}\n\n{statement(memory)}"))
        rest = [sentence for sentence in extra if " ".join(sentence.split()) not in reasons]
        code = [memory.text[b.start : b.end] for b in memory.blocks if b.kind == "verbatim"]
        return [sentence for sentence in extra if sentence not in rest], [*rest, *code]


def _labelled(memory: Document) -> dict[str, str]:
    """The paragraph that each label opens."""
    pieces = (" ".join(piece.split()) for piece in re.split(r"\n\s*\n|\n(?=\*\*)", memory.body))
    found = ((LABEL.match(piece), piece) for piece in pieces)
    return {m[1].capitalize(): piece[m.end() :] for m, piece in found if m and piece[m.end() :]}


def statement(memory: Document) -> str:
    """A user memory's description tends to be a label, such as "Who the user is", which says nothing."""
    return first_statement(memory.body) if memory.type == "user" else memory.description


def shared_preferences(snapshots: Sequence[Snapshot], user_texts: Sequence[str]) -> list[SharedPreference]:
    """`user_texts` has what each harness gets in every project. What they all say already is left out."""
    stated = {
        document.real: (snapshot.project, document)
        for snapshot in snapshots
        for document in snapshot.with_role(Role.MEMORY)
        if document.type in PERSONAL_TYPES
        and len(statement(document).split()) >= _FEWEST_WORDS
        and is_live(snapshot, document)
    }
    items = list(stated.values())
    said = [[wording(sentence.text) for sentence in find_sentences(text)] for text in user_texts]
    found = []
    for group in group_wordings([statement(document) for _, document in items]):
        sources = {items[n][0].root: items[n] for n in sorted(group)}
        text = statement(items[group[0]][1])
        is_said = (any(same_pattern(wording(text), line) for line in lines) for lines in said)
        if len(sources) > 1 and not all(is_said) and MASK not in text:
            found.append(SharedPreference(text, tuple(sources.values())))
    return sorted(found, key=lambda preference: -len(preference.sources))
