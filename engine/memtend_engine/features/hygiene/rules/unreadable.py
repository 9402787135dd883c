from collections.abc import Iterator

from memtend_engine.model import Finding, Rule, Severity, Snapshot
from memtend_engine.store.memory_edits import deletion


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for document in snapshot.documents.values():
        if document.problem:
            # What was never read cannot be kept in the history, so it is not ours to delete.
            fixes = () if document.read_error else (deletion(document.path),)
            message = f"cannot be read: {document.problem}"
            yield Finding(document.path, 1, document.file_name, message, fixes, about=document.problem)


RULE = Rule(
    "unreadable",
    Severity.ERROR,
    harm=60,
    summary="A file cannot be read, is not text, or is past a limit",
    why="The agent gets nothing useful from this file, and no other rule can check it.",
    check=check,
    reads_archives=True,
)
