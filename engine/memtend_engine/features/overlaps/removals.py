"""Removing an entry or a sentence that is said elsewhere too."""

from itertools import takewhile

from memtend_engine.errors import Refusal
from memtend_engine.features.overlaps.restate import no_longer_says
from memtend_engine.matching.passages import SEPARATOR, Passage, is_delimited, passages_of, sentences
from memtend_engine.model import Document
from memtend_engine.plans import Edits, Intent
from memtend_engine.text.lines import line_at, replace_lines, splice
from memtend_engine.text.links import find_links
from memtend_engine.text.outline import outline, placed
from memtend_engine.text.sentences import sentences_of
from memtend_engine.text.words import shorten


def _remove_entry(edits: Edits, path: str, text: str, near: int, twin: tuple[str, str] | None) -> None:
    """`twin` is the file and text of the entry that makes this one needless, and must still be there."""
    document = edits.document(path)
    found = [entry for entry in passages_of(document) if entry.text == text]
    if not found:
        raise no_longer_says(document, text)
    entry = min(found, key=lambda entry: abs(entry.line - near))
    if twin and not any(e.text == twin[1] and e != entry for e in passages_of(edits.document(twin[0]))):
        raise Refusal(f"“{shorten(text, 60)}” is no longer repeated")
    first, last = entry.line, entry.last_line
    if is_delimited(document):
        marks = [n for n, line in enumerate(document.lines, 1) if line.strip() == SEPARATOR]
        after, before = [n for n in marks if n > last], [n for n in marks if n < first]
        first, last = (first, after[0]) if after else (before[-1] if before else first, last)
    else:
        first = _first_line_to_go(document, first, last)
        if not document.line(first - 1).strip() and last < len(document.lines) and not document.line(last + 1).strip():
            last += 1
    edits.write(path, replace_lines(document.text, first, last, []), keep_age=True)


def _first_line_to_go(document: Document, first: int, last: int) -> int:
    """A lead-in goes with the last thing that it leads to, and nothing goes from above what depends on it."""
    text, where = document.text, f"{document.label}:{first}"
    found = next((p for p in placed(text, outline(text, document.header.end)) if p.node.block.line == first), None)
    if found is None:
        return first
    if line_at(text, found.node.end) > last:
        raise Refusal(f"{where} has lines nested under it or introduces them; edit the file to keep them")
    if found.node.is_step:
        raise Refusal(f"{where} is a numbered step, which may be needed there too; edit the file to remove it")
    for lead in takewhile(lambda node: node.ends_in_colon and len(node.children) == 1, reversed(found.above)):
        if len(list(sentences_of(text, lead.block))) > 1 or lead.is_step or find_links(lead.words):
            raise Refusal(f"{where} is all that line {lead.block.line} introduces; edit the file to reword that too")
        first = lead.block.line
    return first


def removal(path: str, text: str, near: int, twin: tuple[str, str] | None = None) -> Intent:
    title = f"Remove line {near}, “{shorten(text, 40)}”"
    return Intent(title, lambda edits: _remove_entry(edits, path, text, near, twin), kind="remove")


def sentence_removal(place: Passage) -> Intent:
    """For a sentence that shares its paragraph with others."""

    def edit(edits: Edits) -> None:
        document = edits.document(place.path)
        found = [sentence for sentence in sentences(document) if sentence.text == place.text]
        if len(found) < 2:
            raise Refusal(f"“{shorten(place.text, 60)}” is no longer repeated")
        _, start, end, _, block = min(found, key=lambda sentence: abs(sentence.line - place.line))
        before, after = document.text[block.text_start : start], document.text[end : block.end]
        if after.strip():
            end += len(after) - len(after.lstrip())
        elif before.strip():
            start -= len(before) - len(before.rstrip())
        else:
            raise Refusal(f"The paragraph around “{shorten(place.text, 60)}” has changed")
        edits.write(place.path, splice(document.text, [(start, end, "")]), keep_age=True)

    return Intent(f"Remove “{shorten(place.text, 40)}” from line {place.line}", edit)
