"""Links that lead nowhere: slips, dead paths, and wishes for a memory not yet written."""

import re
from typing import NamedTuple

from memtend_engine.matching.scores import in_series
from memtend_engine.memo import lazy, remembered
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot, is_within
from memtend_engine.store.resolver import Edge, edges, resolver, without_type
from memtend_engine.text.links import Link, unquote_target
from memtend_engine.text.words import fold

_TEMPLATE = re.compile(r"""[{}<>$*…="]|\.\.\.|^[:!-]|YYYY|\bNNN|XXX|(?:^|/)path/to/""")
_FILE_LIKE = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,7}$|^\.{1,2}/.*/$")
_ATTACHMENT = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|canvas|base|excalidraw)$")
# What people write when they explain the syntax.
_EXAMPLE = re.compile(r"(?:(?:their|other|some|my|wiki)-?)?(?:(?:link|name|slug|page|note|file|title|foo|x)s?-?){1,2}")
_SHORTEST = 5
_END = 2


class Dangling(NamedTuple):
    """`meant` is the file that the link narrowly misses."""

    source: Document
    link: Link
    meant: str | None

    @property
    def is_wish(self) -> bool:
        return self.link.kind != "markdown" and self.meant is None

    @property
    def name(self) -> str:
        return unquote_target(self.link.target).removesuffix(".md")

    @property
    def key(self) -> str:
        """The same for every spelling of one missing name."""
        return without_type(fold(self.name.rpartition("/")[2]))


@remembered
def dangling(snapshot: Snapshot) -> list[Dangling]:
    near = _NearNames(snapshot)
    return [
        Dangling(edge.source, edge.link, near.meant(edge.source, edge.link))
        for edge in edges(snapshot)
        if edge.target is None and _is_meant_to_resolve(edge)
    ]


def _is_meant_to_resolve(edge: Edge) -> bool:
    source, link = edge.source, edge.link
    if _TEMPLATE.search(link.target) or not any(map(str.isalpha, link.target)):
        return False
    if link.kind == "markdown":
        path = unquote_target(link.target)
        return bool(_FILE_LIKE.search(path)) and not _EXAMPLE.fullmatch(fold(path.removesuffix(".md")))
    if source.role not in KNOWLEDGE or _ATTACHMENT.search(link.target):
        return False
    is_shell_test = link.kind == "wiki" and source.text[link.start + 2] == " " and " " in link.target
    return not is_shell_test and not _EXAMPLE.fullmatch(fold(link.target))


class _NearNames:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._slips: dict[str, list[Document]] = {}

    def meant(self, source: Document, link: Link) -> str | None:
        """The one file that fits; a choice between several is no evidence."""
        name = unquote_target(link.target).rpartition("/")[2]
        if link.kind == "markdown":
            if not name.endswith(".md"):
                return None
            if moved := self._moved(source, name):
                return moved
        bare = without_type(fold(name.removesuffix(".md")))
        if bare not in self._slips:
            self._slips[bare] = self._one_slip_from(bare)
        found = {document.path for document in self._slips[bare] if document is not source}
        own = {path for path in found if is_within(path, source.store.path)} or found
        return own.pop() if len(own) == 1 else None

    def _moved(self, source: Document, name: str) -> str | None:
        path = resolver(self._snapshot).find_name(source.store, name)
        document = self._snapshot.find(path or "")
        is_telling = name.lower() not in ("readme.md", "index.md", "memory.md")
        return path if document and document.role in KNOWLEDGE and document is not source and is_telling else None

    def _one_slip_from(self, name: str) -> list[Document]:
        alike = [*self._by_end.get(name[:_END] + "<", ()), *self._by_end.get(">" + name[-_END:], ())]
        alike = [(other, document) for other, document in alike if -1 <= len(other) - len(name) <= 1]
        if len(name) < _SHORTEST or not alike:
            return []
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found = process.extract(name, [other for other, _ in alike], scorer=OSA.distance, score_cutoff=1, limit=None)
        return [alike[position][1] for other, _, position in found if not in_series(name, other)]

    @lazy
    def _by_end(self) -> dict[str, list[tuple[str, Document]]]:
        """One slip leaves a name's start or its end intact, so only those buckets need comparing."""
        buckets: dict[str, list[tuple[str, Document]]] = {}
        for document in self._snapshot.with_role(*sorted(KNOWLEDGE - {Role.AGENT})):
            for written in {document.stem, document.name}:
                name = without_type(fold(written))
                buckets.setdefault(name[:_END] + "<", []).append((name, document))
                buckets.setdefault(">" + name[-_END:], []).append((name, document))
        return buckets


@remembered
def wishes(snapshot: Snapshot) -> dict[str, list[Dangling]]:
    """The links to each unwritten memory, the most wanted first."""
    found: dict[str, list[Dangling]] = {}
    for item in dangling(snapshot):
        if item.is_wish:
            found.setdefault(item.key, []).append(item)
    return dict(sorted(found.items(), key=lambda pair: (-len({item.source for item in pair[1]}), pair[0])))
