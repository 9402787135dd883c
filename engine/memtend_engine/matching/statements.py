"""The sentences by which a file claims that something holds now."""

from typing import NamedTuple

from memtend_engine.matching.negation import inverts_its_list
from memtend_engine.matching.passages import sentences
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Snapshot
from memtend_engine.reading.status import retired_lines
from memtend_engine.store.index_entries import entries
from memtend_engine.store.projections import projected_lines

_LONGEST = 400
_LABELLED = lazy_pattern(r"\W*\w+(?: \w+)?\W{0,2}[:：]")
# A report of one moment, a question or a quoted mistake is not a standing claim.
_NOT_STANDING = lazy_pattern(
    r"(?i)\d{4}-\d\d-\d\d|~~|❌|^[│├└]|\?\W*$|\b(?:was|were|had|did|didn't|wasn't|previously|formerly|used to|"
    r"originally|e\.g|for example)\b|^\W*(?:bad|wrong|before|old|example|symptom)\W*:"
)


class Statement(NamedTuple):
    """`about` is the file that makes the claim; for an index hook, that is the memory and not `path`."""

    path: str
    line: int
    text: str
    about: str
    heading: str = ""


def is_standing(text: str) -> bool:
    return len(text) <= _LONGEST and not _NOT_STANDING.search(text)


def is_whole(text: str) -> bool:
    """Whether a short text says something by itself, as "Use pnpm, not npm" does and "Status: done" does not."""
    words = [word for word in text.split() if any(map(str.isalnum, word))]
    if _LABELLED.match(text) or text.rstrip("*").endswith((":", "：")):
        return False
    return len(words) > 2 or (not text.isascii() and len(text) > 5 and text.endswith(("。", ".", "！")))


@remembered
def own_statements(document: Document) -> list[Statement]:
    path = document.path
    found = []
    if (field := document.header.field("description")) and is_standing(document.description):
        found.append(Statement(path, field.line, document.description, path))
    skipped = retired_lines(document) | projected_lines(document)
    heading = lead_in = ""
    for sentence in sentences(document):
        kind, text = sentence.block.kind, sentence.text
        if kind == "heading":
            heading = lead_in = text
        elif kind == "paragraph":
            lead_in = text if text.rstrip("*").endswith(":") or text.endswith("**") else ""
        is_inverted = kind == "item" and inverts_its_list(lead_in)
        if kind in ("paragraph", "item") and not is_inverted and sentence.line not in skipped and is_standing(text):
            found.append(Statement(path, sentence.line, text, path, heading))
    return found


def hook_statement(snapshot: Snapshot, document: Document) -> Statement | None:
    entry = entries(snapshot).get(document.path)
    if entry and entry.is_own_entry and len(entry.line.links) == 1 and entry.line.hook:
        return Statement(entry.index_path, entry.number, entry.line.hook, document.path)
    return None


def statements(snapshot: Snapshot, document: Document) -> list[Statement]:
    hook = hook_statement(snapshot, document)
    return [*own_statements(document), hook] if hook and is_standing(hook.text) else own_statements(document)
