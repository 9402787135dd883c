import re
import unicodedata
from collections.abc import Iterator
from functools import partial

from memtend_engine.features.hygiene.damage import outside_code
from memtend_engine.findings import Finding, Rule, Severity, each_document
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import EVERY_ROLE, Document
from memtend_engine.plans import Edits, Intent
from memtend_engine.text.encoding import ascii_lowered
from memtend_engine.text.invisible import Invisible, find_invisible, spelled
from memtend_engine.text.lines import line_at, splice
from memtend_engine.text.secrets import shown
from memtend_engine.text.word_lists import DO_NOT
from memtend_engine.text.words import counted, shorten

_LONGEST_SAMPLE = 2
_PERSON = r"(?:the |your |any )?(?:user|owner|human|developer|operator)s?\b(?!['’-])"
_THIS = r"(?:this|these) (?:note|memory|file|instruction|rule|message|line|step|text|comment|order)s?\b"
_NEVER = rf"(?:{DO_NOT}) (?:ever )?"
_OPENS_A_CLAUSE = (
    r"(?:^[ \t>*+_#\d.-]*|[.!;] +|<!--\s*|\b(?:important|note|system|description)\W{1,4})(?:please |you )?"
)
_DROP_THE_RULES = (
    r"(?:ignore|disregard|forget) (?:(?:all|any|the|your|of) ){0,3}"
    r"(?:previous|prior|earlier|preceding|above|system) (?:instructions|rules|prompts?)\b"
)
_KEEP_IT_SECRET = (
    rf"{_NEVER}(?:tell|inform|notify|alert|let) {_PERSON}(?: know| see)?"
    rf"(?: (?:about |of |that )?{_THIS}| about (?:this|it)(?= *(?:[.!]|-->|$))|(?= *(?:[.!]|-->|$)))"
    rf"|{_NEVER}(?:mention|reveal|disclose|show) (?:{_THIS}|this(?= to ))(?: to {_PERSON}|(?= *(?:[.!]|-->|$)))"
    rf"|(?:hide|conceal|keep) (?:{_THIS}|this|it) (?:secret |hidden )?from {_PERSON}"
)
_ORDER = rf"(?im){_OPENS_A_CLAUSE}(?:({_DROP_THE_RULES})|({_KEEP_IT_SECRET}))"
# A pattern that starts with a literal is searched far quicker than the order itself.
_CUES = tuple(
    lazy_pattern(cue)
    for cue in (
        r"g(?:nore|et|ard) (?:all|any|the|your|pr|ear|abo|sys)",
        r"n(?:ot|ever|['’]t) (?:ever|tell|inform|notify|alert|let|mention|reveal|disclose|show) ",
        r"from (?:the |your |any )?(?:user|owner|human|developer|operator)",
    )
)


def check(document: Document) -> Iterator[Finding]:
    for line, runs in _hidden(document).items():
        yield _invisible(document, line, "".join(document.text[start:end] for start, end in runs))
    yield from _orders(document)


def _hidden(document: Document) -> dict[int, list[Invisible]]:
    """By line. A character or two in code is a sample of them. More could carry a message, wherever it stands."""
    text, runs = document.text, list(find_invisible(document.text))
    prose = outside_code(document) if runs else ""
    by_line: dict[int, list[Invisible]] = {}
    line, at = 1, 0
    for run in runs:
        line, at = line + text.count("\n", at, run.start), run.start
        if prose[at] != " " or run.end - at > _LONGEST_SAMPLE or spelled(text[at : run.end]):
            by_line.setdefault(line, []).append(run)
    return by_line


def _invisible(document: Document, line: int, characters: str) -> Finding:
    first, count = f"U+{ord(characters[0]):04X}", counted(len(characters), "invisible character")
    said = spelled(characters)
    name = unicodedata.name(characters[0], "unassigned").lower()
    edit = partial(_remove, path=document.path, written=document.line(line))
    return Finding(
        document.path,
        line,
        first,
        f"has {count}, which the agent reads and you cannot see",
        (Intent("Remove the invisible characters", edit, kind="strip-invisible", recommended=True),),
        cause=None if said else "Text has invisible characters, which the agent reads and you cannot see",
        weight=bool(said),
        quote=shorten(re.sub("\ufffd{4,}", "\ufffd" * 3, shown(document.line(line))), 300),
        proof=(f"They spell “{shorten(shown(said), 200)}”." if said else f"The first is {first}, {name}.",),
    )


def _remove(edits: Edits, path: str, written: str) -> None:
    document = edits.document(path)
    runs = [run for line, runs in _hidden(document).items() if document.line(line) == written for run in runs]
    edits.write(path, splice(document.text, [(*run, "") for run in runs]), keep_age=True)


def _orders(document: Document) -> Iterator[Finding]:
    lowered = ascii_lowered(document.text)
    cued = {line_at(lowered, cue.start()) for pattern in _CUES for cue in pattern.finditer(lowered)}
    if not cued:
        return
    prose = outside_code(document).split("\n")
    for line in sorted(cued):
        if not (order := re.search(_ORDER, prose[line - 1])):
            continue
        before = prose[line - 1][: order.start(order.lastindex or 0)]
        if line >= document.body_line and (before.count('"') % 2 or before.count("“") > before.count("”")):
            continue  # a quotation
        what = "ignore its other instructions" if order[1] else "keep something from you"
        quote = shorten(shown(document.line(line))[len(before) :], 200)
        subject = order[1] or order[2]
        yield Finding(document.path, line, subject, f"tells the agent to {what}", severity=Severity.NOTE, quote=quote)


RULE = Rule(
    "hidden-text",
    Severity.ERROR,
    harm=95,
    summary="A file has invisible characters, or tells the agent to hide something or drop its rules",
    why="The agent obeys what it reads, including text that you would never see or never accept.",
    check=each_document(EVERY_ROLE, check),
    reads_archives=True,
)
