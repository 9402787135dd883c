"""What a failed write leaves in a file, and the edits that take it out and leave the rest as it is."""

import re
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.memo import kept, lazy_pattern
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.repository import Commit
from memtend_engine.plans import Edits
from memtend_engine.text.code import blank_out
from memtend_engine.text.diff import opcodes
from memtend_engine.text.encoding import beyond_ascii
from memtend_engine.text.lines import line_at, replace_lines, splice, split_lines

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


# How the later bytes of a UTF-8 character look in a Western code page.
_TAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
# A capital with an accent may well end a word, before a closing quote or a dash.
_GARBLED = lazy_pattern(f"[ÂÃÄÅÎÐÑ×ØÙ](?![”’»…—–“®™]){_TAIL}|[âðï]{_TAIL}{{2}}|(?:[à-ï]{_TAIL}{{2}}){{2}}")
_ABOUT_ENCODINGS = lazy_pattern(r"(?i)mojibake|garbl|utf-?8|1252|latin-?1|encod|code ?page")


class Side(StrEnum):
    BOTH = "both versions"
    FIRST = "the first version"
    SECOND = "the second version"


def remove_stray_tags(edits: Edits, path: str) -> None:
    document = edits.document(path)
    edits.write(path, splice(document.text, [(*span, "") for span in stray_closing_tags(document)]), keep_age=True)


def settle_conflict(edits: Edits, path: str, written: list[str], side: Side) -> None:
    document = edits.document(path)
    lines = document.lines
    for first, base, middle, last in merge_conflicts(document):
        if last and lines[first - 1 : last] == written:
            upper, lower = lines[first : (base or middle) - 1], lines[middle : last - 1]
            kept = {Side.BOTH: upper + lower, Side.FIRST: upper, Side.SECOND: lower}[side]
            edits.write(path, replace_lines(document.text, first, last, kept), keep_age=True)
            return
    raise Refusal(f"The merge conflict in {document.file_name} has changed since it was checked")


def garbled_lines(document: Document) -> dict[int, str]:
    """By number, each line as it was meant.

    An example, in code or on a line about encodings, stays unless the whole file went through the wrong code page.
    """
    if document.text.isascii() or not _GARBLED.search(beyond_ascii(document.text)):
        return {}
    prose = enumerate(outside_code(document).split("\n"), 1)
    hinted = [number for number, line in prose if _GARBLED.search(line) and not _ABOUT_ENCODINGS.search(line)]
    if not hinted:
        return {}
    from ftfy import fix_encoding

    accented = {number: line for number, line in enumerate(document.lines, 1) if not line.isascii()}
    meant = {number: fix_encoding(line, replace_lossy_sequences=False) for number, line in accented.items()}
    mended = {number: line for number, line in meant.items() if line != accented[number]}
    return mended if mended == meant else {number: mended[number] for number in hinted if number in mended}


_ESCAPED_BLOCK = lazy_pattern(r"\\n(?:#{1,6}|[-*]|\d+\.) ")
_ESCAPE_OR_CODE = lazy_pattern(r"(?<!`)`[^`]+`(?!`)|\\\\|(?P<break>(?:\\r)?\\n)")
_LINE_NUMBER = lazy_pattern(r"^ *(\d{1,6})[|→\t](?: +\d{1,6}[|→])*", re.M)
_BLOCK = lazy_pattern(r"(?:#{1,6}|[-*]) |---$")
_FEWEST_BLOCKS = 2


def unescaped_lines(document: Document) -> dict[int, str]:
    """By number, the lines in which headings and items follow a written `\\n`, as they were meant.

    A header, a table, code and a quoted string have such escapes on purpose.
    """
    if not _ESCAPED_BLOCK.search(document.text):
        return {}
    return {
        number: _ESCAPE_OR_CODE.sub(lambda found: "\n" if found["break"] else found[0], document.line(number))
        for number, prose in enumerate(outside_code(document).split("\n"), 1)
        if number > document.header.last_line and not document.line(number).startswith(("|", "    ", "\t"))
        if len(_ESCAPED_BLOCK.findall(prose)) >= _FEWEST_BLOCKS and not prose.partition("\\n")[0].count('"') % 2
    }


def unnumbered_lines(document: Document) -> dict[int, str]:
    """By number, the lines of Markdown that a reading tool's count runs down, without that count."""
    if not any(mark in document.text for mark in "|→\t") or not _LINE_NUMBER.search(document.text):
        return {}
    runs: dict[int, dict[int, str]] = {}
    for number, prose in enumerate(outside_code(document).split("\n"), 1):
        if prose.strip() and (count := _LINE_NUMBER.match(document.line(number))):
            runs.setdefault(number - int(count[1]), {})[number] = document.line(number)[count.end() :]
    marked = (run for run in runs.values() if sum(bool(_BLOCK.match(line)) for line in run.values()) >= _FEWEST_BLOCKS)
    return {number: line for run in marked for number, line in run.items()}


def mend_lines(edits: Edits, path: str, as_meant: Callable[[Document], dict[int, str]]) -> None:
    document = edits.document(path)
    meant, lines = as_meant(document), enumerate(document.text.split("\n"), 1)
    edits.write(path, "\n".join(meant.get(number, line) for number, line in lines), keep_age=True)


class OpenBlock(NamedTuple):
    """A code block that never closes. `heading` is the line of the first heading that it swallows."""

    line: int
    fence: str
    heading: int


def open_block(document: Document) -> OpenBlock | None:
    """Not one in a list item or a quotation, which ends with it."""
    last = document.code[-1] if document.code else None
    if not last or last.kind != "fence" or last.end < len(document.text):
        return None
    first, lines = line_at(document.text, last.start), document.lines
    fence = re.match("`+|~+", lines[first - 1])
    if not fence or lines[-1].strip().startswith(fence[0]):
        return None
    heading = next((n for n, line in enumerate(lines[first:], first + 1) if re.match(r"#{2,6} \S", line)), None)
    return OpenBlock(first, fence[0], heading) if heading else None


def close_block(edits: Edits, path: str) -> None:
    document = edits.document(path)
    if not (block := open_block(document)):
        raise Refusal(f"The code block in {document.file_name} has changed since it was checked")
    last = max(number for number in range(block.line, block.heading) if document.line(number).strip())
    edits.write(path, replace_lines(document.text, last, last, [document.line(last), block.fence]), keep_age=True)


def restore_emptied(edits: Edits, path: str, earlier: Document) -> None:
    """A header that still describes it stays, since it may be newer."""
    document = edits.find(path)
    if document is None or not is_emptied(document):
        raise Refusal(f"{edits.short(path)} is no longer empty")
    if document.problem:
        edits.write_bytes(path, earlier.raw, keep_age=True)
    else:
        header = document.unmasked[: document.header.end] if document.description else ""
        body = earlier.unmasked[earlier.header.end :]
        edits.write(path, f"{header.rstrip()}\n{body}" if header else earlier.unmasked, keep_age=True)


def replaced_by(document: Document, number: int, earlier: str) -> tuple[list[str], bool]:
    """The earlier lines that gave way to the placeholder at line `number`, and whether it alone took their place."""
    old = split_lines(earlier)
    # Blank lines match anywhere, and would cut one lost passage into several.
    was, now = ([n for n, line in enumerate(lines) if line.strip()] for lines in (old, document.lines))
    for code in opcodes([old[n] for n in was], [document.lines[n] for n in now]):
        new = now[code.new_start : code.new_end]
        if number - 1 in new and not code.equal and code.end > code.start:
            return old[was[code.start] : was[code.end - 1] + 1], len(new) == 1
    return [], False


def restore_passage(edits: Edits, path: str, placeholder: str, earlier: str) -> None:
    document = edits.document(path)
    for number in placeholder_lines(document):
        if document.line(number) == placeholder and (lost := replaced_by(document, number, earlier)[0]):
            edits.write(path, replace_lines(document.text, number, number, lost), keep_age=True)
            return
    raise Refusal(f"The placeholder in {document.file_name} has changed since it was checked")
