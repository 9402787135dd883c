"""What joins two memories that no link does: a file of the project that both cite, or a topic."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from memtend_engine.matching.topics import topics
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, joined
from memtend_engine.model.repository import Fate
from memtend_engine.reading.citations import citing, mentions, repository_of
from memtend_engine.reading.origin import is_own_text
from memtend_engine.text.mentions import Mention, MentionKind, has_extension

_MOST_FOR_ALL_PAIRS = 8
Citations = dict[str, dict[str, list[Mention]]]


class Tie(NamedTuple):
    """`about` is the file's path, or the topic's words. The more files share it, the lower the `weight`."""

    a: str
    b: str
    kind: Literal["code", "topic"]
    about: str
    weight: float


@remembered
def cited_code(snapshot: Snapshot) -> Citations:
    """For each file of the project, where each live document names it. A file that moved is under its new path."""
    found: Citations = {}
    for document in sorted(citing(snapshot), key=lambda document: document.path):
        if document.role is not Role.INDEX and is_own_text(snapshot, document):
            for mention in mentions(document):
                if path := _file_meant(snapshot, document, mention):
                    found.setdefault(path, {}).setdefault(document.path, []).append(mention)
    return found


def _file_meant(snapshot: Snapshot, document: Document, mention: Mention) -> str | None:
    """A folder is too broad to be a tie, and a path that the repository never had may be an example."""
    fact = repository_of(snapshot).path_fact(document.folder, mention.name)
    is_file = has_extension(fact.path) or fact.changes
    if mention.kind is not MentionKind.PATH or not is_file or not (fact.exists or fact.commit):
        return None
    path = joined(snapshot.project.root, fact.moved_to if fact.moved_to and fact.fate is Fate.MOVED else fact.path)
    return None if snapshot.find(path) else path


@remembered
def ties_of(snapshot: Snapshot) -> list[Tie]:
    def among(paths: Sequence[str], kind: Literal["code", "topic"], about: str) -> Iterator[Tie]:
        # A crowd is tied to its first member only, so that the ties grow no faster than the citations.
        pairs = combinations(paths, 2) if len(paths) <= _MOST_FOR_ALL_PAIRS else ((paths[0], b) for b in paths[1:])
        return (Tie(a, b, kind, about, 1 / (len(paths) - 1)) for a, b in pairs)

    return [
        *(tie for path, citers in cited_code(snapshot).items() for tie in among(list(citers), "code", path)),
        *(tie for topic in topics(snapshot) for tie in among(topic.paths, "topic", topic.title)),
    ]
