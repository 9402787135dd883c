"""Whether a sentence names a file as the place that something is written to. Such a file need not exist yet."""

import re

_WRITING = (
    r"(?i)\b(?:writ(?:e|es|ten|ing)|(?:sav|stor|cach)(?:e|es|ed|ing)|(?:append|dump|export|persist)(?:s|ed|ing)?"
    r"|outputs|logs|logged)(?: (?!from\b|in\b|by\b|and\b|according\b)[\w'-]+){0,4} (?:in)?to:? [*`\[]{0,4}$"
)
_REACH = 160


def is_written_to(text: str, start: int) -> bool:
    """`start` is where the file's name, or the link to it, begins."""
    return re.search(_WRITING, text[max(0, start - _REACH) : start]) is not None
