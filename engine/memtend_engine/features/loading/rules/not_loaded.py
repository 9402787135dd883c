from collections.abc import Iterator

from memtend_engine.features.loading.dead_globs import dead_globs
from memtend_engine.features.loading.left_out import (
    skipped_imports,
    split_memories,
    unconnected,
    unconnected_subfolders,
)
from memtend_engine.features.loading.unread_files import misnamed, misread
from memtend_engine.findings import Finding, Need, Rule, Severity, Tag
from memtend_engine.model import Snapshot


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for find in (unconnected, unconnected_subfolders, misnamed, misread, skipped_imports, dead_globs, split_memories):
        yield from find(snapshot)


RULE = Rule(
    "not-loaded",
    Severity.WARNING,
    harm=78,
    summary="Text written for an agent never reaches a harness that the project uses",
    why="No harness says what it passed over, so the agent works without those instructions and nobody notices.",
    check=check,
    needs=(Need.DEAD_GLOBS,),
    tags=Tag.UNREAD,
)
