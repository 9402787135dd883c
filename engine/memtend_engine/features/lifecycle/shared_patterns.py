"""A lesson is one pattern across all the agents that hold it: its stage, and its case for promotion."""

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from memtend_engine.errors import Refusal
from memtend_engine.features.lifecycle.holdings import Holding, holdings
from memtend_engine.harnesses.names import RULES_FOLDER
from memtend_engine.instructions.ownership import main_instructions
from memtend_engine.matching.alike_files import SURE, alike_files, odds_between
from memtend_engine.matching.paraphrase import Shortlist, covers, group_wordings, same_pattern, summarises, wording
from memtend_engine.matching.passages import Passage, sentences
from memtend_engine.memo import lazy, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, is_within, joined
from memtend_engine.model.evidence import Confirmations, confirmation_key, reading_sessions
from memtend_engine.store.context import nodes_above
from memtend_engine.text.context import carried, context_of, is_within_context
from memtend_engine.text.patterns import Stage, parse_patterns
from memtend_engine.text.words import counted, listed, shorten

_MOST_OF_IT = 0.8


def existing_rules(snapshot: Snapshot) -> list[Document]:
    folder = joined(snapshot.project.root, RULES_FOLDER)
    return [document for document in snapshot.with_role(Role.INSTRUCTIONS) if is_within(document.path, folder)]


@remembered
def _statements(document: Document) -> list[Passage]:
    """Bullets whole, however they wrap, and other prose by the sentence."""
    bullets = parse_patterns(document.text)
    found = [Passage(document.path, bullet.line, bullet.text, document.path) for bullet in bullets]
    taken = {n for bullet in bullets for n in range(bullet.line, bullet.text_end + 1)}
    prose = (s for s in sentences(document) if s.block.kind in ("paragraph", "row") and s.line not in taken)
    return found + [Passage(document.path, sentence.line, sentence.text, document.path) for sentence in prose]


@remembered
def _everything_stated(snapshot: Snapshot) -> tuple[list[Passage], Shortlist]:
    documents = [*main_instructions(snapshot), *existing_rules(snapshot)]
    statements = [statement for document in documents for statement in _statements(document)]
    return statements, Shortlist(wording(statement.text) for statement in statements)


def stated_in_instructions(snapshot: Snapshot, text: str) -> Passage | None:
    statements, shortlist = _everything_stated(snapshot)
    pattern = wording(text)
    return next(
        (statements[n] for n in shortlist.near(pattern) if covers(shortlist.wordings[n], pattern, _MOST_OF_IT)), None
    )


def stated_with_context(snapshot: Snapshot, text: str, under: str) -> Passage | None:
    """A line that says all of it: after what it stands under, or under the same."""
    statements, shortlist = _everything_stated(snapshot)
    near = {*shortlist.near(wording(text)), *shortlist.near(wording(carried(text, under)))}
    return next((statements[n] for n in sorted(near) if says_it_there(snapshot, statements[n], text, under)), None)


def says_it_there(snapshot: Snapshot, stated: Passage, text: str, under: str) -> bool:
    lead = carried("", under)
    if under and stated.text.casefold().startswith(lead.casefold()):
        return says_all_of(stated.text[len(lead) :], text)
    context = context_of(nodes_above(snapshot.require(stated.path), stated.line))
    return is_within_context(under, context) and says_all_of(stated.text, text)


def says_all_of(statement: str, text: str) -> bool:
    return covers(wording(statement), wording(text), padding=3)


ENOUGH_AGENTS = 3
ENOUGH_SESSIONS = 5
_CLAIMS_ELEVATION = lazy_pattern(r"(?i)\W*(?:already (?:in|elevated|covered)|elevated|promoted to)\b")
# A bullet that only says where or when something was learned teaches nothing.
_CITATION = lazy_pattern(
    r"(?i)[*_]*(?:sources?|source (?:\w+ )?from|fontes?|fuentes?|origin|origem|"
    r"refs?|references?|see also|date|(?:last )?updated)[*_]*:"
    r"|[\w-]+: `?[\w.-]*/[\w./-]+`?(?: \|.*)?$"
)
_FRAMEWORK_NAMES = lazy_pattern(
    r"(?i)\.aio[sx]-core/(?:core|infrastructure|development/(?:tasks|templates|checklists|workflows))\b[\w./-]*"
    r"|\bconstitution\b|\bcore-config\.yaml|\.claude/(?:settings[\w.]*json|hooks|rules|agents)|\b(?:CLAUDE|AGENTS)\.md"
    r"|\b(?:all|every) agents?\b"
)


class Criterion(StrEnum):
    AGENTS = "agents"
    SESSIONS = "sessions"
    FRAMEWORK = "framework"


@dataclass(frozen=True, eq=False)
class Lesson:
    """`copies` are active, the commonest wording first; `records` are its lines under Promotion Candidates."""

    snapshot: Snapshot
    copies: tuple[Holding, ...]
    records: tuple[Holding, ...] = ()
    archived: tuple[Holding, ...] = ()

    @property
    def entries(self) -> tuple[Holding, ...]:
        return (*self.copies, *self.records, *self.archived)

    @property
    def lead(self) -> Holding:
        return self.entries[0]

    @property
    def text(self) -> str:
        return self.lead.pattern.text

    @property
    def under(self) -> str:
        return self.lead.pattern.under

    @lazy
    def agents(self) -> list[str]:
        return sorted({entry.agent for entry in self.copies})

    @lazy
    def sessions(self) -> int:
        """A day with a confirmation by hand is a session, unless a hook counted one that day."""
        confirmations = self.snapshot.evidence(Confirmations)
        sessions: dict[str, str] = {}
        days: set[str] = set()
        for entry in (*self.copies, *self.records):
            days.update(entry.pattern.verified)
            if entry.is_memory:
                # Opening a one-fact memory is using that fact; opening a file of fifty patterns says nothing of one.
                sessions = dict.fromkeys(reading_sessions(self.snapshot, entry.document.path), "") | sessions
                days.update(filter(None, [entry.document.header.get("verified")[:10]]))
            if confirmations:
                path = self.snapshot.project.short(entry.document.path)
                key = confirmation_key(path, "" if entry.is_memory else entry.pattern.text)
                sessions.update(confirmations.sessions.get(key, {}))
        return len(sessions) + len(days - set(sessions.values()))

    @lazy
    def affects_framework(self) -> bool:
        """As the user has set it."""
        return any(
            (e.document.header.get("impact") if e.is_memory else e.pattern.fields.get("impact")) == "framework"
            for e in (*self.copies, *self.records)
        )

    @property
    def framework_hint(self) -> str | None:
        """What it names that suggests it affects the framework."""
        match = _FRAMEWORK_NAMES.search(self.text)
        return match[0] if match else None

    @lazy
    def criteria(self) -> list[Criterion]:
        met = (len(self.agents) >= ENOUGH_AGENTS, self.sessions >= ENOUGH_SESSIONS, self.affects_framework)
        return [criterion for criterion, is_met in zip(Criterion, met, strict=True) if is_met]

    @lazy
    def stated(self) -> Passage | None:
        texts = dict.fromkeys(entry.pattern.text for entry in (*self.copies[:1], *self.records, *self.copies[1:4]))
        exact = (stated_with_context(self.snapshot, text, self.under) for text in texts)
        similar = (stated_in_instructions(self.snapshot, text) for text in texts)
        return next(filter(None, chain(exact, similar)), None)

    @property
    def claimed(self) -> str | None:
        """A candidate's Status that says it has been elevated, which may be in words that we cannot match."""
        statuses = (record.pattern.fields.get("status", "") for record in self.records)
        return next(filter(_CLAIMS_ELEVATION.match, statuses), None)

    @lazy
    def stage(self) -> Stage:
        if self.archived:
            return Stage.ARCHIVED
        if self.claimed or self.stated:
            return Stage.ELEVATED
        return Stage.CANDIDATE if self.records else Stage.ACTIVE

    @property
    def is_promotable(self) -> bool:
        return bool(self.criteria) and self.stage is Stage.ACTIVE and not _CITATION.match(self.text)

    @property
    def grounds(self) -> str:
        said = {
            Criterion.AGENTS: f"held by {counted(len(self.agents), 'agent')}",
            Criterion.SESSIONS: f"confirmed in {counted(self.sessions, 'session')}",
            Criterion.FRAMEWORK: "marked as affecting the framework",
        }
        return listed([said[criterion] for criterion in self.criteria])


def _grouped(entries: list[Holding]) -> list[list[Holding]]:
    """The same words under another heading may say the opposite, so they are another pattern."""
    parts: dict[str, list[Holding]] = {}
    for entry in entries:
        parts.setdefault(entry.pattern.under.casefold(), []).append(entry)
    return [
        [part[n] for n in group]
        for part in parts.values()
        for group in group_wordings([entry.pattern.text for entry in part])
    ]


def _active_groups(snapshot: Snapshot, entries: list[Holding]) -> list[list[Holding]]:
    # “About the user” describes a memory without saying what is in it.
    vague = {e.document for e in entries if e.is_memory and len(wording(e.pattern.text).words) < 2}
    groups = _grouped([entry for entry in entries if entry.document not in vague])
    groups += [[entry] for entry in entries if entry.document in vague]
    if len({entry.agent for entry in entries if entry.is_memory}) < 2:
        return groups
    return _joined_by_body(snapshot, groups)


def _joined_by_body(snapshot: Snapshot, groups: list[list[Holding]]) -> list[list[Holding]]:
    """Subagents describe one lesson each in its own way, so memories that are duplicates are one lesson too."""
    group_of = {entry.document: n for n, group in enumerate(groups) for entry in group if entry.is_memory}
    alike: dict[int, set[int]] = {}
    for a, b, score, *_ in alike_files(snapshot):
        if score >= SURE and a in group_of and b in group_of and a.store != b.store and not odds_between(a, b):
            alike.setdefault(group_of[a], set()).add(group_of[b])
            alike.setdefault(group_of[b], set()).add(group_of[a])
    home: dict[int, list[int]] = {}
    for n in sorted(alike):
        # Two links into a group, so that one memory between two subjects does not chain them.
        near = (home[other] for other in sorted(alike[n]) if other in home)
        home[n] = next((parts for parts in near if len(alike[n].intersection(parts)) >= min(2, len(parts))), [])
        home[n].append(n)
    joined = [home.get(n, [n]) for n in range(len(groups))]
    return [[entry for part in parts for entry in groups[part]] for n, parts in enumerate(joined) if parts[0] == n]


@remembered
def lessons(snapshot: Snapshot) -> list[Lesson]:
    """The live ones, most widely held first, then each archived entry."""
    by_stage: dict[Stage, list[Holding]] = {stage: [] for stage in Stage}
    for entry in holdings(snapshot):
        by_stage[entry.pattern.stage].append(entry)
    groups = _active_groups(snapshot, by_stage[Stage.ACTIVE])
    groups.sort(key=lambda group: (-len({e.agent for e in group}), group[0].document.path, group[0].pattern.line))
    records, unheld = _place_records(groups, by_stage[Stage.CANDIDATE])
    return [
        *(Lesson(snapshot, tuple(group), tuple(records.get(n, ()))) for n, group in enumerate(groups) if group),
        *(Lesson(snapshot, (), tuple(group)) for group in _grouped(unheld)),
        *(Lesson(snapshot, (), (), (entry,)) for entry in by_stage[Stage.ARCHIVED]),
    ]


def _place_records(
    groups: list[list[Holding]], candidates: list[Holding]
) -> tuple[dict[int, list[Holding]], list[Holding]]:
    """A candidate line often summarises its pattern, so it goes to the most widely held one that says it.

    A line that names no heading, but names as sources the agents who hold it under different ones, joins those groups.
    """
    placed: dict[int, list[Holding]] = {}
    unheld = []
    texts = list({(n, e.pattern.text): 0 for n, group in enumerate(groups) for e in group}) if candidates else []
    shortlist = Shortlist(wording(text) for _, text in texts)
    for record in candidates:
        summary, under = wording(record.pattern.text), record.pattern.under.casefold()
        fitting = sorted(
            (shortlist.wordings[n].words != summary.words, texts[n][0])
            for n in shortlist.near(summary)
            if same_pattern(shortlist.wordings[n], summary) or summarises(summary, shortlist.wordings[n])
        )
        homes = [n for _, n in fitting if groups[n] and under in ("", groups[n][0].pattern.under.casefold())]
        if not homes:
            unheld.append(record)
            continue
        home, sources = groups[homes[0]], set(re.findall(r"[\w-]+", record.pattern.fields.get("source", "")))
        placed.setdefault(homes[0], []).append(record)
        for n in () if under else homes:
            if n not in placed and {e.agent for e in groups[n]} <= sources - {e.agent for e in home}:
                home += groups[n]
                groups[n] = []
    return placed, unheld


def lesson_of(snapshot: Snapshot, path: str, text: str, under: str | None = None) -> tuple[Lesson, Holding]:
    """The live lesson that a file holds in these words, and that copy of it."""
    for lesson in lessons(snapshot):
        for entry in lesson.entries:
            if entry.document.path == path and entry.pattern.text == text and under in (None, entry.pattern.under):
                if lesson.archived:
                    raise Refusal(f"“{shorten(text, 60)}” is archived; restore it first")
                return lesson, entry
    raise Refusal(f"{snapshot.project.short(path)} no longer holds “{shorten(text, 60)}”")
