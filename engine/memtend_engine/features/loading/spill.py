"""Making a file fit its harness without losing what it says."""

from memtend_engine.errors import Refusal
from memtend_engine.model import Edits, path_from
from memtend_engine.model.load import Unit
from memtend_engine.text.lines import append_block
from memtend_engine.text.links import as_inert_text, quote_target
from memtend_engine.text.words import listed, shorten, utf16_length

_POINTER_ROOM = 400


def spill(edits: Edits, path: str, room: int, unit: Unit) -> None:
    """Move the end that does not fit to a file of its own, and leave a pointer that says what is there."""
    document = edits.document(path)
    text, ending = document.text, 2 if b"\r\n" in document.raw else 1
    used = offset = 0
    fences = [span for span in document.code if span.kind != "inline"]
    breaks: list[int] = []
    headings: list[int] = []
    for line in document.lines:
        if used > room - _POINTER_ROOM:
            break
        if offset > document.header.end and line[:1].strip() and not any(f.start < offset < f.end for f in fences):
            (headings if line.startswith("#") else breaks).append(offset)
        used += (len(line.encode()) if unit == "bytes" else utf16_length(line)) + ending
        offset += len(line) + 1
    # A section stays whole unless that would move most of what fits.
    at = headings[-1] if headings and headings[-1] > offset / 2 else max([*breaks, *headings], default=0)
    if not at:
        raise Refusal(f"{edits.short(path)} has no room left even for a pointer; shorten the files that load before it")
    target = edits.free_path(document.folder, f"{document.stem}-continued")
    titles = [as_inert_text(s.title) for s in document.sections if s.line > text.count("\n", 0, at)]
    topics = f" for {shorten(listed(titles, 4), 80)}" if titles else " for the rest"
    name = path_from(document.folder, target)
    edits.create(target, text[at:], document.role, document.store)
    edits.write(path, append_block(text[:at], f"Read [{name}]({quote_target(name)}){topics}."))
    edits.note("The moved text will not load at the start; the agent reads it when the pointer calls for it.")
