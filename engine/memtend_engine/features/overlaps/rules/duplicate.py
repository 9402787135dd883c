from collections.abc import Iterator

from memtend_engine.features.overlaps.conflicts import disputed_pairs
from memtend_engine.features.overlaps.findings import of_entries, of_files
from memtend_engine.features.overlaps.repeated_entries import repeated_entries
from memtend_engine.matching.alike_files import alike_files
from memtend_engine.model import Finding, Rule, Severity, Snapshot


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for pair in alike_files(snapshot):
        if (pair.is_sure or pair.is_likely) and frozenset((pair.a.path, pair.b.path)) not in disputed_pairs(snapshot):
            yield of_files(snapshot, pair)
    yield from (of_entries(snapshot, twins) for twins in repeated_entries(snapshot) if twins.is_sure or twins.is_likely)


RULE = Rule(
    "duplicate",
    Severity.WARNING,
    harm=45,
    summary="Two memories, or two lines, say the same thing",
    why="Copies take room in what loads, and drift apart when only one is updated.",
    check=check,
    slow=True,
)
