"""A user's text as part of a larger Markdown file."""

import re

from memtend_engine.text.code import blank_out, code_spans
from memtend_engine.text.context import first_statement
from memtend_engine.text.lines import splice
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import shorten


def contained(text: str) -> str:
    """The text with no fence or comment left open, which would swallow whatever follows it."""
    spans = code_spans(text + "\n\n")
    if spans and spans[-1].kind == "fence" and spans[-1].end > len(text):
        text += "\n" + re.findall("`{3,}|~{3,}", text[spans[-1].start :])[0]
    return _outside_code(text, "<!--", r"<\\!--")


def inert(text: str) -> str:
    """For a file that a harness loads: the text starts no section and imports no file."""
    text = _outside_code(contained(text), r"(?m)^( {0,3})(#{1,6}[ \t]|[-=]+[ \t]*$)", r"\1\\\2")
    return _outside_code(text, r"(?<!\S)(@[\w~./-]*[./][\w/-]+)", r"`\1`")


def _outside_code(text: str, pattern: str, replacement: str) -> str:
    prose = blank_out(text, [span for span in code_spans(text) if span.kind != "comment"])
    found = [match for match in re.finditer(pattern, prose) if text[match.start() : match.end()] == match[0]]
    return splice(text, [(*match.span(), match.expand(replacement)) for match in found])


def bullet(text: str) -> list[str]:
    first, *rest = inert(text).split("\n")
    if re.match(r"[-*+] |\d+[.)] |```|~~~", first):
        return [first, *rest]
    return [f"- {first}", *(f"  {line}" if line else "" for line in rest)]


def summary(text: str, limit: int = 100) -> str:
    return shorten(as_inert_text(mask_secrets(first_statement(text))), limit)
