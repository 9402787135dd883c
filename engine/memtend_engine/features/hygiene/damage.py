"""What a failed write leaves in a file: tool-call markup, merge markers, and placeholders for text that is gone."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from memtend_engine.memo import kept, lazy_pattern
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.repository import Commit
from memtend_engine.text.code import blank_out
from memtend_engine.text.lines import line_at

_TOOL_TAG = (
    r"(?:antml:)?(?:content|invoke|parameter|function_calls|function_results|tool_call|tool_use|file_text"
    r"|new_string|old_string|new_str|old_str|write_to_file|replace_in_file|arg_value)"
)
_CLOSING_TAGS = lazy_pattern(rf"(?:</{_TOOL_TAG}>[ \t]*)+$", re.M)
_CALL = lazy_pattern(r"(?m)^[ \t]*(?:</[\w:]+>)*<(?:antml:)?(?:(?:invoke|parameter) name=\"[^\"\n]*\"|function_calls)>")
_MARKER = lazy_pattern(r"(?m)^(?:(<{7}|>{7}|\|{7}) (?!SEARCH|REPLACE)\S.*|={7})$")
_ELLIPSIS = r"(?:\.\.\.|…)"
_SET_APART = lazy_pattern(
    rf"(?:[-*>#] |// ?)?[*_]{{0,2}}(?:<!--.*-->|\[.*\]|\(.*\)|{_ELLIPSIS}.*|.*{_ELLIPSIS})[*_]{{0,2}}|// .*"
)
_WHAT = frozenset("rest remainder remaining existing previous original other earlier everything".split())
_STATE = frozenset("unchanged same omitted preserved retained kept here untouched".split())
_FILLER = frozenset(
    "the of file document content contents text code section sections entries memories rules notes lines instructions "
    "index is are stay stays remain remains as before above below for brevity all keep goes else continues this".split()
)
# A short line that opens with a bracket or an ellipsis, or ends in one. One search for it clears most files.
_PLACEHOLDER_CUE = lazy_pattern(
    r"\n[-*_>#/ \t]{0,8}+(?:[\[(<.…]|(?<=// )|(?=[A-Za-z ]{1,80}+(?:\.\.\.|…)))[^\n]{0,100}+$", re.M
)


class Conflict(NamedTuple):
    """Line numbers of the markers. `middle` and `last` are 0 where the rest of the markers is missing."""

    first: int
    base: int = 0
    middle: int = 0
    last: int = 0


class Earlier(NamedTuple):
    """A file before it was damaged. `is_latest` when no commit has the damage yet."""

    commit: Commit
    text: str
    is_latest: bool


class EarlierTexts(NamedTuple):
    by_path: Mapping[str, Earlier]


def outside_code(document: Document) -> str:
    """Comments stay, since an agent reads them."""
    return blank_out(document.text, [span for span in document.code if span.kind != "comment"])


def stray_closing_tags(document: Document) -> list[tuple[int, int]]:
    """Offsets of the ends of a tool call that never began in this file. A tag that a sentence mentions is not one."""
    if "</" not in document.text or not _CLOSING_TAGS.search(document.text):
        return []
    text, found = outside_code(document), []
    for tags in _CLOSING_TAGS.finditer(text):
        start, end = tags.span()
        line_start = text.rfind("\n", 0, start) + 1
        stands_alone = not document.text[line_start:start].strip()
        ends_the_text = not _CLOSING_TAGS.sub("", document.text[end : end + 400]).strip()
        name = tags[0][2 : tags[0].index(">")]
        if (stands_alone or ends_the_text) and f"<{name}>" not in text and f"<{name} " not in text:
            found.append((line_start, end + text.startswith("\n", end)) if stands_alone else (start, end))
    return found


def tool_call_line(document: Document) -> int:
    """Where a tool call begins in the file's prose, or 0."""
    if ' name="' not in document.text and "function_calls>" not in document.text:
        return 0
    call = _CALL.search(outside_code(document))
    return line_at(document.text, call.end()) if call else 0


def merge_conflicts(document: Document) -> Iterator[Conflict]:
    if "<<<<<<< " not in document.text and ">>>>>>> " not in document.text:
        return
    opened = None
    for marker in _MARKER.finditer(outside_code(document)):
        line, sign = line_at(document.text, marker.start()), marker[0][0]
        if sign == "<":
            if opened:
                yield Conflict(opened.first)
            opened = Conflict(line)
        elif sign == ">":
            yield opened._replace(last=line) if opened and opened.middle else Conflict(opened.first if opened else line)
            opened = None
        elif opened and not opened.middle:
            opened = opened._replace(base=line) if sign == "|" else opened._replace(middle=line)
    if opened:
        yield Conflict(opened.first)


@kept
def placeholder_lines(document: Document) -> list[int]:
    """Lines such as "[the rest is unchanged]", which a model writes in place of text that it should have kept."""
    text = f"\n{document.text}"
    found = [line_at(text, cue.start()) for cue in _PLACEHOLDER_CUE.finditer(text) if _stands_in(cue[0])]
    prose = outside_code(document).split("\n") if found else []
    return [number for number in found if prose[number - 1].strip()]


def _stands_in(line: str) -> bool:
    if not _SET_APART.fullmatch(line.strip()):
        return False
    words = set(re.findall(r"\w+", line.lower()))
    says_so = words & _STATE or "..." in line or "…" in line
    return bool(words & _WHAT and says_so and len(words) > 1) and words <= _WHAT | _STATE | _FILLER


def is_emptied(document: Document) -> bool:
    """A memory may have kept its header."""
    if document.problem:
        return bool(document.raw) and not document.raw.strip(b"\0")
    text = document.body if document.role is Role.MEMORY else document.text
    return not text or text.isspace()


def may_have_lost_text(document: Document) -> bool:
    return is_emptied(document) or bool(placeholder_lines(document))


def earlier_text(snapshot: Snapshot, document: Document) -> Earlier | None:
    known = snapshot.evidence(EarlierTexts)
    return known.by_path.get(document.path) if known else None
