"""The STATUS table of an instruction file: one dated verdict to a row."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend_engine.harnesses.names import AGENTS_MD, AGENTS_OVERRIDE, CLAUDE_LOCAL, CLAUDE_MD, GEMINI_MD
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, is_within
from memtend_engine.text.code import code_spans, without_blocks
from memtend_engine.text.dates import first_date, puts_month_first, spelled_out
from memtend_engine.text.links import find_links, unquote_target
from memtend_engine.text.mentions import MentionKind, as_path, find_mentions, has_extension, is_sure_path
from memtend_engine.text.outline import HEADING
from memtend_engine.text.sentences import as_cell, table_cells
from memtend_engine.text.word_lists import REMOVED

_DIVIDER = lazy_pattern(r"\s*+\|?(?:\s*+:?-++:?\s*+\|)++(?:\s*+:?-++:?\s*+)?\s*+")
_LABEL = lazy_pattern(r"(\*\*[^*|]{1,40}\*\*:?|[A-Z][\w ]{1,30}:)\s*")
_TITLE = lazy_pattern(r"([^|]{1,80})")
_UNDERLINE = lazy_pattern(r"(?:={3,}|-{3,})\s*")
_LABEL_LEVEL = 7
_STATUS = (
    r"(?i)(?<!http )(?<!exit )(?<!git )\b(?:status|ledger|statut|estado)\b"
    r"(?! (?:codes?|values?|line|bar|legend|field))|状态|狀態|状況|ステータス|상태|статус"
)
_DATE_HEAD = r"(?i)\b(?:date[ds]?|when|updated|as of|checked|verified|datum|fecha)\b|日期|日付|날짜|дата"
_VERDICT_HEADS = (r"(?i)verdict|decision", r"(?i)status|state|result|outcome|estado|statut|状态|상태|статус")
_GLOSSARY_HEAD = r"(?i)meaning|^\W*(?:code|value|symbol|icon|command)\W*$"

NEW_TABLE = "| Phase | Date | Verdict |\n|---|---|---|"
LEDGER_FILES = (CLAUDE_MD, AGENTS_MD, CLAUDE_LOCAL, GEMINI_MD, AGENTS_OVERRIDE)
_POINTED_AT = r"(?:→|->|=>)\s*`?([\w./-]+\.[A-Za-z]\w{1,11})(?![\w(/])"
_BARE_FILE = r"(?<![\w./`\[(:-])[^\W_][\w-]++\.\w++(?![/(\]])"
_ABSENT = (
    rf"(?i)\b(?:{REMOVED}|retired|planned|not started|todo"
    r"|(?:missing|lost)(?! (?!in\b|from\b|since\b)\w)|will (?:be|go|live|write|create|add|generate))\b|~~"
)


class TableRow(NamedTuple):
    line: int
    subject: str
    date: date | None
    verdict: str
    text: str


class Table(NamedTuple):
    """The columns count from 0. `line` is the table's head."""

    line: int
    width: int
    subject_column: int
    date_column: int | None
    verdict_column: int
    rows: tuple[TableRow, ...]

    @property
    def last_line(self) -> int:
        return self.line + 1 + len(self.rows)

    def format_row(self, subject: str, day: date, verdict: str) -> str:
        cells = [""] * self.width
        cells[self.subject_column] = subject
        if self.subject_column == self.verdict_column and subject != _subject(verdict, is_verdict=True):
            verdict = f"{subject}: {verdict}"
        cells[self.verdict_column] = verdict if self.date_column is not None else f"{verdict} ({day})"
        if self.date_column is not None:
            cells[self.date_column] = day.isoformat()
        inert = (" ".join(cell.split()).replace("<!--", "<! --") for cell in cells)
        return "| " + " | ".join(as_cell(cell) for cell in inert) + " |"


def _subject(cell: str, *, is_verdict: bool) -> str:
    """A verdict with no subject beside it is about whatever stands before its colon."""
    plain = cell.replace("**", "").replace("\\|", "|")
    return (plain.partition(": ")[0].replace("`", "") if is_verdict else plain).strip("` ")


def find_tables(text: str) -> Iterator[Table]:
    """Tables under a heading about status, and any that has both a date and a verdict column."""
    if "|" not in text:
        return
    written, lines = text.split("\n"), without_blocks(text).split("\n")
    titles: dict[int, str] = {}
    for n, line in enumerate(lines):
        if heading := HEADING.match(line):
            level = len(heading[1])
            titles = {depth: title for depth, title in titles.items() if 1 < depth < level} | {level: heading[2]}
        elif label := _LABEL.fullmatch(line) or (_UNDERLINE.fullmatch(line) and n and _TITLE.fullmatch(lines[n - 1])):
            titles[_LABEL_LEVEL] = label[1]
        elif n and "|" in lines[n - 1] and _DIVIDER.fullmatch(line):
            heads = table_cells(lines[n - 1])
            titled = any(re.search(_STATUS, title) for title in titles.values())
            shaped = _column(heads, _DATE_HEAD) is not None and _column(heads, "(?i)verdict") is not None
            if len(heads) > 1 and (shaped or (titled and _column(heads, _GLOSSARY_HEAD) is None)):
                end = next((m for m in range(n + 1, len(lines)) if "|" not in lines[m]), len(lines))
                if table := _table(n, heads, written[n + 1 : end]):
                    yield table


def _column(heads: list[str], pattern: str, taken: int | None = None) -> int | None:
    return next((n for n, head in enumerate(heads) if n != taken and re.search(pattern, head)), None)


def _table(line: int, heads: list[str], body: list[str]) -> Table | None:
    width = len(heads)
    grid = [(table_cells(row) + [""] * width)[:width] for row in body]
    dated = _column(heads, _DATE_HEAD)
    if dated is not None:
        for row in grid:
            row[dated] = spelled_out(row[dated])
    else:
        counts = [sum(len(row[n]) < 22 and first_date(row[n]) is not None for row in grid) for n in range(width)]
        dated = counts.index(max(counts)) if max(counts) * 2 > len(grid) else None
    # In two columns, either the date has one and the verdict is its own subject, or they share a cell.
    if width == 2 and (
        _column(heads, _DATE_HEAD) is None or all(_column(heads, p, dated) is None for p in _VERDICT_HEADS)
    ):
        dated = None
    free = [n for n in range(width) if n != dated]
    named = [n for pattern in _VERDICT_HEADS if (n := _column(heads, pattern, dated)) is not None]
    if not named and not any(map(first_date, body)) and dated is None:
        return None
    verdict = named[0] if named else free[-1]
    others = [n for n in free if n != verdict] or free
    subject = next((n for n in others if n not in named and heads[n].strip("*") not in ("#", "No", "No.")), others[0])
    month_first = puts_month_first(body if dated is None else [row[dated] for row in grid])
    rows = (
        TableRow(
            line + 2 + n,
            _subject(cells[subject], is_verdict=subject == verdict),
            first_date(text if dated is None else cells[dated], month_first=month_first),
            cells[verdict].replace("\\|", "|"),
            text,
        )
        for n, (text, cells) in enumerate(zip(body, grid, strict=True))
    )
    return Table(line, width, subject, dated, verdict, tuple(rows))


@remembered
def tables(document: Document) -> list[Table]:
    is_host = document.role is Role.INSTRUCTIONS and document.file_name in LEDGER_FILES
    return list(find_tables(document.text)) if is_host else []


def ledger_hosts(snapshot: Snapshot) -> list[Document]:
    """The project's own instruction files that hold a ledger or could, the likeliest first."""
    found = [d for d in snapshot.with_role(Role.INSTRUCTIONS) if d.file_name in LEDGER_FILES]
    own = [d for d in found if is_within(d.path, snapshot.project.root)]
    return sorted(own, key=lambda d: (not tables(d), d.path.count("/"), LEDGER_FILES.index(d.file_name)))


def artifacts_of(row: TableRow) -> dict[str, bool]:
    """The files that a row rests on, and whether each is surely a file. `chart.js` or `feat/x` need not be.

    A row that calls its files gone or yet to come rests on none.
    """
    text = row.text
    if re.search(_ABSENT, re.sub(r"`[^`]*`", "", row.verdict)):
        return {}
    named = [m.name for m in find_mentions(text, code_spans(text)) if m.kind is MentionKind.PATH]
    found = {name: _is_sure(name) for name in named if name[0] != "/" or has_extension(name)}
    found |= {name: _is_sure(name) and bool(re.search("[_-]", name)) for name in _bare_files(text) if name not in found}
    found |= {name: True for name in re.findall(_POINTED_AT, text) if as_path(name) or f"`{name}`" in text}
    return found | {unquote_target(link.target): True for link in find_links(text) if link.kind == "markdown"}


def _bare_files(text: str) -> Iterator[str]:
    return filter(has_extension, re.findall(_BARE_FILE, re.sub(r"`[^`]*`|\[[^\[\]]*\]\([^()]*\)", "`", text)))


def _is_sure(name: str) -> bool:
    return name.endswith("/") or (is_sure_path(name) and not re.fullmatch(r"[a-z0-9]+\.js", name))
