from collections.abc import Iterator
from functools import partial

from memtend_engine.features.loading.spill import spill
from memtend_engine.instructions.load import Load, is_ours, loads
from memtend_engine.model import Finding, Intent, Rule, Severity, Snapshot
from memtend_engine.model.load import Loaded


def check(snapshot: Snapshot) -> Iterator[Finding]:
    reported = set()
    for load in (load for each in loads(snapshot).values() for load in each):
        for item in (*load.at_start, *load.later):
            key = (load.harness.name, item.path)
            is_over = item.limit is not None and item.size > item.limit and not item.is_index
            if is_over and key not in reported and is_ours(snapshot, item.path):
                reported.add(key)
                yield _finding(snapshot, load, item)


def _finding(snapshot: Snapshot, load: Load, item: Loaded) -> Finding:
    title = load.harness.title
    finding = Finding(item.path, 1, load.harness.name, "", about=str(item.size), view="load")
    if item.cut is None:
        return finding._replace(message=f"is {item.amount}: {item.note}", severity=Severity.WARNING)
    first, last = item.cut
    what = "skips all of it" if item.lost == item.size else f"drops lines {first:,} to {last:,}"
    message = f"is {item.size:,} {item.unit} with room for {item.limit:,}: {title} {what}"
    fix = Intent(
        "Move the end to a file of its own", partial(spill, path=item.path, room=item.limit or 0, unit=item.unit)
    )
    can_fix = item.limit and item.path in snapshot.documents and not item.document.problem
    return finding._replace(line=first, message=message, fixes=(fix,) if can_fix else ())


RULE = Rule(
    "instructions-overflow",
    Severity.ERROR,
    harm=88,
    summary="A harness cuts or skips a file that it loads",
    why="Each harness has room for only so much. What is past its limit never reaches the agent.",
    check=check,
)
