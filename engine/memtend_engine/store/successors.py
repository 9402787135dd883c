"""Which memories say that they have been replaced, and by what."""

import re
from typing import NamedTuple

from memtend_engine.memo import kept, lazy_pattern
from memtend_engine.model import KNOWLEDGE, Document, Snapshot
from memtend_engine.model.snapshot import from_the_files
from memtend_engine.store.archive_record import record_of
from memtend_engine.store.resolving import references, resolver
from memtend_engine.text.code import without_blocks
from memtend_engine.text.cues import cue_offsets
from memtend_engine.text.links import Link
from memtend_engine.text.word_lists import OUTDATED, SUPERSEDED

_BY_KEYS = ("superseded_by", "superseded-by", "replaced_by")
_OF_KEYS = ("supersedes", "replaces")
_LEAD = r"[\W_]{0,12}(?:(?:status|note|update|warning)[\W_]{1,6})?(?:\d{4}-\d\d-\d\d\W{1,6})?"
_THIS = r"(?:this (?:memory |note |plan |file |page |decision )?(?:is |was |has been )(?:now )?)?"
# The word must stand alone or lead to a date or a successor: "Superseded invoices are kept" is a fact.
_VERDICT = r"(?=\s*(?:$|[^\w\s]|_|\d|(?:by|on|as of|since|see|in favou?r of)\b))"
_MARK = lazy_pattern(rf"{_LEAD}{_THIS}(?:{SUPERSEDED}|(replaced|{OUTDATED})){_VERDICT}", re.I)
_SHOUTED = lazy_pattern(rf"(?:^|[—–;:.(\[]\s*|\s-+\s)\**{SUPERSEDED.upper()}\b")
_REVERSE = lazy_pattern(rf"{_LEAD}(?:this (?:memory |note |plan )?)?super[sc]edes[\s:*_]*", re.I)
_POINTS_ON = lazy_pattern(r"(?i)(?:\b(?:by|see|use|with|of)|→|->)[\s:*_]*$")
_FILE_NAME = lazy_pattern(r"(?i)\b(?:by|see)[\s:*_]*`?([\w./-]+\.md|(?<=`)[\w-]+)")
_NOTHING = ("", "null", "none", "~", "false", "no", "n/a")
_SUPERSEDING = ("supersede", "supercede")
_OPENING_LINES = 2


class Mark(NamedTuple):
    """Where a memory is declared superseded, which is in the successor if that says "supersedes"."""

    path: str
    line: int
    successor: str | None


class _Claim(NamedTuple):
    line: int
    other: Link | None
    is_reverse: bool = False
    needs_successor: bool = False


@kept
def _claims(document: Document) -> tuple[_Claim, ...]:
    opening = document.text[: document.header.end + 300]
    if not cue_offsets(opening, ("replace", *OUTDATED.split("|"))) and not cue_offsets(document.text, _SUPERSEDING):
        return ()
    if (record := record_of(document)) and record.into:  # text that was replaced no longer speaks of other files
        return ()
    return (*_header_claims(document), *_body_claims(document))


def _header_claims(document: Document) -> list[_Claim]:
    claims = []
    for field in document.header.fields:
        links = [link for link in references(document) if field.line <= link.line <= field.last_line]
        value = document.header.get(field.key)
        if field.key in _BY_KEYS and value.lower() not in _NOTHING:
            claims.append(_Claim(field.line, links[0] if links else None))
        elif field.key in _OF_KEYS:
            claims += [_Claim(field.line, link, is_reverse=True) for link in links]
        elif field.key in ("status", "description", "name") and (
            (mark := _MARK.match(value)) or _SHOUTED.search(value)
        ):
            other = _successor_in(document, field.line)
            claims.append(_Claim(field.line, other, needs_successor=bool(mark and mark[1])))
    return claims


def _body_claims(document: Document) -> list[_Claim]:
    """Only before the first section: further down, the word is about a part of the memory."""
    claims = []
    seen = 0
    first = document.text.count("\n", 0, document.header.end) + 1
    for number, line in enumerate(without_blocks(document.body).split("\n"), first):
        if not line.strip():
            continue
        if seen and line.startswith("##"):
            break
        if mark := _MARK.match(line):
            other = _successor_in(document, number)
            # A list item or a later paragraph has to be nothing but the notice.
            is_opening = seen < _OPENING_LINES - (not document.body.lstrip().startswith("#"))
            is_notice = other and other.kind != "field" and _ends_sentence(document, other) and line[0] != "-"
            if is_opening or is_notice:
                claims.append(_Claim(number, other, needs_successor=bool(mark[1]) or line.startswith("##")))
        elif reverse := _REVERSE.match(line):
            link = next((link for link in document.links if link.line == number), None)
            if link and line.startswith("[", reverse.end()) and _ends_sentence(document, link):
                claims.append(_Claim(number, link, is_reverse=True))
        seen += 1
    return claims


def _ends_sentence(document: Document, link: Link) -> bool:
    return document.text[link.end : link.end + 8].lstrip("*_ ")[:1] in ("", "\n", ".")


def _successor_in(document: Document, number: int) -> Link | None:
    for link in document.links:
        if link.line == number and _POINTS_ON.search(document.text, max(0, link.start - 20), link.start):
            return link
    named = _FILE_NAME.search(document.line(number))
    return Link("field", named[1], "", "", 0, 0, 0, number) if named else None


@from_the_files
def marks(snapshot: Snapshot) -> dict[str, Mark]:
    """Every superseded file. A mark that names a successor beats one that does not."""
    found: dict[str, Mark] = {}
    for document in snapshot.with_role(*sorted(KNOWLEDGE)):
        for claim in _claims(document):
            other = resolver(snapshot).resolve(document, claim.other) if claim.other else None
            other = other if other in snapshot.documents and other != document.path else None
            old, new = (other, document.path) if claim.is_reverse else (document.path, other)
            if old and (new or not claim.needs_successor) and (old not in found or (new and not found[old].successor)):
                found[old] = Mark(document.path, claim.line, new)
    return found


def chain_from(snapshot: Snapshot, path: str) -> list[str]:
    """`path`, then each successor in turn, ending with the one that holds."""
    chain = {path: None}
    while (mark := marks(snapshot).get(path)) and mark.successor and mark.successor not in chain:
        path = mark.successor
        chain[path] = None
    return list(chain)


def is_succession(snapshot: Snapshot, one: str, other: str) -> bool:
    """Whether one of the two directly replaces the other."""
    found = marks(snapshot)
    return (one in found and found[one].successor == other) or (other in found and found[other].successor == one)
