"""Groups of memories that are about one thing, and so are worth reviewing or merging together."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from memtend_engine.matching.alike_files import alike_files
from memtend_engine.matching.candidates import vocabulary
from memtend_engine.matching.scope import why_apart
from memtend_engine.memo import remembered
from memtend_engine.model import TYPES, Document, Role, Snapshot
from memtend_engine.reading.origin import is_own_text
from memtend_engine.reading.status import is_live
from memtend_engine.text.terms import terms, word_for

if TYPE_CHECKING:
    from networkx import Graph

_LEAST_SCORE = 45
_LARGEST = 8
_FEWEST_BY_NAME = 3
_SCORE_STEP = 3
_TITLE_WORDS = 3


class Topic(NamedTuple):
    """`title` is the words that its memories have in common. `paths` begin with the most central one."""

    title: str
    paths: tuple[str, ...]


@remembered
def topics(snapshot: Snapshot) -> list[Topic]:
    """Largest first. A memory is in one topic at most, and a topic stays within one store."""
    import networkx

    graph: networkx.Graph[str] = networkx.Graph()
    for a, b, score, *_ in alike_files(snapshot):
        is_fit = a.role is b.role is Role.MEMORY and a.store == b.store and not why_apart(snapshot, a, b)
        if score >= _LEAST_SCORE and is_fit and is_own_text(snapshot, a) and is_own_text(snapshot, b):
            graph.add_edge(a.path, b.path, score=score, weight=(score / 100) ** 2)
    found = []
    pending = [(graph, _LEAST_SCORE)]
    while pending:
        part, least = pending.pop()
        for members in networkx.community.louvain_communities(part, seed=0) if part.number_of_edges() else ():
            inner = _among(part, members, least)
            if len(members) > _LARGEST and least + _SCORE_STEP < 100:
                # Too many to review at once, so only the closer ties count.
                pending.append((_among(inner, members, least + _SCORE_STEP), least + _SCORE_STEP))
            elif len(members) > 1:
                paths = sorted(members, key=lambda path: (-inner.degree(path, weight="weight"), path))
                found.append(Topic(title_of(snapshot, [snapshot.documents[path] for path in paths]), tuple(paths)))
    found += _named_alike(snapshot, {path for topic in found for path in topic.paths})
    return sorted(found, key=lambda topic: (-len(topic.paths), topic.paths))


def _named_alike(snapshot: Snapshot, placed: set[str]) -> Iterator[Topic]:
    """Short memories share too few words to look alike. One word in each name and description ties them too."""
    by_word: dict[tuple[str, str], list[Document]] = {}
    kinds = set(terms(" ".join(TYPES)))
    for memory in sorted(snapshot.with_role(Role.MEMORY), key=lambda memory: memory.path):
        named = set(terms(memory.stem.replace("_", " "))).intersection(terms(memory.description)) - kinds
        if named and memory.path not in placed and is_live(snapshot, memory):
            for word in filter(str.isalpha, named.intersection(terms(memory.body))):
                by_word.setdefault((memory.folder, word), []).append(memory)
    taken: set[Document] = set()
    for (_, word), named_so in sorted(by_word.items(), key=lambda item: (-len(item[1]), item[0])):
        members = [memory for memory in named_so if memory not in taken]
        if _FEWEST_BY_NAME <= len(members) <= _LARGEST and vocabulary(snapshot).users[word] <= 2 * len(members):
            taken.update(members)
            yield Topic(title_of(snapshot, members), tuple(memory.path for memory in members))


def _among(graph: "Graph[str]", members: set[str], least: int) -> "Graph[str]":
    """Built in a fixed order, since the grouping depends on it."""
    part = type(graph)()
    ties = graph.edges(sorted(members), data=True)
    part.add_edges_from(tie for tie in ties if tie[1] in members and tie[2]["score"] >= least)
    return part


def title_of(snapshot: Snapshot, memories: list[Document]) -> str:
    labels = [f"{memory.stem.replace('_', ' ')} {memory.description}" for memory in memories]
    users = Counter(term for label in labels for term in dict.fromkeys(terms(label)))
    named = Counter(term for memory in memories for term in set(terms(memory.stem.replace("_", " "))))
    kinds, rarity = set(terms(" ".join(TYPES))), vocabulary(snapshot).rarity
    fit = [term for term in users if users[term] > 1 and term not in kinds and not term.isdigit()]
    best = sorted(fit, key=lambda term: -users[term] * (users[term] + named[term]) * rarity(term))[:_TITLE_WORDS]
    text = " ".join(labels)
    words = dict.fromkeys(word_for(term, text).lower() for term in sorted(best, key=fit.index))
    return ", ".join(words) or memories[0].name or memories[0].stem
