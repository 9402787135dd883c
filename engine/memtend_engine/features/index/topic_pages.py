"""Sorting what leaves an index onto topic pages, and naming each page and what it covers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from math import log, sqrt
from typing import NamedTuple

from memtend_engine.features.index.block_edits import ASIDE, subject_of
from memtend_engine.features.index.content_blocks import NOTES_HEADING
from memtend_engine.features.index.pieces import Piece, continued, page_lines
from memtend_engine.memo import lazy, lazy_pattern
from memtend_engine.model import TOPIC_MARK, TYPES, Document, Role, joined
from memtend_engine.plans import Edits
from memtend_engine.store.customs import habits
from memtend_engine.store.index_entries import pointers_in
from memtend_engine.store.index_places import PAGES_HEADING
from memtend_engine.text.index import HOOK_LIMIT, LIST_ITEM, LineKind, format_entry
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.terms import terms, word_for
from memtend_engine.text.word_lists import BUILT, DONE, OPEN, ORDER
from memtend_engine.text.words import fold, listed, shorten, slug

Note = tuple[Piece, ...]
"""Pieces that leave together: one entry, or the text under one heading."""

OTHER = "Other notes"
_FEWEST_NOTES = 3
_FEWEST_LINES = 8
_FEWEST_FOR_ONE_WORD = 6
_MOST_NOTES = 50
_TIES = 4
_TITLE_WORDS = 3
_LONGEST_TITLE = 60
_MARKS = lazy_pattern(r"^[^\w#.]+|\*\*\s*[A-Z]+\s*\*\*|[*`⭐]")
_REFERENCE = lazy_pattern(r"\[\^[^\[\]]+\]|\[([^\[\]]+)\]\[[^\[\]]*\]")
_CLAUSE_END = lazy_pattern(r"\s[—–·-]\s|[:;.]\s")
_LONGEST_NAME = 48
_LONGEST_ACRONYM = 4
_NO_SUBJECT = "|".join(
    (*TYPES, BUILT, DONE, OPEN, ORDER, "active|new|see|note|fix|issue|batch|phase|stage|update|real|detail")
)


class Page(NamedTuple):
    title: str
    is_titled: bool
    """Whether the index's own heading names it, so that it needs no other."""
    notes: list[Note]


class Topics:
    """`linked` holds the pages that the index has already, by the title that it gives them."""

    def __init__(self, edits: Edits, index: Document, notes: Sequence[Note], most: int) -> None:
        self._edits, self._index, self._notes, self._most = edits, index, notes, most
        targets = ((p.line.title, edits.find(p.target or "")) for p in pointers_in(edits.snapshot, index))
        self.linked = {title: page for title, page in targets if page and page.is_topic_page}
        self._generic = set(terms(_NO_SUBJECT.replace("|", " ")))

    def pages(self, notes: Sequence[Note], most: int) -> list[Page]:
        """By the owner's headings, else by community. What would make too small a page shares the last one."""
        under = Counter(title for note in notes for title in self._headings(note))
        headed: dict[str, list[Note]] = {}
        for note in notes:
            fit = (title for title in self._headings(note) if under[title] <= _MOST_NOTES or title in self.linked)
            headed.setdefault(next(fit, ""), []).append(note)
        rest, least = headed.pop("", []), _size(notes) / most / 3
        pages = [Page(title, True, headed.pop(title)) for title in self.linked if title in headed]
        room = most - 1 - len(self.linked)
        for title, group in sorted(headed.items(), key=lambda item: -_size(item[1])):
            if room > 0 and _size(group) >= least and (len(group) >= _FEWEST_NOTES or _size(group) >= _FEWEST_LINES):
                pages, room = [*pages, Page(title, True, group)], room - 1
            else:
                rest += group
        pages.sort(key=lambda page: min(note[0].lines.start for note in page.notes))
        return pages + self._by_subject(rest, room, {page.title for page in pages})

    def _by_subject(self, notes: list[Note], room: int, taken: set[str]) -> list[Page]:
        known = {title: set(terms(title)) - self._generic for title in self.linked if title != OTHER}
        pages: dict[str, list[Note]] = {}
        groups: dict[int, list[Note]] = {}
        for note in notes:
            if title := next((title for title, words in known.items() if words & self._named[note]), None):
                pages.setdefault(title, []).append(note)
            else:
                groups.setdefault(self._communities[note] if room > 0 else 0, []).append(note)
        for n, group in enumerate(sorted(groups.values(), key=len, reverse=True)):
            title, words = self._title(group) if n < room else ("", set())
            for note in group:
                is_covered = words & self._said[note] and title not in taken - {*self.linked}
                pages.setdefault(title if is_covered else OTHER, []).append(note)
        return [Page(title, False, pages[title]) for title in sorted(pages, key=lambda title: title == OTHER)]

    def _headings(self, note: Note) -> list[str]:
        lines = (self._index.index_lines[part.start] for part in note[0].above)
        titles = (_plain(ASIDE.sub("", line.title)) for line in lines if line.kind is LineKind.HEADING)
        own = (title for title in titles if title not in (PAGES_HEADING, NOTES_HEADING))
        shortened = (title if len(title) <= _LONGEST_TITLE else _short(title) for title in own)
        return [re.sub(r"^[a-z](?=[a-z]* )", lambda first: first[0].upper(), title) for title in shortened]

    @lazy
    def _labels(self) -> Mapping[Note, str]:
        """What each note is called: its entry's title, the heading of its text, or else its opening words."""
        found = {}
        for note in self._notes:
            first, headings = self._index.index_lines[note[0].lines.start], self._headings(note)
            heading = self._index.index_lines[note[0].above[-1].start].title if headings else ""
            opening = LIST_ITEM.sub("", first.text, count=1)
            found[note] = _plain(first.title if first.entries else heading or opening).removesuffix(".md")
            found[note] = found[note] if " " in found[note] else found[note].replace("_", " ")
        return found

    @lazy
    def _named(self) -> Mapping[Note, set[str]]:
        return {note: self._words(_short(label)) for note, label in self._labels.items()}

    @lazy
    def _said(self) -> Mapping[Note, set[str]]:
        return {note: self._words(self._index.lines[note[0].lines.start]) | own for note, own in self._named.items()}

    def _words(self, text: str) -> set[str]:
        return {term for term in terms(text) if term.isalpha() and len(term) > 2} - self._generic

    @lazy
    def _users(self) -> Counter[str]:
        return Counter(word for words in self._named.values() for word in words)

    @lazy
    def _communities(self) -> Mapping[Note, int]:
        """Each note is tied to its most telling words, of those that other notes have in their names."""
        import networkx

        graph: networkx.Graph[int] = networkx.Graph()
        count, users = len(self._notes), self._users
        nodes = {word: count + n for n, word in enumerate(sorted(users)) if 1 < users[word] <= max(count / 3, 3)}
        graph.add_nodes_from(range(count))
        for n, note in enumerate(self._notes):
            said = sorted(word for word in self._said[note] if word in nodes)
            weights = {w: log(users[w]) * (4 if w in self._named[note] else 1) for w in said}
            best = sorted(weights, key=weights.__getitem__, reverse=True)[:_TIES]
            graph.add_weighted_edges_from((n, nodes[word], weights[word]) for word in best)
        resolution = min(1, self._most / sqrt(count))
        found = networkx.community.louvain_communities(graph, resolution=resolution, threshold=0.01, seed=0)
        return {self._notes[n]: number for number, members in enumerate(found) for n in members if n < count}

    def _title(self, notes: list[Note]) -> tuple[str, set[str]]:
        """And its words. Each is in the names of several notes that the words before it leave out."""
        chosen: dict[str, str] = {}
        total = len(notes)
        while len(chosen) < _TITLE_WORDS:
            counts = Counter(word for note in notes for word in sorted(self._named[note]))
            shared = (word for word in counts if counts[word] >= _FEWEST_NOTES - bool(chosen))
            if not (word := max(shared, key=lambda word: counts[word] ** 2 / sqrt(self._users[word]), default="")):
                break
            spellings = [word_for(word, self._labels[note]) for note in notes if word in self._named[note]][
                :_MOST_NOTES
            ]
            best = max(spellings, key=lambda spelling: (spelling.islower(), not spelling.isupper()))
            chosen[word] = best.lower() if best.istitle() or (best.isupper() and best[_LONGEST_ACRONYM:]) else best
            notes = [note for note in notes if word not in self._named[note]]
        if len(chosen) == 1 and total - len(notes) < _FEWEST_FOR_ONE_WORD:  # a few may share a word by chance
            return "", set()
        title = listed([*chosen.values()])
        return title[:1].upper() + title[1:], set(chosen)

    def pointer(self, page: Page, path: str) -> str:
        """Its summary names the notes that matter most, as many as fit. One section is told by how its parts open."""
        labels = [self._labels[note] for note in reversed(page.notes)]
        names = [name for name in dict.fromkeys(map(_short, labels)) if name and fold(name) != fold(_short(page.title))]
        firsts = (self._index.lines[piece.lines.start] for note in page.notes for piece in note)
        names = names or [*dict.fromkeys(_short(_plain(LIST_ITEM.sub("", text, count=1))) for text in firsts)]
        count = next((n for n in range(1, len(names)) if len("; ".join(names[: n + 1])) > HOOK_LIMIT - 10), len(names))
        hook = "; ".join(names[:count] + ["and more"] * bool(names[count:]))
        return format_entry(page.title, path.rpartition("/")[2], hook)

    def path_for(self, page: Page) -> str:
        return joined(self._index.folder, f"{self._stem(page)}.md")

    def _stem(self, page: Page) -> str:
        stem = slug(f"index {re.sub(r' and |,', ' ', subject_of(page.title))}", 6)
        return stem.replace("-", "_") if habits(self._edits.snapshot, self._index.store).snake_case else stem

    def write(self, page: Page) -> list[str]:
        """Returns the line that the index needs for it, if it is new."""
        edits, index = self._edits, self._index
        pieces = [_without_our_headings(index, piece) for note in page.notes for piece in note]
        title = [] if page.is_titled else [f"# {page.title}", ""]
        if old := self.linked.get(page.title):
            edits.write(old.path, continued(edits.document(old.path), index, pieces, title))
            return []
        path = edits.free_path(index.folder, self._stem(page))
        opening = f"{TOPIC_MARK}v1: this page is part of the index, {index.file_name} -->"
        ending = "\r\n" if b"\r\n" in index.raw else "\n"
        edits.create(path, ending.join([opening, *title, *page_lines(index, pieces), ""]), Role.INDEX, index.store)
        return [self.pointer(page, path)]


def _without_our_headings(index: Document, piece: Piece) -> Piece:
    ours = (PAGES_HEADING, NOTES_HEADING)
    return piece._replace(above=tuple(p for p in piece.above if index.index_lines[p.start].title not in ours))


def _size(notes: Sequence[Note]) -> int:
    return sum(len(piece.lines) for note in notes for piece in note)


def _plain(text: str) -> str:
    return _MARKS.sub("", _MARKS.sub("", _REFERENCE.sub(r"\1", as_inert_text(text)))).strip()


def _short(label: str) -> str:
    """Its first clause that is more than a tag or a date."""
    clauses = _CLAUSE_END.split(ASIDE.sub("", label))
    name = next((clause for clause in clauses if len(re.findall(r"[^\W\d_]{2,}", clause)) > 1), label)
    return shorten(name, _LONGEST_NAME).rstrip(".,:;")
