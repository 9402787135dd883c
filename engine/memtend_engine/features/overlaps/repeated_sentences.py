"""A sentence that one file has twice, word for word, inside paragraphs that otherwise differ."""

from collections.abc import Iterator

from memtend_engine.matching.passages import Passage
from memtend_engine.matching.statements import is_whole, own_statements
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document
from memtend_engine.text.terms import terms

_FEWEST_TERMS = 3
# "This rule has no exceptions" means another rule in each paragraph.
_POINTS_BACK = lazy_pattern(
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
