"""The versions of tools and libraries that a text gives. Which words name a tool is not known here."""

from memtend_engine.memo import kept, lazy_pattern
from memtend_engine.model import Document
from memtend_engine.text.mentions import Mention, MentionKind

# An open range, as in "18+" or "3.9 or later", stays true when the pin moves on.
_NUMBER = lazy_pattern(
    r"([0-9](?<=[ @=`*v].)[0-9]*(?:\.[0-9]+){0,3})"
    r"(?![\w+%/–]|[.,-]\d|\.x?\+|\.x or|[`*]* (?:or|and (?:up|later|above)))"
)
_LINKING = ("version", "is", "pinned", "locked", "fixed", "to", "at")
_NAME_BEFORE = lazy_pattern(
    r"(?<![\w.-])([A-Za-z][\w.-]{1,40}?)(?:[`*:|]| )*+"
    rf"(?:(?:(?:{'|'.join(_LINKING)})(?:[`*:]| )++)*v?|@|==)$"
)
_REACH = 60


@kept
def versions(document: Document) -> list[Mention]:
    """A bare whole number counts only after a capital, as in "Node 20"."""
    text, found = document.text.replace("\u00a0", " "), []
    blocks = [span for span in document.code if span.kind != "inline"]
    for number in _NUMBER.finditer(text):
        at = number.start(1)
        if "." not in number[1] and text[max(0, at - _REACH) : at].islower():
            continue
        tool = _NAME_BEFORE.search(text, max(0, at - _REACH), at)
        if not tool or tool[1] in _LINKING or tool.end(1) == at or not ("." in number[1] or tool[1][0].isupper()):
            continue
        if not any(span.start <= at < span.end for span in blocks):
            found.append(Mention(MentionKind.VERSION, tool[1], tool.start(1), False, number[1], at))
    return found
