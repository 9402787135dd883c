"""A finding's words for the screen: its headline, and the memory's own sentence."""

import re
from collections import Counter
from collections.abc import Sequence

from memtend_engine.audit.choices import Choice
from memtend_engine.audit.registry import has_tag
from memtend_engine.audit.report import Group, Report
from memtend_engine.findings import PROPOSAL, QUESTION, Finding, Severity, Tag
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Snapshot
from memtend_engine.text.sentences import first_sentence, sentence_at
from memtend_engine.text.words import counted, shorten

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


_NAME = re.compile(r"[\w./:-]*(?:\d|[./_]\w)(?:[\w./:-]*\w)?")
_OF_THE_WHOLE_FILE = ("delete", "archive", "sink")
_BREVITIES = (
    (lazy_pattern(r"(?<=[0-9a-f]{7}) \(\d{4}-\d\d-\d\d\)"), ""),
    (lazy_pattern(r" in (?:commit )?[0-9a-f]{7,12}\b"), ""),
    (lazy_pattern(r" \([^()“”]*\)(?=[ ,]|$)"), ""),
    (lazy_pattern(r"(?:; |\. |, (?:but [\w ]*still|so it could|where an|which has|which must) )[^“”]*$"), ""),
    (lazy_pattern(r"(?<![\w~./(\[-])[\w.()\[\]@-]+/(?:\S+/)?(?=[^\s/]+ (?:probably )?moved to )"), ""),
    (lazy_pattern(r"(?<= moved) to \S+$"), ""),
    (lazy_pattern(r"(?<!\S)[\w.()\[\]@-]*/(?:\S+/)?(?=[^\s/]+\.\w)"), ""),
    (lazy_pattern(r"(?<= was removed) from \S+$|(?<=[\w.]):\d+\b"), ""),
    (lazy_pattern(r"\b(?:user|feedback|project|reference)_(?=\w{6})"), ""),
    (lazy_pattern(r"“([^”]{12,}?) [^” ]+”"), r"“\1…”"),
)
_IN_BRIEF = {
    "archive": "archive",
    "delete": "delete",
    "sink": "move down the index",
    "verify": "still true",
    "supersede": "supersede",
    "merge": "merge",
    "correct": "add a correction",
    "mark-done": "mark as done",
    "unlink": "unlink",
    "index": "add to the index",
    "update-path": "update the path",
    "update-name": "update the name",
    "update-command": "update the command",
    "repoint": "mend the link",
    "write": "write a stub",
    "remove": "remove the repeat",
    "extract": "make it a memory",
    "move-to-instructions": "move to the instructions",
    "promote": "promote",
    "elevate": "elevate",
    **{f"make-{kind}": f"make it a {kind} memory" for kind in ("user", "feedback", "project", "reference")},
}
_MOST_BRIEF = 36


def headline(group: Group) -> str:
    """It starts with a capital, unless it starts with a name from the user's text."""
    text = group.problem
    word = text.partition(" ")[0]
    is_ours = word.isalpha() and word.islower() and word != group.first.subject
    return text[0].upper() + text[1:] if is_ours else text


def headline_within(group: Group, width: int) -> str:
    """The headline, giving up first what the proof repeats: dates, commits, advice and folders."""
    text = headline(group)
    for pattern, shorter in _BREVITIES:
        while len(text) > width and (cut := pattern.sub(shorter, text, count=1)) != text:
            if _repeats(cut) > _repeats(text):  # only their folders tell two files apart
                break
            text = cut
    return text


def _repeats(text: str) -> int:
    return len(names := _NAME.findall(text)) - len({*names})


def totals(report: Report) -> str:
    """In rows, since each row is one decision."""
    counts = Counter(g.first.rule if g.first.is_from_agent else g.first.severity for g in report.groups)
    return ", ".join(counted(counts[kind], kind) for kind in (PROPOSAL, QUESTION, *Severity) if counts[kind])


def mentions(finding: Finding, words: list[str]) -> bool:
    place = "/".join(finding.path.split("/")[-2:])
    text = f"{finding.severity} {finding.rule} {place} {finding.message} {finding.cause or ''}".casefold()
    return all(word in text for word in words)


def further_proof(finding: Finding) -> list[str]:
    """A proof has to stand alone in scripts, so it may open with the very files and commits that the row names."""
    if not has_tag(finding, Tag.STALE) or not finding.proof:
        return list(finding.proof)
    opening, _, rest = finding.proof[0].partition(", and ")
    if not set(_NAME.findall(opening)) <= set(_NAME.findall(finding.message)):
        return list(finding.proof)
    return [*([rest[0].upper() + rest[1:]] if rest else []), *finding.proof[1:]]


def choice_title(choice: Choice) -> str:
    finding, fix = choice.fixes[0]
    if choice.kind in _OF_THE_WHOLE_FILE and (verb := re.match(r"(\w+) it\b", fix.title)):
        # Under a finding about a file of the code, "it" would seem to be that one.
        count = len({each.path for each, _ in choice.fixes})
        what = f"{count:,} memories" if count > 1 else finding.path.rpartition("/")[2]
        return f"{verb[1]} {what}{fix.title[verb.end() :]}"
    return fix.title + (", and so on" if any(other.title != fix.title for _, other in choice.fixes) else "")


def choice_in_brief(choice: Choice, among: Sequence[Choice]) -> str:
    """A few words that tell it from the others."""
    title = choice.fixes[0][1].title
    is_only = sum(other.kind == choice.kind for other in among) == 1
    words = _IN_BRIEF.get(choice.kind) if is_only or choice.fixes[1:] else None
    title = title.partition(" for ")[0] if is_only and len(title) > _MOST_BRIEF else title
    words = words or shorten(title[0].lower() + title[1:], _MOST_BRIEF * (1 if is_only else 2))
    words += ", also where unsure" * bool(choice.fixes[1:] and not is_only and not choice.recommended)
    return f"{words} ({len(choice.fixes):,})" if choice.left else words
