"""The answers to a memory that has gone stale."""

import re
from collections.abc import Callable

from memtend_engine.errors import Refusal
from memtend_engine.features.staleness.citations import mentions
from memtend_engine.features.staleness.ledger import tables
from memtend_engine.features.staleness.mentions import Mention, MentionKind
from memtend_engine.features.staleness.tense import says_gone, sentence_around
from memtend_engine.model import Document, Edits, Intent, Role, Snapshot
from memtend_engine.store.archive import archive_memory
from memtend_engine.store.entries import entries
from memtend_engine.store.index_edits import sink
from memtend_engine.store.memory_edits import deletion
from memtend_engine.text.lines import Replacement, append_block, line_at, splice
from memtend_engine.text.links import as_inert_text

_PLAIN = re.compile(r"[\w./@+-]+")


def is_writable(name: str) -> bool:
    """Whether a name from the repository can stand anywhere in a document without changing its meaning."""
    return _PLAIN.fullmatch(name) is not None


def _rewrite(edits: Edits, path: str, replacement: Callable[[Mention], Replacement | None]) -> bool:
    """The ledger and sentences about the past are left as they are."""
    document = edits.document(path)
    text, ledgers = document.text, tables(document)
    changes = [
        change
        for mention in mentions(document)
        if (change := replacement(mention))
        and not says_gone(sentence_around(text, mention.start, mention.end))
        and not any(table.line < line_at(text, mention.start) <= table.last_line for table in ledgers)
    ]
    edits.write(path, splice(text, changes), keep_age=True)
    return bool(changes)


def renaming_mentions(paths: list[str], old: str, new: str) -> Intent:
    def edit(edits: Edits) -> None:
        done = [_rewrite(edits, p, lambda m: (m.start, m.end, new) if m.name == old else None) for p in paths]
        if not any(done):
            raise Refusal(f"Nothing mentions {old} any more")

    where = f" in all {len(paths)} files" if len(paths) > 1 else ""
    return Intent(f"Rewrite {old} as {new}{where}", edit)


def updating_value(path: str, quoted: Mention, value: str) -> Intent:
    def replacement(m: Mention) -> Replacement | None:
        same = m.kind is MentionKind.VALUE and (m.name, m.value) == (quoted.name, quoted.value)
        return (m.value_start, m.value_start + len(m.value), value) if same else None

    def edit(edits: Edits) -> None:
        faults = [field.fault for field in edits.document(path).header.fields]
        if not _rewrite(edits, path, replacement):
            raise Refusal(f"{edits.short(path)} no longer says {quoted.name} = {quoted.value}")
        if [field.fault for field in edits.document(path).header.fields] != faults:
            raise Refusal(f"That value would break the frontmatter of {edits.short(path)}; edit it by hand")

    return Intent(f"Say {quoted.name} = {value}", edit)


def correcting(path: str, statement: str) -> Intent:
    def edit(edits: Edits) -> None:
        correction = f"**Correction ({edits.snapshot.today}):** {as_inert_text(statement)}"
        if correction not in edits.text(path):
            edits.write(path, append_block(edits.text(path), correction), keep_age=True)

    return Intent("Add a dated correction", edit)


def putting_away(snapshot: Snapshot, document: Document) -> list[Intent]:
    """For a memory that no longer deserves its place: from the mildest answer to the last."""
    if document.role is not Role.MEMORY:
        return []
    path, entry = document.path, entries(snapshot).get(document.path)
    sinking = [Intent("Sink it in the index", lambda edits: sink(edits, path))] if entry and entry.is_own_entry else []
    return [
        *sinking,
        Intent("Archive it", lambda edits: archive_memory(edits, path)),
        deletion(path, "Delete it as wrong"),
    ]


def answers(snapshot: Snapshot, document: Document, statement: str) -> list[Intent]:
    """What can be done about any stale statement. A shared file is better edited than added to."""
    if document.role not in (Role.MEMORY, Role.PAGE, Role.NOTE) or document.store.harness == "hermes":
        return []
    return [correcting(document.path, statement), *putting_away(snapshot, document)]
