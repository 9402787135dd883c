from collections.abc import Iterator

from memtend_engine.features.overlaps.conflicts import dispute_between
from memtend_engine.features.overlaps.listing import of_entries, of_files
from memtend_engine.features.overlaps.repeats import repeated_entries
from memtend_engine.findings import Finding, Need, Rule, Severity
from memtend_engine.matching.alike_files import Likeness, alike_files
from memtend_engine.model import Document, Snapshot
from memtend_engine.text.words import listed


def _causes(pairs: list[Likeness]) -> dict[Document, str]:
    """For each file, a sentence that names all those it is tied to. It makes their findings one row."""
    groups: dict[Document, list[Document]] = {}
    for pair in pairs:
        smaller, larger = sorted((groups.setdefault(d, [d]) for d in (pair.a, pair.b)), key=len)
        if smaller is not larger:
            larger += smaller
            groups.update(dict.fromkeys(smaller, larger))
    named = {}
    for group in {id(group): group for group in groups.values()}.values():
        names = listed(sorted(document.file_name for document in group), 2)
        named.update(dict.fromkeys(group, f"{names} say the same thing"))
    return named


def check(snapshot: Snapshot) -> Iterator[Finding]:
    pairs = [pair for pair in alike_files(snapshot) if pair.is_sure or pair.is_likely]
    pairs = [pair for pair in pairs if not dispute_between(snapshot, pair.a.path, pair.b.path)]
    causes = _causes([pair for pair in pairs if pair.is_sure])
    for pair in pairs:
        cause = causes[pair.a] if pair.is_sure else "Some memories may say the same as another"
        yield of_files(snapshot, pair)._replace(cause=cause)
    yield from (of_entries(snapshot, twins) for twins in repeated_entries(snapshot))


RULE = Rule(
    "duplicate",
    Severity.WARNING,
    harm=45,
    summary="Two memories, or two lines, say the same thing",
    why="Copies take room in what loads, and drift apart when only one is updated.",
    check=check,
    needs=(Need.CONFIRMATIONS, Need.REPOSITORY),
)
