"""Edits that take damage out of a text and leave the rest as it is."""

from enum import StrEnum

from memtend_engine.errors import Refusal
from memtend_engine.features.hygiene.damage import (
    is_emptied,
    merge_conflicts,
    outside_code,
    placeholder_lines,
    stray_closing_tags,
)
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document
from memtend_engine.plans import Edits
from memtend_engine.text.diff import opcodes
from memtend_engine.text.encoding import beyond_ascii
from memtend_engine.text.lines import replace_lines, splice, split_lines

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


def ungarble(edits: Edits, path: str) -> None:
    document = edits.document(path)
    meant, lines = garbled_lines(document), enumerate(document.text.split("\n"), 1)
    edits.write(path, "\n".join(meant.get(number, line) for number, line in lines), keep_age=True)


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
