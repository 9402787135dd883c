"""A sentence that one file has twice, word for word, inside paragraphs that otherwise differ."""

import re
from collections.abc import Iterator

from memtend_engine.errors import Refusal
from memtend_engine.matching.passages import Passage, sentences
from memtend_engine.matching.statements import is_whole, own_statements
from memtend_engine.model import Document, Edits, Intent
from memtend_engine.text.lines import splice
from memtend_engine.text.terms import terms
from memtend_engine.text.words import shorten

_FEWEST_TERMS = 3
# "This rule has no exceptions" means another rule in each paragraph.
_POINTS_BACK = re.compile(
    r"(?i)\W*(?:(?:this|that|these|those|it|they|such|est[aeo]s?|cette|cela|ceci|diese[rs]?|isso|это|эт[аи]|этот)\b"
    r"(?! (?:project|repo|codebase|file|app|package|library|workspace))|这|此|これ|この)"
)


def repeated_sentences(document: Document) -> Iterator[tuple[Passage, Passage]]:
    """The first place, and a later one."""
    first: dict[str, Passage] = {}
    for path, line, text, *_ in own_statements(document):
        if _POINTS_BACK.match(text):
            continue
        place = Passage(path, line, line, text)
        if first.setdefault(text, place).line != line and is_whole(text) and len(set(terms(text))) >= _FEWEST_TERMS:
            yield first[text], place


def sentence_removal(place: Passage) -> Intent:
    """For a sentence that shares its paragraph with others."""

    def edit(edits: Edits) -> None:
        document = edits.document(place.path)
        found = [sentence for sentence in sentences(document) if sentence.text == place.text]
        if len(found) < 2:
            raise Refusal(f"“{shorten(place.text, 60)}” is no longer repeated")
        _, start, end, _, block = min(found, key=lambda sentence: abs(sentence.line - place.line))
        before, after = document.text[block.text_start : start], document.text[end : block.end]
        if after.strip():
            end += len(after) - len(after.lstrip())
        elif before.strip():
            start -= len(before) - len(before.rstrip())
        else:
            raise Refusal(f"The paragraph around “{shorten(place.text, 60)}” has changed")
        edits.write(place.path, splice(document.text, [(start, end, "")]), keep_age=True)

    return Intent(f"Remove “{shorten(place.text, 40)}” from line {place.line}", edit)
