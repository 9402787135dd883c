"""The sentences of a note on finished work that would still help once the work is forgotten."""

from typing import NamedTuple

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document
from memtend_engine.text.progress import COMMIT_ID, done_words, open_words, tickets_in
from memtend_engine.text.sentences import find_sentences

_LESSON = lazy_pattern(
    r"(?i)\b(?:lessons?|learned|learnings?|gotchas?|traps?|pitfalls?|takeaways?|caveats?|durable|reusable|rule of thumb"
    r"|lecci[oó]n(?:es)?|liç(?:ão|ões)|leçons?|урок\w*)\b|教训|教訓|교훈"
)
_LABEL = lazy_pattern(r"(\*\*)?((?:[\w-]+ ){0,2}[\w-]+)(?(1)(?::\*\*|\*\*:)|:) +(?=\S)")
_APPLYING = lazy_pattern(r"(?i)^\W*how to apply\b")
_ORDER = lazy_pattern(
    r"(?i)(?:^|[:;—] |\*\*|\b(?:so|and|but) )(?:always|never|do not|don't|avoid|prefer|beware|remember)\b"
    r"|\b(?:must(?: not)?|next time|from now on)\b|\b(?-i:NEVER|ALWAYS)\b"
)
_STRESSED = lazy_pattern(r"\*\*(?:[^*\s]+ ){4,}[^*]+[.。!]\*\*")  # a whole sentence in bold, in any language
_SHORTEST, _LONGEST = 30, 500
_ENOUGH = 2
_MOST = 5


class LastingLine(NamedTuple):
    line: int
    text: str


def _unlabelled(text: str) -> str:
    """Without its `Lesson:`, which would otherwise become the title of the page that it is filed in."""
    label = _LABEL.match(text)
    if not label or not (_LESSON.fullmatch(label[2].split()[-1]) or _APPLYING.match(label[2])):
        return text
    rest = text[label.end() :]
    return rest[0].upper() + rest[1:] if _ORDER.match(rest) else rest  # any other first word may be a name


@remembered
def lasting_lines(memory: Document) -> list[LastingLine]:
    """The likeliest first. A sentence counts if it is labelled as a lesson, gives an order, or is stressed."""
    scored = []
    is_under_label = False
    for sentence in find_sentences(memory.text, memory.header.end):
        text, block = sentence.text, sentence.block
        opening = memory.text[block.text_start : min(block.end, block.text_start + 60)]
        is_labelled = _LESSON.search(opening) is not None
        if block.kind == "heading" or (block.kind == "paragraph" and text.rstrip("*").endswith(":")):
            is_under_label = _LESSON.search(text) is not None
            continue
        if block.kind == "paragraph" and opening.startswith("**") and not is_labelled:
            is_under_label = False
        if block.kind == "verbatim" or not _SHORTEST <= len(text) <= _LONGEST:
            continue
        points = 2 * (is_under_label or is_labelled or bool(_LESSON.search(text))) + 1.5 * bool(_ORDER.search(text))
        points += bool(_APPLYING.match(opening)) + 0.5 * (sentence.start == block.text_start)
        points += 1.5 * bool(_STRESSED.match(text))
        points -= bool(done_words(text) or open_words(text)) + 0.5 * bool(tickets_in(text) or COMMIT_ID.search(text))
        if points >= _ENOUGH:
            scored.append((-points, LastingLine(sentence.line, _unlabelled(text))))
    return [line for _, line in sorted(scored)[:_MOST]]


def other_lines(memory: Document) -> list[LastingLine]:
    """The rest of its sentences, in order, for the user to choose from."""
    likely = lasting_lines(memory)
    sentences = find_sentences(memory.text, memory.header.end)
    prose = (s for s in sentences if s.block.kind not in ("heading", "verbatim") and len(s.text) >= _SHORTEST)
    return [line for s in prose if (line := LastingLine(s.line, _unlabelled(s.text))) not in likely]
