"""How old a memory is: by its frontmatter, else by git, else by the file's time."""

import zlib
from datetime import date, datetime
from typing import NamedTuple

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Snapshot
from memtend_engine.model.evidence import Confirmations, confirmation_key
from memtend_engine.model.repository import Milestones, Repository
from memtend_engine.text.dates import first_date
from memtend_engine.text.frontmatter import parse_header

DAY = 86_400
_LATEST = 1e11  # the year 5138; a file system may hold any time at all
_KEYS = ("verified", "modified", "updated")
LINK_TARGET = lazy_pattern(r"\[\[[^\[\]\n]{1,300}+\]\]|\]\([^()\n]{1,500}+\)")


class Age(NamedTuple):
    """`source` is a frontmatter key, "session", "git" or "file"."""

    time: float
    source: str


def essence(text: str) -> int:
    """A digest that a repair of frontmatter, links or spacing leaves alone."""
    body = LINK_TARGET.sub("", text[parse_header(text).end :])
    return zlib.crc32("".join(body.split()).encode(errors="replace"))


@remembered
def _stated(document: Document) -> list[Age]:
    found = []
    for field in document.header.fields:
        if field.key in _KEYS and (day := first_date(str(field.value))) and day.year > 1970:
            found.append(Age(datetime(day.year, day.month, day.day).timestamp(), field.key))
    return sorted(found, reverse=True)


def age_of(snapshot: Snapshot, document: Document) -> Age:
    """A session that has since confirmed the memory renews it too."""
    age = _recorded(snapshot, document)
    confirmations = snapshot.evidence(Confirmations)
    if confirmations and confirmations.sessions:
        days = confirmations.sessions.get(confirmation_key(snapshot.project.short(document.path)), {}).values()
        if (day := first_date(max(days, default=""))) and date.fromtimestamp(age.time) < day <= snapshot.today:
            return Age(datetime(day.year, day.month, day.day).timestamp(), "session")
    return age


def _recorded(snapshot: Snapshot, document: Document) -> Age:
    repository = snapshot.evidence(Repository)
    written = repository.written.get(document.path) if repository else None
    if written and written.raw != document.raw:
        before = written.raw.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        written = written if essence(before) == essence(document.unmasked) else None
    for stated in _stated(document):
        # A date in the future would keep a memory young for ever.
        if (date.fromtimestamp(stated.time) - snapshot.today).days <= 1:
            edited_since = written and written.is_edit and written.time > stated.time + DAY
            if stated.source != "verified" or not edited_since:
                return stated
    return Age(written.time, "git") if written else Age(min(max(document.mtime, 0), _LATEST), "file")


def changed_at(snapshot: Snapshot, document: Document) -> float:
    return age_of(snapshot, document).time


def age_days(snapshot: Snapshot, document: Document) -> int:
    """In calendar days, so that ages change only at midnight."""
    return max(0, (snapshot.today - date.fromtimestamp(changed_at(snapshot, document))).days)


def working_days(snapshot: Snapshot, document: Document) -> int:
    """Its age. In a dormant project it is counted up to the last day of work, as nothing has changed since."""
    return max(0, (_working_day(snapshot) - date.fromtimestamp(changed_at(snapshot, document))).days)


@remembered
def _working_day(snapshot: Snapshot) -> date:
    milestones = snapshot.evidence(Milestones)
    if milestones is None:
        return snapshot.today  # without git, nothing shows that the work has stopped
    # An edit to a memory is no sign of work, or tidying one would make all the others aged.
    last = min(milestones.last_commit, snapshot.now)
    # Half the threshold is the soonest that a memory ages, so none does by a pause alone.
    is_dormant = snapshot.now - last >= snapshot.settings.aged_days * DAY / 2
    return date.fromtimestamp(last) if is_dormant else snapshot.today


def awaits_git(snapshot: Snapshot) -> bool:
    """Only during the first scan: a later one borrows the evidence of the last."""
    return not snapshot.complete and snapshot.evidence(Repository) is None


def known_days(snapshot: Snapshot, document: Document) -> int | None:
    """None until git has been read, as the time of a file says only when it was checked out."""
    is_early = awaits_git(snapshot) and age_of(snapshot, document).source == "file"
    return None if is_early else age_days(snapshot, document)
