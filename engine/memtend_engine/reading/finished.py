"""How likely a memory is to be a note on work that is over, and which of its sentences may outlast the work."""

import re
from collections.abc import Iterator
from math import exp
from typing import NamedTuple

from memtend_engine.memo import kept, kept_with_text, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, relative
from memtend_engine.model.repository import Milestones
from memtend_engine.reading.status import PERSONAL_TYPES, Status, is_baseline, status_of
from memtend_engine.store.age import changed_at, working_days
from memtend_engine.store.index_entries import entries, indexed, priority_of
from memtend_engine.store.resolving import files_named, resolver
from memtend_engine.text.dates import first_date
from memtend_engine.text.index import Priority
from memtend_engine.text.progress import (
    BRANCH,
    COMMIT_ID,
    done_words,
    labels_in,
    open_words,
    progress_stamps,
    tickets_in,
)
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.word_lists import ADVICE, DO_NOT
from memtend_engine.text.words import counted

_LESSON = lazy_pattern(
    r"(?i)\b(?:lessons?|learned|learnings?|gotchas?|traps?|pitfalls?|takeaways?|caveats?|durable|reusable|rule of thumb"
    r"|lecci[oó]n(?:es)?|liç(?:ão|ões)|leçons?|урок\w*)\b|教训|教訓|교훈"
)
_LABEL = lazy_pattern(r"(\*\*)?((?:[\w-]+ ){0,2}[\w-]+)(?(1)(?::\*\*|\*\*:)|:) +(?=\S)")
_APPLYING = lazy_pattern(r"(?i)^\W*how to apply\b")
_ORDER = lazy_pattern(
    rf"(?i)(?:^|[:;—] |\*\*|\b(?:so|and|but) )(?:always|{DO_NOT}|{ADVICE})\b"
    r"|\b(?:must(?: not)?|next time|from now on)\b|\b(?-i:NEVER|ALWAYS)\b"
)
_STRESSED = lazy_pattern(r"\*\*(?:[^*\s]+ ){4,}[^*]+[.。!]\*\*")  # a whole sentence in bold, in any language
_SHORTEST, _LONGEST = 30, 500
_LASTING_POINTS = 2
_MOST_LESSONS = 5


class LastingLine(NamedTuple):
    line: int
    text: str


def _unlabelled(text: str) -> str:
    """Without its `Lesson:`, which would otherwise become the title of the page that it is filed in."""
    label = _LABEL.match(text)
    if not label or not (_LESSON.fullmatch(label[2].split()[-1]) or _APPLYING.match(label[2])):
        return text
    rest = text[label.end() :]
    return rest[0].upper() + rest[1:] if _ORDER.match(rest) else rest  # any other first word may be a name


@remembered
def lasting_lines(memory: Document) -> list[LastingLine]:
    """The likeliest first. A sentence counts if it is labelled as a lesson, gives an order, or is stressed."""
    scored = []
    is_under_label = False
    for sentence in memory.sentences:
        text, block = sentence.text, sentence.block
        opening = memory.text[block.text_start : min(block.end, block.text_start + 60)]
        is_labelled = _LESSON.search(opening) is not None
        if block.kind == "heading" or (block.kind == "paragraph" and text.rstrip("*").endswith(":")):
            is_under_label = _LESSON.search(text) is not None
            continue
        if block.kind == "paragraph" and opening.startswith("**") and not is_labelled:
            is_under_label = False
        if block.kind == "verbatim" or not _SHORTEST <= len(text) <= _LONGEST:
            continue
        points = 2 * (is_under_label or is_labelled or bool(_LESSON.search(text))) + 1.5 * bool(_ORDER.search(text))
        points += bool(_APPLYING.match(opening)) + 0.5 * (sentence.start == block.text_start)
        points += 1.5 * bool(_STRESSED.match(text))
        points -= bool(done_words(text) or open_words(text)) + 0.5 * bool(tickets_in(text) or COMMIT_ID.search(text))
        if points >= _LASTING_POINTS:
            scored.append((-points, LastingLine(sentence.line, _unlabelled(text))))
    return [line for _, line in sorted(scored)[:_MOST_LESSONS]]


def other_lines(memory: Document) -> list[LastingLine]:
    """The rest of its sentences, in order, for the user to choose from."""
    likely = lasting_lines(memory)
    sentences = memory.sentences
    prose = (s for s in sentences if s.block.kind not in ("heading", "verbatim") and len(s.text) >= _SHORTEST)
    return [line for s in prose if (line := LastingLine(s.line, _unlabelled(s.text))) not in likely]


# Each sign adds its points. At this many, finished work is as likely as not.
_ENOUGH = 4.0
_OWN_TICKET, _TRACE = 2, 0.5
_MOST_FROM_TRACES = 3 * _TRACE
_BY_TYPE = {"project": 1.0, "reference": -1.5, "feedback": -3.0, "user": -5.0}
_DECISION = lazy_pattern(r"(?i)(?:^|/)(?:adrs?|decisions?)(?:/|[-_]?\d)|^(?:project[-_])?decision[-_.]|^0\d{2,3}-")
_NUMBERED = lazy_pattern(r"(?i)^(?:project[-_])?((?:[a-z]+[-_]?)?)(\d{1,6})(?:[a-z]\d?)?(?:[-_]|$)")
_TICKET_NAME = lazy_pattern(r"(?i)(?:project[-_])?(?:(?:issue|pr|ticket|bug)[-_]?)?\d")
_CURRENT = lazy_pattern(r"(?i)\b(?:current|active|ongoing|remaining|start here|resume)\b")
_STILL_NEEDED = lazy_pattern(
    r"(?i)\b[1-9]\d* (?:still )?open\b|\b(?:check|read|consult) (?:this|it|here) (?:first|before|when)\b"
    r"|\b(?:keep|kept|retained) (?:this |it )?(?:memory |note |file )?(?:for|as)\b"
)
_OPEN_HEADING = lazy_pattern(
    r"(?i)^\W*(?:pending|open (?:items|questions|issues)|backlog|todo|next)\b|\bwatch(?:list| items)?$"
)
_READ_FIRST = lazy_pattern(r"(?i)\bread[- ](?:this |me )?first\b")
_LISTED = lazy_pattern(r"\s*(?:[-*+|]|\d+\.) +\W{0,6}\[(?![ xX]\])")
_FEWEST_LISTED = 3
_STEP = lazy_pattern(r"(?i)\b(?:task|step) ?#?\d|\blines? ~?\d\d")
_MANY_STEPS = 3
_FRONTIER_DAYS = 14
_MANY_STAMPS = 5
_OPENING_LENGTH = 600
_DATELINE_LENGTH = 300


class Finished(NamedTuple):
    """`score` runs from 0 to 1. `reasons` are short phrases, the strongest first; there may be none."""

    memory: Document
    score: float
    reasons: tuple[str, ...]

    @property
    def is_likely(self) -> bool:
        return self.score >= 0.5

    @property
    def lessons(self) -> list[LastingLine]:
        """The sentences that may outlast the work, the likeliest first."""
        return lasting_lines(self.memory)


class _Sign(NamedTuple):
    points: float
    reason: str = ""


class _Told(NamedTuple):
    """What a memory and its headline say by themselves."""

    signs: tuple[_Sign, ...]
    sounds_open: bool
    tickets: list[str]


class _Traces(NamedTuple):
    """The faint signs in its text. With what git makes of them, they add `_MOST_FROM_TRACES` or less."""

    signs: tuple[_Sign, ...]
    tickets: list[str]
    commit_ids: list[str]


def finished_work(snapshot: Snapshot, memory: Document) -> Finished | None:
    """None for what is never swept: what is already archived, is not the owner's text, or is starred as current."""
    status = status_of(snapshot, memory)
    if memory.role is not Role.MEMORY or status in (Status.ARCHIVED, Status.MATERIAL) or is_baseline(memory):
        return None
    if priority_of(snapshot, memory.path) in (Priority.READ_FIRST, Priority.FRONTIER):
        return None
    headline = _headline(snapshot, memory)
    told, traces = _told(memory, headline), _traces_of_work(memory)
    signs = [*told.signs, *traces.signs, *_still_in_use(snapshot, memory, told), *_shown_by_git(snapshot, told, traces)]
    signs += _placed(snapshot, memory, status)
    points = sum(sign.points for sign in signs)
    if _is_relied_on(snapshot, memory, headline):
        points = min(points, 0)
    reasons = tuple(sign.reason for sign in sorted(signs, key=lambda sign: -sign.points) if sign.reason)
    return Finished(memory, 1 / (1 + exp((_ENOUGH - points) / 1.5)), reasons)


def likely_finished(snapshot: Snapshot, memory: Document) -> Finished | None:
    """The same, only where it is more likely than not. What the user is or has asked for never is."""
    if memory.type in PERSONAL_TYPES or _most_points(snapshot, memory) < _ENOUGH:
        return None
    finished = finished_work(snapshot, memory)
    return finished if finished and finished.is_likely else None


def _most_points(snapshot: Snapshot, memory: Document) -> float:
    """Most memories fall so far short that their traces need not be sought."""
    told = _told(memory, _headline(snapshot, memory))
    signs = (*told.signs, *_placed(snapshot, memory, status_of(snapshot, memory)))
    return sum(sign.points for sign in signs) + _OWN_TICKET * bool(told.tickets) + _MOST_FROM_TRACES


def is_work_report(snapshot: Snapshot, memory: Document) -> bool:
    """It sums itself up as one dated ticket or stage, or as done. The files that it lists are those of that day."""
    if memory.type != "project":
        return False
    headline = _headline(snapshot, memory)
    is_done = (done_words(headline) or _opening_word(memory)) and not open_words(headline)
    return bool((is_done or labels_in(headline)) and first_date(f"{headline}; {memory.body[:_DATELINE_LENGTH]}"))


@remembered
def sweep_order(snapshot: Snapshot) -> list[Finished]:
    """Every memory that can be swept, the likeliest to be over first."""
    found = filter(None, (finished_work(snapshot, memory) for memory in snapshot.with_role(Role.MEMORY)))
    return sorted(found, key=lambda finished: (-finished.score, finished.memory.path))


def _headline(snapshot: Snapshot, memory: Document) -> str:
    """All that sums the memory up."""
    entry = entries(snapshot).get(memory.path)
    listed = (entry.line.title, entry.line.hook) if entry and entry.is_own_entry else ()
    name = memory.stem.replace("-", " ").replace("_", " ")
    return "; ".join(filter(None, (*listed, memory.description, memory.header.get("status"), name)))


@kept_with_text
def _told(memory: Document, headline: str) -> _Told:
    numbered = _NUMBERED.match(memory.stem)
    return _Told(
        tuple(_signs_of_progress(memory, headline)),
        bool(open_words(headline) or _CURRENT.search(headline)),
        tickets_in(headline) + ([f"#{numbered[2]}"] if numbered and not numbered[1] else []),
    )


def _opening_word(memory: Document) -> str:
    """The word by which its opening says that the work is over."""
    start = memory.body.lstrip()[:_OPENING_LENGTH]
    opening = done_words(start) and done_words(f"{start.splitlines()[0][:300]}; {first_sentence(memory.body)}")
    return opening[0][0] if opening else ""


def _signs_of_progress(memory: Document, headline: str) -> Iterator[_Sign]:
    done, opening, stamps = done_words(headline), _opening_word(memory), progress_stamps(memory.body)
    if done:
        yield _Sign(2.5 if opening else 2, f"says {done[0][0]}")
    elif opening:
        yield _Sign(1.5, f"says {opening}")
    if stamps >= 2:
        yield _Sign(3 if stamps >= _MANY_STAMPS else 0.5, counted(stamps, "progress stamp"))
    if _STILL_NEEDED.search(headline):
        yield _Sign(-4)
    if memory.text.count(" plan") >= _MANY_STEPS and len(_STEP.findall(memory.text)) >= _MANY_STEPS:
        yield _Sign(2, "comments on the steps of a plan")


def _still_in_use(snapshot: Snapshot, memory: Document, told: _Told) -> Iterator[_Sign]:
    is_open = told.sounds_open and memory.path not in _later_in_series(snapshot)
    if is_open and working_days(snapshot, memory) < _FRONTIER_DAYS:
        yield _Sign(-4)


def _is_relied_on(snapshot: Snapshot, memory: Document, headline: str) -> bool:
    """The agent is sent to it, or through it to other memories. No sign of finished work outweighs that."""
    if memory.file_name in _named_in_instructions(snapshot) or _READ_FIRST.search(f"{headline}; {memory.body[:200]}"):
        return True
    items = [link for link in memory.links if _LISTED.match(memory.line(link.line))]
    listed = {
        link.line for link in items if (path := resolver(snapshot).resolve(memory, link)) and path in snapshot.documents
    }
    return len(listed) >= max(_FEWEST_LISTED, sum(map(bool, memory.body.split("\n"))) / 3)


@remembered
def _named_in_instructions(snapshot: Snapshot) -> frozenset[str]:
    """The agent is sent to these files at every start."""
    return frozenset().union(*map(files_named, snapshot.with_role(Role.INSTRUCTIONS)))


@kept
def _traces_of_work(memory: Document) -> _Traces:
    text = memory.text
    found = [_Sign(_TRACE, "names a branch")] if BRANCH.search(text) else []
    if any(_OPEN_HEADING.search(s.title) and not done_words(s.title) for s in memory.sections if s.level > 1):
        found.append(_Sign(-1.5))
    return _Traces(tuple(found), tickets_in(memory.body), [id[:7] for id in COMMIT_ID.findall(text)])


def _shown_by_git(snapshot: Snapshot, told: _Told, traces: _Traces) -> Iterator[_Sign]:
    git = snapshot.evidence(Milestones)
    if git is None:
        return
    for tickets, points in (told.tickets, _OWN_TICKET), (traces.tickets, _TRACE):
        landed = [(t, "was merged") for t in tickets if t in git.merged]
        landed += [(t, "was closed") for t in tickets if t in git.closed]
        landed += [(t, "is named in a commit") for t in tickets if t in git.named and t.startswith("#")]
        if landed:
            yield _Sign(points, " ".join(landed[0]))
            break
    if cited := next(filter(git.commit_ids.__contains__, traces.commit_ids), None):
        yield _Sign(_TRACE, f"cites commit {cited}")


def _placed(snapshot: Snapshot, memory: Document, status: Status) -> Iterator[_Sign]:
    yield _Sign(_BY_TYPE.get(memory.type, 0))
    if status is Status.SUPERSEDED:
        yield _Sign(2, "is superseded")
    if status is Status.RECORD:
        is_recent = working_days(snapshot, memory) < _FRONTIER_DAYS
        yield _Sign(1 if is_recent else 4, "is a record of one day")
    if _is_decision(memory):
        yield _Sign(-5)
    if priority_of(snapshot, memory.path):
        yield _Sign(-2)
    if snapshot.index_of(memory.store) and memory.path not in indexed(snapshot):
        yield _Sign(1, "is not in the index")
    if later := _later_in_series(snapshot).get(memory.path):
        # Naming the newest ticket would suggest a tie between the two.
        yield _Sign(1, "later work followed" if _TICKET_NAME.match(later) else f"{later} came after it")


def _is_decision(memory: Document) -> bool:
    """A numbered decision record looks like a diary, but stands until another takes its place."""
    if memory.type in ("decision", "adr") or _DECISION.search(relative(memory.path, memory.store.path)):
        return True
    return "Consequences" in memory.text and {"Decision", "Consequences"} <= {s.title for s in memory.sections}


@remembered
def _later_in_series(snapshot: Snapshot) -> dict[str, str]:
    """For `sprint-4`, the name of the series' last member, such as `sprint-9`."""
    series: dict[tuple[str, str], list[tuple[int, float, Document]]] = {}
    for memory in snapshot.with_role(Role.MEMORY):
        if (match := _NUMBERED.match(memory.stem)) and not re.search(r"20\d\d[-_]?[01]\d", memory.stem):
            member = int(match[2]), changed_at(snapshot, memory), memory
            # Sprints and tickets each have their own title. Otherwise the rest of the name must match too.
            is_counted = not match[1] or labels_in(f"{match[1].strip('-_').lower()} {match[2]}")
            name = match[1] if is_counted else match[1] + memory.stem[match.end() :]
            series.setdefault((memory.folder, name.lower()), []).append(member)
    found = {}
    for members in series.values():
        highest, _, last = max(members, key=lambda member: member[:2])
        found.update({memory.path: last.stem for number, _, memory in members if number < highest})
    return found
