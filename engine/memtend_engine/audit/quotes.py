"""The memory's own words that a finding is about."""

from memtend_engine.findings import Finding
from memtend_engine.model import Document, Snapshot
from memtend_engine.text.sentences import first_sentence, sentence_at
from memtend_engine.text.words import shorten

_LONGEST = 600
_LINES_AROUND = 12


def quote_of(snapshot: Snapshot, finding: Finding) -> str:
    """What the rule quoted, or else the sentence at the finding's line. Worked out only for findings that are shown."""
    document = snapshot.documents.get(finding.path)
    if finding.quote or document is None:
        return finding.quote
    return _around(_sentence(document, finding.line, finding.subject), finding.subject)


def column_of(snapshot: Snapshot, finding: Finding) -> int:
    """Where on its line the quoted sentence starts; 0 if it opens the line."""
    document = snapshot.documents.get(finding.path)
    written = document.line(finding.line) if document else ""
    at = written.find(quote_of(snapshot, finding).lstrip("…")[:20])
    return at if at > 0 and any(map(str.isalpha, written[:at])) else 0


def _sentence(document: Document, number: int, subject: str) -> str:
    written = document.line(number)
    if not any(map(str.isalnum, written)):
        # The finding is about the whole file, so its opening stands for it.
        return document.description or first_sentence(document.body)
    if number < document.body_line:
        return written.strip()
    first = max(document.body_line, number - _LINES_AROUND)
    before = "".join(f"{text}\n" for text in document.lines[first - 1 : number - 1])
    passage = before + "\n".join(document.lines[number - 1 : number + _LINES_AROUND])
    column = written.find(subject) if subject else -1
    if column < 0:
        column = len(written) - len(written.lstrip(" \t>#*+-.)0123456789"))
    return sentence_at(passage, len(before) + min(column, len(written) - 1)).text


def _around(sentence: str, subject: str) -> str:
    """A very long sentence is cut so that its subject stays in."""
    at = sentence.find(subject)
    if len(sentence) > _LONGEST and at + len(subject) > _LONGEST - 50:
        sentence = "…" + sentence[sentence.find(" ", max(0, at - _LONGEST // 3), at) + 1 or at :]
    return shorten(sentence, _LONGEST)
