from collections.abc import Iterator
from functools import partial

from memtend_engine.features.index.budget import room_fixes
from memtend_engine.features.index.order import reorder
from memtend_engine.findings import Finding, Place, Rule, Severity, Tag
from memtend_engine.instructions.load import index_load, note_load
from memtend_engine.model import Role, Snapshot
from memtend_engine.model.evidence import reads
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import PERSONAL_TYPES
from memtend_engine.store.age import changed_at
from memtend_engine.store.index_entries import pointers
from memtend_engine.store.resolving import resolver
from memtend_engine.text.index import IndexLine, rank
from memtend_engine.text.words import counted, listed


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for index in snapshot.with_role(Role.INDEX):
        load = index_load(index, snapshot.settings)
        if load.cut is None:
            continue
        own = [p for p in pointers(snapshot) if p.index_path == index.path and p.target in snapshot.documents]
        loaded = {p.target for p in own if p.number < load.cut}
        lost = list(dict.fromkeys(p.target for p in own if p.target and p.target not in loaded))
        names = listed([path.rpartition("/")[2] for path in lost[:4]] + lost[4:])
        what = (
            f"{counted(len(lost), 'memory')} never {'load' if lost[1:] else 'loads'}" if lost else "its end never loads"
        )
        last_resort = Intent(
            "Reorder, so that what matters least is cut", partial(_best_first, path=index.path), kind="reorder"
        )
        proof = [f"Claude Code loads only the first {load.line_limit:,} lines or {load.unit_limit:,} characters."]
        yield Finding(
            index.path,
            load.cut,
            index.file_name,
            f"is too long ({load}), so {what}",
            (*room_fixes(snapshot, index, 1), last_resort),
            tuple(Place(path) for path in lost),
            about=" ".join(lost),
            view="sweep",
            proof=(*proof, *[f"Below the cut: {names}."] * bool(lost)),
        )


def _best_first(edits: Edits, path: str) -> None:
    snapshot, index = edits.snapshot, edits.document(path)

    def worth(line: IndexLine) -> tuple[float, ...]:
        memory = snapshot.find(resolver(snapshot).resolve(index, line.links[0]) or "") if line.links else None
        if memory is None:
            return (4, 0, 0, 0)
        lasting = memory.type in PERSONAL_TYPES
        return (rank(line.priority), not lasting, -reads(snapshot, memory.path), -changed_at(snapshot, memory))

    reorder(edits, path, worth)
    edits.note("Under each heading: stars, then user and feedback memories, the most read, the newest.")
    note_load(edits, path)


RULE = Rule(
    "index-overflow",
    Severity.ERROR,
    harm=90,
    summary="The index is cut when it is loaded",
    why="Only the first 200 lines or 25,000 characters load, so the agent never learns that the rest exists.",
    check=check,
    tags=Tag.ROOM,
)
