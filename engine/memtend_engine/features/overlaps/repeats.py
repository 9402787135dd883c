"""Lines that are said twice: within a file of many facts, or by a memory and the instructions."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

from memtend_engine.matching.candidates import TermIndex, candidates, said, terms_of, vocabulary
from memtend_engine.matching.opposites import inverts_its_list
from memtend_engine.matching.paraphrase import agrees
from memtend_engine.matching.passages import (
    Passage,
    holds_entries,
    is_delimited,
    is_whole,
    labels_above,
    own_statements,
    passages_of,
)
from memtend_engine.matching.scope import Scope, file_patterns, scope_of
from memtend_engine.matching.scores import likeness, shared_share
from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, Store
from memtend_engine.reading.status import dated_lines, is_claim, is_live
from memtend_engine.store.precedence import Authority, authority_of, precedence
from memtend_engine.store.projections import projected_lines
from memtend_engine.text.lines import margin
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.terms import terms

_SAME = 75
_FEWEST_TERMS = 2
_FEWEST_TO_DIFFER = 3
_MOST_USERS = 200


class Repeat(NamedTuple):
    """`places` are the other layers that say it, the one that wins first."""

    memory: Passage
    places: tuple[Passage, ...]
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

    def saying(self, text: str, wanted: frozenset[str]) -> Iterator[tuple[Passage, int]]:
        """In order of precedence."""
        for n in sorted(self._index.near(wanted, max(_FEWEST_TERMS, len(wanted) / 2))):
            statement, has = self._statements[n]
            if min(len(wanted), len(has)) < _FEWEST_TO_DIFFER and not (wanted == has and is_whole(text)):
                continue
            score = likeness(vocabulary(self._snapshot).rarity, wanted, has)
            if score >= _SAME and agrees(text, statement.text):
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
            matches = [match for match in matches if scope_of(snapshot, own, match[0]) > Scope.APART]
            if not any(snapshot.documents[statement.path].role is Role.INSTRUCTIONS for statement, _ in matches):
                continue
            has = wanted if holds_entries(document) else terms_of(document)
            missing = set(has).difference(*(terms(statement.text) for statement, _ in matches))
            places = tuple(statement for statement, _ in matches)
            found.append(Repeat(own, places, max(score for _, score in matches), len(missing) <= len(has) / 5))
            if not holds_entries(document):
                break
    return found


def _statement(document: Document, text: str) -> Passage | None:
    if holds_entries(document):
        return next(entry for entry in passages_of(document) if entry.text == text)
    return next((s for s in own_statements(document) if s.text.replace("**", "").startswith(text)), None)


_SURE = 0.8
_LIKELY_SCORE = 80
_TERMS_OF_A_SENTENCE = 4
_WORDS_OF_A_LONG_LINE = 10
_STEP = lazy_pattern(r"\s*\d+[.)] ")
_DETAIL = lazy_pattern(r"(?<=\w )[A-Z]\b|`[^`]+`")
_COMMENT = lazy_pattern(r"<!--.{0,300}?-->")


class Twins(NamedTuple):
    """`fuller` has every term of `lesser`."""

    fuller: Passage
    lesser: Passage
    score: float
    is_sure: bool
    """If not, it is a sentence under another heading or with a word more, so perhaps repeated on purpose."""


@remembered
def repeated_entries(snapshot: Snapshot) -> list[Twins]:
    """Only within a store or one instruction file: what several agents each hold is a pattern to promote."""
    read_together: dict[Store | str, list[Document]] = {}
    for document in snapshot.with_role(Role.AGENT, Role.NOTE, Role.INDEX, Role.INSTRUCTIONS):
        is_instructions = document.role is Role.INSTRUCTIONS and not document.store.is_inherited
        if (is_instructions or holds_entries(document)) and is_live(snapshot, document):
            read_together.setdefault(document.path if is_instructions else document.store, []).append(document)
    found = (twins for files in read_together.values() for twins in _within(snapshot, files))
    return sorted(found, key=lambda twins: -twins.score)


@remembered
def _entries(document: Document) -> list[tuple[Passage, frozenset[str]]]:
    return [
        (entry, has)
        for entry in passages_of(document)
        if len(has := frozenset(terms(_COMMENT.sub("", entry.text)))) > (not is_delimited(document))
        and not entry.text.rstrip("*").endswith(":")
        and entry.line not in projected_lines(document)
    ]


def _within(snapshot: Snapshot, files: list[Document]) -> list[Twins]:
    found = [entry for document in files for entry in _entries(document)]
    best: dict[Passage, Twins] = {}
    for i, j in candidates([sorted(has) for _, has in found], len(found)):
        (first, ours), (second, theirs) = found[i], found[j]
        shared = shared_share(ours, theirs)
        if shared < _SURE or not (ours <= theirs or theirs <= ours) or _differ_in_detail(first, second):
            continue
        fuller, lesser = (second, first) if len(theirs) > len(ours) else (first, second)
        is_sure, is_likely = _certainty(snapshot, fuller, lesser)
        score = round(100 * sqrt(shared) if is_sure else shared * _LIKELY_SCORE, 1)
        if (is_sure or is_likely) and (lesser not in best or score > best[lesser].score):
            best[lesser] = Twins(fuller, lesser, score, is_sure)
    return list(best.values())


def _differ_in_detail(one: Passage, other: Passage) -> bool:
    """In what terms leave out: the order around "before", the letter of "plan A", or an option in a command."""
    ours, theirs = (set(_DETAIL.findall(entry.text)) for entry in (one, other))
    return bool(ours - theirs and theirs - ours) or not agrees(one.text, other.text)


def _certainty(snapshot: Snapshot, fuller: Passage, lesser: Passage) -> tuple[bool, bool]:
    """Whether the lesser is surely needless, and whether it is only likely to be."""
    a, b = snapshot.documents[fuller.path], snapshot.documents[lesser.path]
    # Prose that belongs to a parted list stands on the topic page and in the index on purpose.
    if a is not b and (a.is_topic_page or b.is_topic_page) and fuller.text == lesser.text:
        return False, False
    if is_delimited(a) and is_delimited(b):
        return True, False
    # A step is repeated because it is done twice, and a dated entry tells of its own day.
    if any(_STEP.match(d.line(e.line)) or e.line in dated_lines(d) for d, e in ((a, fuller), (b, lesser))):
        return False, False
    # A nested line speaks of all that stands over it, so only its own list can repeat it.
    if indent := max(margin(a.line(fuller.line)), margin(b.line(lesser.line))):
        first, last = sorted((fuller.line, lesser.line))
        if a is not b or any(margin(a.line(n)) < indent for n in range(first, last + 1)):
            return False, False
    scope = scope_of(snapshot, fuller, lesser)
    ours, theirs = labels_above(a, fuller.line), labels_above(b, lesser.line)
    if any(map(inverts_its_list, ours)) != any(map(inverts_its_list, theirs)):
        return False, False
    is_in_one_list = a is b and ours == theirs
    # A fragment leans on what stands above it: "Status: done" under each of two headings.
    stands_alone = is_whole(lesser.text) or len(lesser.text.split()) >= _WORDS_OF_A_LONG_LINE
    # A word more may be a condition, or name another thing.
    is_same = set(terms(fuller.text)) == set(terms(lesser.text))
    if scope is Scope.SAME and is_same and (is_in_one_list or stands_alone):
        return True, False
    is_sentence = stands_alone and len(set(terms(lesser.text))) >= _TERMS_OF_A_SENTENCE
    return False, scope > Scope.APART and is_sentence
