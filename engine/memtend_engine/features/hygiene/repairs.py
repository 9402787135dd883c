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
from memtend_engine.text.mojibake import Garbled, find_mojibake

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


def garbled_in(document: Document) -> list[Garbled]:
    """Not an example, in code or on a line about encodings, unless the whole file went through the wrong code page."""
    text = document.text
    found = find_mojibake(text)
    if not found:
        return []
    lines = outside_code(document).split("\n")
    prose = "\n".join(" " * len(line) if _ABOUT_ENCODINGS.search(line) else line for line in lines)
    in_prose = [garbled for garbled in found if prose[garbled.start] != " "]
    is_whole_file = sum(garbled.end - garbled.start for garbled in found) == len(beyond_ascii(text))
    return found if in_prose and is_whole_file else in_prose


def ungarble(edits: Edits, path: str) -> None:
    document = edits.document(path)
    edits.write(path, splice(document.text, garbled_in(document)), keep_age=True)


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
