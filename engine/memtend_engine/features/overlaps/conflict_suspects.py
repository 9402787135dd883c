"""Narrowing all sentences down to the few pairs that could disagree.

In a conflict, one sentence has all the terms of the other and at most a few more. So the two rarest terms of
the shorter are among the four rarest of the longer, and a table of those pairs finds it without parsing a file.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations, filterfalse, product

from memtend_engine.matching.negation import NEGATOR
from memtend_engine.matching.opposites import LIGHT_TERMS, SAME_SUBJECT, SENSE_TERMS, claim, may_oppose, opposes
from memtend_engine.matching.scope import why_apart
from memtend_engine.matching.scores import shared_share
from memtend_engine.matching.statements import Statement, hook_statement, statements
from memtend_engine.matching.vocabulary import rough_text, vocabulary, words_of
from memtend_engine.memo import kept, kept_with_text, lazy_pattern
from memtend_engine.model import Document, Snapshot
from memtend_engine.text.sentences import sentence_to_a_line
from memtend_engine.text.terms import terms, terms_by_line

_MOST_RIVALS = 40
_MOST_OPPOSED = 6
_USE_ONE_THING = lazy_pattern(r"se (?<=\b[Uu]se )(\S{1,40}?)[.!\"*]*(?:\n|$|(?<=\.) )")
_DIGIT = lazy_pattern(r"\d")
_LEAST_SHARE = 0.6

SentenceTerms = tuple[str, ...]


class _Subjects:
    """What each sentence is about, as the ranks of its terms, rarest first."""

    def __init__(self, rows: list[SentenceTerms], users: Counter[str]) -> None:
        self.none = len(users)
        """The last rank, which all numbers and terms of sense share."""
        self._in_order = sorted(users, key=users.__getitem__)
        ranks = defaultdict[str, int](lambda: len(users))
        for rank, term in enumerate(self._in_order):
            if term not in SENSE_TERMS and not term[0].isdigit():
                ranks[term] = rank
        self._rank = ranks.__getitem__
        self._rows = [row if LIGHT_TERMS.isdisjoint(row) else self._lean(row) for row in rows]

    def _lean(self, row: SentenceTerms) -> SentenceTerms:
        """Beside a number, the light terms go, unless too few would be left."""
        if not _DIGIT.search("".join(row)):
            return row
        lean = tuple(filterfalse(LIGHT_TERMS.__contains__, row))
        return lean if len({*map(self._rank, lean), self.none}) > 2 else row

    def is_most_of(self, part: int, whole: int, telling: int) -> bool:
        """`telling` is the rank of one of the part's terms, which rules out most pairs at once."""
        if telling != self.none and self._in_order[telling] not in self._rows[whole]:
            return False
        if self._rows[part] == self._rows[whole]:
            return True
        theirs, ours = {*map(self._rank, self._rows[part]), self.none}, {*map(self._rank, self._rows[whole]), self.none}
        return theirs <= ours and len(theirs) - 1 >= (len(ours) - 1) * _LEAST_SHARE

    def rarest(self) -> Iterator[tuple[int, int, int, int]]:
        """Four ranks for each sentence, made up with `none`."""
        rank, padding = self._rank, [self.none] * 4
        for row in self._rows:
            ranks = sorted(map(rank, row))
            if len(ranks) < 4 or not ranks[0] < ranks[1] < ranks[2] < ranks[3]:
                ranks = sorted(set(ranks)) + padding
            yield ranks[0], ranks[1], ranks[2], ranks[3]


def _nested(subjects: _Subjects) -> Iterator[tuple[int, int]]:
    """Positions of a sentence, and of one whose subject is most of its own."""
    rarest, none = list(subjects.rarest()), subjects.none
    # `led_by[a][b]` is the sentences whose rarest term is `a` and whose next is `b`.
    led_by: list[dict[int, tuple[int, ...]]] = [{} for _ in range(none + 1)]
    for m, (a, b, _, _) in enumerate(rarest):
        if b != none and len(rivals := led_by[a].get(b, ())) < _MOST_RIVALS:
            led_by[a][b] = (*rivals, m)
    for n, (a, b, c, d) in enumerate(rarest):
        if b == none:
            continue
        first, second = led_by[a], led_by[b]
        met = first[b]
        if c in first or d in first or c in second or d in second or d in led_by[c]:
            met += first.get(c, ()) + first.get(d, ()) + second.get(c, ()) + second.get(d, ()) + led_by[c].get(d, ())
        for m in met:
            if m != n and subjects.is_most_of(m, n, rarest[m][2]):
                yield n, m


@kept
def _own_lines(document: Document) -> list[str]:
    return list(filter(None, rough_text(document).split("\n")))


@kept_with_text
def _summary_rows(_: Document, summary: str) -> list[SentenceTerms]:
    return terms_by_line(sentence_to_a_line(summary))


def _alike(snapshot: Snapshot, documents: list[Document]) -> Iterator[tuple[Document, str, Document, str]]:
    rows: list[SentenceTerms] = []
    starts = []
    summaries = {}
    for document in documents:
        starts.append(len(rows))
        rows += words_of(document).by_sentence
        if (hook := hook_statement(snapshot, document)) and hook.text != document.description:
            summaries[document] = hook.text
            rows += _summary_rows(document, hook.text)

    @cache
    def written(row: int) -> tuple[Document, str]:
        n = bisect_right(starts, row) - 1
        document, at = documents[n], row - starts[n]
        if at < len(own := _own_lines(document)):
            return document, own[at]
        return document, list(filter(None, sentence_to_a_line(summaries[document]).split("\n")))[at - len(own)]

    for n, m in _nested(_Subjects(rows, vocabulary(snapshot).users)):
        (a, ours), (b, theirs) = written(n), written(m)
        if ours != theirs:
            yield a, ours, b, theirs


@kept
def _bare_orders(document: Document) -> list[tuple[tuple[str, ...], bool]]:
    """What the file says to use, and whether it says not to."""
    text = document.text
    return [
        (thing, bool(NEGATOR.search(text[max(0, match.start() - 8) : match.start()].lower())))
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

    @cache
    def written_as(document: Document, sentence: str) -> list[Statement]:
        if document not in by_term:
            by_term[document] = {}
            for statement in statements(snapshot, document):
                for term in set(terms(statement.text)):
                    by_term[document].setdefault(term, []).append(statement)
        fewest = min(filter(None, map(by_term[document].get, terms(sentence))), key=len, default=[])
        wanted = claim(sentence).subject
        return [s for s in fewest[:_MOST_RIVALS] if shared_share(wanted, claim(s.text).subject) >= SAME_SUBJECT]

    opposed: Counter[tuple[Document, str]] = Counter()
    pairs = set(_of_one_term(snapshot, documents))
    for a, ours, b, theirs in _alike(snapshot, documents):
        # A few rivals are enough to tie a sentence to its conflict. Those that its agent never reads use up none.
        if opposed[a, ours] < _MOST_OPPOSED and may_oppose(ours, theirs) and opposes(ours, theirs):
            opposed[a, ours] += not why_apart(snapshot, a, b)
            pairs.update((min(pair), max(pair)) for pair in product(written_as(a, ours), written_as(b, theirs)))
    return sorted(pairs)
