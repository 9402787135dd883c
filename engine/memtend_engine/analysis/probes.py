"""Narrowing all sentences down to the few pairs that could disagree.

In a conflict, one sentence has all the terms of the other and at most a few more. So the two rarest terms of
the shorter are among the four rarest of the longer, and a table of those pairs finds it without parsing a file.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations, compress, count, filterfalse, product, repeat
from operator import add, mul, ne, not_

from memtend_engine.analysis.opposites import (
    LIGHT_TERMS,
    SAME_SUBJECT,
    SENSE_TERMS,
    claim,
    may_oppose,
    opposes,
    overlap,
)
from memtend_engine.analysis.statements import Statement, hook_of, statements
from memtend_engine.analysis.vocabulary import rough_text, sentence_to_a_line, vocabulary, words_of
from memtend_engine.formats.terms import terms, terms_by_line
from memtend_engine.memo import remembered
from memtend_engine.model.document import Document
from memtend_engine.model.snapshot import Snapshot

_MOST_RIVALS = 40
_USE_ONE_THING = re.compile(r"se (?<=\b[Uu]se )(\S{1,40}?)[.!\"*]*(?:\n|$|(?<=\.) )")
_DIGIT = re.compile(r"\d")
_RAREST = 4
_NO_SUBJECT = 999_999_937


class _Ranks(dict[str, int]):
    """Rarest first. Numbers and terms of sense come last, all as one."""

    def __missing__(self, term: str) -> int:
        return _NO_SUBJECT


def _nested(rows: list[tuple[str, ...]], sizes: Counter[str]) -> Iterator[tuple[int, int]]:
    """Positions of a sentence, and of one whose subject is most of its own. Most passes over the rows run in C."""
    subjects = [t for t in sorted(sizes, key=sizes.__getitem__) if t not in SENSE_TERMS and not t[0].isdigit()]
    rank = _Ranks(zip(subjects, count())).__getitem__
    for n in compress(count(), map(not_, map(LIGHT_TERMS.isdisjoint, rows))):
        lean = tuple(filterfalse(LIGHT_TERMS.__contains__, rows[n]))
        if _DIGIT.search("".join(lean)) and len({*map(rank, lean), _NO_SUBJECT}) > 2:
            rows[n] = lean
    padding = [_NO_SUBJECT] * _RAREST
    rarest: list[int] = []
    for row in rows:
        ranks = sorted({*map(rank, row)})
        rarest += ranks[:_RAREST] if len(ranks) >= _RAREST else (ranks + padding)[:_RAREST]
    columns = [rarest[n::_RAREST] for n in range(_RAREST)]

    def keys(first: int, second: int) -> Iterator[int]:
        """Two ranks as one number, which is smaller and quicker to look up than a pair."""
        return map(add, map(mul, columns[first], repeat(_NO_SUBJECT + 2)), columns[second])

    earliest: dict[int, int] = {}
    heads = list(map(earliest.setdefault, keys(0, 1), count()))
    buckets: dict[int, list[int]] = {}
    for n in compress(count(), map(ne, heads, count())):
        if len(bucket := buckets.setdefault(heads[n], [heads[n]])) < _MOST_RIVALS:
            bucket.append(n)
    third = columns[2]
    for first, second in combinations(range(_RAREST), 2):
        met = map(earliest.__contains__, keys(first, second)) if second > 1 else map(buckets.__contains__, heads)
        for n in compress(count(), met):
            if columns[second][n] == _NO_SUBJECT:
                continue
            head, ours = earliest[columns[first][n] * (_NO_SUBJECT + 2) + columns[second][n]], None
            for m in buckets.get(head, (head,)):
                if m != n and (third[m] == _NO_SUBJECT or subjects[third[m]] in rows[n]):
                    ours = ours or {*map(rank, rows[n]), _NO_SUBJECT}
                    theirs = {*map(rank, rows[m]), _NO_SUBJECT}
                    if theirs <= ours and len(theirs) - 1 >= (len(ours) - 1) * 0.6:
                        yield n, m


def _alike(snapshot: Snapshot, documents: list[Document]) -> Iterator[tuple[Document, str, Document, str]]:
    rows: list[tuple[str, ...]] = []
    starts = []
    hooks = {}
    for document in documents:
        starts.append(len(rows))
        rows += words_of(document).by_sentence
        if (hook := hook_of(snapshot, document)) and hook.text != document.description:
            hooks[document] = sentence_to_a_line(hook.text)
            rows += terms_by_line(hooks[document])

    @cache
    def lines(document: Document) -> list[str]:
        return list(filter(None, f"{rough_text(document)}\n{hooks.get(document, '')}".split("\n")))

    def written(row: int) -> tuple[Document, str]:
        n = bisect_right(starts, row) - 1
        return documents[n], lines(documents[n])[row - starts[n]]

    for n, m in _nested(rows, vocabulary(snapshot).sizes):
        (a, ours), (b, theirs) = written(n), written(m)
        if ours != theirs:
            yield a, ours, b, theirs


@remembered
def _bare_orders(document: Document) -> list[tuple[tuple[str, ...], bool]]:
    """What the file says to use, and whether it says not to."""
    text = document.text
    return [
        (thing, text.endswith(("ever u", "not u", "n't u", "n’t u"), 0, match.start()))
        for match in _USE_ONE_THING.finditer(text)
        if len(thing := tuple(terms(match[1]))) == 1
    ]


def _of_one_term(snapshot: Snapshot, documents: list[Document]) -> Iterator[tuple[Statement, Statement]]:
    """ "Never use semicolons" has too few terms for the table."""
    senses: dict[tuple[str, ...], dict[bool, list[Document]]] = {}
    for document in documents:
        for thing, is_denied in _bare_orders(document):
            senses.setdefault(thing, {}).setdefault(is_denied, []).append(document)
    for thing, sides in senses.items():
        if len(sides) == 2:
            files = dict.fromkeys(d for side in sides.values() for d in side[:_MOST_RIVALS])
            found = [s for d in files for s in statements(snapshot, d) if claim(s.text).subject == set(thing)]
            yield from combinations(sorted(found[: 2 * _MOST_RIVALS]), 2)


def suspects(snapshot: Snapshot, documents: list[Document]) -> list[tuple[Statement, Statement]]:
    by_term: dict[Document, dict[str, list[Statement]]] = {}

    def written_as(document: Document, sentence: str) -> list[Statement]:
        if document not in by_term:
            by_term[document] = {}
            for statement in statements(snapshot, document):
                for term in set(terms(statement.text)):
                    by_term[document].setdefault(term, []).append(statement)
        fewest = min(filter(None, map(by_term[document].get, terms(sentence))), key=len, default=[])
        wanted = claim(sentence).subject
        return [s for s in fewest[:_MOST_RIVALS] if overlap(wanted, claim(s.text).subject) >= SAME_SUBJECT]

    pairs = set(_of_one_term(snapshot, documents))
    for a, ours, b, theirs in _alike(snapshot, documents):
        if may_oppose(ours, theirs) and opposes(ours, theirs):
            pairs.update((min(pair), max(pair)) for pair in product(written_as(a, ours), written_as(b, theirs)))
    return sorted(pairs)
