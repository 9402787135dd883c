"""How the Dupes view draws its pairs, sentences and places."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from memtend_engine.features.overlaps import Conflict, Overlap, Piece, Repeat, Standing
from memtend_engine.matching import Likeness, Loss, Passage
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Plan, visible_diffs
from memtend_engine.store import authority_of, cited_by, known_days
from memtend_engine.text import counted
from memtend_tui.widgets.diff import diff_lines, notice_lines
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.text import BAD, CAUTION, GOOD, QUIET, age, fit, fit_file, line, starless


class Paragraph(NamedTuple):
    """`lead` is a line of its own above the text."""

    gutter: Text
    text: Text
    lead: Text | None = None


class ParagraphList(RowList[tuple[int, bool, Text]]):
    """The cursor rests on an item's first row."""

    def __init__(self, moved: Callable[[], object] = lambda: None, *, id: str) -> None:
        super().__init__(
            lambda row, _: row[2], key=lambda row: row[:2], selectable=lambda row: row[1], moved=moved, id=id
        )
        self._paragraphs: Sequence[Paragraph] = ()
        self.add_class("open")

    @property
    def position(self) -> int | None:
        return self.current[0] if self.current else None

    def show(self, paragraphs: Sequence[Paragraph], *, keep: bool) -> None:
        self._paragraphs = paragraphs
        rows = []
        for n, (gutter, text, lead) in enumerate(paragraphs):
            room = max(8, self.size.width - 3 - gutter.cell_len)
            parts = [*([lead] if lead else []), *text.wrap(self.app.console, room, overflow="fold", no_wrap=False)]
            rows += [(n, not i, line(" " * gutter.cell_len if i else gutter, part)) for i, part in enumerate(parts)]
        self.fill(rows, keep=keep)
        if self.has_class("snug"):
            self.styles.max_height = max(2, len(rows)) + 1

    def on_resize(self) -> None:
        self.show(self._paragraphs, keep=True)

    def _reveal(self) -> None:
        super()._reveal()
        rows = sum(row[0] == self.position for row in self.items[self.cursor : self.cursor + self.size.height])
        self.top = max(self.top, self.cursor + rows - self.size.height) if self.size.height else 0


_COLOURS = {"conflict": f"bold {BAD}", "duplicate": CAUTION, "repeat": "blue", "related": QUIET}
_MARKS = {Standing.ONLY: " ", Standing.ALIKE: "≈", Standing.OPPOSED: "≠"}
_WORD = re.compile(r"\w+(?:[,.']\w+)*")
_LONGEST_SHOWN = 2_000


def kind_of(item: Overlap) -> str:
    return "disagree" if item.dispute else item.verdict


def draw_overlap(snapshot: Snapshot, item: Overlap, width: int) -> Text:
    column = max(8, min(30, (width - 16) * 2 // 7))
    score = "    " if isinstance(item.source, Conflict) else f"{item.score:3.0f}%"
    numbers = ("", "") if isinstance(item.source, Likeness) else (f":{item.a.line}", f":{item.b.line}")
    names = [
        fit_file(snapshot.documents[place.path], column - len(number)).rstrip().removesuffix(".md") + number
        for place, number in zip((item.a, item.b), numbers, strict=True)
    ]
    return line(
        (f"{kind_of(item):9} ", CAUTION if item.dispute else _COLOURS[item.verdict]),
        f"{score} {fit(names[0], column)} {fit(names[1], column)} ",
        (fit("; ".join(item.reasons), width - 17 - 2 * column), QUIET),
    )


def side_facts(snapshot: Snapshot, document: Document) -> str:
    citers = len(cited_by(snapshot).get(document.path, ()))
    return f" · {age(known_days(snapshot, document))}" + (f" · cited by {citers:,}" if citers else "")


def _lit(text: str, twin: str, style: str) -> Text:
    """The words that `twin` lacks stand out."""
    shown = line(starless(text[:_LONGEST_SHOWN]).replace("**", ""))
    known = {word.lower() for word in _WORD.findall(twin)}
    for word in _WORD.finditer(shown.plain):
        if twin and word[0].lower() not in known:
            shown.stylize(style, *word.span())
    return shown


def sentence_paragraph(piece: Piece, ticked: bool) -> Paragraph:
    opposed = piece.standing is Standing.OPPOSED
    text = _lit(piece.sentence.text, piece.twin, f"bold underline {BAD if opposed else CAUTION}")
    if piece.is_heading:
        text.stylize("bold")
    if piece.standing is Standing.SHARED:
        return Paragraph(line((" =   ", QUIET)), line((text.plain, "bold" if piece.is_heading else QUIET)))
    box = ("[x]", GOOD) if ticked else ("[ ]", QUIET)
    if not ticked:
        text.stylize(QUIET)
    return Paragraph(line(box, (f"{_MARKS[piece.standing]} ", BAD if opposed else CAUTION)), text)


def places_of(item: Overlap) -> list[Passage]:
    """In order of precedence."""
    source = item.source
    if isinstance(source, Conflict):
        return [stance.statement for stance in source.stances]
    if isinstance(source, Repeat):
        return [*source.places, source.memory]
    assert not isinstance(source, Likeness)
    return [source.fuller, source.lesser]


def place_paragraphs(snapshot: Snapshot, item: Overlap) -> Iterator[Paragraph]:
    places, source = places_of(item), item.source
    for n, place in enumerate(places):
        document = snapshot.documents[place.path]
        if isinstance(source, Conflict):
            stance = source.stances[n]
            rival = next(other for other in source.stances if other.side != stance.side)
            text = _lit(place.text, "" if stance.number else rival.statement.text, f"bold underline {BAD}")
            if stance.number:
                text.highlight_regex(
                    rf"(?i)(?<![\w.]){re.escape(stance.number.written)}(?!\d)", f"bold underline {BAD}"
                )
        else:
            text = _lit(place.text, places[1 if n == 0 else 0].text, f"underline {CAUTION}")
        days = known_days(snapshot, document)
        when = "" if days is None else f", changed {counted(days, 'day')} ago" if days else ", changed today"
        about = f"  {authority_of(snapshot, document).label}{when}"
        yield Paragraph(
            line((f"{n + 1:<2} ", QUIET)), text, line((f"{document.label}:{place.line}", "bold"), (about, QUIET))
        )


def brief_lines(snapshot: Snapshot, plan: Plan, lost: Sequence[Loss]) -> Iterator[Line]:
    """Only the lines that change. A file that goes takes one line, since its text is on screen already."""
    diffs = visible_diffs(plan, snapshot.project)
    yield from notice_lines(plan, (), lost)
    rows = diff_lines([diff for diff in diffs if diff.action != "delete"], snapshot.project)
    yield from (row for row in rows if not isinstance(row, Hanging) or (row.essential and row.text.plain.strip()))
    for diff in diffs:
        if diff.action == "delete":
            yield line((snapshot.project.short(diff.path), "bold"), ("  deleted, and kept in the history", QUIET))
