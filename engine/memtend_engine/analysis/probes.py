"""Narrowing all sentences down to the few pairs that could disagree.

Only a sentence with a negation, a number or a word with an opposite can start a conflict, and only a file
that has its terms can answer it. Both are known without parsing a sentence, so most files never are.
"""

import re
from collections.abc import Iterator
from itertools import product

from memtend_engine.analysis.opposites import overlap
from memtend_engine.analysis.passages import holds_entries
from memtend_engine.analysis.statements import Statement, hook_of, statements
from memtend_engine.analysis.vocabulary import said, term_counts, vocabulary
from memtend_engine.formats.terms import terms
from memtend_engine.memo import remembered
from memtend_engine.model.document import Document, Role
from memtend_engine.model.snapshot import Snapshot

_NEGATORS = frozenset(
    "never not no cannot don't doesn't can't won't shouldn't mustn't isn't aren't avoid instead rather "
    "nicht nie niemals kein keine keinen jamais pas nunca não jangan не никогда".split()
)
_CUES = _NEGATORS | {"before", "enable", "enabled", "allowed", "permitted", "required", "mandatory"}
_CUE_TERMS = frozenset(terms(" ".join(_CUES)))
_OTHER_CUE = re.compile(r" \d{1,3}[ a-z%,.]| \d{4,}\b(?!-)|不要|禁止|不得")
_MOST_USERS = 150
_MOST_FILES = 30

Probe = tuple[frozenset[str], bool]
"""A rough sentence's terms, and whether its rival may lack some of them."""


def _probes(text: str) -> list[Probe]:
    found = []
    for piece in text.replace("*", "").replace("’", "'").replace(". ", "\n").split("\n"):
        lower = piece.lower()
        cues = _CUES.intersection(lower.split())
        if cues or _OTHER_CUE.search(f" {lower} "):
            wanted = frozenset([term for term in terms(lower) if not term[0].isdigit()]) - _CUE_TERMS
            if len(wanted) > 1:
                found.append((wanted, not cues.isdisjoint(_NEGATORS)))
    return found


@remembered
def _own_probes(document: Document) -> list[Probe]:
    return _probes(f"{document.description}\n{said(document)}")


class _Search:
    def __init__(self, snapshot: Snapshot, documents: list[Document]) -> None:
        self._snapshot = snapshot
        self._eligible = set(documents)
        self._users = vocabulary(snapshot).users
        self._sizes = {term: len(users) for term, users in self._users.items()}
        self._sets: dict[str, frozenset[Document]] = {}
        self._by_term: dict[Document, dict[str, list[tuple[Statement, frozenset[str]]]]] = {}

    def _having(self, term: str) -> frozenset[Document]:
        if term not in self._sets:
            self._sets[term] = frozenset(self._users[term])
        return self._sets[term]

    def files(self, source: Document, wanted: frozenset[str], is_loose: bool) -> list[Document]:
        """Other files that have the terms."""
        spare = _spare(wanted, is_loose)
        sizes = self._sizes
        known = sorted(sizes.keys() & wanted, key=sizes.__getitem__)
        rarest = known[: spare + 2 - len(wanted) + len(known)]
        found: set[Document] = set()
        for n, term in enumerate(rarest[:-1]):
            if sizes[term] <= _MOST_USERS:
                for other in rarest[n + 1 :]:
                    found |= self._having(term) & self._having(other)
        found.discard(source)
        fitting = [
            d for d in found if len(term_counts(d).keys() & wanted) >= len(wanted) - spare and d in self._eligible
        ]
        return sorted(fitting, key=lambda document: document.path)[:_MOST_FILES]

    def near(self, document: Document, wanted: frozenset[str], fewest: int) -> list[Statement]:
        """The file's statements that have at least `fewest` of the terms, and few others."""
        if document not in self._by_term:
            table = self._by_term[document] = {}
            for statement in statements(self._snapshot, document):
                has = frozenset(terms(statement.text.lower()))
                for term in has:
                    table.setdefault(term, []).append((statement, has))
        lists = sorted((self._by_term[document].get(term, []) for term in sorted(wanted)), key=len)
        found = dict(item for some in lists[: len(wanted) - fewest + 1] for item in some[:_MOST_USERS])
        return [s for s, has in found.items() if len(wanted & has) >= fewest and len(has) <= 2 * len(wanted) + 6]


def suspects(snapshot: Snapshot, documents: list[Document]) -> Iterator[tuple[Statement, Statement]]:
    search = _Search(snapshot, documents)
    seen: set[tuple[Statement, Statement]] = set()
    for document in documents:
        probes = _own_probes(document)
        looks_within = holds_entries(document) or document.role is Role.INSTRUCTIONS
        hook = hook_of(snapshot, document)
        if hook and hook.text != document.description:
            hooked = frozenset(terms(hook.text.lower()))
            hook_probes = _probes(hook.text)
            if any(overlap(hooked, wanted) >= 0.6 for wanted, _ in probes) or (
                hook_probes and len(term_counts(document).keys() & hooked) >= 0.6 * len(hooked)
            ):
                looks_within = True
            probes = probes + hook_probes
        for wanted, is_loose in probes:
            rivals = search.files(document, wanted, is_loose) + [document] * looks_within
            ones = search.near(document, wanted, len(wanted)) if rivals else []
            fewest = len(wanted) - _spare(wanted, is_loose)
            others = [s for rival in rivals for s in search.near(rival, wanted, fewest)] if ones else []
            for one, other in product(ones[:_MOST_FILES], others):
                pair = (one, other) if one < other else (other, one)
                if one.text != other.text and pair not in seen:
                    seen.add(pair)
                    yield pair


def _spare(wanted: frozenset[str], is_loose: bool) -> int:
    """How many of the terms a rival may lack. A negation often adds a reason or an alternative."""
    return min(2, len(wanted) * 2 // 5) if is_loose else 0
