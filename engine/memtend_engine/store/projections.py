"""Generated copies of a wiki page's rule in a harness's own files."""

import zlib
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, joined, path_from
from memtend_engine.plans import Edits
from memtend_engine.store.resolving import resolver
from memtend_engine.text.code import blank_out
from memtend_engine.text.lines import replace_lines, splice
from memtend_engine.text.links import Link, find_links, quote_target, unquote_target

RULE_HEADING = "Rule"
_OPENING = lazy_pattern(r"<!-- memtend:projection v1 ([0-9a-f]{8}) -->")
_CLOSING = "<!-- /memtend:projection -->"
# The credit is a visible link: a harness may strip comments, and a link follows its page through a rename.
_CREDIT = "Generated from "


class Projection(NamedTuple):
    """`line` and `last_line` are the markers. `checksum` is of the text as it was generated."""

    path: str
    line: int
    last_line: int
    text: str
    checksum: str
    source: Link


@remembered
def projections_in(document: Document) -> tuple[Projection, ...]:
    if _CLOSING not in document.text:
        return ()
    found = []
    opened: tuple[int, str] | None = None
    links = {link.line: link for link in document.links}
    unfenced = blank_out(document.text, [span for span in document.code if span.kind == "fence"])
    for number, line in enumerate(unfenced.split("\n"), 1):
        if match := _OPENING.fullmatch(line.strip()):
            opened = (number, match[1])
        elif opened and line.strip() == _CLOSING:
            inside = range(opened[0] + 1, number)
            if credit := next((n for n in inside if n in links and document.line(n).startswith(_CREDIT)), None):
                text = "\n".join(document.line(n) for n in inside if n != credit).strip("\n")
                found.append(Projection(document.path, opened[0], number, text, opened[1], links[credit]))
            opened = None
    return tuple(found)


@remembered
def projected_lines(document: Document) -> frozenset[int]:
    """Generated lines, which are never a duplicate of their source."""
    return frozenset(n for p in projections_in(document) for n in range(p.line, p.last_line + 1))


def source_of(snapshot: Snapshot, projection: Projection) -> Document | None:
    holder = snapshot.documents[projection.path]
    return snapshot.find(resolver(snapshot).resolve(holder, projection.source) or "")


@remembered
def projections_by_source(snapshot: Snapshot) -> dict[str | None, list[Projection]]:
    """None holds those whose page is gone."""
    groups: dict[str | None, list[Projection]] = {}
    for document in snapshot.with_role(Role.INSTRUCTIONS):
        for projection in projections_in(document):
            source = source_of(snapshot, projection)
            groups.setdefault(source.path if source else None, []).append(projection)
    return groups


def rule_span(page: Document) -> tuple[int, int]:
    """The first and last line of what a page projects: its Rule section, else the text under its title."""
    sections = page.sections
    if own := next((s for s in sections if s.level > 1 and s.title.lower() in ("rule", "rules")), None):
        first, last = own.line + 1, own.last_line
    else:
        first = sections[0].line + 1 if sections and sections[0].level == 1 else page.body_line
        last = next((s.line - 1 for s in sections if s.line >= first), len(page.lines))
    while first <= last and not page.line(first).strip():
        first += 1
    while last >= first and not page.line(last).strip():
        last -= 1
    return first, last


def rule_text(page: Document, folder: str) -> str:
    """What the page projects, as a file in `folder` must spell it."""
    first, last = rule_span(page)
    return rebased("\n".join(page.lines[first - 1 : last]), page.folder, folder)


def rebased(text: str, old_folder: str, new_folder: str) -> str:
    """The text with its relative links leading to the same files from another folder."""
    if old_folder == new_folder:
        return text
    return splice(
        text,
        [
            (k.target_start, k.target_end, quote_target(path_from(new_folder, joined(old_folder, target))))
            for k in find_links(text)
            if k.kind == "markdown" and not (target := unquote_target(k.target)).startswith(("/", "~"))
        ],
    )


def checksum(text: str) -> str:
    """Blind to wrapping and to link targets, which a formatter or a rename changes on both sides."""
    bare = splice(text, [(link.target_start, link.target_end, "") for link in find_links(text)])
    return f"{zlib.crc32(' '.join(bare.split()).encode(errors='replace')):08x}"


def projection_lines(page: Document, folder: str) -> list[str]:
    text = rule_text(page, folder)
    credit = f"{_CREDIT}[the wiki]({quote_target(path_from(folder, page.path))}); edit it there."
    return [f"<!-- memtend:projection v1 {checksum(text)} -->", *text.split("\n"), "", credit, _CLOSING]


def copies_in(edits: Edits, path: str, source: str) -> list[Projection]:
    holder = edits.document(path)
    resolve = resolver(edits.result()).resolve
    return [copy for copy in projections_in(holder) if resolve(holder, copy.source) == source]


def holders_of(edits: Edits, source: str) -> list[str]:
    return list(dict.fromkeys(copy.path for copy in projections_by_source(edits.result()).get(source, ())))


def refresh(edits: Edits, path: str, source: str) -> None:
    lines = projection_lines(edits.document(source), edits.document(path).folder)
    for copy in reversed(copies_in(edits, path, source)):
        edits.write(path, replace_lines(edits.text(path), copy.line, copy.last_line, lines))


def refresh_unedited(edits: Edits, source: str) -> None:
    for path in holders_of(edits, source):
        wanted = checksum(rule_text(edits.document(source), edits.document(path).folder))
        if all(checksum(copy.text) in (copy.checksum, wanted) for copy in copies_in(edits, path, source)):
            refresh(edits, path, source)
        else:
            edits.note(f"{edits.short(path)} has an edit of its own, so it is not refreshed.")
