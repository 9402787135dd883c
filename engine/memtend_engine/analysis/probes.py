"""Narrowing all sentences down to the few pairs that could disagree.

In a conflict, one sentence has all the terms of the other and at most a few more. So the two rarest terms of
the shorter are among the four rarest of the longer, and a table of those pairs finds it without parsing a file.
"""

from collections.abc import Iterator
from itertools import combinations, product

from memtend_engine.analysis.opposites import SAME_SUBJECT, SENSE_TERMS, claim, opposes, overlap
from memtend_engine.analysis.statements import Statement, hook_of, statements
from memtend_engine.analysis.vocabulary import RoughSentence, rough_sentences, rough_split, vocabulary
from memtend_engine.formats.terms import terms
from memtend_engine.model.document import Document
from memtend_engine.model.snapshot import Snapshot

_MOST_RIVALS = 40


def _alike(
    snapshot: Snapshot, documents: list[Document]
) -> Iterator[tuple[Document, RoughSentence, Document, RoughSentence]]:
    sizes = vocabulary(snapshot).sizes
    subjects = [term for term in sizes if term not in SENSE_TERMS and not term[0].isdigit()]
    rank = {term: n for n, term in enumerate(sorted(subjects, key=sizes.__getitem__), 1)}.get
    rows: list[tuple[list[int], Document, RoughSentence]] = []
    table: dict[tuple[int, ...], list[int]] = {}
    for document in documents:
        found = rough_sentences(document)
        if (hook := hook_of(snapshot, document)) and hook.text != document.description:
            found = found + rough_split(hook.text)
        for sentence in found:
            ranks = sorted(filter(None, set(map(rank, sentence[1]))))
            if len(ranks) > 1:
                table.setdefault((ranks[0], ranks[1]), []).append(len(rows))
                rows.append((ranks, document, sentence))
    for n, (ranks, document, sentence) in enumerate(rows):
        for bucket in filter(None, map(table.get, combinations(ranks[:4], 2))):
            for m in bucket[:_MOST_RIVALS]:
                if m != n:
                    fewer, other, theirs = rows[m]
                    is_close = len(ranks) * 0.6 <= len(fewer) <= len(ranks) and set(ranks).issuperset(fewer)
                    if is_close and sentence[0] != theirs[0]:
                        yield document, sentence, other, theirs


def suspects(snapshot: Snapshot, documents: list[Document]) -> list[tuple[Statement, Statement]]:
    by_term: dict[Document, dict[str, list[Statement]]] = {}

    def written_as(document: Document, sentence: RoughSentence) -> list[Statement]:
        if document not in by_term:
            by_term[document] = {}
            for statement in statements(snapshot, document):
                for term in set(terms(statement.text)):
                    by_term[document].setdefault(term, []).append(statement)
        fewest = min(filter(None, map(by_term[document].get, sentence[1])), key=len, default=[])
        wanted = claim(sentence[0]).subject
        return [s for s in fewest[:_MOST_RIVALS] if overlap(wanted, claim(s.text).subject) >= SAME_SUBJECT]

    pairs: set[tuple[Statement, Statement]] = set()
    for a, ours, b, theirs in _alike(snapshot, documents):
        if opposes(ours[0], theirs[0]):
            pairs.update((min(pair), max(pair)) for pair in product(written_as(a, ours), written_as(b, theirs)))
    return sorted(pairs)
