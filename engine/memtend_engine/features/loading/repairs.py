"""The edits that let a file reach its harness, and fit it without losing what it says."""

import codecs
import json
import re
from bisect import bisect_right
from itertools import accumulate

from memtend_engine.errors import Refusal
from memtend_engine.harnesses.imports import end_of, imports_in
from memtend_engine.harnesses.loading import globs_in
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.harnesses.skills import skill_name
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, path_from
from memtend_engine.model.load import Unit
from memtend_engine.plans import Edits
from memtend_engine.store.context import nodes_above
from memtend_engine.store.index_entries import ending_size
from memtend_engine.store.relink import retarget_links
from memtend_engine.text.frontmatter import FieldFault, set_field, yaml_scalar
from memtend_engine.text.generated import tag_pairs
from memtend_engine.text.index import LIST_ITEM
from memtend_engine.text.lines import append_block, replace_lines, splice
from memtend_engine.text.links import as_inert_text, quote_target
from memtend_engine.text.words import counted, listed, shorten, utf16_length

_BARE_GLOB = lazy_pattern(r"^( *- +|paths: +)([*{!][^\"\n]*?) *$")
_BARE_LIST = lazy_pattern(r"^(paths: +)\[(.*)\] *$")


def rewrite_import(edits: Edits, path: str, target: str, new: str, ahead_of: str = "") -> None:
    """Put `new` in place of the first `@target` that `ahead_of` follows."""
    document = edits.document(path)
    for written in imports_in(document):
        is_whole = end_of(written) <= written.start + 1 + len(target)
        if is_whole and document.text.startswith(f"@{target}{ahead_of}", written.start):
            edits.write(path, splice(document.text, [(written.start, written.start + 1 + len(target), new)]))
            return
    raise Refusal(f"{edits.short(path)} no longer imports {target}")


def remove_mark(edits: Edits, path: str) -> None:
    edits.write_bytes(path, edits.document(path).raw.removeprefix(codecs.BOM_UTF8), keep_age=True)
    edits.note(f"{edits.short(path)} is saved as plain UTF-8. Its text stays the same.")


def mended_scope(lines: list[str]) -> list[str]:
    """A header's lines with spaces for tabs, and quotes around the globs that YAML would misread."""
    spaced = (re.sub(r"^[ \t]+", lambda indent: indent[0].replace("\t", "  "), line) for line in lines)
    return [_BARE_LIST.sub(_quoted_list, _BARE_GLOB.sub(r'\1"\2"', line)) for line in spaced]


def _quoted_list(match: re.Match[str]) -> str:
    return match[1] + json.dumps(globs_in(match[2]), ensure_ascii=False)


def mend_scope(edits: Edits, path: str) -> None:
    rule = edits.document(path)
    first, last = rule.header.line + 1, rule.header.last_line - 1
    text = replace_lines(rule.text, first, last, mended_scope(rule.lines[first - 1 : last]))
    if text == rule.text or any(field.fault is FieldFault.INVALID for field in rule.with_text(text).header.fields):
        raise Refusal(f"The header of {edits.short(path)} needs mending by hand")
    edits.write(path, text, keep_age=True)


def complete_header(edits: Edits, path: str, description: str) -> None:
    """Give a skill the name and description that it lacks, in a header on its first line."""
    skill = edits.document(path)
    fields = {"name": skill_name(skill) if skill.file_name == SKILL_MD else skill.name, "description": description}
    if not skill.header.present:
        header = "".join(f"{key}: {yaml_scalar(value)}\n" for key, value in fields.items())
        edits.write(path, f"---\n{header}---\n\n{skill.text}")
        return
    above = "".join(f"{line}\n" for line in skill.lines[: skill.header.line - 1])
    header = skill.text[len(above) : skill.header.end].removesuffix("\n") + "\n"
    text = header + (above if above.strip() else "") + skill.body
    for key in (key for key in fields if not skill.header.get(key)):
        text = set_field(text, key, fields[key])
    edits.write(path, text)


def repoint_globs(edits: Edits, path: str, old: str, new: str) -> None:
    """In the header, start each glob that starts with `old` with `new`."""
    rule = edits.document(path)
    start = re.compile(rf"(?<![^\s\"',\[])(\./)?{re.escape(old)}" + ("" if old.endswith("/") else r"(?![\w./-])"))
    keys = (field for field in rule.header.fields if field.key in ("paths", "globs", "applyTo"))
    text = rule.text
    for field in keys:
        lines = [start.sub(lambda m: (m[1] or "") + new, line) for line in rule.lines[field.line - 1 : field.last_line]]
        text = replace_lines(text, field.line, field.last_line, lines)
    if text == rule.text:
        raise Refusal(f"The header of {edits.short(path)} no longer names {old}")
    edits.write(path, text, keep_age=True)


def rename_file(edits: Edits, path: str, right: str) -> None:
    edits.move(path, right)
    retarget_links(edits, path, right)
    if ".local." in right:
        edits.note(f"If git ignores {edits.short(path)}, make it ignore {edits.short(right)} too.")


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
    ending = ending_size(document)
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
