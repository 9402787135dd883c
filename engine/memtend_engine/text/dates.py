"""Dates as people spell them."""

import re
from collections.abc import Iterator
from datetime import date

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.cues import cue_offsets, cued_matches

_MONTHS = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september sept septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_NUMBERS = {spelling: number for number, names in enumerate(_MONTHS, 1) for spelling in (names[:3], *names.split())}
_MONTH = rf"({'|'.join(sorted(_NUMBERS, key=len, reverse=True))})\.?"
_YEAR = r"((?:19|20)\d\d)"
_DATE = lazy_pattern(
    rf"(?i)(?<![0-9a-z])(?:{_YEAR}(?:[-/.]|[年년] ?)(\d\d?)(?:[-/.]|[月월] ?)(\d\d?)"
    rf"|{_YEAR}(\d\d)(\d\d)"
    rf"|(\d\d?)[-/.](\d\d?)[-/.]{_YEAR}"
    rf"|(\d\d?)(?:st|nd|rd|th|er|\.| de| of)?[ /-]?{_MONTH}(?:,| de)?[ /-]?{_YEAR}"
    rf"|{_MONTH} (?:(\d\d?)(?:st|nd|rd|th)?,? )?{_YEAR}"
    rf"|{_YEAR}[ -]{_MONTH}[ -](\d\d?))(?!\d)"
)
_YEAR_CUES = ("19", "20")
_LONGEST = 32


def find_dates(text: str, *, month_first: bool = False) -> Iterator[date]:
    """`month_first` settles 03/04/2026. A month with no day is its first."""
    for match in cued_matches(_DATE, text, cue_offsets(text, _YEAR_CUES), _LONGEST):
        parts = match.groups()
        if parts[0] or parts[3]:
            year, month, day = map(int, parts[:3] if parts[0] else parts[3:6])
        elif parts[6]:
            day, month, year = map(int, parts[6:9])
            if month > 12 or (month_first and day <= 12):
                day, month = month, day
        elif parts[9]:
            day, month, year = int(parts[9]), _month(parts[10]), int(parts[11])
        elif parts[12]:
            month, day, year = _month(parts[12]), int(parts[13] or 1), int(parts[14])
        else:
            year, month, day = int(parts[15]), _month(parts[16]), int(parts[17])
        try:
            yield date(year, month, day)
        except ValueError:
            continue


def _month(name: str) -> int:
    return _NUMBERS.get(name.casefold(), 0)


def spelled_out(cell: str) -> str:
    """Where a date is expected, 3/5/26, 03-May-26 and 2026-05 are dates too, and not versions or ranges."""
    if short := re.fullmatch(r"\W*(\d\d?([-/.])\w{1,9}\2)(\d\d)\W*", cell):
        return f"{short[1]}20{short[3]}"
    month = re.fullmatch(rf"\W*{_YEAR}[-/](\d\d)\W*", cell)
    return f"{month[1]}-{month[2]}-01" if month else cell


def first_date(text: str, *, month_first: bool = False) -> date | None:
    return next(find_dates(text, month_first=month_first), None)


def puts_month_first(texts: list[str]) -> bool:
    """Whether some date among `texts` can only be read as month, day, year."""
    return any(re.search(r"(?<![\d/.-])\d\d?[-/.](?:1[3-9]|[23]\d)[-/.]\d{4}", text) for text in texts)
