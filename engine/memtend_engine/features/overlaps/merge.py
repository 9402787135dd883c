"""Folding one memory, or several, into another, and mending the links that would then be needless or false."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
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
from memtend_engine.matching.paraphrase import only_points
from memtend_engine.matching.passages import are_read_apart, holds_entries
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import is_retired, status_of
from memtend_engine.store.archive import archive_memories
from memtend_engine.store.index_edits import add_entry, has_entry, remove_entries, set_hook, set_priority
from memtend_engine.store.index_entries import entries, priority_of, title_of
from memtend_engine.store.memory_edits import supersede
from memtend_engine.store.projections import rebased
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.resolving import cited_by, references, resolver
from memtend_engine.store.successors import marks
from memtend_engine.text.code import code_spans
from memtend_engine.text.context import inert
from memtend_engine.text.frontmatter import set_field
from memtend_engine.text.index import HOOK_LIMIT, rank
from memtend_engine.text.lines import Replacement, append_block, line_at, replace_lines, splice
from memtend_engine.text.links import Link, embed_start
from memtend_engine.text.sentences import Sentence, as_cell
from memtend_engine.text.word_lists import SUPERSEDED
from memtend_engine.text.words import fold, listed, shorten

_PLAIN_MARKER = lazy_pattern(r"[\s>*+-]*")
_NEXT_POINTER = lazy_pattern(r"[ \t]*\n?[ \t]*(?:[-*+] +)?")
_HAS_MORE_UNDER_IT = lazy_pattern(r"(\s*)[-*+] .*\n+\1[ \t]+\S")
_VERDICT = lazy_pattern(
    r"(?i)\b(?:(?:super[sc]ed|replac|overrid|overrul|obsolet|retir|revers|invalidat|deprecat)(?:es|ing)"
    r"|(?:contradict|correct|retract|amend)(?:s|ing)|ignore|disregard|instead of|obsolete|outdated|stale|wrong"
    rf"|(?:{SUPERSEDED}|replaced|overridden|deprecated|retired)(?![\s*_]+by[\s*_:]+(?:\[|`mem:)))\b"
)


def without_links_to(snapshot: Snapshot, document: Document, titles: Mapping[str, str]) -> str:
    """For a memory that is being merged. `titles` are by path, and in prose each stands for a link to its file."""
    inner = _links_among(snapshot, document, titles)
    changes: list[Replacement] = []
    for sentence, links in _sentences(document) if inner else ():
        going = [link for link in links if link in inner]
        if going and _is_bare(document, sentence):
            changes.append(_without_pointers(document.text, sentence, links, going, changes))
        else:
            for link in going:
                words = link.label or _quoted(titles[inner[link]], sentence)
                changes.append((embed_start(document.text, link), link.end, words))
    return _without_in_header(document, splice(document.text, changes), lambda _: list(inner))


def with_links_told_apart(snapshot: Snapshot, citer: Document, keep: str, titles: Mapping[str, str]) -> str:
    """For any other file, before its links follow the merge.

    A list of pointers names the survivor once. Prose that names both memories, or that passes a verdict on one, says
    which part of the survivor it means.
    """
    text, cited = citer.text, _links_among(snapshot, citer, titles)
    # The line that retires a memory, or names its successor, is only understood while it stays as it is.
    marked = {m.line for old, m in marks(snapshot).items() if m.path == citer.path and old in (keep, citer.path)}
    changes: list[Replacement] = []
    listed: Sentence | None = None
    for sentence, links in _sentences(citer):
        ours = [link for link in links if link in cited]
        if _is_bare(citer, sentence):
            is_listed = listed is not None and _are_one_list(text, listed, sentence)
            # A label in the writer's own words says something that the name does not.
            ours = [k for k in ours if k.label.strip("`") in ("", k.target, k.target.removesuffix(".md"))]
            if going := ours[not is_listed :]:
                changes.append(_without_pointers(text, sentence, links, going, changes))
            listed = sentence if ours or is_listed else None
        elif sentence.line not in marked:
            is_verdict = _VERDICT.search(_prose(text, sentence, links))
            names_both = len({cited[link] for link in ours}) > 1
            for link in ours:
                if is_verdict or (names_both and cited[link] != keep and not link.label):
                    at = embed_start(text, link)
                    changes.append((at, at, f"{_quoted(titles[cited[link]], sentence)} in "))
    return _without_in_header(citer, splice(text, changes), lambda links: [k for k in links if k in cited][1:])


def _links_among(snapshot: Snapshot, document: Document, paths: Mapping[str, str]) -> dict[Link, str]:
    """A link to a section still tells what it means, and is left alone."""
    resolve = resolver(snapshot).resolve
    return {k: path for k in references(document) if not k.anchor and (path := resolve(document, k) or "") in paths}


def _sentences(document: Document) -> Iterator[tuple[Sentence, list[Link]]]:
    for sentence in document.sentences:
        yield sentence, [link for link in document.links if sentence.start <= link.start and link.end <= sentence.end]


def _quoted(title: str, sentence: Sentence) -> str:
    return "“{}”".format(as_cell(title) if sentence.block.kind == "row" else title)


def _prose(text: str, sentence: Sentence, links: list[Link]) -> str:
    """With an empty link for each link, since a file's name passes no verdict."""
    at = sentence.start
    return splice(text[at : sentence.end], [(link.start - at, link.end - at, "[]") for link in links])


def _is_bare(document: Document, sentence: Sentence) -> bool:
    """Links and nothing more: no heading, step or task, and nothing under them that would pass to the item above."""
    start = document.text.rfind("\n", 0, sentence.start) + 1
    is_parent = sentence.start == sentence.block.text_start and _HAS_MORE_UNDER_IT.match(document.text, start)
    is_plain = _PLAIN_MARKER.fullmatch(document.text, sentence.block.start, sentence.block.text_start)
    return bool(is_plain) and only_points(sentence.text) and not is_parent


def _are_one_list(text: str, earlier: Sentence, later: Sentence) -> bool:
    depths = {block.text_start - block.start for block in (earlier.block, later.block)}
    return len(depths) == 1 and bool(_NEXT_POINTER.fullmatch(text, earlier.end, later.start))


def _without_pointers(
    text: str, pointers: Sentence, links: list[Link], going: list[Link], earlier: list[Replacement]
) -> Replacement:
    if going == links:
        return *_with_its_gap(text, pointers, earlier[-1][1] if earlier else 0), ""
    at = pointers.start
    cuts = [(start - at, end - at, "") for start, end, _ in _cuts(links, going)]
    return at, pointers.end, splice(text[at : pointers.end], cuts)


def _cuts(links: list[Link], going: list[Link]) -> list[Replacement]:
    """Each link goes with what joins it to the list. At least one must stay."""
    first = next(n for n, link in enumerate(links) if link not in going)
    later = [(before.end, link.end, "") for before, link in pairwise(links[first:]) if link in going]
    return [(links[0].start, links[first].start, ""), *later]


def _with_its_gap(text: str, sentence: Sentence, least: int) -> tuple[int, int]:
    block = sentence.block
    if sentence.start > block.text_start:
        return max(len(text[: sentence.start].rstrip()), least), sentence.end
    if text[sentence.end : block.end].strip():
        return sentence.start, len(text) - len(text[sentence.end :].lstrip())
    is_apart = text.endswith("\n\n", 0, block.start) and not text[block.end + 1 : block.end + 2].strip("\n")
    return max(block.start - is_apart, least), block.end + 1


def _quote_after(text: str, link: Link) -> str:
    return next((quote for quote in "\"'" if text.startswith(quote, link.end)), "")


def _without_in_header(document: Document, text: str, needless: Callable[[list[Link]], list[Link]]) -> str:
    """`text` has the document's header. Only a field that is a plain list of links, such as `related`, is changed."""
    for field in reversed(document.header.fields):
        links = [link for link in references(document) if field.line <= link.line <= field.last_line]
        going = [link for link in links if link in needless(links)]
        written = "\n".join(document.lines[field.line - 1 : field.last_line]).partition(":")[2]
        letters = sum(map(str.isalnum, "".join(document.text[link.start : link.end] for link in links)))
        if not going or sum(map(str.isalnum, written)) != letters:
            continue
        if going == links:
            text = replace_lines(text, field.line, field.last_line, [])
        elif len({_quote_after(document.text, link) for link in links}) == 1:  # else a cut would leave half a pair
            text = splice(text, _cuts(links, going))
    return text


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
