"""Pairs of files that say the same thing, or nearly."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, compress, filterfalse, product, repeat
from math import hypot, log, sqrt
from operator import add, mul, not_
from typing import NamedTuple
from zlib import crc32

from memtend_engine.matching.candidates import MOST_COUNTED, candidates, said, words_of
from memtend_engine.matching.paraphrase import says_otherwise
from memtend_engine.matching.passages import Passage, holds_entries, is_standing, is_whole, sentences
from memtend_engine.matching.scope import why_apart
from memtend_engine.matching.scores import Vector, rarity, shared_share, spelling_score
from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import TYPES, Document, Progress, Role, Snapshot
from memtend_engine.reading.origin import origin_of
from memtend_engine.reading.status import Status, is_retired, status_of
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.terms import terms, word_for
from memtend_engine.text.words import fold, listed

SURE = 75
_SURE_OF_PAGES = 88
_LIKELY = 68
LEAST = 30
_MOST_FOR_ONE_FILE = 4
_TITLE_WEIGHT = 3
_OPENING_WEIGHT = 1.5
_OPENING = 400
_MOST_SENTENCES = 120
_TYPICAL_TERMS = 60
_NUMBERED_WEIGHT = 0.7
_LENGTH_PENALTY = 0.1
_DESPITE_A_LINK = 84
_COPY = 0.9
_SAME_TERMS = 0.8
_VECTORS_KEPT = 1_000
_IN_OPENING, _IN_TITLE = MOST_COUNTED + 1, 2 * (MOST_COUNTED + 1)
_DIGITS = lazy_pattern(r"\d+")
_STAGE = lazy_pattern(r"(?:phase|stage|step|part)[-_ ]?([a-z])(?![a-z])")
_TITLE = lazy_pattern(r"\s*# (.*)")


class Likeness(NamedTuple):
    """`caveat` says why the two may be apart on purpose, which keeps them from being a warning."""

    a: Document
    b: Document
    score: float
    caveat: str | None
    weights: "_Weights"
    odds: tuple[Passage, Passage] | None = None
    """A sentence of each that may deny the other's. It is sought only in what would else pass for a duplicate."""

    @property
    def shared(self) -> list[str]:
        """The terms that count most towards the score."""
        return self.weights.vector(self.a).strongest_shared(self.weights.vector(self.b), 6)

    @property
    def is_sure(self) -> bool:
        """Pages and notes cover many topics and overlap by design, so they must be near copies."""
        are_facts = Role.MEMORY in (self.a.role, self.b.role)
        return self.score >= (SURE if are_facts else _SURE_OF_PAGES) and not self.caveat

    @property
    def is_copy(self) -> bool:
        """The texts are nearly the same. A high score alone shows only that the subjects are."""
        ours, theirs = (frozenset(words_of(document).distinct) for document in (self.a, self.b))
        return self.is_sure and shared_share(ours, theirs) >= _SAME_TERMS

    @property
    def is_likely(self) -> bool:
        return self.score >= _LIKELY and self.a.role is self.b.role is Role.MEMORY and not self.caveat


@kept
def _stress(document: Document) -> tuple[tuple[str, ...], bytes]:
    """A memory states its point in its name, its description and its first lines; the rest is evidence.

    Gives the terms that only its name has, and a position in `_emphases` for each of its other terms and then those.
    """
    text = said(document)
    *_, distinct, counts = words_of(document)
    summary = document.description or (title[1] if (title := _TITLE.match(text)) else "")
    name = document.stem.replace("_", " ").replace("-", " ").split()
    titled = dict.fromkeys(terms(" ".join([*(name[1:] if name and name[0] in TYPES else name), summary])))
    places = dict.fromkeys(terms(text[:_OPENING]), _IN_OPENING)
    for term in titled:
        places[term] = places.get(term, 0) + _IN_TITLE
    named = tuple(filterfalse(distinct.__contains__, titled))
    return named, bytes(map(add, counts, map(places.get, distinct, repeat(0)))) + bytes([_IN_TITLE] * len(named))


def _emphases() -> list[float]:
    counts = [1 + log(count or 1) for count in range(MOST_COUNTED + 1)]
    return [count * early * title for title in (1, _TITLE_WEIGHT) for early in (1, _OPENING_WEIGHT) for count in counts]


class _Weights:
    """TF-IDF. A whole vector is built only for a file that turns out to have a neighbour."""

    def __init__(self, documents: list[Document]) -> None:
        self._emphasis = _emphases().__getitem__
        self._terms = {document: words_of(document).distinct + _stress(document)[0] for document in documents}
        users = Counter(chain.from_iterable(self._terms.values()))
        rarities = {count: rarity(count, len(documents)) for count in {1, *users.values()}}
        self._lone_rarity, rarities[1] = rarities[1], 0.0
        self._rarity = {term: rarities[count] for term, count in users.items()}
        self.vector = lru_cache(_VECTORS_KEPT)(self._vector)

    def telling(self, document: Document) -> list[str]:
        """The terms that another file has too, heaviest first."""
        found, emphasis = self._terms[document], map(self._emphasis, _stress(document)[1])
        weights = list(map(mul, emphasis, map(self._rarity.__getitem__, found)))
        # `sorted` asks for each key once and in order, so the weights need no lookup.
        return sorted(compress(found, weights), key=partial(next, filter(None, weights)), reverse=True)

    def _vector(self, document: Document) -> Vector:
        found, emphasis = self._terms[document], list(map(self._emphasis, _stress(document)[1]))
        rarities = list(map(self._rarity.__getitem__, found))
        lone = hypot(*compress(emphasis, map(not_, rarities))) * self._lone_rarity
        return Vector(dict(compress(zip(found, map(mul, emphasis, rarities), strict=True), rarities)), lone)


def _reported(documents: list[Document], label: str, progress: Progress) -> Iterator[Document]:
    for n, document in enumerate(documents):
        if not n % 256:
            progress(label, n, len(documents))
        yield document


def _are_numbered_apart(a: Document, b: Document) -> bool:
    """Dated logs, sprints and ticket notes share a template, and differ in the number in their names."""
    ours, theirs = _DIGITS.findall(a.stem), _DIGITS.findall(b.stem)
    if not ours or not theirs or ours == theirs:
        return False
    return set(ours).isdisjoint(theirs) or len(ours) == len(theirs)


def _why_no_claim(snapshot: Snapshot, document: Document) -> str | None:
    status = status_of(snapshot, document)
    if status is Status.RECORD:
        return "one is a record of its own day"
    return f"one is a {origin_of(snapshot, document)}" if status is Status.MATERIAL else None


def _have_same_words(a: Document, b: Document) -> bool:
    return _wording(a) == _wording(b) != 0 and said(a).split() == said(b).split()


@kept
def _wording(document: Document) -> int:
    """A checksum of the file's own words; 0 if they are too few to tell."""
    words = said(document).split()
    return crc32(" ".join(words).encode(errors="replace")) + 1 if len(words) > 3 else 0


def _adjusted(a: Document, b: Document, cosine: float) -> float:
    if _are_numbered_apart(a, b):
        is_series = _DIGITS.sub("", a.stem) == _DIGITS.sub("", b.stem)
        cosine *= _NUMBERED_WEIGHT ** (3 if is_series and cosine < _COPY else 1)
    elif _have_same_words(a, b):
        return max(cosine, _COPY)
    # Long texts on one project share words by chance.
    sizes = max(len(words_of(a).distinct), _TYPICAL_TERMS) * max(len(words_of(b).distinct), _TYPICAL_TERMS)
    return float(cosine * (sizes / _TYPICAL_TERMS**2) ** (-_LENGTH_PENALTY * (1 - cosine)))


def _prose(document: Document) -> dict[str, Passage]:
    field, path = document.header.field("description"), document.path
    found = [(field.line, document.description)] if field else []
    found += ((s.line, s.text) for s in sentences(document) if s.block.kind in ("paragraph", "item"))
    # A rule that cites a date is still a rule.
    return {text: Passage(path, line, text, path) for line, text in found if is_standing(_DIGITS.sub("", text))}


def odds_between(a: Document, b: Document) -> tuple[Passage, Passage] | None:
    """The score is blind to sense, so "before" and "after" would pass for one fact."""
    ours, theirs = _prose(a), _prose(b)
    own = ([p for p in x.values() if p.text not in y][:_MOST_SENTENCES] for x, y in ((ours, theirs), (theirs, ours)))
    return next(((one, other) for one, other in product(*own) if says_otherwise(one.text, other.text)), None)


def _caveat(snapshot: Snapshot, a: Document, b: Document, score: float) -> str | None:
    if reason := why_apart(snapshot, a, b) or _why_no_claim(snapshot, a) or _why_no_claim(snapshot, b):
        return reason
    if _are_numbered_apart(a, b) or _STAGE.findall(a.stem.lower()) != _STAGE.findall(b.stem.lower()):
        return "their names give different numbers, dates or stages"
    if score >= _DESPITE_A_LINK:
        return None
    citers = cited_by(snapshot)
    if a.path in citers.get(b.path, ()) or b.path in citers.get(a.path, ()):
        return "one links to the other"
    return "one names the other" if a.file_name in b.text or b.file_name in a.text else None


@remembered
def _found(snapshot: Snapshot) -> list[list[Likeness]]:
    return []


def alike_files(snapshot: Snapshot, progress: Progress | None = None) -> list[Likeness]:
    """Best first. A pair is listed only while one of its files has few better ones."""
    if not (found := _found(snapshot)):
        found.append(_compare(snapshot, progress or (lambda *_: None)))
    return found[0]


def _compare(snapshot: Snapshot, progress: Progress) -> list[Likeness]:
    files = snapshot.with_role(Role.MEMORY, Role.PAGE, Role.NOTE)
    files = sorted(filterfalse(holds_entries, files), key=lambda d: d.path)
    documents = [d for d in _reported(files, "Reading words", progress) if words_of(d).distinct and _stress(d)]
    weights = _Weights(documents)
    vector = weights.vector
    scored = []
    for i, j in candidates(map(weights.telling, _reported(documents, "Comparing memories", progress)), len(documents)):
        a, b = documents[i], documents[j]
        cosine = vector(a).cosine(vector(b))
        if 100 * sqrt(cosine) < LEAST or a.real == b.real:
            continue
        if (score := round(100 * sqrt(_adjusted(a, b, min(cosine, 1))), 1)) >= LEAST:
            scored.append((score, i, j))
    times: Counter[int] = Counter()
    pairs = []
    for score, i, j in sorted(scored, key=lambda item: (-item[0], item[1], item[2])):
        a, b = documents[i], documents[j]
        if min(times[i], times[j]) < _MOST_FOR_ONE_FILE and not (is_retired(snapshot, a) or is_retired(snapshot, b)):
            times.update((i, j))
            caveat = _caveat(snapshot, a, b, score)
            odds = odds_between(a, b) if score >= _LIKELY and not caveat else None
            pairs.append(Likeness(a, b, score, "they may disagree" if odds else caveat, weights, odds))
    return pairs


def shared_sentences(a: Document, b: Document) -> list[str]:
    """Those that both have word for word, longest first."""
    ours, theirs = ({s.text for s in sentences(d) if s.block.kind in ("paragraph", "item")} for d in (a, b))
    return sorted(filter(is_whole, ours & theirs), key=lambda text: (-len(text), text))


def reasons_for(pair: Likeness) -> list[str]:
    a, b = pair.a, pair.b
    text = f"{a.description} {said(a)[:4000]} {a.stem}"
    words = list(dict.fromkeys(word_for(term, text).lower() for term in pair.shared))[:3]
    reasons = (
        ["the same text"]
        if said(a).split() == said(b).split() != []
        else [f"both mention {listed([f'“{word}”' for word in words])}"]
    )
    for field, ours, theirs in (("names", a.name, b.name), ("descriptions", a.description, b.description)):
        if ours and theirs and spelling_score(fold(ours[:400]), fold(theirs[:400])) >= 70:
            reasons.append(f"their {field} are alike")
    return [*reasons, pair.caveat] if pair.caveat else reasons
