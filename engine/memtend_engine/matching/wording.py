"""When two passages are the same words."""

from functools import lru_cache

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.lines import splice
from memtend_engine.text.links import find_links
from memtend_engine.text.outline import LABEL

_WORD = lazy_pattern(r"\w+(?:['’.,]\w+)*|[<>=+%$€£≤≥≠/?←→☀-➿🌀-🫿]|(?<!\w)[-!~]+(?=\w)")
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
    label = LABEL.match(text)
    parts = (text[label.end() :] or text if label else text).split("`")
    words = [w for n, part in enumerate(parts) for w in (part.split() if n % 2 else _WORD.findall(part.casefold()))]
    # A last "A" is a name, as in "plan A".
    return (*(word for word in words[:-1] if word not in _FILLERS), *words[-1:]) or (text,)


def only_points(text: str) -> bool:
    """Whether it is a plain list of links, as in "See also [[a]] and [[b]]". A "not" or an arrow says more."""
    return bool(_POINTERS.fullmatch(splice(text, [(link.start, link.end, "\0") for link in find_links(text)])))
