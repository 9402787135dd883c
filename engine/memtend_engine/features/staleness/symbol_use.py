"""How a text uses a name: as a claim about the code, or in a way that holds whatever the code says."""

import re

from memtend_engine.model import Document
from memtend_engine.text.mentions import Mention

_OPENING, _CLOSING = "([{<", ")]}>"
_ARROW = r"[-=]>"
_OWN_OBJECT = ("self", "this", "cls", "super", "crate")
_WORD = r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])"
_FEWEST_UNIQUE_WORDS = 3


def is_assigned(document: Document, name: str) -> bool:
    """The text gives the name a value in code, and so can be followed without the project's definition."""
    assignment = rf"(?m)(?:^|`)[ \t]*(?:(?:const|let|var|val) )?{re.escape(name)} = "
    code = (document.text[start:end] for start, end, kind in document.code if kind != "comment")
    return f"{name} = " in document.text and any(re.search(assignment, span) for span in code)


def is_in_example(document: Document, mention: Mention) -> bool:
    """It is one part of a longer expression, which may only show how some code is written.

    A constant or a flag is a setting wherever it stands, and the name that a call or signature is about is no example.
    """
    span = next((s for s in document.code if s.start <= mention.start < s.end and s.kind == "inline"), None)
    if span is None or mention.name.isupper() or mention.name.startswith("-"):
        return False
    before = re.sub(_ARROW, " ", document.text[span.start : mention.start])
    is_nested = sum(map(before.count, _OPENING)) > sum(map(before.count, _CLOSING))
    return is_nested or re.match(r" ?\{.*\}\.\w", document.text[mention.end : span.end]) is not None


def unrelated_receiver(text: str, mention: Mention, path: str) -> str:
    """What a short name is called on, as `cart` in `cart.list_all()`, if that shares no word with `path`."""
    receiver = re.search(r"(\w+)(?:\(\))?(?:\.|::|->)$", text[max(0, mention.start - 200) : mention.start])
    name = mention.name
    if not receiver or receiver[1].lower() in _OWN_OBJECT or name.isupper():
        return ""
    if len(re.findall(r"[A-Z]?[a-z0-9]+", name)) >= _FEWEST_UNIQUE_WORDS:
        return ""
    words = [word.lower().removesuffix("s") for word in re.findall(_WORD, receiver[1])]
    is_related = not words or any(word in path.lower() for word in words)
    return "" if is_related or path.rpartition("/")[2] in text else receiver[1]
