"""Links that lead nowhere: slips, dead paths, and wishes for a memory not yet written."""

from typing import NamedTuple

from memtend_engine.matching.scores import in_series
from memtend_engine.memo import lazy, lazy_pattern, remembered
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot, StoreKind, is_within
from memtend_engine.model.evidence import Removal
from memtend_engine.store.repairs import Repair, is_ignored, removal_of, repair_for
from memtend_engine.store.resolving import Edge, edges, name_key, without_type
from memtend_engine.text.links import Link, unquote_target
from memtend_engine.text.words import fold

_TEMPLATE = lazy_pattern(r"""[{}<>$*…="]|\.\.\.|^[:!-]|YYYY|\bNNN|XXX|(?:^|/)path/to/""")
_FILE_LIKE = lazy_pattern(r"\.[A-Za-z][A-Za-z0-9]{0,7}$|^\.{1,2}/.*/$")
_ATTACHMENT = lazy_pattern(r"(?i)\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|canvas|base|excalidraw)$")
# What people write when they explain the syntax.
_EXAMPLE = lazy_pattern(
    r"(?:(?:their|other|some|my|wiki)-?)?(?:(?:link|name|slug|page|note|file|title|foo|x)s?-?){1,2}"
)
_SHORTEST = 5
_END = 2


class Dangling(NamedTuple):
    """`removal` is git's record of the file that the link once reached."""

    source: Document
    link: Link
    repair: Repair | None
    removal: Removal | None = None

    @property
    def meant(self) -> str | None:
        """The file that the link narrowly misses."""
        return self.repair.path if self.repair else None

    @property
    def is_wish(self) -> bool:
        return self.link.kind != "markdown" and self.repair is None and self.removal is None

    @property
    def name(self) -> str:
        return unquote_target(self.link.target).removesuffix(".md")

    @property
    def stem(self) -> str:
        """For the file that it asks for. A Markdown link reaches only the exact name; the others find a folded one."""
        title = self.name.rpartition("/")[2]
        is_exact = self.link.kind == "markdown" or self.source.store.kind is StoreKind.WIKI
        return title if is_exact or " " not in title else fold(title)

    @property
    def key(self) -> str:
        """The same for every spelling of one missing name."""
        return name_key(self.link.target)


@remembered
def dangling(snapshot: Snapshot) -> list[Dangling]:
    near = _NearNames(snapshot)
    found = []
    for edge in edges(snapshot):
        source, link, target = edge
        if target is None and _is_meant_to_resolve(edge) and not is_ignored(snapshot, source, link):
            removal = removal_of(snapshot, source, link)
            repair = repair_for(snapshot, source, link) or (None if removal else near.meant(source, link))
            found.append(Dangling(source, link, repair, removal))
    return found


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


def _is_one_slip(a: str, b: str) -> bool:
    """At most a letter added, dropped or changed, or two neighbours swapped. Loading rapidfuzz would take longer."""
    half = len(a) // 2
    if not b.startswith(a[:half]) and not b.endswith(a[half + 1 :]):
        return False
    while a and a[:1] == b[:1]:
        a, b = a[1:], b[1:]
    return a[1:] in (b, b[1:]) or a == b[1:] or a == b[:2][::-1] + b[2:]


class _NearNames:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._slips: dict[str, list[Document]] = {}

    def meant(self, source: Document, link: Link) -> Repair | None:
        """The one file that fits; a choice between several is no evidence."""
        if link.kind == "markdown" and not link.target.endswith(".md"):
            return None
        bare = name_key(link.target)
        if bare not in self._slips:
            self._slips[bare] = self._one_slip_from(bare)
        found = {document.path for document in self._slips[bare] if document is not source}
        own = {path for path in found if is_within(path, source.store.path)}
        if len(own or found) != 1 or bare in ("readme", "index", "memory"):
            return None
        [path] = own or found
        is_sure = (
            bool(own)
            and source.role in KNOWLEDGE
            and (link.kind != "markdown" or "/" not in link.target.removeprefix("./"))
        )
        return Repair(path, is_sure, f"Only {self._snapshot.project.short(path)} has a name within one letter of it.")

    def _one_slip_from(self, name: str) -> list[Document]:
        if len(name) < _SHORTEST:
            return []
        ends, lengths = (name[:_END] + "<", ">" + name[-_END:]), range(len(name) - 1, len(name) + 2)
        alike = [each for end in ends for length in lengths for each in self._by_end.get((end, length), ())]
        return [document for other, document in alike if _is_one_slip(name, other) and not in_series(name, other)]

    @lazy
    def _by_end(self) -> dict[tuple[str, int], list[tuple[str, Document]]]:
        """One slip leaves a name's start or its end intact, and its length within one, so few need comparing."""
        buckets: dict[tuple[str, int], list[tuple[str, Document]]] = {}
        for document in self._snapshot.with_role(*sorted(KNOWLEDGE - {Role.AGENT})):
            for written in {document.stem, document.name}:
                name = without_type(fold(written))
                buckets.setdefault((name[:_END] + "<", len(name)), []).append((name, document))
                buckets.setdefault((">" + name[-_END:], len(name)), []).append((name, document))
        return buckets


@remembered
def wishes(snapshot: Snapshot) -> dict[str, list[Dangling]]:
    """The links to each unwritten memory, the most wanted first."""
    found: dict[str, list[Dangling]] = {}
    for item in dangling(snapshot):
        if item.is_wish:
            found.setdefault(item.key, []).append(item)
    return dict(sorted(found.items(), key=lambda pair: (-len({item.source for item in pair[1]}), pair[0])))
