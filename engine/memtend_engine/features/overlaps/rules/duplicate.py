from collections.abc import Iterator

from memtend_engine.features.overlaps.conflicts import disputed_pairs
from memtend_engine.features.overlaps.merge import merging
from memtend_engine.features.overlaps.repeated_entries import Twins, repeated_entries
from memtend_engine.features.overlaps.restate import removal
from memtend_engine.matching.alike_files import Likeness, alike_files
from memtend_engine.model.document import Document
from memtend_engine.model.finding import Finding, Place, Rule, Severity
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.store.age import changed_at
from memtend_engine.store.entries import priority_of
from memtend_engine.store.resolver import cited_by
from memtend_engine.store.supersede import superseding
from memtend_engine.text.index import rank
from memtend_engine.text.words import shorten


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for pair in alike_files(snapshot):
        if pair.is_sure and frozenset((pair.a.path, pair.b.path)) not in disputed_pairs(snapshot):
            yield of_files(snapshot, pair)
    yield from (of_entries(twins) for twins in repeated_entries(snapshot) if twins.is_sure)


def keep_and_other(snapshot: Snapshot, pair: Likeness) -> tuple[Document, Document]:
    """The better survivor is starred, more cited or longer, so that less has to move."""

    def claim(document: Document) -> tuple[int, ...]:
        citers = cited_by(snapshot).get(document.path, ())
        return rank(priority_of(snapshot, document.path)), -len(citers), -len(document.body)

    return (pair.a, pair.b) if claim(pair.a) <= claim(pair.b) else (pair.b, pair.a)


def of_files(snapshot: Snapshot, pair: Likeness) -> Finding:
    a, b = pair.a, pair.b
    keep, other = keep_and_other(snapshot, pair)
    older, newer = sorted((other, keep), key=lambda document: changed_at(snapshot, document))
    name = b.file_name if a.folder == b.folder else snapshot.project.short(b.path)
    return Finding(
        a.path,
        1,
        snapshot.project.short(b.path),
        f"{pair.score:.0f}% like {name}",
        (merging(keep.path, other.path), merging(other.path, keep.path), superseding(older.path, newer.path)),
        (Place(b.path),),
        about=f"{a.body}\0{b.body}",
        weight=pair.score / 50,
        view="dupes",
    )


def of_entries(twins: Twins) -> Finding:
    fuller, lesser = twins.fuller, twins.lesser
    where = "line " if fuller.path == lesser.path else f"{fuller.path.rpartition('/')[2]}:"
    return Finding(
        lesser.path,
        lesser.line,
        shorten(lesser.text, 80),
        f"“{shorten(lesser.text, 48)}” is also at {where}{fuller.line}",
        tuple(removal(x.path, x.text, x.line, (y.path, y.text)) for x, y in ((lesser, fuller), (fuller, lesser))),
        (Place(fuller.path, fuller.line),),
        about=f"{fuller.text}\0{lesser.text}",
        view="dupes",
    )


RULE = Rule(
    "duplicate",
    Severity.WARNING,
    harm=45,
    summary="Two memories or entries say the same thing",
    why="Copies take room in what loads, and drift apart when only one is updated.",
    check=check,
    slow=True,
)
