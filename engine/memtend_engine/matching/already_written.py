"""Where a piece of text is already written down, in any layer."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from memtend_engine.matching.candidates import terms_of, vocabulary
from memtend_engine.matching.paraphrase import agrees, is_restated, says_otherwise, wording
from memtend_engine.matching.passages import passages_of, sentences
from memtend_engine.matching.scores import likeness
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.status import retired_lines
from memtend_engine.text.frontmatter import parse_header
from memtend_engine.text.sentences import find_sentences, first_sentence
from memtend_engine.text.terms import terms

_LEAST = 30
_SAME = 72
_FILES_READ = 25


class Match(NamedTuple):
    """`is_same` means that the place says it already; one that says the opposite scores high but is not."""

    path: str
    line: int
    score: int
    text: str
    is_same: bool


def similar_to(snapshot: Snapshot, text: str, *, exclude: Collection[str] = (), limit: int = 5) -> list[Match]:
    """The best place in each file, best first. `text` is a statement, or a whole memory with its header."""
    header = parse_header(text)
    body = text[header.end :]
    wanted = frozenset(terms(f"{header.get('description')}\n{body}"))
    known = vocabulary(snapshot)
    statements = [header.get("description"), *(sentence.text for sentence in find_sentences(body)[:8])]
    matches = []
    for document in known.sharing(wanted, _FILES_READ + len(exclude)):
        if document.path in exclude:
            continue
        places = [(likeness(known.rarity, wanted, found), line, quote) for line, quote, found in _places(document)]
        score, line, quote = max(places, key=lambda place: place[0], default=(0, 1, ""))
        if score >= _LEAST:
            is_same = score >= _SAME and len(wanted) > 1 and not any(says_otherwise(s, quote) for s in statements)
            is_same = is_same and (header.present or agrees(body, quote))
            matches.append(Match(document.path, line, score, quote, is_same))
    return sorted(matches, key=lambda match: (-match.score, match.path))[:limit]


def unsaid(text: str, known: str) -> list[str]:
    """The sentences of `text` that `known` does not have in the same words and sense."""
    said = [wording(sentence.text) for sentence in find_sentences(known)]
    own = {sentence.text: wording(sentence.text) for sentence in find_sentences(text)}
    return [text for text, one in own.items() if not any(is_restated(one, other) for other in said)]


def says(known: str, text: str) -> bool:
    return not unsaid(text, known) if find_sentences(text) else text in known


def _places(document: Document) -> Iterator[tuple[int, str, frozenset[str]]]:
    for sentence in sentences(document):
        if sentence.block.kind not in ("verbatim", "heading") and sentence.line not in retired_lines(document):
            yield sentence.line, sentence.text, frozenset(terms(sentence.text))
    for entry in passages_of(document):
        yield entry.line, entry.text, frozenset(terms(entry.text))
    field = document.header.field("description")
    if field:
        yield field.line, document.description, frozenset(terms(document.description))
    if document.role in (Role.MEMORY, Role.PAGE):
        summary = document.description or first_sentence(document.body)
        yield field.line if field else document.body_line, summary, frozenset(terms_of(document))
