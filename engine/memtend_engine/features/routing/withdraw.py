"""Taking a fact from where it stands, so that it can be filed somewhere else."""

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.filing import Case, Filing, Origin
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits
from memtend_engine.store.context import chains_of, context_at, nodes_above
from memtend_engine.store.index_edits import remove_entries
from memtend_engine.store.index_entries import pointers, priority_of, title_of
from memtend_engine.store.projections import projected_lines, projections_in, source_of
from memtend_engine.store.relink import retarget_links
from memtend_engine.text.context import carried, doubtful_lead
from memtend_engine.text.frontmatter import HeaderField, parse_header, set_field
from memtend_engine.text.lines import line_at, replace_lines
from memtend_engine.text.outline import Node
from memtend_engine.text.terms import terms
from memtend_engine.text.words import listed, shorten

_ONE_FACT = (Role.MEMORY, Role.PAGE, Role.SKILL, Role.AUTOMATION)
_REWRITTEN = ("name", "description", "type", "metadata", "title", "updated")


def fact_at(snapshot: Snapshot, path: str, line: int | None = None) -> Filing:
    """A file's fact, or the list item, paragraph or section at `line`. An index entry stands for its memory."""
    document = snapshot.require(path)
    if document.problem:
        raise Refusal(f"{snapshot.project.short(path)} cannot be moved: {document.problem}")
    if line and document.role is Role.INDEX:
        for pointer in pointers(snapshot):
            if (
                (pointer.index_path, pointer.number) == (document.path, line)
                and pointer.is_own_entry
                and pointer.target
            ):
                return fact_at(snapshot, pointer.target)
    if document.role is Role.INSTRUCTIONS and (section := next((s for s in document.sections if s.line == line), None)):
        return Filing(section.title, Case.DOC, origin=Origin(document.path, heading=section.title, line=section.line))
    if line:
        return _passage(snapshot, document, line)
    if document.role not in _ONE_FACT:
        raise Refusal(f"{document.label} holds many facts; choose one of its lines")
    return whole_fact(snapshot, document)


def movable_lines(document: Document) -> list[int]:
    """Where each fact starts in a file that holds many. Empty for a file that is one fact."""
    blocks = [] if document.role in _ONE_FACT else document.blocks
    return [b.line for b in blocks if b.kind in ("item", "paragraph") and b.line not in projected_lines(document)]


def whole_fact(snapshot: Snapshot, document: Document) -> Filing:
    text, heading = document.body.strip(), ""
    if text.startswith("# ") and document.sections:
        heading, text = document.sections[0].title, text.partition("\n")[2].strip()
    title = heading or title_of(document)
    # The description does not travel, so what only it says goes into the text.
    if not set(terms(document.description)) <= set(terms(text)):
        stop = "." * document.description[-1].isalnum()
        text = f"{document.description}{stop}\n\n{text}".strip()
    priority = priority_of(snapshot, document.path)
    return Filing(
        text or title,
        Case.WORLD,
        priority=priority,
        title=title,
        origin=Origin(document.path, context=heading if text else ""),
    )


def _passage(snapshot: Snapshot, document: Document, line: int) -> Filing:
    for copy in projections_in(document):
        if copy.line <= line <= copy.last_line:
            source = source_of(snapshot, copy)
            raise Refusal(f"That line is generated from {source.label if source else 'a page'}; move the page instead")
    for block in document.blocks:
        lines = document.text[block.start : block.end].split("\n")
        if block.line <= line < block.line + len(lines) and block.kind in ("item", "paragraph"):
            margin = " " * (len(lines[0]) - len(lines[0].lstrip()) + 1)
            while block.kind == "item" and document.line(block.line + len(lines)).startswith(margin):
                lines.append(document.line(block.line + len(lines)))
            _require_whole(document, block.line, block.line + len(lines) - 1)
            lead = block.text_start - block.start
            text = "\n".join([lines[0][lead:], *(rest.removeprefix(" " * lead) for rest in lines[1:])])
            context = context_at(document, block.line)
            return Filing(carried(text, context), Case.WORLD, origin=Origin(document.path, tuple(lines), context))
    raise Refusal(f"Line {line} of {document.label} is not a list item or a paragraph")


def _require_whole(document: Document, first: int, last: int) -> None:
    chain, where = chains_of(document)[first], f"Line {first} of {document.label}"
    if line_at(document.text, chain[-1].end) > last or _reaches_past(document, chain[-1], last):
        raise Refusal(f"{where} introduces what follows it, so it cannot move alone")
    if lead := doubtful_lead(chain):
        raise Refusal(
            f"{where} may or may not belong under “{shorten(lead.words, 40)}” (line {lead.block.line}). "
            "Put it in a list directly below that line, or give it a heading of its own, and then move it."
        )


def _reaches_past(document: Document, lead: Node, last: int) -> bool:
    return any(lead in chain for line, chain in chains_of(document).items() if line > last)


def lesson_at(note: Document, line: int, text: str) -> str:
    """A sentence of a note, fit to be filed elsewhere."""
    return carried(text, context_at(note, line))


def remove_passage(edits: Edits, origin: Origin) -> None:
    """A lead-in goes with the last thing under it, or it would introduce whatever comes next."""
    document = edits.document(origin.path)
    size = len(origin.lines)
    starts = (n + 1 for n in range(len(document.lines)) if (*document.lines[n : n + size],) == origin.lines)
    first = next((n for n in starts if context_at(document, n) == origin.context), 0)
    if not first:
        raise Refusal(f"“{shorten(origin.lines[0], 40)}” is no longer in {edits.short(origin.path)}")
    last = first + size - 1
    for lead in reversed(nodes_above(document, first)):
        if len(lead.children) > 1 or lead.role == "heading" or not (lead.ends_in_colon or lead.role == "label"):
            break
        if _reaches_past(document, lead, last):
            break
        first = lead.block.line
    spare_blank = not document.line(first - 1).strip() and last < len(document.lines) and not document.line(last + 1)
    edits.write(origin.path, replace_lines(document.text, first, last + spare_blank, []), keep_age=True)


def carry_fields(edits: Edits, old: Document, path: str) -> None:
    """A new file takes over the other header fields as written. They would misdescribe one that existed."""
    fields = [*old.header.fields, *(old.header.second.fields if old.header.second else ())]
    role = edits.document(path).role
    is_new = role in _ONE_FACT and not edits.snapshot.find(path)
    lost = []
    for field in fields:
        if field.key in _REWRITTEN or field.parent not in (None, "metadata"):
            continue
        own = edits.document(path).header.field(field.key)
        if own and own.value == field.value:
            continue
        if is_new and not field.fault and (not own or not own.value or field.key in ("created", "date")):
            # A skill may have fields of its own only under `metadata`.
            nested = role is Role.SKILL or (role is Role.MEMORY and bool(field.parent))
            edits.write(path, _with_field(edits.text(path), old, field, nested=nested))
        else:
            lost.append(field.key)
    if lost:
        edits.note(f"Header fields that are not carried over: {listed(lost, 6)}.")


def _with_field(text: str, old: Document, field: HeaderField, *, nested: bool) -> str:
    marked = set_field(text, field.key, "x", nested=nested)
    slot = parse_header(marked).field(field.key)
    if slot is None:
        raise Refusal(f"The header field “{field.key}” of {old.label} cannot be carried over; rename or remove it")
    written = (line.removeprefix(" " * field.indent) for line in old.lines[field.line - 1 : field.last_line])
    return replace_lines(marked, slot.line, slot.last_line, [line and " " * slot.indent + line for line in written])


def remove_file(edits: Edits, path: str, new_path: str) -> None:
    """`new_path` has its text by now, and takes over its links."""
    retarget_links(edits, path, new_path)
    remove_entries(edits, path)
    edits.delete(path)
