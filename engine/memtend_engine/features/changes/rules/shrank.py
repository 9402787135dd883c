from collections.abc import Iterator
from functools import partial

from memtend_engine.features.changes.outside_changes import Shrinkage, Shrunk, restore
from memtend_engine.findings import Finding, Need, Place, Rule, Severity
from memtend_engine.model import INDEX_NAME, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.text.words import counted, listed


def check(snapshot: Snapshot) -> Iterator[Finding]:
    known = snapshot.evidence(Shrinkage)
    if known is None:
        return
    for shrunk in known.found:
        is_file = shrunk.changes[0].path == shrunk.path
        title = f"Restore {shrunk.path.rpartition('/')[2] if is_file else counted(len(shrunk.changes), 'file')}"
        yield Finding(
            shrunk.path,
            1,
            snapshot.project.short(shrunk.path),
            f"lost {shrunk.lost * 100 // shrunk.size}% of its text outside memtend",
            (Intent(title, partial(_restore_all, shrunk=shrunk, reviewed=dict(known.reviewed)), kind="restore"),),
            () if is_file else tuple(Place(change.path) for change in shrunk.changes if change.after is not None),
            about=" ".join(f"{change.path} {len(change.before or b'')}" for change in shrunk.changes),
            weight=shrunk.lost / shrunk.size,
            view="changes",
            proof=tuple(_proof(shrunk)),
        )


def _proof(shrunk: Shrunk) -> Iterator[str]:
    yield f"memtend's copy has {shrunk.size:,} bytes, of which {shrunk.lost:,} are gone."
    for kind, verb in (("deleted", "Deleted"), ("edited", "Cut down")):
        names = [change.path.rpartition("/")[2] for change in shrunk.changes if change.kind == kind]
        if names and shrunk.changes[0].path != shrunk.path:
            yield f"{verb}: {listed(names)}."
    yield "`memtend changes` (C in the app) shows what went, to keep or restore."


def _restore_all(edits: Edits, shrunk: Shrunk, reviewed: dict[str, bytes]) -> None:
    # An index comes first, so that the memories find their entries in it.
    for change in sorted(shrunk.changes, key=lambda change: not change.path.endswith(f"/{INDEX_NAME}")):
        edits.settle()
        restore(edits, change, reviewed)


RULE = Rule(
    "shrank",
    Severity.WARNING,
    harm=95,
    summary="A store or file lost a quarter of its text outside memtend",
    why="An agent that rewrites or consolidates its memory can drop facts without a word. "
    "memtend keeps the earlier text until you have reviewed the change.",
    check=check,
    needs=(Need.SHRINKAGE,),
)
