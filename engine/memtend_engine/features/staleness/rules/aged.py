import re
from collections.abc import Iterator
from datetime import date

from memtend_engine.findings import Finding, Need, Rule, Severity, Tag
from memtend_engine.memo import kept
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.finished import likely_finished
from memtend_engine.reading.status import is_live
from memtend_engine.store.age import age_days, changed_at, working_days
from memtend_engine.store.memory_edits import putting_away, superseding, verifying
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.dates import find_dates

_PASSING = (
    r"\b(?:next (?:steps?|up|actions?|session|week|sprint)|(?:is|are) next|next(?=:)|current(?:ly)?|in progress"
    r"|this (?:week|sprint)|right now|for now|tomorrow)\b"
)


def check(snapshot: Snapshot) -> Iterator[Finding]:
    limit = snapshot.settings.aged_days
    for memory in snapshot.with_role(Role.MEMORY):
        if memory.type != "project" or (days := working_days(snapshot, memory)) * 2 < limit:
            continue
        haste = _haste(snapshot, memory) if days < limit else ""
        if (days < limit and not haste) or not is_live(snapshot, memory):
            continue
        if likely_finished(snapshot, memory):
            continue
        newer = _newer_citer(snapshot, memory)
        yield Finding(
            memory.path,
            1,
            memory.file_name,
            f"Nobody has changed or verified it for {age_days(snapshot, memory)} days"
            + (f", and {haste}" if haste else ""),
            (
                verifying(memory.path).graded("verify"),
                *([superseding(memory.path, newer).graded("supersede")] if newer else []),
                *putting_away(snapshot, memory),
            ),
            about=memory.body,
            cause="Memories describe a state of the project that may have passed",
            quote=memory.description,
            weight=min(days / limit / 10, 0.5),
        )


@kept
def _passing_word(memory: Document) -> str | None:
    match = re.search(_PASSING, memory.text.lower())
    return match[0] if match else None


def _haste(snapshot: Snapshot, memory: Document) -> str | None:
    """Why this memory decays in half the time."""
    since = changed_at(snapshot, memory)
    written = date.fromtimestamp(since)
    if str(written.year) in memory.text or str(snapshot.today.year) in memory.text:
        dates = find_dates(f"{memory.description}\n{memory.body}")
        if due := next((day for day in dates if (day - written).days > 1 and day < snapshot.today), None):
            return f"{due} has passed since"
    word = _passing_word(memory)
    return f'it says "{word}"' if word else None


def _newer_citer(snapshot: Snapshot, memory: Document) -> str | None:
    """A later project memory that cites this one is its likeliest successor."""
    citers = [snapshot.documents[path] for path in cited_by(snapshot).get(memory.path, ())]
    later = [d for d in citers if d.type == "project" and age_days(snapshot, d) < age_days(snapshot, memory)]
    return min(later, key=lambda d: age_days(snapshot, d)).path if later else None


RULE = Rule(
    "aged",
    Severity.NOTE,
    harm=35,
    summary="A project memory has not been changed or verified for a long time",
    why="It records one moment of the project, and the agent reads it as today's state.",
    check=check,
    needs=(Need.CONFIRMATIONS, Need.MILESTONES, Need.REPOSITORY),
    tags=Tag.AGE,
)
