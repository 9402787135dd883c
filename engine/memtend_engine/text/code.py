"""Where a Markdown text is code or comment rather than prose."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend_engine.memo import lazy_pattern

_FENCE = lazy_pattern(r"^[ \t>]*+(?:[-*+] +|\d+[.)] +)?(`{3,}+(?![^\n]*`)|~{3,}+)([^\n]*)", re.M)
_TICKS = r"`(?<!``)(?:([^`\n]++)`(?!`)|(`{1,2}+)(?!`)([^\n]{1,1000}?)(?<!`)`\2(?!`))"
_INLINE = lazy_pattern(_TICKS)
_INLINE_OR_COMMENT = lazy_pattern(_TICKS + "|<!--")


class Span(NamedTuple):
    start: int
    end: int
    kind: Literal["fence", "inline", "comment"]


def code_spans(text: str) -> list[Span]:
    """Fenced blocks, inline code and HTML comments, in order and never overlapping."""
    spans: list[Span] = []
    fences = list(_fences(text)) if "```" in text or "~~~" in text else []
    pattern = _INLINE_OR_COMMENT if "<!--" in text else _INLINE
    last_close = text.rfind("-->")
    at = 0
    for fence in [*fences, Span(len(text), len(text), "fence")]:
        while at < fence.start and (match := pattern.search(text, at, fence.start)):
            at = match.end()
            if match[0] != "<!--":
                spans.append(Span(match.start(), at, "inline"))
            elif at <= last_close:
                at = text.index("-->", at) + 3
                spans.append(Span(match.start(), at, "comment"))
        if at <= fence.start < fence.end:
            spans.append(fence)
            at = fence.end
    return spans


def _fences(text: str) -> Iterator[Span]:
    opening = None
    for match in _FENCE.finditer(text):
        if opening is None:
            opening = match
        elif match[1].startswith(opening[1]) and not match[2].strip():
            yield Span(opening.start(), match.end(), "fence")
            opening = None
    if opening:
        yield Span(opening.start(), len(text), "fence")


def unclosed_fence(text: str) -> str:
    """The end of the text, from a fence that nothing closes. Empty if there is none."""
    return next((text[span.start :] for span in code_spans(text + "\n") if span.end > len(text)), "")


def blank_out(text: str, spans: list[Span]) -> str:
    """The text with `spans` turned to spaces, so that offsets and line numbers still hold."""
    parts, at = [], 0
    for start, end, kind in spans:
        if kind == "inline":
            blank = " " * (end - start)
        else:
            blank = "\n".join(" " * len(line) for line in text[start:end].split("\n"))
        parts += [text[at:start], blank]
        at = end
    return "".join(parts) + text[at:] if spans else text


def without_blocks(text: str) -> str:
    """Fences and comments blanked; inline code stays."""
    if "<!--" not in text and "```" not in text and "~~~" not in text:
        return text
    return blank_out(text, [span for span in code_spans(text) if span.kind != "inline"])
