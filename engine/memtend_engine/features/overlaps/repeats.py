"""Memories that say what the instructions already say."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.matching.candidates import TermIndex
from memtend_engine.matching.opposites import agrees, opposes
from memtend_engine.matching.passages import holds_entries, passages_of
from memtend_engine.matching.scope import Scope, file_patterns, scope_of
from memtend_engine.matching.scores import likeness
from memtend_engine.matching.statements import Statement, is_whole, own_statements
from memtend_engine.matching.vocabulary import said, terms_of, vocabulary
from memtend_engine.memo import kept, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.status import is_claim, is_live
from memtend_engine.store.precedence import Authority, authority_of, precedence
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.terms import terms

_SAME = 75
_FEWEST_TERMS = 2
_FEWEST_TO_DIFFER = 3
_MOST_USERS = 200


class Repeat(NamedTuple):
    """`places` are the other layers that say it, the one that wins first."""

    memory: Statement
    places: tuple[Statement, ...]
    score: int
    adds_nothing: bool
    """Whether those places hold nearly all of the memory's terms."""


def _is_always_loaded(document: Document) -> bool:
    # Cursor loads a rule only on request, unless its header says otherwise.
    default = "false" if "/.cursor/rules/" in document.path else "true"
    return not file_patterns(document) and (document.header.get("alwaysApply") or default).lower() == "true"


@kept
def _points(document: Document) -> list[tuple[str, frozenset[str]]]:
    """What a file is for: each of its entries, or its description and opening sentence."""
    if holds_entries(document):
        texts = [entry.text for entry in passages_of(document)]
    else:
        texts = [first_sentence(said(document)[:600]), document.description]
    return [(text, has) for text in texts if len(has := frozenset(terms(text))) >= _FEWEST_TERMS]


class _Instructions:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        files = [d for d in snapshot.with_role(Role.INSTRUCTIONS) if _is_always_loaded(d) and is_live(snapshot, d)]
        if files:
            files += (d for d in snapshot.with_role(Role.PAGE) if authority_of(snapshot, d) is Authority.WIKI_META)
        self._statements = [
            (statement, frozenset(terms(statement.text)))
            for document in sorted(files, key=lambda d: (precedence(snapshot, d), d.path))
            for statement in own_statements(document)
        ]
        self._index = TermIndex(_MOST_USERS)
        for _, has in self._statements:
            self._index.add(has)

    def __bool__(self) -> bool:
        return bool(self._statements)

    def saying(self, text: str, wanted: frozenset[str]) -> Iterator[tuple[Statement, int]]:
        """In order of precedence."""
        for n in sorted(self._index.near(wanted, max(_FEWEST_TERMS, len(wanted) / 2))):
            statement, has = self._statements[n]
            if min(len(wanted), len(has)) < _FEWEST_TO_DIFFER and not (wanted == has and is_whole(text)):
                continue
            score = likeness(vocabulary(self._snapshot).rarity, wanted, has)
            if score >= _SAME and agrees(text, statement.text) and not opposes(text, statement.text):
                yield statement, score


@remembered
def repeats(snapshot: Snapshot) -> list[Repeat]:
    instructions = _Instructions(snapshot)
    if not instructions:
        return []
    found = []
    for document in snapshot.with_role(Role.MEMORY, Role.AGENT, Role.NOTE, Role.INDEX):
        for text, wanted in _points(document):
            matches = list(instructions.saying(text, wanted))
            files = [snapshot.documents[statement.path] for statement, _ in matches]
            own = _statement(document, text) if any(file.role is Role.INSTRUCTIONS for file in files) else None
            if own is None or not is_claim(snapshot, document, own.line):
                continue
            # An instruction for one role or one case does not make a memory for all of them needless.
            matches = [match for match in matches if scope_of(snapshot, own, match[0]) > Scope.NARROWER]
            if not any(snapshot.documents[statement.path].role is Role.INSTRUCTIONS for statement, _ in matches):
                continue
            has = wanted if holds_entries(document) else terms_of(document)
            missing = set(has).difference(*(terms(statement.text) for statement, _ in matches))
            places = tuple(statement for statement, _ in matches)
            found.append(Repeat(own, places, max(score for _, score in matches), len(missing) <= len(has) / 5))
            if not holds_entries(document):
                break
    return found


def _statement(document: Document, text: str) -> Statement | None:
    if holds_entries(document):
        return next(Statement(e.path, e.line, text, e.path) for e in passages_of(document) if e.text == text)
    return next((s for s in own_statements(document) if s.text.replace("**", "").startswith(text)), None)
