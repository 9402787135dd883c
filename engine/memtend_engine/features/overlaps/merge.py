"""Folding one memory into another."""

import re
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.overlaps.alignment import Piece, Standing, align, comparable_words, pieces_of
from memtend_engine.features.overlaps.merge_text import combined, without_sentences
from memtend_engine.matching.passages import are_read_apart, holds_entries
from memtend_engine.model import KNOWLEDGE, Document, Edits, Intent, Role, Snapshot
from memtend_engine.store.entries import priority_of
from memtend_engine.store.index_edits import add_entry, has_entry, remove_entries, set_priority
from memtend_engine.store.projections import rebased
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.resolver import resolver
from memtend_engine.store.status import is_retired, status_of
from memtend_engine.text.header_edit import set_field
from memtend_engine.text.index import rank
from memtend_engine.text.lines import splice
from memtend_engine.text.links import find_links
from memtend_engine.text.sentences import Sentence
from memtend_engine.text.terms import terms
from memtend_engine.text.words import counted, listed, shorten

_POINTER_WORDS = frozenset(terms("see related relates link links cf"))
_OWN_FIELDS = ("name", "description", "type", "metadata", "title")


class MergeChoice(NamedTuple):
    """Sentences by their text, so that a choice still holds when lines shift."""

    dropped: frozenset[str] = frozenset()
    """Of the survivor."""
    left_out: frozenset[str] = frozenset()
    """Of the other."""


class EditedMerge(NamedTuple):
    """The user's rewrite of the merged text, and the text that it was made from."""

    opened: str
    text: str


def compared(keep: Document, other: Document) -> tuple[list[Piece], list[Piece]]:
    ours, theirs = pieces_of(keep), pieces_of(other)
    return align(ours, theirs), align(theirs, ours)


def _unlinked(snapshot: Snapshot, source: Document, text: str, paths: tuple[str, ...]) -> str:
    """A link from one to the other would lead to itself. A line that was only that pointer goes."""
    lines = text.split("\n")
    inward = {link.line for link in find_links(text) if resolver(snapshot).resolve(source, link) in paths}
    for number in sorted(inward, reverse=True):
        line = lines[number - 1]
        links = find_links(line)
        going = [k for k in links if resolver(snapshot).resolve(source, k) in paths and not k.anchor]
        is_list = _POINTER_WORDS.issuperset(terms(splice(line, [(k.start, k.end, "") for k in links])))
        if is_list and len(going) == len(links):
            is_apart = number > 1 and not lines[number - 2] and not "".join(lines[number : number + 1])
            del lines[number - 1 - is_apart : number]
        elif is_list:
            bare = splice(line, [(k.start, k.end, "\0") for k in going])
            lines[number - 1] = re.sub(r"(?:[,;]| and)?\s*\0", "", re.sub(r"\0(?:[,;]| and)\s*", "", bare))
        else:
            lines[number - 1] = splice(line, [(k.start, k.end, k.label or "this memory") for k in going])
    return "\n".join(lines)


def sides(snapshot: Snapshot, keep: Document, other: Document) -> tuple[Document, Document]:
    """The two as they would read in the survivor's file."""
    paths = (keep.path, other.path)
    ours, theirs = (d.text[: d.header.end] + _unlinked(snapshot, d, d.body, paths) for d in (keep, other))
    return keep.with_text(ours), other.with_text(rebased(theirs, other.folder, keep.folder))


def usual_choice(theirs: list[Piece]) -> MergeChoice:
    """Everything is kept but what the survivor already says in other words."""
    return MergeChoice(left_out=frozenset(p.sentence.text for p in theirs if p.standing is Standing.COVERED))


def _taken(pieces: list[Piece], choice: MergeChoice) -> list[Sentence]:
    once: dict[object, Sentence] = {}
    section = 0
    for sentence, standing, _ in pieces:
        section += sentence.block.kind == "heading"
        if standing is not Standing.SHARED and sentence.text not in choice.left_out:
            # Under another heading, or as short as "Done", the same words say something else.
            words = comparable_words(sentence)
            once.setdefault((section, words) if len(words) > 3 else sentence, sentence)
    return list(once.values())


def _summary(keep: Document, other: Document) -> str:
    """The other's title and description, where they are more than a summary of what the two say."""
    first, _, rest = other.body.lstrip().partition("\n")
    title, body = (first[2:], rest) if first.startswith("# ") else ("", other.body)
    known = set(terms(f"{keep.description or other.description} {keep.body} {body}"))
    found = []
    for text in (other.description, title):
        wanted = set(terms(text))
        if len(wanted - known) * 2 > len(wanted) and (len(wanted) > 2 or not body.strip()):
            found.append(text.strip())
            known |= wanted
    return "\n\n".join(found)


def merged_text(snapshot: Snapshot, keep: Document, other: Document, choice: MergeChoice) -> str:
    keep, other = sides(snapshot, keep, other)
    taken = _taken(compared(keep, other)[1], choice)
    text = combined(keep.with_text(without_sentences(keep, choice.dropped)), other, taken, _summary(keep, other))
    if other.description and not keep.description:
        return set_field(text, "description", other.description)
    return text


def require_mergeable(keep: Document, other: Document) -> None:
    if keep.real == other.real:
        raise Refusal(f"{keep.file_name} cannot be merged into itself")
    for document in (keep, other):
        if document.role not in KNOWLEDGE or holds_entries(document):
            raise Refusal(f"{document.label} is not a single memory or page, so it cannot be merged as a whole")


def merge_into(
    edits: Edits, keep_path: str, other_path: str, choice: MergeChoice | None, draft: EditedMerge | None
) -> None:
    keep, other = edits.document(keep_path), edits.document(other_path)
    require_mergeable(keep, other)
    retired = [document for document in (keep, other) if is_retired(edits.snapshot, document)]
    if len(retired) == 1:
        status = status_of(edits.snapshot, retired[0])
        raise Refusal(f"{retired[0].file_name} is {status}, so merging would mix old with new")
    choice = choice or usual_choice(compared(*sides(edits.snapshot, keep, other))[1])
    text = merged_text(edits.snapshot, keep, other, choice)
    if draft and draft.opened != text:
        raise Refusal(f"{keep.file_name} or {other.file_name} has changed since you edited their merge")
    edits.write(keep.path, draft.text if draft else text)
    retarget_links(edits, other.path, keep.path)
    _inherit_entry(edits, keep, other)
    remove_entries(edits, other.path)
    edits.delete(other.path)
    _note_losses(edits, keep, other, None if draft else choice)


def _inherit_entry(edits: Edits, keep: Document, other: Document) -> None:
    if keep.role is not Role.MEMORY or not has_entry(edits, other.path):
        return
    ours, theirs = (priority_of(edits.snapshot, document.path) for document in (keep, other))
    if not has_entry(edits, keep.path):
        add_entry(edits, keep.path, theirs)
    elif rank(theirs) < rank(ours):
        set_priority(edits, keep.path, theirs)


def _note_losses(edits: Edits, keep: Document, other: Document, choice: MergeChoice | None) -> None:
    if are_read_apart(keep, other):
        edits.note(f"{other.store.agent} will no longer load this: it reads only its own store.")
    fields = [f.key for f in other.header.fields if f.key not in _OWN_FIELDS and not keep.header.field(f.key)]
    if fields:
        edits.note(f"The header of {other.file_name} goes with it, including {listed(fields)}.")
    if choice is None:
        return
    theirs = compared(*sides(edits.snapshot, keep, other))[1]
    covered = {p.sentence.text for p in theirs if p.standing is Standing.COVERED and p.twin not in choice.dropped}
    if lost := len(choice.dropped) + len(choice.left_out - covered):
        edits.note(f"{counted(lost, 'unticked sentence')} will be dropped.")
    for sentence, standing, twin in theirs:
        if standing is Standing.OPPOSED and sentence.text not in choice.left_out and twin not in choice.dropped:
            edits.note(f"Both stay, and they disagree: “{shorten(twin, 60)}” and “{shorten(sentence.text, 60)}”")


def merging(keep: str, other: str, choice: MergeChoice | None = None, draft: EditedMerge | None = None) -> Intent:
    """Without a choice, the survivor gains every sentence that it lacks."""
    title = f"Merge {other.rpartition('/')[2]} into {keep.rpartition('/')[2]}"
    return Intent(title, lambda edits: merge_into(edits, keep, other, choice, draft))
