"""Dates as people spell them."""

import re
from collections.abc import Iterator
from datetime import date

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR = r"((?:19|20)\d\d)"
_DATE = (
    rf"(?i)(?<![0-9a-z])(?:{_YEAR}(?:[-/.]|[年년] ?)(\d\d?)(?:[-/.]|[月월] ?)(\d\d?)"
    rf"|{_YEAR}(\d\d)(\d\d)"
    rf"|(\d\d?)[-/.](\d\d?)[-/.]{_YEAR}"
    rf"|(\d\d?)(?:st|nd|rd|th)?[ -]{_MONTH},?[ -]{_YEAR}"
    rf"|{_MONTH} (?:(\d\d?)(?:st|nd|rd|th)?,? )?{_YEAR})(?!\d)"
)


def find_dates(text: str, *, month_first: bool = False) -> Iterator[date]:
    """`month_first` settles 03/04/2026. A month with no day is its first."""
    for match in re.finditer(_DATE, text):
        parts = match.groups()
        if parts[0] or parts[3]:
            year, month, day = map(int, parts[:3] if parts[0] else parts[3:6])
        elif parts[6]:
            day, month, year = map(int, parts[6:9])
            if month > 12 or (month_first and day <= 12):
                day, month = month, day
        elif parts[9]:
            day, month, year = int(parts[9]), _month(parts[10]), int(parts[11])
        else:
            month, day, year = _month(parts[12]), int(parts[13] or 1), int(parts[14])
        try:
            yield date(year, month, day)
        except ValueError:
            continue


def _month(name: str) -> int:
    return next((n for n, month in enumerate(_MONTHS, 1) if name.casefold().startswith(month)), 0)


def first_date(text: str, *, month_first: bool = False) -> date | None:
    return next(find_dates(text, month_first=month_first), None)


def puts_month_first(texts: list[str]) -> bool:
    """Whether some date among `texts` can only be read as month, day, year."""
    return any(re.search(r"(?<![\d/.-])\d\d?[-/.](?:1[3-9]|[23]\d)[-/.]\d{4}", text) for text in texts)
