"""Making a file fit its harness without losing what it says."""

from bisect import bisect_right
from itertools import accumulate

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, path_from
from memtend_engine.model.load import Unit
from memtend_engine.plans import Edits
from memtend_engine.store.context import nodes_above
from memtend_engine.text.generated import tag_pairs
from memtend_engine.text.index_shapes import LIST_ITEM
from memtend_engine.text.lines import append_block
from memtend_engine.text.links import as_inert_text, quote_target
from memtend_engine.text.words import counted, listed, shorten, utf16_length

_POINTER_ROOM = 400


def spill(edits: Edits, path: str, room: int, unit: Unit) -> None:
    """Move the end that does not fit to a file of its own, and leave a pointer that says what is there."""
    document = edits.document(path)
    text, starts = document.text, _line_starts(document)
    line = _last_break(document, _lines_that_fit(document, room - _POINTER_ROOM, unit))
    if not line:
        raise Refusal(
            f"{edits.short(path)} cannot be split early enough to leave room for a pointer; "
            "shorten it, or the files that load before it"
        )
    at = starts[line]
    target = edits.free_path(document.folder, f"{document.stem}-continued")
    # Lines that leave their section take a copy of what they stood under, which may make them prohibitions.
    above = [s for s in document.sections if s.line <= line < s.last_line]
    headings = "".join(f"{text[node.block.start : node.block.end]}\n\n" for node in nodes_above(document, line + 1))
    later = [s for s in document.sections if s.line > line]
    goes_on = above[-1:] if not later or later[0].line > line + 1 else []
    titles = [as_inert_text(section.title) for section in (*goes_on, *later)]
    topics = f" for {shorten(listed(titles, 4), 80)}" if titles else " for the rest"
    name = path_from(document.folder, target)
    edits.create(target, headings + text[at:], document.role, document.store)
    edits.write(path, append_block(text[:at], f"Read [{name}]({quote_target(name)}){topics}."))
    edits.note("The moved text will not load at the start; the agent reads it when the pointer calls for it.")
    if (unloaded := _lines_that_fit(document, room, unit) - line) > 0:
        edits.note(f"That includes {counted(unloaded, 'line')} that fit today, from line {line + 1:,} on.")


def _line_starts(document: Document) -> list[int]:
    return list(accumulate((len(line) + 1 for line in document.lines), initial=0))


def _lines_that_fit(document: Document, room: int, unit: Unit) -> int:
    ending = 2 if b"\r\n" in document.raw else 1
    sizes = ((len(line.encode()) if unit == "bytes" else utf16_length(line)) + ending for line in document.lines)
    return bisect_right(list(accumulate(sizes)), room)


def _last_break(document: Document, most: int) -> int:
    """How many lines can stay, up to `most`, with no block split and nothing parted from its lead-in."""
    lines, starts = document.lines, _line_starts(document)
    whole = [(span.start, span.end) for span in document.code if span.kind != "inline"]
    whole += [(opening.start(), closing.end()) for opening, closing in tag_pairs(document.text)]
    best, in_paragraph, before, is_led = 0, 0, "", False
    for n, line in enumerate(lines[: most + 1]):
        if not line.strip():
            continue
        is_item, is_heading = bool(LIST_ITEM.match(line)), line.startswith("#")
        if line[0].strip():
            follows_lead_in = before.rstrip("* ").endswith(":")
            is_led = is_item and (is_led or follows_lead_in)
            is_new_block = is_item or is_heading or not lines[n - 1].strip()
            is_free = is_heading or not (is_led or follows_lead_in or before.startswith("#"))
            if is_free and starts[n] > document.header.end and not any(a < starts[n] < b for a, b in whole):
                best, in_paragraph = (n, in_paragraph) if is_new_block else (best, n)
        before = line
    return best or in_paragraph  # a file may be one long paragraph
