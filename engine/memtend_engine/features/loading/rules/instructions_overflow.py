from collections.abc import Iterator
from functools import partial

from memtend_engine.features.loading.repairs import spill
from memtend_engine.findings import Finding, Rule, Severity
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.instructions.load import Load, is_ours, loads
from memtend_engine.model import Snapshot
from memtend_engine.model.load import Loaded
from memtend_engine.plans import Intent
from memtend_engine.text.words import listed


def check(snapshot: Snapshot) -> Iterator[Finding]:
    reported = set()
    used = harnesses_in_use(snapshot)
    for load in (load for each in loads(snapshot).values() for load in each):
        # One that is not in use cuts a file at the start only where the user's own settings make it read that.
        for item in load.files if load.harness.name in used else load.at_start:
            key = (load.harness.name, item.path)
            is_over = item.limit is not None and item.size > item.limit and not item.is_index
            if is_over and key not in reported and is_ours(snapshot, item.path):
                reported.add(key)
                yield _finding(snapshot, load, item)


def _finding(snapshot: Snapshot, load: Load, item: Loaded) -> Finding:
    title = load.harness.title
    finding = Finding(item.path, 1, load.harness.name, "", about=str(item.size), view="load")
    size = f"The file has {item.size:,} {item.unit}, and {title} has room for {item.limit:,}."
    if item.cut is None:
        message = f"Is over its limit at {item.amount}: {item.note}"
        return finding._replace(message=message, proof=(size,), severity=Severity.WARNING)
    first, last = item.cut
    what = "skips all of it" if item.lost == item.size else f"drops lines {first:,} to {last:,}"
    earlier = [snapshot.project.short(i.path) for i in load.at_start[: _place(load, item)] if i.limit is not None]
    proof = [size, *([f"The rest of its room went to {listed(earlier)}."] if earlier else [])]
    proof += [f"{item.note[0].upper()}{item.note[1:]}."] if item.note else []
    edit = partial(spill, path=item.path, room=item.limit or 0, unit=item.unit)
    can_fix = item.limit and item.path in snapshot.documents and not item.document.problem
    # The pointer takes the room of text that loads today, and a harness with more room loses all that moves.
    fix = Intent("Move the end to a file of its own", edit, kind="spill")
    return finding._replace(
        line=first, message=f"Is too long, so {title} {what}", proof=tuple(proof), fixes=(fix,) if can_fix else ()
    )


def _place(load: Load, item: Loaded) -> int:
    return load.at_start.index(item) if item in load.at_start else 0


RULE = Rule(
    "instructions-overflow",
    Severity.ERROR,
    harm=88,
    summary="A harness cuts or skips a file that it loads",
    why="Each harness has room for only so much. What is past its limit never reaches the agent.",
    check=check,
)
