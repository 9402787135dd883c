from collections.abc import Iterator
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.features.hygiene.damage import earlier_text, is_emptied
from memtend_engine.findings import Finding, Rule, Severity
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.memory_edits import deletion
from memtend_engine.text.mojibake import Mended, mend_bytes
from memtend_engine.text.secrets import shown
from memtend_engine.text.words import counted, shorten


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for document in snapshot.documents.values():
        # damaged-text offers to restore a file that a crash filled with zeros.
        if document.problem and not (is_emptied(document) and earlier_text(snapshot, document)):
            message = f"cannot be read: {document.problem}"
            finding = Finding(document.path, 1, document.file_name, message, about=document.problem)
            yield finding if document.read_error else _with_a_way_out(finding, document)


def _with_a_way_out(finding: Finding, document: Document) -> Finding:
    if mended := mend_bytes(document.raw):
        return _mendable(finding, mended)
    if b"\0" in document.raw:
        return finding._replace(fixes=(deletion(document.path).graded("delete"),))
    return finding._replace(proof=("It looks like text in another encoding. Save it as UTF-8 in your editor.",))


def _mendable(finding: Finding, mended: Mended) -> Finding:
    strays = counted(mended.strays, "stray byte")
    edit = partial(_mend, path=finding.path)
    return finding._replace(
        line=mended.line,
        message=f"cannot be read as UTF-8 because of {strays}, from line {mended.line}",
        fixes=(Intent(f"Mend {strays}, and keep the text", edit, kind="reencode", recommended=mended.is_certain),),
        quote=shorten(shown(mended.text).split("\n")[mended.line - 1], 240),
        proof=("The rest of the file is valid UTF-8.",),
    )


def _mend(edits: Edits, path: str) -> None:
    document = edits.find(path)
    if not document or not document.problem or not (mended := mend_bytes(document.raw)):
        raise Refusal(f"{edits.short(path)} has changed since it was checked")
    edits.write_bytes(path, mended.text.encode(), keep_age=True)
    if not mended.is_certain:
        edits.note("A character that cannot be recovered is marked with \ufffd.")


RULE = Rule(
    "unreadable",
    Severity.ERROR,
    harm=60,
    summary="A file cannot be read, is not text, or is past a limit",
    why="The agent gets nothing useful from this file, and no other rule can check it.",
    check=check,
    reads_archives=True,
)
