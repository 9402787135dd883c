"""When two passages are the same words."""

from functools import lru_cache

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.lines import splice
from memtend_engine.text.links import find_links
from memtend_engine.text.outline import LABEL
from memtend_engine.text.terms import terms

_WORD = lazy_pattern(r"\w+(?:['’.,]\w+)*|[<>=+%$€£≤≥≠/?←→☀-➿🌀-🫿]|(?<!\w)[-!~]+(?=\w)")
_POINTER_WORDS = frozenset(terms("see related relates link links cf"))
_FILLERS = frozenset(("a", "an", "the"))


@lru_cache(maxsize=1 << 15)
def comparable_words(text: str, is_code: bool = False) -> tuple[str, ...]:
    """Blind to case, emphasis, articles and punctuation, except in code."""
    if is_code:
        return tuple(text.split())
    label = LABEL.match(text)
    parts = (text[label.end() :] or text if label else text).split("`")
    words = [w for n, part in enumerate(parts) for w in (part.split() if n % 2 else _WORD.findall(part.casefold()))]
    # A last "A" is a name, as in "plan A".
    return (*(word for word in words[:-1] if word not in _FILLERS), *words[-1:]) or (text,)


def only_points(text: str) -> bool:
    """Whether it is links and nothing more, as in "See also [[a]] and [[b]]"."""
    links = find_links(text)
    return bool(links) and _POINTER_WORDS.issuperset(terms(splice(text, [(k.start, k.end, "") for k in links])))
