"""Moving whole sections out of what loads at every start, word for word, and saying who gets them when."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.file_fact import note_if_published
from memtend_engine.features.routing.filing import Case, Filing, Origin
from memtend_engine.features.routing.on_demand import home_for, pointer_to, settle_in
from memtend_engine.harnesses.imports import as_import, end_of, import_path, imports_in
from memtend_engine.instructions.audience import loads_in_use
from memtend_engine.instructions.load import loads, received, start_at_root
from memtend_engine.instructions.sections import LoadedSection, importers_of, prohibitions_in, sections_of, start_tokens
from memtend_engine.model import Document, Role, Snapshot, is_within, joined, path_from
from memtend_engine.model.load import Import
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.context import context_at, nodes_above
from memtend_engine.store.resolving import placed_links
from memtend_engine.text.code import blank_out, code_spans
from memtend_engine.text.context import context_of, definitions, definitions_for, elements
from memtend_engine.text.lines import append_block, replace_lines, splice, split_lines
from memtend_engine.text.links import quote_target, unquote_target
from memtend_engine.text.outline import Node, find_sections, is_warning, outline, warnings_of
from memtend_engine.text.secrets import MASK
from memtend_engine.text.word_lists import DO_NOT, RETIRED
from memtend_engine.text.words import counted, fold, listed, quoted, shorten, slug

HOW_SECTIONS_MOVE = "A section moves with --case scoped, doc or workflow: to a rule for its files, a page or a skill"
# More would push what each harness gets off the screen.
_FIRST_PROHIBITIONS = 5
_HTML_LINK = r"""(?i)<\w+\s(?:[^<>]*\s)?(?:src|href)=["']([^"'#?:{}<>]+)["'#?]"""
_ITSELF = r"(?i)\bthis (?:file|document)\b"
_UPKEEP = r"(?i)\b(?:(?:auto-?loaded|loaded|imported) (?:via|by|from|into)|(?:rewrite|regenerate) this)\b"
_HTML_ANCHOR = r"""(?i)<\w+\s(?:[^<>]*\s)?(?:id|name)=["']([^"']+)"""


class SectionMove(NamedTuple):
    """`case` is `scoped`, with `paths`; or `doc` or `workflow`, which may say `when`."""

    path: str
    heading: str
    case: Case
    paths: tuple[str, ...] = ()
    when: str = ""
    line: int = 0
    """Needed only to tell two sections with one heading apart."""
    title: str = ""
    """Names the new file, in place of the heading."""
    folder: str = ""


def refiling_intent(moves: Sequence[SectionMove]) -> Intent:
    what = counted(len(moves), "section") if moves[1:] else quoted(moves[0].heading)
    return Intent(f"Move {what} out of every start", lambda edits: refile(edits, moves), kind="refile")


class Foresight(NamedTuple):
    tokens: int
    """At every start, once the sections have moved."""
    homes: dict[SectionMove, str]
    arrivals: list[str]


def foresee_moves(snapshot: Snapshot, moves: Sequence[SectionMove]) -> Foresight:
    edits = Edits(snapshot)
    homes, after = refile(edits, moves), edits.result()
    return Foresight(start_tokens(after), homes, list(_arrivals(snapshot, after, homes)))


def refile(edits: Edits, moves: Sequence[SectionMove]) -> dict[SectionMove, str]:
    """Returns each section's new file. The notes name the prohibitions that move, and then what each harness gets."""
    edits.settle()
    before = edits.snapshot
    found = sorted(((_section(before, move), move) for move in moves), key=lambda pair: pair[0][:2])
    for (outer, _), (inner, _) in combinations(found, 2):
        if outer.path == inner.path and inner.line <= outer.last_line:
            raise Refusal(f"{quoted(inner.heading)} already moves with {quoted(outer.heading)}")
    said = (text for s, _ in found for text in prohibitions_in(before.require(s.path), s.line, s.last_line))
    prohibitions = list(dict.fromkeys(f"  - {shorten(text, 150)}" for text in said))
    first, others = prohibitions[:_FIRST_PROHIBITIONS], prohibitions[_FIRST_PROHIBITIONS:]
    for line in first and [f"{counted(len(prohibitions), 'prohibition')} will no longer load at the start:", *first]:
        edits.note(line)
    whole = [(s, move) for s, move in found if move.case is Case.DOC and importers_of(before, s)]
    homes = {move: _stop_importing(edits, section, move) for section, move in whole}
    # From the end, so that the lines of the others stay true.
    homes |= reversed([(move, _move(edits, section, move)) for section, move in reversed(found) if move not in homes])
    for line in _arrivals(before, edits.result(), homes):
        edits.note(line)
    for path in dict.fromkeys(section.path for section, _ in found):
        note_if_published(edits, path, next(homes[move] for section, move in found if section.path == path))
    for line in others and ["The other prohibitions that move:", *others]:
        edits.note(line)
    return homes


def _section(snapshot: Snapshot, move: SectionMove) -> LoadedSection:
    document, name = snapshot.require(move.path), quoted(move.heading)
    if move.case not in (Case.SCOPED, Case.DOC, Case.WORKFLOW):
        raise Refusal(HOW_SECTIONS_MOVE)
    if document.role is not Role.INSTRUCTIONS or not is_within(document.path, snapshot.project.root):
        raise Refusal(f"{document.label} is not one of this project's instruction files")
    if move.folder and not is_within(move.folder, snapshot.project.root):
        raise Refusal(f"{move.folder} is outside the workspace")
    named = [section for section in sections_of(snapshot, document) if section.heading == move.heading]
    named = [section for section in named if section.line == move.line] or named
    if len(named) != 1:
        raise Refusal(f"{document.label} has {len(named) or 'no'} sections called {name}")
    [section] = named
    lines = range(section.line, section.last_line + 1)
    if section.is_guarded:
        raise Refusal(f"{name} stays: another tool writes some of it, or it loads in other projects too")
    if document.secrets and (secret := next((n for n in lines if MASK in document.line(n)), 0)):
        raise Refusal(f"{name} has a secret on line {secret}, and memtend never copies one. Redact it first")
    for tag, held in elements(document.text):
        if (held.start + 1 in lines) != (held.stop in lines):
            raise Refusal(f"{name} holds only one end of <{tag}>, so it cannot move alone")
        if held.start + 1 < section.line <= held.stop:
            raise Refusal(f"{name} stands inside <{tag}>, which may say how to read it, so it cannot move alone")
    return section


def short_title(heading: str) -> str:
    """Without its number, its alarm and its asides, as in “2. IMPORTANT: Backups (since May) — read this”."""
    bare = re.sub(r"^\W*(?:\d+[.)] |(?:IMPORTANT|CRITICAL|WARNING|NOTE| )+: )?", "", re.sub("[`*]", "", heading))
    title = re.split(r" [(—–] ?| - |, ", bare)[0].strip(" :")
    return title if slug(title) else heading


def _stop_importing(edits: Edits, section: LoadedSection, move: SectionMove) -> str:
    """The file is a page already, and others may point to it. No line is added or taken away."""
    snapshot, page = edits.snapshot, edits.document(section.path)
    if move.title or move.folder:
        raise Refusal(f"{page.label} only stops being imported, so it keeps its name and its folder")
    filing = Filing("", Case.DOC, title=short_title(section.heading), when=move.when)
    pointer, name = pointer_to(edits, page.path, filing), f"`{edits.short(page.path)}`"
    for source in map(edits.document, importers_of(snapshot, section)):
        if not is_within(source.path, snapshot.project.root):
            raise Refusal(f"{page.label} is imported by {source.label}, which is not this project's")
        changes = []
        for each in imports_in(source):
            if snapshot.find(import_path(snapshot.project, source, each)) == snapshot.find(page.path):
                is_alone = source.line(each.line).strip("-* ") == f"@{each.target}"
                within = f"{name} (read it{pointer.partition(name)[2][:-1]})" if move.when else name
                changes.append((each.start, end_of(each), pointer if is_alone else within))
        edits.write(source.path, splice(source.text, changes), keep_age=True)
    edits.note(f"{edits.short(page.path)} stays as it is, and its import becomes a pointer.")
    if nested := [each.target for each in imports_in(page) if _is_file(snapshot, page, each)]:
        edits.note(f"It will no longer bring in what it imports: {listed(nested)}.")
    return page.path


def _move(edits: Edits, section: LoadedSection, move: SectionMove) -> str:
    source, first, last = edits.document(section.path), section.line, section.last_line
    title, origin = move.title or short_title(section.heading), Origin(source.path, heading=section.heading)
    filing = Filing("", move.case, title=title, paths=move.paths, when=move.when, folder=move.folder, origin=origin)
    home = home_for(edits, filing, source.path)
    inside = [s for s in source.sections if first < s.line <= last]
    topics = [short_title(s.title) for s in inside if s.level == min(other.level for other in inside)]
    moved, stays = "\n".join(source.lines[first - 1 : last]), replace_lines(source.text, first, last, [])
    text = "\n\n".join([*_context(source, first), moved])
    text = append_block(text, _definitions(text, stays))
    text = _respelled(edits.snapshot, source, text.strip("\n"), home.path)
    pointer = settle_in(edits, home, filing, _with_anchors(text, home.path, stays, source.path), topics)
    # No harness follows an import from a page, and Claude Code loads a rule's imports at the start anyway.
    imports = "\n".join(
        f"@{each.target}"
        for each in imports_in(source)
        if first <= each.line <= last and _is_file(edits.snapshot, source, each)
    )
    if imports:
        edits.note(f"The imports of {quoted(section.heading)} stay in {source.label}, so that they still load.")
    left = [part for part in (imports, _definitions(stays, moved)) if part]
    # A lead-in with nothing left under it would seem to introduce the next section.
    is_last = any(
        s.line < first <= s.last_line and not "".join(source.lines[last : s.last_line]).strip("-* ")
        for s in source.sections
    )
    is_awaited = is_last and "".join(source.lines[: first - 1]).rstrip("*_ ").endswith((":", "："))
    if home.needs_pointer or left or is_awaited or not stays[source.header.end :].strip():
        rest = replace_lines(source.text, first + 1, last, "\n\n".join(["", pointer, *left]).split("\n")[1:])
    else:
        rest = _without(source, first, last)
    edits.write(source.path, _with_anchors(rest, source.path, moved, home.path), keep_age=True)
    return home.path


def _context(source: Document, line: int) -> Iterator[str]:
    """The headings above it, with the prose that opens them. A title that only names the file stays behind."""
    above = nodes_above(source, line)
    kept = above[context_of(above) != context_at(source, line) :]
    closed = {n + 1 for _, held in elements(source.text) for n in held}
    for parent in (outline(source.text, source.header.end), *above):
        opening = [*_opening(parent)]
        said = {node for node in opening[-1:] if node.ends_in_colon}
        if parent in kept:
            prose = (node for node in opening if node.block.kind == "paragraph" and _leads_only_prose(node))
            said |= {parent, *warnings_of(parent), *prose}
            said -= {node for node in opening if parent.depth == 1 and _is_about_upkeep(node)}
        blocks = sorted((node.block for node in said), key=lambda block: block.start)
        yield from (source.text[b.start : b.end] for b in blocks if b == parent.block or b.line not in closed)


def _is_about_upkeep(node: Node) -> bool:
    """It tells how its own file is loaded or rewritten, which is false of a copy, and it limits nothing below."""
    rest, mentions = re.subn(_ITSELF, "it", words := " ".join(node.words.split()))
    limits = node.is_lead_in or is_warning(rest) or re.search(rf"(?i)\b(?:{RETIRED}|{DO_NOT})\b", rest)
    return bool(mentions and re.search(_UPKEEP, words)) and not (limits or node.ends_in_colon)


def _opening(parent: Node) -> Iterator[Node]:
    """All that stands under it, up to its first subsection."""
    for node in parent.children:
        if node.role != "heading":
            yield from (node, *_opening(node))


def _leads_only_prose(node: Node) -> bool:
    """A label or lead-in to a list of its own would be misread without that list."""
    is_lead = node.role == "label" or node.is_lead_in
    return not node.depth and not (is_lead and any(under.block.kind != "paragraph" for under in _opening(node)))


def _without(source: Document, first: int, last: int) -> str:
    """A heading goes with the last thing under it, and so does the divider that closed that."""
    for parent in reversed([s for s in source.sections if s.level > 1 and s.line < first <= s.last_line]):
        if not "".join([*source.lines[parent.line : first - 1], *source.lines[last : parent.last_line]]).strip("-* "):
            first = parent.line
    is_divided = "".join(source.lines[: first - 1]).endswith("---")
    while last < len(source.lines) and source.line(last + 1).strip() in ("", "---" * is_divided):
        last += 1
    while last == len(source.lines) and first > 1 and not source.line(first - 1).strip():
        first -= 1
    return replace_lines(source.text, first, last, [])


def _definitions(text: str, other: str) -> str:
    """The lines such as `[label]: target` that `text` relies on and `other` has."""
    own, lines = definitions(text), split_lines(other)
    defined = {label: part for label, part in definitions(other).items() if label not in own}
    return "\n".join(lines[n] for part in definitions_for(text, defined, lines) for n in part)


def _is_file(snapshot: Snapshot, source: Document, written: Import) -> bool:
    """Prose is full of @handles."""
    return bool(start_at_root(snapshot).files.read(import_path(snapshot.project, source, written)))


def _respelled(snapshot: Snapshot, source: Document, text: str, home: str) -> str:
    """With its links and imports leading to the same files from `home`."""
    document, folder, changes = source.with_text(text), home.rpartition("/")[0], []
    spans = [(link.target_start, link.target_end) for link in placed_links(document) if link.kind == "markdown"]
    for start, end in (*spans, *(m.span(1) for m in re.finditer(_HTML_LINK, blank_out(text, document.code)))):
        target = unquote_target(text[start:end])
        if not target.startswith(("/", "~")):
            meant = (joined(base, target) for base in (source.folder, snapshot.project.root))
            path = next(filter(snapshot.exists, meant), joined(source.folder, target))
            new = quote_target(path_from(folder, path)) + "/" * target.endswith("/")
            changes.append((start, end, new))
    for written in imports_in(document):
        if _is_file(snapshot, source, written) and not written.target.startswith(("/", "~")):
            new = as_import(path_from(folder, import_path(snapshot.project, source, written))) or written.target
            changes.append((written.start + 1, end_of(written), new))
    return splice(text, sorted(changes))


def _with_anchors(text: str, path: str, other: str, other_path: str) -> str:
    """A link to a heading or anchor of the same file names the file, once that is in another."""
    names = ([*(s.title for s in find_sections(each)), *re.findall(_HTML_ANCHOR, each)] for each in (text, other))
    own, others = ({fold(name).replace("-", "") for name in each} for each in names)
    anchors = re.finditer(r"""(?:(?<=\]\()|(?<=\]: )|(?<=href="))#([^\s)"]+)""", blank_out(text, code_spans(text)))
    name = quote_target(path_from(path.rpartition("/")[0], other_path))
    return splice(text, [(m.start(), m.start(), name) for m in anchors if fold(m[1]).replace("-", "") in others - own])


def _arrivals(before: Snapshot, after: Snapshot, homes: dict[SectionMove, str]) -> Iterator[str]:
    for old in loads_in_use(before):
        new = next(load for load in loads(after)[old.harness.name] if load.folder == old.folder)
        later = {item.path: item.when for item in new.later if not item.never_loads}
        ways: dict[str, list[str]] = {}
        for home in (home for move, home in homes.items() if before.require(move.path).path in received(before, old)):
            is_skill = after.require(home).role is Role.SKILL
            when = "when it uses the skill or follows the pointer" if is_skill and home in later else later.get(home)
            ways.setdefault(when or "when it follows the pointer", []).append(after.project.short(home))
        if ways:
            saved = old.tokens - new.tokens
            change = f"saves {saved:,} of {old.tokens:,}" if saved >= 0 else f"spends {-saved:,} more"
            gets = "; ".join(f"{listed(names)} {when}" for when, names in ways.items())
            yield f"{old.harness.title} {change} tokens at every start. It gets {gets}."
