"""Whether two short texts say one thing, in the same words or in others. A miss costs less than a false match."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from memtend_engine.matching.candidates import TermIndex
from memtend_engine.matching.numbers import SPELT, numbers_in
from memtend_engine.matching.opposites import EXCLUDER, clauses
from memtend_engine.matching.scores import shared_share
from memtend_engine.memo import lazy_pattern
from memtend_engine.text.lines import splice
from memtend_engine.text.links import find_links
from memtend_engine.text.outline import LABEL
from memtend_engine.text.terms import terms
from memtend_engine.text.word_lists import LIMITING
from memtend_engine.text.words import plainly_typed

_PATH = lazy_pattern(r"(?<![\w/.@~{}*-])(?:[\w.@~{}*-]+/)++[\w.{}*-]*")
_LABEL_END = lazy_pattern(r":\s| [—–-] ")
_PIVOT = lazy_pattern(r"(?i)\b(?:before|after|over|than|then|from|into)\b|→|->|>")
_RIVALS = [
    set(pair.split("/"))
    for pair in "before/after on/off all/only all/some up/down with/without true/false enabled/disabled".split()
]
_LIMITING = lazy_pattern(rf"\b(?:{LIMITING})\b")
_PLAIN_WORD = lazy_pattern(r"\w+")
_CODE = lazy_pattern(r"`([^`]+)`")
_LONGEST = 600
_SUMMARY_SHARE = 0.75
_SAME_SUBJECT = 0.75
_DENIED_SHARE = 0.6
_MOST_USERS = 200
_MOST_COMPARED = 12


class Wording(NamedTuple):
    text: str
    sequence: tuple[str, ...]
    words: frozenset[str]
    """Stems, and each path whole: `docs/stories/` shares nothing with `docs/stories/epics/`."""
    paths: frozenset[str]
    numbers: frozenset[str]
    denied: frozenset[str]
    affirmed: frozenset[str]
    label: frozenset[str]
    """What stands before a colon or a dash."""


def _is_path(token: str) -> bool:
    has_extension = "." in token.rstrip(".")[-5:]
    return token.endswith("/") or token[0] in ".~" or has_extension or token.count("/") > 1


def _words(text: str) -> list[str]:
    words: list[str] = []
    at = 0
    for match in _PATH.finditer(text) if "/" in text else ():
        if _is_path(match[0]):
            words += [*terms(text[at : match.start()]), match[0].removeprefix("./").rstrip("./") + "/"]
            at = match.end()
    return [SPELT.get(word, word) for word in (*words, *terms(text[at:]))]


@lru_cache(maxsize=50_000)
def wording(written: str) -> Wording:
    text = written[:_LONGEST].lower()
    denied: list[str] = []
    affirmed: list[str] = []
    sequence = tuple(_words(EXCLUDER.sub(" ", text)))
    for lead, negator, governed in clauses(text, EXCLUDER) if EXCLUDER.search(text) else ():
        after = _words(governed)
        # In “force pushes are forbidden” the negation governs what precedes it.
        (denied if negator and not after else affirmed).extend(_words(lead))
        denied += after
    head, *rest = _LABEL_END.split(text, maxsplit=1)
    return Wording(
        text,
        sequence,
        frozenset(sequence),
        frozenset(word for word in sequence if word[-1] == "/"),
        numbers_in(text),
        frozenset(denied),
        frozenset(affirmed if denied else sequence),
        frozenset(_words(head) if rest else ()),
    )


def _clash(a: Wording, b: Wording) -> bool:
    """Whether something small makes them say different things, however alike they read."""
    if (a.paths - b.paths and b.paths - a.paths) or (a.numbers - b.numbers and b.numbers - a.numbers):
        return True
    for one, other in ((a, b), (b, a)):
        if (one.denied - one.affirmed) & (other.affirmed - other.denied):
            return True
    ours, theirs = (set(_PLAIN_WORD.findall(side.text)) for side in (a, b))
    if any(pair & (ours - theirs) and pair & (theirs - ours) for pair in _RIVALS):
        return True
    return _is_reversed(a, b)


def agrees(a: str, b: str) -> bool:
    """Whether two texts with much the same terms also have the same sense: no number, code or negation differs."""
    ours, theirs = set(_CODE.findall(a)), set(_CODE.findall(b))
    return not (ours and theirs and ours.isdisjoint(theirs)) and not _clash(wording(a), wording(b))


def says_otherwise(a: str, b: str) -> bool:
    """Much the same words, in what may be another sense. It proves no conflict, but they are no duplicates."""
    one, other = wording(a), wording(b)
    if len(one.words & other.words) < 2:
        return False
    if _forbids(one, other) or _forbids(other, one) or _differ_in_one_choice(one, other):
        return True
    return shared_share(one.words - one.numbers, other.words - other.numbers) >= _SAME_SUBJECT and _clash(one, other)


def _forbids(a: Wording, b: Wording) -> bool:
    """Whether `a` denies most of what `b` says, whatever else it adds."""
    return not b.denied and len((a.denied - a.affirmed) & b.words) >= _DENIED_SHARE * len(b.words)


def _differ_in_one_choice(a: Wording, b: Wording) -> bool:
    """One word stands for another, as “enable” for “disable”, or two have changed places."""
    if len(a.sequence) != len(b.sequence):
        return False
    changed = [pair for pair in zip(a.sequence, b.sequence, strict=True) if pair[0] != pair[1]]
    return len(changed) == 1 or (len(changed) == 2 and changed[0] == changed[1][::-1])


def _is_reversed(a: Wording, b: Wording) -> bool:
    """“Tabs over spaces” has the words of “spaces over tabs”."""
    for pivot in set(_PIVOT.findall(a.text)) & set(_PIVOT.findall(b.text)):
        a_left, a_right, b_left, b_right = (set(_words(part)) for side in (a, b) for part in side.text.split(pivot, 1))
        if (a_left - a_right) & (b_right - b_left) and (a_right - a_left) & (b_left - b_right):
            return True
    return False


def _swaps(a: Wording, b: Wording, ours: frozenset[str], theirs: frozenset[str]) -> bool:
    """Whether each has a word of its own in one slot, as “install with pnpm” and “install with yarn” do."""

    def slots(side: Wording, own: frozenset[str]) -> set[int]:
        shared_so_far, found = 0, set()
        for word in side.sequence:
            if word in own:
                found.add(shared_so_far)
            else:
                shared_so_far += 1
        return found

    in_a, in_b = slots(a, ours), slots(b, theirs)
    return bool(in_a and in_b) and (in_a <= in_b or in_b <= in_a)


def same_pattern(a: Wording, b: Wording) -> bool:
    if a.text == b.text:
        return True
    if not a.words & b.words:
        return False
    ours, theirs = a.words - b.words, b.words - a.words
    shared = len(a.words) - len(ours)
    smaller, larger = sorted((len(a.words), len(b.words)))
    if a.label and a.label == b.label and (len(a.label) > 1 or a.label <= a.paths) and shared > len(a.label):
        # Under one label, agents list different examples; one word for another is a different value.
        alike = a.label <= a.paths or not (len(ours) == len(theirs) == 1)
    elif ours and theirs:
        alike = shared >= max(4, 0.7 * smaller, 0.5 * larger) and not (shared < 8 and _swaps(a, b, ours, theirs))
    else:
        alike = shared == larger or shared >= max(2, larger / 2) or shared >= max(3, larger / 3)
    return alike and not _clash(a, b)


def is_restated(a: Wording, b: Wording) -> bool:
    """The very same terms, in the same sense. A word such as “only” is no term, yet makes another rule."""
    return a.words == b.words and {*_LIMITING.findall(a.text)} == {*_LIMITING.findall(b.text)} and same_pattern(a, b)


def covers(longer: Wording, pattern: Wording, share: float = 1.0, *, padding: int = 1) -> bool:
    """Whether `longer` says that share of `pattern`, with at most `padding` words of its own for each shared."""
    if longer.text == pattern.text:
        return True
    if len(longer.words & pattern.words) < min(2, len(longer.words)) or not pattern.words:
        return False
    missing, extra = pattern.words - longer.words, longer.words - pattern.words
    shared = len(pattern.words) - len(missing)
    # A long paragraph holds any three words by chance.
    if shared < share * len(pattern.words) or len(extra) > shared * padding:
        return False
    is_swap = len(missing) == len(extra) == 1 and _swaps(pattern, longer, missing, extra)
    return not is_swap and not _clash(longer, pattern)


def summarises(summary: Wording, pattern: Wording) -> bool:
    """As “Conventional commits format” does its bullet: by its label, or by most of its own words."""
    if len(pattern.label) > 1 and pattern.label <= summary.words and not summary.label:
        return len(summary.words - pattern.words) <= 1 and not _clash(summary, pattern)
    return covers(pattern, summary, _SUMMARY_SHARE, padding=3)


class Shortlist:
    """Finds the few wordings that share the most words with another, without trying every pair."""

    def __init__(self, wordings: Iterable[Wording] = ()) -> None:
        self.wordings: list[Wording] = []
        self._index = TermIndex(_MOST_USERS)
        for item in wordings:
            self.add(item)

    def add(self, item: Wording) -> None:
        self._index.add((*item.words, (item.text,)))
        self.wordings.append(item)

    def near(self, item: Wording) -> list[int]:
        """The very same text comes first."""
        needed = max(1, min(len(item.words), max(2, len(item.words) // 3)))
        same, alike = self._index.near([(item.text,)], 1), self._index.near(item.words, needed)
        return list(dict.fromkeys([*same[:_MOST_COMPARED], *alike[:_MOST_COMPARED]]))


def group_wordings(texts: Sequence[str]) -> list[list[int]]:
    """Positions in `texts`, commonest wording first. Each member matches every other, so nothing chains."""
    holders: dict[str, list[int]] = {}
    for n, text in enumerate(texts):
        holders.setdefault(text.lower(), []).append(n)
    groups: list[list[str]] = []
    leaders = Shortlist()
    for text in sorted(holders, key=lambda text: (-len(holders[text]), -len(text), text)):
        item = wording(text)
        fitting = (n for n in leaders.near(item) if all(same_pattern(item, wording(t)) for t in groups[n]))
        if (home := next(fitting, None)) is None:
            groups.append([text])
            leaders.add(item)
        else:
            groups[home].append(text)
    return [[n for text in group for n in holders[text]] for group in groups]


_WORD = lazy_pattern(r"\w+(?:['.,]\w+)*|[<>=+%$€£≤≥≠/?←→☀-➿🌀-🫿]|(?<!\w)[-!~]+(?=\w)")
_POINTERS = lazy_pattern(
    r"(?i)[\s*_(]*+(?:(?:see|also|relate[ds]|link(?:s|ed)?|to|cf)(?![^\W_])[\s.:*_]*+)*+"
    r"\0(?:\s*+[,;·]?\s*+(?:and\s++)?\0)*+[\s.,;)*_]*+"
)
_FILLERS = frozenset(("a", "an", "the"))


@lru_cache(maxsize=1 << 15)
def comparable_words(text: str, is_code: bool = False) -> tuple[str, ...]:
    """Blind to case, emphasis, articles and punctuation, except in code."""
    if is_code:
        return tuple(text.split())
    label = LABEL.match(text := plainly_typed(text))
    parts = (text[label.end() :] or text if label else text).split("`")
    words = [w for n, part in enumerate(parts) for w in (part.split() if n % 2 else _WORD.findall(part.casefold()))]
    # A last "A" is a name, as in "plan A".
    return (*(word for word in words[:-1] if word not in _FILLERS), *words[-1:]) or (text,)


def only_points(text: str) -> bool:
    """Whether it is a plain list of links, as in "See also [[a]] and [[b]]". A "not" or an arrow says more."""
    return bool(_POINTERS.fullmatch(splice(text, [(link.start, link.end, "\0") for link in find_links(text)])))
