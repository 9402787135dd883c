from collections.abc import Iterator
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding, Former, Rule, Severity, each_document
from memtend_engine.harnesses.claude_code import forgiven_header
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.model import EVERY_ROLE, Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.origin import is_own_text
from memtend_engine.text.frontmatter import (
    FieldFault,
    HeaderField,
    clashing_keys,
    is_plain,
    join_headers,
    late_header,
    lift_header,
    rewrite_field,
    unclosed_header_end,
)
from memtend_engine.text.lines import insert_lines
from memtend_engine.text.words import listed, shorten

# Harnesses read these path patterns themselves, and quoting them can stop them from matching.
_PATTERN_KEYS = ("globs", "paths", "applyTo")
_TEXT_KEYS = ("name", "description", "argument-hint")
_A_PHRASE = 40  # characters; a description that keeps one and loses less still tells its topic


def check(snapshot: Snapshot) -> Iterator[Finding]:
    """A template or an installed skill is not for this project's owner to mend."""
    for finding in each_document(EVERY_ROLE - {Role.INDEX, Role.NOTE, Role.AGENT}, _in_header)(snapshot):
        is_own = is_own_text(snapshot, snapshot.documents[finding.path])
        yield finding if is_own else finding._replace(severity=Severity.NOTE)


def _in_header(document: Document) -> Iterator[Finding]:
    if document.header.present:
        yield from _faults(document)
    if not document.header.present or (document.role is Role.MEMORY and document.text.lstrip("\n") != document.text):
        yield from _unread_header(document)


def _unread_header(document: Document) -> Iterator[Finding]:
    path, text = document.path, document.text
    if document.role is Role.MEMORY and text.startswith("---\nname:"):
        is_clear = not document.line(unclosed_header_end(text) + 1).strip()
        fix = Intent("Close the header", partial(_close, path=path), kind="close-header", recommended=is_clear)
        yield Finding(path, 1, "---", "has a header that is never closed with ---, so it is not read", (fix,))
    elif document.role in (Role.MEMORY, Role.SKILL) and (late := late_header(text)).present:
        above = [line for line in document.lines[: late.line - 1] if line.strip()]
        is_title = len(above) == 1 and above[0].startswith("#")
        what = "a title" if is_title else "text" if above else "a blank line"
        edit = partial(_lift, path=path)
        # Among subagents and commands, a page about them often shows a header as an example.
        yield Finding(
            path,
            late.line,
            "late header",
            f"has {what} above its header, so the header is not read",
            (Intent("Move the header to the top", edit, kind="lift-header", recommended=len(above) <= 2),),
            cause="Text stands above the header, so the header is not read",
            severity=Severity.WARNING
            if document.role is Role.MEMORY or document.file_name == SKILL_MD
            else Severity.NOTE,
            quote=shorten(above[0], 200) if above else "",
            proof=(f"A header must open the file, and this one starts on line {late.line}.",),
            formerly=(Former("frontmatter-missing", path, document.file_name, ""),),
        )


def _faults(document: Document) -> Iterator[Finding]:
    header, path = document.header, document.path
    if header.second:
        clashes = clashing_keys(header)
        fix = Intent("Join the two headers", partial(_join, path=path), safe=not clashes, kind="join-headers")
        proof = (f"Both set {listed(clashes)}. Joining them keeps the second's.",) if clashes else ()
        message = "has two headers, and only the first is read"
        yield Finding(path, header.second.line, "---", message, (fix,), proof=proof)
    faulty = [field for field in header.fields if field.fault and field.key not in _PATTERN_KEYS]
    refused = [field for field in faulty if field.fault is FieldFault.REFUSED]
    for field in refused[:1]:
        message = f"has a header whose `{field.key}` uses YAML aliases, or is too long or deeply nested to read"
        yield Finding(path, field.line, field.key, message)
    # Cursor's rules are not read as YAML.
    read = () if path.endswith(".mdc") else forgiven_header(document).fields
    harmful = {field.line for field in read if field.fault}
    for field in faulty:
        if field.fault is not FieldFault.REFUSED:
            finding = _mendable(document, field)
            yield finding if field.line in harmful else _forgiven(finding, field)


def _forgiven(finding: Finding, field: HeaderField) -> Finding:
    return finding._replace(
        message=f"has a header that is not strict YAML, at `{field.key}`",
        severity=Severity.NOTE,
        cause="Headers are not strict YAML, which the agent forgives",
        proof=(*finding.proof, "The agent forgives this line, but a stricter tool will not."),
    )


def _mendable(document: Document, field: HeaderField) -> Finding:
    path, value = document.path, str(field.value)
    # A broken list, or lines run together, may not have been meant as one string.
    certain = field.line == field.last_line and (field.key in _TEXT_KEYS or value[:1] not in "[{")
    # Nor can we tell where a quote that is never closed was meant to end.
    certain = certain and not (value[:1] in ("'", '"') and value.count(value[0]) == 1)
    fix = Intent(f"Quote the {field.key}", partial(_quote, path=path, field=field), safe=certain, kind="quote")
    level = Severity.WARNING
    if field.fault is FieldFault.CUT:
        cut = f" {value}".index(" #")
        level = Severity.NOTE if field.key == "description" and len(value) - cut < _A_PHRASE <= cut else level
        message, cause = f"loses “{shorten(value[cut:], 40)}” from its {field.key}", "Headers lose the text after a #"
        proof = "The header is YAML, where a space and a # start a comment unless the value is in quotes."
    else:
        message, cause = f"has a header that is not valid YAML, at `{field.key}`", "Headers are not valid YAML"
        proof = _why_invalid(document.line(field.line), field)
    quote = shorten(document.line(field.line), 300)
    return Finding(
        path, field.line, field.key, message, (fix,), severity=level, cause=cause, quote=quote, proof=(proof,)
    )


def _why_invalid(line: str, field: HeaderField) -> str:
    written = line.partition(":")[2]
    first = written.strip()[:1]
    if written[:1] not in ("", " ", "\t"):
        return "YAML needs a plain space after the colon."
    if first in ("'", '"'):
        return "The quotes do not enclose the whole value, or a quote or backslash inside them is not escaped."
    if first and not is_plain(f"{first}x"):
        return f"A value that starts with {first} must be in quotes."
    if ": " in f"{field.value} ":
        return "A value with a colon and a space in it must be in quotes."
    return "Its indentation, or a character in it, breaks the header."


def _close(edits: Edits, path: str) -> None:
    document = edits.document(path)
    if not document.header.present:
        edits.write(path, insert_lines(document.text, unclosed_header_end(document.text) + 1, ["---"]), keep_age=True)


def _lift(edits: Edits, path: str) -> None:
    edits.write(path, lift_header(edits.text(path)), keep_age=True)


def _quote(edits: Edits, path: str, field: HeaderField) -> None:
    document = edits.document(path)
    for current in document.header.fields:
        if current.fault and (current.key, current.parent, current.value) == (field.key, field.parent, field.value):
            edits.write(path, rewrite_field(document.text, current, str(current.value)), keep_age=True)
            return
    raise Refusal(f"The {field.key} of {document.file_name} has changed since it was checked")


def _join(edits: Edits, path: str) -> None:
    edits.write(path, join_headers(edits.text(path)), keep_age=True)


RULE = Rule(
    "frontmatter-invalid",
    Severity.WARNING,
    harm=55,
    summary="The YAML header fails, silently cuts a value, is doubled, or is not at the top",
    why="The agent judges a file by its description. A header that does not parse hides or cuts it. "
    "What Claude Code forgives, such as a colon in a one-line value, is only a note.",
    check=check,
)
