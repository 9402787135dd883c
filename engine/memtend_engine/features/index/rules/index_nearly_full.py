from collections.abc import Iterator

from memtend_engine.features.index.rules.index_overflow import fitting_fix
from memtend_engine.findings import Finding, Rule, Severity, Tag
from memtend_engine.instructions.load import index_load
from memtend_engine.model import Role, Snapshot
from memtend_engine.reading.origin import is_own_text
from memtend_engine.store.index_entries import NEARLY_FULL, is_limited
from memtend_engine.text.words import counted


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for index in snapshot.with_role(Role.INDEX):
        load = index_load(index, snapshot.settings)
        if load.cut or load.share < NEARLY_FULL or not is_limited(index) or not is_own_text(snapshot, index):
            continue
        room = min(load.line_limit - load.lines, (load.unit_limit - load.units) * load.lines // max(load.units, 1))
        left = f"about {counted(room, 'more line')}" if room else "no more lines"
        yield Finding(
            index.path,
            1,
            index.file_name,
            f"is {int(load.share * 100)}% full, with room for {left}",
            (fitting_fix(index),),
            about=index.file_name,
            view="fit",
            quote=f"It is at {load}.",
            proof=(f"Claude Code loads only the first {load.line_limit:,} lines or {load.unit_limit:,} characters.",),
        )


RULE = Rule(
    "index-nearly-full",
    Severity.WARNING,
    harm=60,
    summary="The index is at 90% of what loads, or more",
    why="Past the limit, the end of the index is cut without a word, and the agent never learns of those memories.",
    check=check,
    tags=Tag.ROOM,
)
