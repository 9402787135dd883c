from collections.abc import Iterator

from memtend_engine.findings import Finding, Place, Rule, Severity, Tag
from memtend_engine.instructions.load import index_load
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.index_entries import USUAL_TARGET, pointers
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
        proof = [f"Claude Code loads only the first {load.line_limit:,} lines or {load.unit_limit:,} characters."]
        yield Finding(
            index.path,
            load.cut,
            index.file_name,
            f"is too long ({load}), so {what}",
            (fitting_fix(index),),
            tuple(Place(path) for path in lost),
            about=" ".join(lost),
            view="fit",
            proof=(*proof, *[f"Below the cut: {names}."] * bool(lost)),
        )


def fitting_fix(index: Document) -> Intent:
    def edit(edits: Edits) -> None:
        from memtend_engine.features.index.fit import Fitting

        Fitting(index.path).edit(edits)

    return Intent(f"Fit the index into {USUAL_TARGET}% of its limit", edit, kind="slim", recommended=True)


RULE = Rule(
    "index-overflow",
    Severity.ERROR,
    harm=90,
    summary="The index is cut when it is loaded",
    why="Only the first 200 lines or 25,000 characters load, so the agent never learns that the rest exists.",
    check=check,
    tags=Tag.ROOM,
)
