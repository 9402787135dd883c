"""Help while writing a memory: its likely duplicate, what it might link to, and the link at the cursor."""

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from memtend_engine.features.links.graph import link_graph
from memtend_engine.matching.already_written import similar_to
from memtend_engine.matching.scores import spelling_score
from memtend_engine.matching.searching import search
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.reading.status import is_retired, status_of
from memtend_engine.store.resolving import resolver
from memtend_engine.text.links import find_links
from memtend_engine.text.words import counted, fold

if TYPE_CHECKING:
    from memtend_engine.matching.already_written import Match


_MOST_ADDED = 20
_OPEN_LINK = lazy_pattern(r"\[\[([^\[\]|#]{0,80})$")


def new_duplicate(snapshot: Snapshot, before: Document | None, draft: Document) -> "Match | None":
    """A place that already says what the draft says, unless it did before this edit too."""
    from memtend_engine.matching.already_written import similar_to
    from memtend_engine.matching.passages import sentences

    def same_as(document: Document) -> list["Match"]:
        return [match for match in similar_to(snapshot, document.text, exclude=[draft.path]) if match.is_same]

    if draft.role not in (Role.MEMORY, Role.PAGE):
        return None
    matches = same_as(draft)
    if before:
        # A fact added to a longer file hardly changes what the file as a whole is like.
        had = {sentence.text for sentence in sentences(before)}
        added = [s.text for s in sentences(draft) if s.text not in had and s.block.kind not in ("verbatim", "heading")]
        for text in added[:_MOST_ADDED]:
            same = [match for match in similar_to(snapshot, text, exclude=[draft.path]) if match.is_same]
            if same and not _rewords(text, had):
                matches += [match for match in same if snapshot.documents[match.path].role is not Role.INDEX]
    known = {match.path for match in same_as(before)} if before and matches else set()
    return next((match for match in matches if match.path not in known), None)


def _rewords(text: str, earlier: set[str]) -> bool:
    return any(spelling_score(text, other) >= 80 for other in earlier)


def open_link(before_cursor: str) -> str | None:
    """What has been typed of a `[[link]]` that is not closed yet."""
    match = _OPEN_LINK.search(before_cursor[-100:])
    return match[1] if match else None


def completions(snapshot: Snapshot, source: Document, typed: str, limit: int) -> list[Document]:
    others = [document for document in snapshot.with_role(*KNOWLEDGE) if document.path != source.path]
    starting = [document for document in others if document.stem.casefold().startswith(typed.casefold())]
    starting.sort(key=lambda document: document.store != source.store)
    found = starting if len(starting) >= limit else [*starting, *search(others, typed)]
    return list(dict.fromkeys(found))[:limit]


def link_target_at(snapshot: Snapshot, source: Document, line: str, column: int) -> str | None:
    """Where the link under the cursor leads, or else the line's nearest link."""
    links = sorted(find_links(line), key=lambda link: max(link.start - column, column - link.end, 0))
    return resolver(snapshot).resolve(source, links[0]) if links else None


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
