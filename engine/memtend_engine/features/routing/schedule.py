"""A recurrence in English, and its cron expression where it has exactly one."""

import re

from memtend_engine.matching.numbers import SPELT

_DAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
_DAY = "|".join(_DAYS)
_RECURRENCE = (
    rf"(?i)\b(?:(?:(?:at|on) the )?(?:(?:first|last|start|end|beginning|\d+(?:st|nd|rd|th))(?: \w+)? of )?"
    rf"(?:every|each) (?:(?:other|second|\d+|two|three|four|five|six|ten|twelve|fifteen|thirty|few) )?"
    rf"(?:minute|hour|day|night|morning|evening|weekday|weekend|week|fortnight|month|quarter|year|sprint|{_DAY})s?"
    rf"(?:(?:,| and|, and) (?:{_DAY}))*|(?:on )?(?:{_DAY}|weekday|weekend)s(?:(?:,| and|, and) (?:{_DAY})s)*"
    rf"|on (?:{_DAY}|weekday|weekend) (?:morning|afternoon|evening|night)s"
    r"|(?:once|twice|\w+ times) (?:a|an|per) (?:hour|day|week|month|quarter|year)"
    r"|hourly|daily|nightly|weekly|fortnightly|monthly|quarterly|yearly|annually)\b"
)
_SOME_DAY = rf"(?:{_DAY}|weekday|weekend|holiday)s?"
_NARROWING = (
    r"(?i)(?:\b(?:except|excluding|apart from|but not|but)(?: on| for| at)? |(?:(?<=day )|(?<=days ))(?:to|through) "
    r"|(?:(?<=minutes )|(?<=hour )|(?<=hours )|(?<=hourly ))on "
    rf"|(?<=day)[-–]){_SOME_DAY}(?:(?:,| and| or|, and) {_SOME_DAY})*\b"
)
_HOURS = ["one", *SPELT]
_TIME = (
    r"(?ai)\b(?:at (noon|midnight)|(?:at )?(\d{1,2})(?::(\d\d))? ?([ap])\.?m\b|(?:at )?(\d{1,2}):(\d\d)"
    rf"|at (\d\d?\b|(?:{'|'.join(_HOURS)})(?=[,.]|$| (?:o'clock|on|in|every|each)\b)))"
)
_CRON_RANGES = (("minute", 0, 59), ("hour", 0, 23), ("day", 1, 31), ("month", 1, 12), ("weekday", 0, 7))
_CRON = r"(?:[\d*][\d*/,-]* ){4}[\d*][\d*/,-]*"
_NUMBERS = {**{word: int(digits) for word, digits in SPELT.items()}, "fifteen": 15, "thirty": 30}
_USUAL_HOURS = {"night": 2, "evening": 18, "afternoon": 14}
_USUAL_HOUR = 9
_LATE_EVENING = 22
_PERIODS = {
    "weekday": "* * 1-5",
    "weekends": "* * 0,6",
    "weekend": "* * 6",
    "week": "* * 1",
    "month": "1 * *",
    "quarter": "1 1,4,7,10 *",
    "year": "1 1 *",
    "annual": "1 1 *",
}


def recurrence_in(text: str) -> str:
    """The words that say how often. In "every Friday, the weekly update" that is the longer phrase."""
    said = re.finditer(_RECURRENCE, re.sub(_NARROWING, "\n", text))
    return max((match[0] for match in said), key=len, default="")


def narrowing_in(text: str) -> str:
    """Words such as "except Friday" or "to Friday", which change the days that the recurrence names."""
    match = re.search(_NARROWING, text)
    return match[0] if match else ""


def time_in(text: str) -> tuple[int, int] | None:
    match = re.search(_TIME, text)
    if not match:
        return None
    if match[1]:
        return (12 if match[1].lower() == "noon" else 0), 0
    said = (match[2] or match[5] or match[7]).lower()
    hour, minute = int(said) if said.isdecimal() else _HOURS.index(said) + 1, int(match[3] or match[6] or 0)
    if match[4]:
        hour = hour % 12 + 12 * (match[4].lower() == "p")
    elif match[7] and 5 < hour < 12 and re.search("(?i)evening|night", text):
        hour += 12
    elif match[7] and 0 < hour < 7 and not re.search("(?i)morning|night", text):
        hour += 12  # A bare "at 4" is in the working day.
    return (hour, minute) if hour < 24 and minute < 60 else None


def without_schedule(text: str) -> str:
    task = re.sub(_TIME, "", text.replace(recurrence_in(text), "", 1), count=1)
    return " ".join(task.split()).strip(" ,.:")


def cron_fault(text: str) -> str | None:
    """What is wrong with a text that has the shape of a cron expression."""
    if not re.fullmatch(_CRON, text.strip()):
        return None
    for field, (name, low, high) in zip(text.split(), _CRON_RANGES, strict=True):
        for part in field.split(","):
            match = re.fullmatch(r"(?:\*|(\d\d?)(?:-(\d\d?))?)(?:/[1-9]\d?)?", part)
            if not match or not all(low <= int(number) <= high for number in match.groups() if number):
                return f"its {name} must be from {low} to {high}"
    return None


def cron_for(text: str) -> str | None:
    """None where cron cannot say it, as with "every other week" or "each sprint"."""
    if re.fullmatch(_CRON, text.strip()):
        return text.strip()
    phrase = recurrence_in(text).lower()
    if (
        not phrase
        or narrowing_in(text)
        or re.search(r"other|second|few|twice|times|last|\bend|sprint|fortnight", phrase)
    ):
        return None
    if re.search("year|annual|quarter", phrase) and re.search(r"\b(?:in|on) (?:the )?[A-Z\d]", text):
        return None
    step = re.search(rf"(?:every|each) (\d{{1,4}}|{'|'.join(_NUMBERS)}) ", phrase)
    every = _NUMBERS.get(step[1]) or int(step[1]) if step else 1
    for unit, cycle, form in (("minute", 60, "{} * * * *"), ("hour", 24, "0 {} * * *")):
        if unit in phrase:
            fits = 0 < every < cycle and not cycle % every
            return form.format("*" if every == 1 else f"*/{every}") if fits else None
    naming = text.lower() if re.search("week(?!day)", phrase) else phrase
    days = [str(n) for n, day in enumerate(_DAYS) if day in naming]
    if step or (" of " in phrase and re.search(r"\w+day of|\w+ day of (?!e\w+ month)|week of", phrase)):
        return None
    if days and "day night" in text.lower() and not time_in(text):
        return f"0 {_LATE_EVENING} * * {','.join(days)}"  # At 2:00, Friday night would be Saturday.
    usual = next((hour for word, hour in _USUAL_HOURS.items() if word in text.lower()), _USUAL_HOUR)
    hour, minute = time_in(text) or (usual, 0)
    if days:
        return f"{minute} {hour} * * {','.join(days)}"
    if "month" in phrase and (nth := re.search(r"\b(\d{1,2})(?:st|nd|rd|th)\b", text)):
        return f"{minute} {hour} {int(nth[1])} * *" if 0 < int(nth[1]) < 32 else None
    return f"{minute} {hour} {next((days for word, days in _PERIODS.items() if word in phrase), '* * *')}"
