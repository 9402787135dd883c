"""All that a file says, piece by piece, each with the heading and the lead-ins that give it its meaning."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from memtend_engine.matching.paraphrase import comparable_words
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role
from memtend_engine.store.archive_record import record_of
from memtend_engine.text.index import STARS, LineKind
from memtend_engine.text.lines import splice
from memtend_engine.text.links import find_links
from memtend_engine.text.outline import LABEL, Node, outline, placed, title_of, warnings_of
from memtend_engine.text.sentences import Sentence, sentences_of

Kind = Literal["sentence", "heading", "code", "description", "hook", "field", "file"]
LINK = "alink"
"""Stands for any link among loose words."""
_FILE_NAME = lazy_pattern(r"(?<![\w./~@-])[\w.~@-]*+(?:/[\w./~@-]*+|(?<=\.md)|(?<=\.md\.))|\b[\w-]++\.[a-z]{1,5}\b")
_OUR_MARKER = lazy_pattern(r"<!-- /?memtend:(?:(?!-->).)*-->")
_MARKER = lazy_pattern(r"<!--(?:(?!-->).)*-->")
_ENTRY_COUNT = lazy_pattern(r" \(\d{1,3}(?: (?:entr|file|item|memor|note)\w+)?\)")
_ENTRY_EDGES = " \t—–:|·,;*-"
_TELLING_TITLE = 4


class Saying(NamedTuple):
    kind: Kind
    text: str
    line: int
    headings: tuple[str, ...] = ()
    """The outermost first, without the title of the whole file."""
    lead_ins: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Those that open its file or its section."""

    @property
    def context(self) -> tuple[str, ...]:
        return *self.warnings, *self.headings, *self.lead_ins

    @property
    def words(self) -> tuple[str, ...]:
        return comparable_words(self.text, self.kind == "code")

    @property
    def loose_words(self) -> tuple[str, ...]:
        return loose_words(self.text, self.kind == "code")


def loose_words(text: str, is_code: bool = False) -> tuple[str, ...]:
    """The words that are left as they are when a link is repointed or a file renamed."""
    text = unlinked(text)
    return comparable_words(_FILE_NAME.sub("file", text) if "/" in text or "." in text[:-1] else text, is_code)


def unlinked(text: str) -> str:
    return splice(text, [(link.start, link.end, f" {_label(link.label)} ") for link in find_links(text)])


def _label(label: str) -> str:
    return label if len(label.split()) >= _TELLING_TITLE else LINK


@remembered
def sayings(document: Document) -> list[Saying]:
    found = [
        Saying("description" if field.key == "description" else "field", field.text, field.line)
        for field in (*document.header.fields, *(document.header.second.fields if document.header.second else ()))
        if field.text
    ]
    if record := record_of(document):  # an archived memory keeps its index entries, to be restored with
        found += (Saying("field", " ".join(entry.lines), document.body_line) for entry in record.entries)
    text = document.text
    root = outline(text, document.header.end)
    title, is_one_text = title_of(root), document.role in (Role.MEMORY, Role.PAGE)
    contexts: dict[Node | None, tuple[tuple[str, ...], tuple[str, ...], list[Sentence]]] = {}
    for sentence, node, above in placed(text, root):
        if _OUR_MARKER.fullmatch(sentence.text) or (node.role == "label" and LABEL.fullmatch(node.words)):
            continue
        if document.role is Role.INDEX and document.index_lines[node.block.line - 1].kind is LineKind.ENTRY:
            found += _hooks(sentence)
            continue
        if (parent := above[-1] if above else None) not in contexts:
            sections = [root, *(n for n in above if n.role == "heading")] if is_one_text else []
            opening = [s for n in sections for w in warnings_of(n) for s in islice(sentences_of(text, w.block), 1)]
            contexts[parent] = *_context(text, [n for n in above if n is not title]), opening
        headings, lead_ins, opening = contexts[parent]
        warnings = tuple(warning.text for warning in opening if warning.start < sentence.start)
        kind: Kind = "heading" if node.role != "text" else "code" if node.block.kind == "verbatim" else "sentence"
        said = sentence.text
        if _MARKER.fullmatch(said):  # it opens or closes a block, whatever stands above it
            headings = lead_ins = warnings = ()
        elif document.role is Role.INDEX:  # the count in "Concepts (4)" follows the entries
            headings = tuple(_ENTRY_COUNT.sub("", heading) for heading in headings)
            said = _ENTRY_COUNT.sub("", said) if kind == "heading" else said
        found.append(Saying(kind, said, sentence.line, headings, lead_ins, warnings))
    return found


def _context(text: str, above: list[Node]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    headings = tuple(n.words for n in above if n.role != "text" and not LABEL.fullmatch(n.words))
    return headings, tuple([*sentences_of(text, n.block)][-1].text for n in above if n.is_lead_in and n.words.strip())


def _hooks(sentence: Sentence) -> Iterator[Saying]:
    """An index entry says what stands between its links. A title counts once it is more than a name."""
    links = find_links(sentence.text)
    marked = splice(sentence.text, [(k.start, k.end, "\0") for k in links])
    titles = (STARS.sub("", link.label) for link in links)
    for part in (*(title for title in titles if _label(title) == title), *marked.split("\0")):
        if any(map(str.isalnum, hook := STARS.sub("", part).strip(_ENTRY_EDGES))):
            yield Saying("hook", hook, sentence.line)
