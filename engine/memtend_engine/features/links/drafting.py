"""Help for a text that is being typed: its likely duplicate, link completion, and the link at the cursor."""

from typing import TYPE_CHECKING

from memtend_engine.matching.scores import spelling_score
from memtend_engine.matching.searching import search
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.store.resolving import resolver
from memtend_engine.text.links import find_links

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

    matches = same_as(draft) if draft.role in (Role.MEMORY, Role.PAGE) else []
    if before and draft.role in (Role.MEMORY, Role.PAGE):
        # A fact added to a longer file hardly changes what the file as a whole is like.
        had = {sentence.text for sentence in sentences(before)}
        added = [s.text for s in sentences(draft) if s.text not in had and s.block.kind not in ("verbatim", "heading")]
        for text in added[:_MOST_ADDED]:
            alike = similar_to(snapshot, text, exclude=[draft.path])
            if not any(match.is_same for match in alike) or _rewords(text, had):
                continue
            matches += [m for m in alike if m.is_same and snapshot.documents[m.path].role is not Role.INDEX]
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
