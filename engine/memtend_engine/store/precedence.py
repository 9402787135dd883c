"""Which layer wins when one instruction stands in several."""

from enum import IntEnum

from memtend_engine.harnesses.names import AGENTS_MD, CLAUDE_MD, COPILOT_FILE, GEMINI_MD
from memtend_engine.model import Document, Role, Snapshot, is_within

_PROJECT_DOCS = tuple(name.rpartition("/")[2][:-3] for name in (AGENTS_MD, CLAUDE_MD, GEMINI_MD, COPILOT_FILE))
_LABELS = ("system instructions", "project instructions", "wiki meta page", "config and rules", "memory", "index")


class Authority(IntEnum):
    """Lower wins."""

    RUNTIME = 0
    PROJECT = 1
    WIKI_META = 2
    CONFIG = 3
    MEMORY = 4
    INDEX = 5

    @property
    def label(self) -> str:
        return _LABELS[self]


def authority_of(snapshot: Snapshot, document: Document) -> Authority:
    project = snapshot.project
    if document.role is Role.INSTRUCTIONS:
        if is_within(document.path, project.root):
            return Authority.PROJECT if document.file_name.startswith(_PROJECT_DOCS) else Authority.CONFIG
        is_managed = document.store.read_only and not is_within(document.path, project.home)
        return Authority.RUNTIME if is_managed else Authority.CONFIG
    if document.role is Role.PAGE and "/meta/" in document.path[len(document.store.path) :]:
        return Authority.WIKI_META
    return Authority.INDEX if document.role is Role.INDEX else Authority.MEMORY


def precedence(snapshot: Snapshot, document: Document) -> tuple[Authority, int]:
    """A sort key. Among project instructions, the nearest comes first."""
    layer = authority_of(snapshot, document)
    root = snapshot.project.root
    is_nested = layer is Authority.PROJECT and "/." not in document.path[len(root) :]
    depth = document.folder.count("/") - root.count("/") if is_nested else 0
    return layer, -depth


def who_wins(snapshot: Snapshot, paths: list[str]) -> str | None:
    """Which of the files wins, in words. None if the foremost are equals, as a memory and an index are."""
    ranked = sorted((precedence(snapshot, snapshot.documents[path]), path) for path in paths)
    (first, path), (second, _) = ranked[:2]
    if first == second or first[0] >= Authority.MEMORY:
        return None
    loser = "those further out" if first[0] is second[0] else second[0].label
    return f"{snapshot.project.short(path)} wins: {first[0].label} over {loser}"
