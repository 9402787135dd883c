"""Which memories one might link to."""

from collections import Counter
from typing import NamedTuple

from memtend_engine.features.links.graph import link_graph
from memtend_engine.matching.already_written import similar_to
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.status import is_retired, status_of
from memtend_engine.text.words import counted, fold

_NAMED = 100
_CITES_IT = 25
_PER_NEIGHBOUR = 12


class LinkSuggestion(NamedTuple):
    """`reason` is empty where nothing speaks for the choice."""

    document: Document
    reason: str


def related_to(snapshot: Snapshot, source: Document, *, unlinked: bool = False) -> list[LinkSuggestion]:
    """Every other memory and page, the most closely related first. Retired ones come last."""
    graph = link_graph(snapshot)
    cites, citers = graph.cites.get(source.path, {}), graph.citers.get(source.path, {})
    others = [
        document
        for document in snapshot.with_role(Role.MEMORY, Role.PAGE, Role.NOTE)
        if document.path != source.path and not (unlinked and document.path in cites)
    ]
    evidence: dict[str, list[tuple[int, str]]] = {}
    prose = f"-{fold(source.body[:20_000])}-"
    for document in others:
        name = fold(document.stem)
        if "-" in name and document.path not in cites and f"-{name}-" in prose:
            evidence.setdefault(document.path, []).append((_NAMED, "named in the text"))
    for match in similar_to(snapshot, source.text, exclude=(source.path,), limit=12):
        evidence.setdefault(match.path, []).append((match.score, f"{match.score}% alike"))
    for path in citers:
        evidence.setdefault(path, []).append((_CITES_IT, "cites it"))
    shared = Counter(
        far for near in {*cites, *citers} for far in {*graph.cites.get(near, ()), *graph.citers.get(near, ())}
    )
    for path, count in shared.items():
        evidence.setdefault(path, []).append((_PER_NEIGHBOUR * count, counted(count, "shared neighbour")))

    def position(document: Document) -> tuple[bool, int, bool, str]:
        score = sum(points for points, _ in evidence.get(document.path, ()))
        return is_retired(snapshot, document), -score, document.store != source.store, document.path

    return [
        LinkSuggestion(
            d, status_of(snapshot, d) if is_retired(snapshot, d) else max(evidence.get(d.path, [(0, "")]))[1]
        )
        for d in sorted(others, key=position)
    ]
