"""How the Dupes view draws its pairs, their claims and a change."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from rich.text import Text

from memtend_engine.features.overlaps import Overlap
from memtend_engine.matching import Likeness, Passage, closest_spelling, labels_above
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Plan, visible_diffs
from memtend_engine.store import known_days, short_name
from memtend_engine.text import opcodes
from memtend_tui.widgets.diff import diff_lines
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.text import BAD, CAUTION, QUIET, age, fit, fit_file, line, starless

_COLOURS = {"conflict": f"bold {BAD}", "may disagree": BAD, "duplicate": CAUTION, "repeat": "blue"}
_WORD = re.compile(r"\w+(?:[,.']\w+)*")
_ALIKE = 70
_MOST_COMPARED = 200
_DIFFERS = f"bold underline {CAUTION}"


def draw_overlap(snapshot: Snapshot, item: Overlap, width: int) -> Text:
    column = max(8, min(50, (width - 16) // 2))
    row = line((f"{item.kind:12}", _COLOURS.get(item.kind, QUIET)))
    for place in (item.a, item.b):
        number = "" if isinstance(item.source, Likeness) else f":{place.line}"
        name = fit_file(snapshot.documents[place.path], column - len(number)).rstrip() + number
        row = line(row, "  ", fit(name, column))
    return row


def marked(text: str, twin: str) -> Text:
    """The words that `twin` lacks, or has in another place, stand out."""
    shown = line(starless(text).replace("**", ""))
    words = list(_WORD.finditer(shown.plain)) if twin else []
    for code in opcodes([word[0].lower() for word in words], _WORD.findall(twin.lower())):
        if not code.equal and code.start < code.end:
            shown.stylize(_DIFFERS, words[code.start].start(), words[code.end - 1].end())
    return shown


def _heading(snapshot: Snapshot, document: Document, number: str = "") -> Text:
    days = known_days(snapshot, document)
    when = "" if days is None else f" · {age(days)} old" if days else " · today"
    return line((short_name(snapshot, document.path) + number, "bold"), (when, QUIET))


def place_lines(snapshot: Snapshot, rival: Passage, places: Sequence[Passage], figure: str | None) -> Iterator[Line]:
    """Where a `figure` is in dispute, only that is marked."""
    for place in places:
        text = marked(place.text, "" if figure else rival.text)
        if figure:
            text.highlight_regex(rf"(?i)(?<![\w.]){re.escape(figure)}(?!\d)", _DIFFERS)
        document = snapshot.documents[place.path]
        under = [line((f"Under “{label}”", QUIET)) for label in labels_above(document, place.line)[-1:]]
        yield from (_heading(snapshot, document, f":{place.line}"), *under, text, line())


def memory_lines(snapshot: Snapshot, document: Document, rival: Document) -> Iterator[Line]:
    """Only a sentence with a likeness on the other side is marked, or nearly every word would be."""
    theirs = [text.lower() for text in (rival.description, *(s.text for s in rival.sentences[:_MOST_COMPARED]))]

    def compared(text: str) -> Text:
        twin = closest_spelling(text.lower(), theirs, _ALIKE)
        return marked(text, "" if twin is None else theirs[twin])

    yield _heading(snapshot, document)
    if document.description:
        yield compared(document.description)
    before = ""
    for block, group in groupby(document.sentences, key=lambda sentence: sentence.block):
        if block.kind != before or block.kind == "paragraph":
            yield line()
        before = block.kind
        if block.kind == "verbatim":
            yield from map(line, document.text[block.start : block.end].split("\n"))
        else:
            marker = line((f" {document.text[block.start : block.text_start]}", QUIET))
            yield Hanging(marker, line(" ").join(compared(sentence.text) for sentence in group))


def brief_lines(snapshot: Snapshot, plan: Plan) -> Iterator[Line]:
    """Only the lines that change. A file that goes takes one line, since its text is on screen already."""
    diffs = visible_diffs(plan, snapshot.project)
    name = partial(short_name, snapshot)
    rows = diff_lines([diff for diff in diffs if diff.action != "delete"], snapshot.project, name)
    yield from (row for row in rows if not isinstance(row, Hanging) or (row.essential and row.text.plain.strip()))
    for diff in diffs:
        if diff.action == "delete":
            yield line((name(diff.path), "bold"), ("  deleted, and kept in the history", QUIET))
