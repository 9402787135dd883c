"""What a rule is, and what it reports."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from enum import Flag, StrEnum, auto
from functools import wraps
from itertools import chain
from typing import NamedTuple

from memtend_engine.memo import kept, remembered
from memtend_engine.model.document import KNOWLEDGE, Document, Role
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.model.store import Store
from memtend_engine.plans.edits import Intent
from memtend_engine.text.lines import split_lines
from memtend_engine.text.secrets import MASK
from memtend_engine.text.unmasking import unmask
from memtend_engine.text.words import digest

_MOST_OCCURRENCES = 50
HABIT = "habit"
"""Stands in for the text of a dismissal that covers a whole store."""
GROUP = "group"
"""And for one that covers a row of the queue, with what joins it later."""


PROPOSAL, QUESTION = "proposal", "question"
"""Stand in for the rule in a row that comes from the user's agent."""
REJECTED = "rejected"
"""Stands in for the text of a dismissal that turns such a row down."""


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


SEVERITY_ORDER = {severity: position for position, severity in enumerate(Severity)}


class Place(NamedTuple):
    path: str
    line: int = 1


class Former(NamedTuple):
    """How a released version reported the same thing, so that its dismissal still holds."""

    rule: str
    path: str
    subject: str
    about: str


class Finding(NamedTuple):
    """A rule fills in what it knows; the audit adds `rule`, `id` and the rule's usual severity."""

    path: str
    line: int
    subject: str
    """The link, path or symbol concerned, as written. With the rule and path it makes the id."""
    message: str
    fixes: tuple[Intent, ...] = ()
    """At most one is recommended, and it comes first."""
    related: tuple[Place, ...] = ()
    severity: Severity = None  # type: ignore[assignment]
    about: str | None = None
    """The text whose change ends a dismissal. By default, the line."""
    cause: str | None = None
    """Findings of one rule with the same cause are one row. This is its text, so it must read well alone."""
    weight: float = 0
    """Lifts the finding among those of its rule; 1 is about as much as a star on the file."""
    view: str | None = None
    """The pane that deals with it best, where Enter goes. By default, the editor."""
    quote: str = ""
    """The sentence concerned. `audit.quotes.quote_of` falls back on the one at `line`."""
    proof: tuple[str, ...] = ()
    """What shows that the finding is true, as sentences: the commit, or the other place's words."""
    formerly: tuple[Former, ...] = ()
    kin: tuple[str, ...] = ()
    """Names for its group that hold when the group grows. By default, a note's cause."""
    convention: bool = False
    """A note that is seldom worth a key, and so shows only when the convention rules do."""
    rule: str = ""
    id: str = ""

    @property
    def is_from_agent(self) -> bool:
        return self.rule in (PROPOSAL, QUESTION)

    @property
    def is_question(self) -> bool:
        return self.rule == QUESTION


Check = Callable[[Snapshot], Iterable[Finding]]


class Need(StrEnum):
    """Evidence beyond the files. Each is named for its type, and its value is what the user sees being read."""

    PAST_AUDITS = "earlier audits"
    CONFIG_FILES = "config files"
    CONFIRMATIONS = "confirmations"
    REPOSITORY = "the repository"
    CITED_PATHS = "cited paths"
    """The part of the repository's evidence that is about files. It costs no search for names in code or history."""
    MILESTONES = "finished work"
    EARLIER_TEXTS = "earlier texts"
    MISSING_FILES = "missing files"
    SHRINKAGE = "earlier copies"
    PASSWORDS_IN_TESTS = "passwords in tests"
    STORE_OWNERS = "store owners"
    BROKEN_PINS = "pinned code"
    USAGE = "transcripts"
    DEAD_GLOBS = "the rules' globs"
    DEAD_SKILLS = "the links to skills"
    PROJECT_FILES = "the project's files"


class Tag(Flag):
    """What the app, the hook and the commands may ask about a rule, so that none of them has to know its name."""

    SLOW = auto()
    """It asks git or compares texts, so the app runs it after it has shown the rest."""
    STALE = auto()
    """The repository has overtaken a statement."""
    AGE = auto()
    """Verifying the memory settles it."""
    ROOM = auto()
    """Shorter summaries in the index would help."""
    UNREAD = auto()
    """A harness does not get a file."""
    SECTIONS = auto()
    """Moving sections out of the instructions would help."""
    OWNERSHIP = auto()
    """It is about who owns a section."""


NO_TAGS = Tag(0)


class Rule(NamedTuple):
    name: str
    severity: Severity
    harm: int
    """From 0 to 100; orders the rules of one severity."""
    summary: str
    why: str
    check: Check
    convention: bool = False
    reads_archives: bool = False
    """It reports on archived memories too."""
    costly: bool = False
    """Loads a heavy library, so a hidden convention is not run merely to be counted."""
    known_by_text: bool = False
    """Its findings' `about` alone identifies them, so a dismissal holds even if the subject is worded anew."""
    needs: tuple[Need, ...] = ()
    """An audit of chosen rules gathers only this."""
    tags: Tag = NO_TAGS


def each_document(roles: Collection[Role], check: Callable[[Document], Iterable[Finding]]) -> Check:
    """For a check that needs only the file. Its findings are kept until the file changes."""
    findings = remembered(wraps(check)(lambda document: tuple(check(document))))
    # A finding holds its fixes, which are code. So only the fact that there is none can outlast the run.
    has_findings = kept(wraps(check)(lambda document: bool(findings(document))))
    return lambda snapshot: chain.from_iterable(map(findings, filter(has_findings, snapshot.with_role(*roles))))


def about_digest(snapshot: Snapshot, finding: Finding) -> str:
    """What a dismissal remembers of the text, to notice when it changes."""
    if finding.about is not None:
        return digest(finding.about)
    document = snapshot.documents.get(finding.path)
    if document is None:
        return digest(finding.subject)
    # Unmasked, so that a new secret in the place of a dismissed one is reported.
    lines = split_lines(document.unmasked) if document.secrets else document.lines
    return digest("".join(lines[max(finding.line - 1, 0) : finding.line]).strip())


def identified(snapshot: Snapshot, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Each with its id, which comes from its rule, file and subject, and so holds while lines shift."""
    occurrences: Counter[tuple[str, str, str]] = Counter()
    for finding in findings:
        # An entry that moves to a topic page is still in the index, and what was dismissed of it stays so.
        page = snapshot.documents.get(finding.path)
        path = page.store.index_path if page and page.is_topic_page else finding.path
        key = (finding.rule, snapshot.project.short(path), finding.subject)
        occurrences[key] += 1
        yield finding._replace(id=digest(*key, str(occurrences[key])))


def is_dismissed(snapshot: Snapshot, finding: Finding) -> bool:
    return bool(snapshot.dismissals.by_id) and any(holding_dismissals(snapshot, finding))


def holding_dismissals(snapshot: Snapshot, finding: Finding) -> Iterator[str]:
    """The id of each dismissal that hides the finding."""
    dismissals = snapshot.dismissals
    is_known = finding.id in dismissals.by_id
    if is_held := is_known and dismissals.hides(finding.id, about_digest(snapshot, finding), snapshot.now):
        yield finding.id
    # A member whose own text has changed comes back.
    if is_held or not is_known:
        yield from (key for key in group_ids(finding) if dismissals.hides(key, GROUP, snapshot.now))
    # The user may have dismissed it when it had another rule, place or subject, or another number among its like.
    for rule, path, subject, about in (*finding.formerly, *_before_masking(snapshot, finding)):
        if keys := dismissals.by_about.get(digest(about)):
            short = snapshot.project.short(path)
            once = {digest(rule, short, subject, str(n)) for n in range(1, _MOST_OCCURRENCES + 1)}
            yield from (key for key in keys if key in once and dismissals.hides(key, digest(about), snapshot.now))
    if habit := accepted_habit(snapshot, finding):
        yield habit


def _before_masking(snapshot: Snapshot, finding: Finding) -> Iterator[Former]:
    """Dismissals of release 43de57b and before were made from the unmasked text."""
    if not (document := snapshot.documents.get(finding.path)):
        return
    about = document.line(finding.line).strip() if finding.about is None else finding.about
    for former in (Former(finding.rule, finding.path, finding.subject, about), *finding.formerly):
        if MASK in former.subject + former.about:
            paths = dict.fromkeys([finding.path, *(place.path for place in finding.related)])
            files = [found for found in map(snapshot.documents.get, paths) if found]
            masked, plain = "\0".join(d.text for d in files), "\0".join(d.unmasked for d in files)
            subject, about = (unmask(text, masked, plain).text for text in former[2:])
            yield former._replace(subject=subject, about=about)


def group_ids(finding: Finding) -> list[str]:
    """A new warning is a new proof, so it joins a dismissed group only where its rule gives it `kin`."""
    cause = [re.sub(r"\d+%", "", finding.cause)] if finding.cause and finding.severity is Severity.NOTE else []
    return [digest(GROUP, finding.rule, name) for name in finding.kin or cause]


def habit_id(snapshot: Snapshot, finding: Finding, store: Store) -> str:
    return digest(HABIT, finding.rule, finding.severity, snapshot.project.short(store.path))


def accepted_habit(snapshot: Snapshot, finding: Finding) -> str | None:
    """The id under which the user accepted this rule's findings as the way of the whole store."""
    document = snapshot.documents.get(finding.path)
    # A finding that no audit has graded yet, such as a suggestion in Dupes, has no level and so no habit.
    if document is None or document.role not in KNOWLEDGE or not finding.severity:
        return None
    # What was accepted as a warning stays accepted as a note.
    levels = (finding.severity, Severity.WARNING) if finding.severity is Severity.NOTE else (finding.severity,)
    keys = (habit_id(snapshot, finding._replace(severity=level), document.store) for level in levels)
    return next((key for key in keys if snapshot.dismissals.hides(key, HABIT, snapshot.now)), None)
