from collections.abc import Iterator

from memtend_engine.findings import Finding, Rule, Severity, Tag
from memtend_engine.model import Snapshot
from memtend_engine.store.index_entries import entries, pointers, whole_hook
from memtend_engine.store.memory_edits import rewording_hooks
from memtend_engine.text.index import HOOK_LIMIT


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for pointer in pointers(snapshot):
        is_loaded = not snapshot.documents[pointer.index_path].is_topic_page
        if not (pointer.is_own_entry and is_loaded) or len(hook := whole_hook(snapshot, pointer)) <= HOOK_LIMIT:
            continue
        memory, fixes = snapshot.find(pointer.target or ""), []
        is_first = (
            memory and entries(snapshot)[memory.path] is pointer and memory.store.index_path == pointer.index_path
        )
        if memory and is_first and 0 < len(memory.description) <= HOOK_LIMIT:
            fixes.append(
                rewording_hooks({memory.path: memory.description}).titled("Use its description as the summary")
            )
        yield Finding(
            pointer.index_path,
            pointer.number,
            pointer.link.target,
            f"the summary for {pointer.link.target} has {len(hook)} characters, where {HOOK_LIMIT} should do",
            tuple(fixes),
            cause=f"Summaries in the index are over {HOOK_LIMIT} characters",
            quote=hook,
        )


RULE = Rule(
    "hook-too-long",
    Severity.NOTE,
    harm=18,
    summary=f"A summary in the index is over {HOOK_LIMIT} characters",
    why="Every summary loads in every session. It should give the verdict and leave the rest to the file.",
    check=check,
    convention=True,
    tags=Tag.ROOM,
)
