from collections.abc import Iterator
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.model import EVERY_ROLE, Document, Edits, Finding, Intent, Role, Rule, Severity, each_document
from memtend_engine.text.frontmatter import FieldFault, HeaderField
from memtend_engine.text.header_edit import clashing_keys, join_headers, rewrite_field
from memtend_engine.text.words import shorten

# Harnesses read these path patterns themselves, and quoting them can stop them from matching.
_PATTERN_KEYS = ("globs", "paths", "applyTo")


def check(document: Document) -> Iterator[Finding]:
    header, path = document.header, document.path
    if not header.present:
        if document.role is Role.MEMORY and document.text.startswith("---\nname:"):
            yield Finding(path, 1, "---", "the header is never closed with ---")
        return
    if header.second:
        fix = Intent("Join the two headers", partial(_join, path=path), safe=not clashing_keys(header))
        yield Finding(path, header.second.line, "---", "has two headers, and only the first is read", (fix,))
    faulty = [field for field in header.fields if field.fault and field.key not in _PATTERN_KEYS]
    refused = [field for field in faulty if field.fault is FieldFault.REFUSED]
    for field in refused[:1]:
        message = f"`{field.key}` uses YAML aliases, or is too long or deeply nested to read"
        yield Finding(path, field.line, field.key, message)
    for field in faulty:
        if field.fault is not FieldFault.REFUSED:
            yield _mendable(document, field)


def _mendable(document: Document, field: HeaderField) -> Finding:
    path, value = document.path, str(field.value)
    # A broken list, or lines run together, may not have been meant as one string.
    certain = field.line == field.last_line and (field.key in ("name", "description") or value[:1] not in "[{")
    fix = Intent(f"Quote the {field.key}", partial(_quote, path=path, field=field), safe=certain)
    if field.fault is FieldFault.CUT:
        lost = shorten(value[f" {value}".index(" #") :], 40)
        message, cause = (f"YAML silently drops “{lost}” from the {field.key}", "lose text after a # in the header")
    else:
        message, cause = f"the {field.key} is not valid YAML", "have a header that is not valid YAML"
    return Finding(path, field.line, field.key, message, (fix,), cause=cause)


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
    summary="The YAML header fails, silently cuts a value, or is doubled",
    why="The agent judges a file by its description. A header that does not parse hides or cuts it.",
    check=each_document(EVERY_ROLE - {Role.INDEX, Role.NOTE, Role.AGENT}, check),
)
