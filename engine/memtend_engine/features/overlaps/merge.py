"""Folding one memory, or several, into another."""

from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.overlaps.alignment import (
    Alignment,
    Piece,
    Standing,
    combined,
    left_out,
    with_section,
    without,
)
from memtend_engine.features.overlaps.merge_links import with_links_told_apart, without_links_to
from memtend_engine.matching.passages import are_read_apart, holds_entries
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import is_retired, status_of
from memtend_engine.store.archive import archive_memories
from memtend_engine.store.index_edits import add_entry, has_entry, remove_entries, set_hook, set_priority
from memtend_engine.store.index_entries import entries, priority_of, title_of
from memtend_engine.store.memory_edits import supersede
from memtend_engine.store.projections import rebased
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.resolving import cited_by
from memtend_engine.store.successors import marks
from memtend_engine.text.code import code_spans
from memtend_engine.text.context import inert
from memtend_engine.text.frontmatter import set_field
from memtend_engine.text.index import HOOK_LIMIT, rank
from memtend_engine.text.lines import append_block, line_at
from memtend_engine.text.words import fold, listed, shorten

_OWN_FIELDS = ("name", "description", "type", "metadata", "title")


class MergeChoice(NamedTuple):
    """The unticked pieces, by their keys."""

    dropped: frozenset[str] = frozenset()
    """Of the survivor."""
    left_out: frozenset[str] = frozenset()
    """Of the other."""


class EditedMerge(NamedTuple):
    """The user's rewrite of the merged text, and the text that it was made from."""

    opened: str
    text: str


class Summary(NamedTuple):
    """What speaks for a memory before it is read."""

    name: str
    description: str
    hook: str


class Merge(NamedTuple):
    """All that decides a merge. Without a description or a hook, the survivor's own stays."""

    keep: str
    others: tuple[str, ...]
    description: str = ""
    hook: str = ""
    choice: MergeChoice | None = None
    """For the first of the others."""
    draft: EditedMerge | None = None

    @property
    def intent(self) -> Intent:
        keep, *others = (path.rpartition("/")[2] for path in (self.keep, *self.others))
        return Intent(f"Merge {listed(others, 2)} into {keep}", lambda edits: _merge(edits, self), kind="merge")

    def text(self, snapshot: Snapshot) -> str:
        """The survivor's file, without the draft and the new description."""
        edits = Edits(snapshot)
        _fold_all(edits, self)
        return edits.text(self.keep)

    def described(self, text: str) -> str:
        description = " ".join(self.description.split())
        return set_field(text, "description", description) if description else text


def merging(keep: str, *others: str, description: str = "", hook: str = "") -> Intent:
    return Merge(keep, others, description, hook).intent


def aligned(snapshot: Snapshot, keep: Document, other: Document) -> Alignment:
    """The two as they would read in the survivor's file."""
    titles = _titles(snapshot, keep, other)
    ours, theirs = (without_links_to(snapshot, document, titles) for document in (keep, other))
    if not other.body.strip() and other.description:  # it is all that the memory says
        theirs = f"{theirs.rstrip()}\n\n{other.description}\n"
    moved = other.with_text(rebased(theirs, other.folder, keep.folder))
    return Alignment(keep.with_text(ours), moved, has_own_scope=bool(_own_scope(snapshot, keep, other)))


def _own_scope(snapshot: Snapshot, keep: Document, other: Document) -> list[str]:
    """What says where the other applies, and the survivor lacks: a title and a description, or else its name."""
    title = _section_title(snapshot, other)
    is_written = fold(title) != fold(title_of(other)) or " " in other.name or bool(other.header.get("title"))
    lines = (line.lstrip("# ") for line in keep.lines)
    said = {"", *map(fold, (keep.description, _section_title(snapshot, keep), *lines))}
    scope = (title if is_written or not other.description else "", other.description)
    return [words for words in scope if fold(words) not in said]


def require_mergeable(keep: Document, other: Document) -> None:
    if keep.real == other.real:
        raise Refusal(f"{keep.file_name} cannot be merged into itself")
    for document in (keep, other):
        if document.role not in KNOWLEDGE or holds_entries(document):
            raise Refusal(f"{document.label} is not a single memory or page, so it cannot be merged as a whole")
        spans = code_spans(f"{document.text}\n\n")
        if spans and spans[-1].end > len(document.text):
            where = f"{document.label}:{line_at(document.text, spans[-1].start)}"
            raise Refusal(f"The code block at {where} is never closed, so it would swallow the text after it")


def _merge(edits: Edits, merge: Merge) -> None:
    hook = " ".join(merge.hook.split())
    if len(hook) > HOOK_LIMIT:
        raise Refusal(f"The summary has {len(hook)} characters, and an index line has room for {HOOK_LIMIT}")
    _fold_all(edits, merge)
    keep = edits.document(merge.keep)
    if merge.draft and merge.draft.opened != keep.text:
        raise Refusal(f"{keep.file_name} or a memory that joins it has changed since you edited their merge")
    if merge.draft and not keep.with_text(merge.draft.text).body.strip():
        raise Refusal("The merged text is empty, so nothing was merged")
    edits.write(keep.path, merge.described(merge.draft.text if merge.draft else keep.text))
    _summarise(edits, keep.path, hook)


def _summarise(edits: Edits, path: str, hook: str) -> None:
    if hook:
        edits.settle()
        if not has_entry(edits, path):
            add_entry(edits, path)
        set_hook(edits, path, hook)


def merge_as_written(edits: Edits, merge: Merge, text: str) -> None:
    """`text` stands for them all, and the others go to the archive. Elsewhere only links change, and no prose."""
    keep, others = edits.document(merge.keep), [*map(edits.document, merge.others)]
    were_retired = [_require_same_standing(edits, keep, other) for other in others]
    titles = {each.path: _section_title(edits.snapshot, each) for each in (keep, *others)}
    edits.write(keep.path, merge.described(without_links_to(edits.snapshot, keep.with_text(text), titles)))
    _require_still_retired(edits, keep, any(were_retired))
    for other in others:
        retarget_links(edits, other.path, keep.path)
        _inherit_entry(edits, keep, other)
        archive_memories(edits, [other.path], into=keep.path)
        _inherit_successions(edits, keep, other)
        _note_lost_reader(edits, keep, other)
        edits.settle()
    _summarise(edits, keep.path, merge.hook)


def _require_same_standing(edits: Edits, keep: Document, other: Document) -> bool:
    """Returns whether both are retired."""
    require_mergeable(keep, other)
    retired = [document for document in (keep, other) if is_retired(edits.snapshot, document)]
    if len(retired) == 1:
        status = status_of(edits.snapshot, retired[0])
        raise Refusal(f"{retired[0].file_name} is {status}, so merging would mix old with new")
    return bool(retired)


def _require_still_retired(edits: Edits, keep: Document, was_retired: bool) -> None:
    if was_retired and not is_retired(edits.result(), edits.document(keep.path)):
        raise Refusal(f"{keep.file_name} no longer holds, and would look like a live memory after the merge")


def _fold_all(edits: Edits, merge: Merge) -> None:
    if not merge.others:
        raise Refusal("A merge needs at least two memories")
    is_sectioned = False
    for path in dict.fromkeys(merge.others):
        edits.settle()
        is_sectioned |= _fold(edits, merge, edits.document(path), is_sectioned)


def _fold(edits: Edits, merge: Merge, other: Document, is_sectioned: bool) -> bool:
    """Returns whether the other got a section, as the survivor's own text then has."""
    keep = edits.document(merge.keep)
    was_retired = _require_same_standing(edits, keep, other)
    alignment = aligned(edits.snapshot, keep, other)
    ours, theirs = alignment.pieces()
    choice = (merge.choice if other.path == merge.others[0] else None) or MergeChoice()
    scope = _own_scope(edits.snapshot, keep, other)
    chosen = Alignment(
        without(alignment.keep, left_out(ours, choice.dropped) if choice.dropped else ()),
        without(alignment.other, left_out(theirs, choice.left_out) if choice.left_out else ()),
        has_own_scope=bool(scope),
    )
    titles = _titles(edits.snapshot, keep, other)
    if chosen.is_held:
        text = chosen.keep.text
        if scope and chosen.other.root.children:
            text = append_block(text, f"Also filed as: {inert(' — '.join(scope))}")
    elif is_sectioned:
        text = with_section(chosen, titles[other.path])
    else:
        text = combined(chosen, *titles.values(), share_opening=len(merge.others) == 1)
    edits.write(keep.path, text)
    _require_still_retired(edits, keep, was_retired)
    _relink(edits, keep, other, titles)
    _inherit_entry(edits, keep, other)
    remove_entries(edits, other.path)
    edits.delete(other.path)
    _inherit_successions(edits, keep, other)
    _note_lost_reader(edits, keep, other)
    _note_lost_fields(edits, keep, other)
    if not merge.draft:
        staying = {piece.sentence.text for piece in ours if piece.key not in choice.dropped}
        _note_disagreements(edits, staying, [p for p in theirs if p.key not in choice.left_out])
    return not chosen.is_held


def _note_disagreements(edits: Edits, staying: set[str], coming: list[Piece]) -> None:
    rivals = {p.sentence.text: p.twin for p in coming if p.standing is Standing.OPPOSED and p.twin in staying}
    for new, old in rivals.items():
        edits.note(f"Both stay, and they disagree: “{shorten(old, 60)}” and “{shorten(new, 60)}”")


def _titles(snapshot: Snapshot, keep: Document, other: Document) -> dict[str, str]:
    return {document.path: _section_title(snapshot, document) for document in (keep, other)}


def _section_title(snapshot: Snapshot, document: Document) -> str:
    entry = entries(snapshot).get(document.path)
    listed_as = entry.line.title if entry and entry.is_own_entry else ""
    return listed_as if " " in listed_as else document.header.get("title") or title_of(document)


def _relink(edits: Edits, keep: Document, other: Document, titles: dict[str, str]) -> None:
    snapshot = edits.snapshot
    citers = {citer for path in titles for citer in cited_by(snapshot).get(path, ())} - titles.keys()
    for citer in map(edits.document, sorted(citers)):
        text = with_links_told_apart(snapshot, citer, keep.path, titles)
        if text != citer.text and not citer.store.read_only:
            edits.write(citer.path, text, keep_age=True)
    retarget_links(edits, other.path, keep.path)


def _inherit_successions(edits: Edits, keep: Document, other: Document) -> None:
    """A "Supersedes" counts only in the header or the opening, so what it retired would be live again."""
    for path, mark in marks(edits.snapshot).items():
        is_ours = mark.path in (keep.path, other.path)
        if is_ours and path not in (keep.path, other.path) and path not in marks(edits.result()):
            supersede(edits, path, keep.path)


def _inherit_entry(edits: Edits, keep: Document, other: Document) -> None:
    if keep.role is not Role.MEMORY or not has_entry(edits, other.path):
        return
    ours, theirs = (priority_of(edits.snapshot, document.path) for document in (keep, other))
    if not has_entry(edits, keep.path):
        add_entry(edits, keep.path, theirs)
    elif rank(theirs) < rank(ours):
        set_priority(edits, keep.path, theirs)


def _note_lost_reader(edits: Edits, keep: Document, other: Document) -> None:
    if are_read_apart(keep, other):
        edits.note(f"{other.store.agent} will no longer load this: it reads only its own store.")


def _note_lost_fields(edits: Edits, keep: Document, other: Document) -> None:
    fields = [f.key for f in other.header.fields if f.key not in _OWN_FIELDS and not keep.header.field(f.key)]
    if fields:
        edits.note(f"The header of {other.file_name} goes with it, including {listed(fields)}.")


def summary_of(snapshot: Snapshot, path: str) -> Summary:
    document, entry = snapshot.require(path), entries(snapshot).get(path)
    return Summary(document.file_name, document.description, entry.line.hook if entry and entry.is_own_entry else "")
