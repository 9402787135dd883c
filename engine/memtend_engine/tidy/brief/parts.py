"""The whole brief, in parts that each fit one context. A topic stays in one part, and each file is edited in one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.ledger.recover import distrusted
from memtend_engine.features.pins.rules.evidence_changed import RULE as BROKEN_PIN
from memtend_engine.features.pins.standing import check_digests, stored_of, unchecked
from memtend_engine.findings import Finding
from memtend_engine.instructions.audience import loads_in_use, project_instructions
from memtend_engine.instructions.load import index_load
from memtend_engine.instructions.sections import start_tokens
from memtend_engine.matching.searching import in_focus
from memtend_engine.matching.topics import topics
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.document import TIDIED
from memtend_engine.reading.status import Status, status_of
from memtend_engine.store.age import changed_at
from memtend_engine.text.secrets import shown
from memtend_engine.text.words import counted
from memtend_engine.tidy.brief.commits import Subject
from memtend_engine.tidy.brief.facts import bullet, heading, leads, neighbours, numbered, section_costs
from memtend_engine.tidy.brief.task import BASELINE, MOST_PROPOSALS, RULES, TIDY
from memtend_engine.tidy.edits import paths_of
from memtend_engine.tidy.format import Proposal
from memtend_engine.tidy.verdicts import ACCEPTED, answer_to, chosen_by, verdict_on

LONGEST_PART = 150_000
_MOST_GROWTH = 1.45
_LEAST_FOR_LEADS = 3_000
_LONGEST_PREAMBLE = 20_000
_LONGEST_GOAL = 2_000
_MOST_SUBJECTS = 100
_MOST_REMEMBERED = 30
_DOUBTS = "### Sentences whose pins broke: pin each anew if it is still true, or else correct it"
_COMMITS = "### Recent commits, newest first"


class Scope(NamedTuple):
    """What the user asks about. Without `only`, `everything` or `baseline`, that is what no agent has checked."""

    only: Sequence[str] = ()
    baseline: bool = False
    goal: str = ""
    everything: bool = False
    at_start: bool = False


class Sources(NamedTuple):
    """`earlier` is every proposal that is still on record."""

    snapshot: Snapshot
    findings: Mapping[str, Sequence[Finding]]
    commits: Sequence[Subject]
    earlier: Sequence[Proposal]


def brief_parts(sources: Sources, scope: Scope) -> list[str]:
    """None, if there is nothing to check."""
    snapshot = sources.snapshot
    if len(scope.goal) > _LONGEST_GOAL:
        raise Refusal(f"The goal has {len(scope.goal):,} characters, and the limit is {_LONGEST_GOAL:,}")
    if not (asked := [snapshot.require(path) for path in scope.only] or _worth_reading(snapshot)):
        raise Refusal("This project has no memory or instructions to tidy")
    if scope.at_start and not (asked := _at_start(snapshot, asked)):
        raise Refusal("None of this project's own files loads at every start")
    documents = asked if scope.only or scope.everything or scope.baseline else _still_to_check(sources, asked)
    doubts = _doubts(sources, asked)
    if not documents and not doubts:
        return []
    goal = f"## The owner's goal\n\nPut this first: {shown(scope.goal)}\n\n" if scope.goal.strip() else ""
    order = f"{BASELINE if scope.baseline else TIDY}\n{goal}{RULES}"
    head = f"{order}\n## The data\n\n{_preamble(sources, asked, documents, scope.baseline)}"
    room = LONGEST_PART - len(head) - 1_000
    bodies = _packed(_sections(sources, documents, doubts, len(head)), room)
    return [
        "\n".join([_notice(n, len(bodies)), head, body, "End of the data."]).lstrip()
        for n, body in enumerate(bodies, 1)
    ]


def _worth_reading(snapshot: Snapshot) -> list[Document]:
    own = (d for d in snapshot.with_role(*TIDIED) if not d.store.read_only and in_focus(snapshot, d.path))
    return [d for d in own if status_of(snapshot, d) is not Status.ARCHIVED]


def _at_start(snapshot: Snapshot, documents: Sequence[Document]) -> list[Document]:
    loaded = {snapshot.find(item.path) for load in loads_in_use(snapshot) for item in load.at_start}
    return [document for document in documents if document in loaded]


def _still_to_check(sources: Sources, documents: Sequence[Document]) -> list[Document]:
    """An answer in the owner's own words changes no file, so it brings back those that the question quotes."""
    snapshot = sources.snapshot
    due = {document.path for document in unchecked(snapshot, documents)}
    for question in sources.earlier:
        if (answer := answer_to(snapshot, question)) and not chosen_by(question, answer):
            later = (check for check in stored_of(snapshot).checks if check.time > question.time)
            seen = {key for check in later for key in check.digests.split()}
            quoted = filter(None, map(snapshot.find, paths_of(snapshot.project, question)))
            due |= {document.path for document in quoted if not check_digests(document) <= seen}
    return [document for document in documents if document.path in due]


def _doubts(sources: Sources, documents: Sequence[Document]) -> list[str]:
    short = sources.snapshot.project.short
    found = (f for d in documents for f in sources.findings.get(d.path, ()) if f.rule == BROKEN_PIN.name)
    lines = [bullet(f"{short(f.path)}:{f.line} says “{f.quote}” But {f.message}.") for f in found]
    return [_DOUBTS, *lines, ""] if lines else []


def _sections(sources: Sources, documents: Sequence[Document], doubts: list[str], head: int) -> Iterator[list[str]]:
    """The lines of each topic. Leads take what room the text and the work order leave."""
    snapshot = sources.snapshot
    above = {d.path: [heading(snapshot, d), *section_costs(snapshot, d)] for d in documents}
    below = {d.path: [*numbered(d), ""] for d in documents}
    needed = sum(map(_size, (*above.values(), *below.values(), doubts)))
    allowed = int(_MOST_GROWTH * sum(len(document.text) for document in documents))
    room = allowed - needed - head * (1 + allowed // (LONGEST_PART - head))
    kept = _in_turns(_leads(sources, documents), max(room, _LEAST_FOR_LEADS))
    yield doubts
    yield [_COMMITS, *kept[_COMMITS], ""] if kept[_COMMITS] else []
    for topic in _by_topic(snapshot, documents):
        yield [line for path in topic for line in (*above[path], *kept[path], *below[path])]


def _leads(sources: Sources, documents: Sequence[Document]) -> dict[str, list[str]]:
    snapshot, commits = sources.snapshot, sources.commits
    alike = neighbours(snapshot, list(dict.fromkeys([*documents, *_worth_reading(snapshot)])))
    oldest = min((changed_at(snapshot, document) for document in documents), default=snapshot.now)
    found = {_COMMITS: [bullet(str(subject)) for subject in commits[:_MOST_SUBJECTS] if subject.commit.time >= oldest]}
    for document in documents:
        path = document.path
        findings = [f for f in sources.findings.get(path, ()) if f.rule not in (BROKEN_PIN.name, "aged")]
        found[path] = [*leads(snapshot, document, findings, commits), *alike.get(path, ())]
    return found


def _in_turns(lists: Mapping[str, Sequence[str]], room: int) -> dict[str, list[str]]:
    """The first line of every list, then the second, and so on, as far as they fit."""
    kept: dict[str, list[str]] = {key: [] for key in lists}
    for turn in zip_longest(*lists.values()):
        for key, line in zip(lists, turn, strict=True):
            if line and len(line) < room:
                kept[key].append(line)
                room -= len(line) + 1
    return kept


def _size(lines: Sequence[str]) -> int:
    return sum(map(len, lines)) + len(lines)


def _notice(number: int, total: int) -> str:
    if total == 1:
        return ""
    return (
        f"This is part {number} of {total}; `memtend brief --part N` prints the others. If you can, read them all "
        "first, since one part may disprove another. If you get one part alone, change only the files that it shows, "
        f"or their index lines through `entry`, in about {max(MOST_PROPOSALS // total, 5)} proposals.\n"
    )


def _preamble(sources: Sources, asked: Sequence[Document], shown_whole: Sequence[Document], baseline: bool) -> str:
    snapshot, short = sources.snapshot, sources.snapshot.project.short
    lines = [
        f"The project is {snapshot.project.name}, and today is {snapshot.today}.",
        f"Instructions go in {short(project_instructions(snapshot))}.",
        f"A session loads {start_tokens(snapshot):,} tokens at its start.",
    ]
    if left_out := len(asked) - len(shown_whole):
        lines.append(f"Left out, because checked and unchanged since: {counted(left_out, 'file')}.")
    for index in filter(None, dict.fromkeys(snapshot.index_of(d.store) for d in asked)):
        load = index_load(index, snapshot.settings)
        aim = " Aim for under 70%." if load.share > 0.7 else ""
        if load.is_limited:
            lines.append(f"{short(index.path)} is {load}, or {load.share:.0%} of what loads.{aim}")
    if baseline:
        lines += [f"Status row “{row.subject}” is in doubt: {'; '.join(row.reasons)}." for row in distrusted(snapshot)]
    for proposal in sources.earlier[-_MOST_REMEMBERED:]:
        verdict = verdict_on(snapshot, proposal)
        if answer := answer_to(snapshot, proposal):
            lines.append(f"The owner was asked “{proposal.question}” and answered: {answer}")
        elif verdict != ACCEPTED:
            lines.append(f"Do not propose again, as it {'was rejected' if verdict else 'is waiting'}: {proposal.title}")
    return shown("\n".join(lines))[:_LONGEST_PREAMBLE] + "\n"


def _by_topic(snapshot: Snapshot, documents: Sequence[Document]) -> Iterable[list[str]]:
    """What loads at every start comes first, since a fault there misleads every session."""
    first = {document.path for document in _at_start(snapshot, documents)}
    topic_of = {path: topic.paths[0] for topic in topics(snapshot) for path in topic.paths if path not in first}
    groups: dict[object, list[str]] = {}
    order = sorted(documents, key=lambda d: (d.role is not Role.INSTRUCTIONS, d.role is not Role.INDEX, d.path))
    for document in sorted(order, key=lambda d: d.path not in first):
        groups.setdefault(topic_of.get(document.path, document), []).append(document.path)
    return groups.values()


def _packed(groups: Iterable[list[str]], room: int) -> list[str]:
    """A group that is larger than a part runs on into the next."""
    parts: list[list[str]] = [[]]
    used, title = 0, ""
    for lines in groups:
        size = _size(lines)
        for n, line in enumerate(lines):
            title = line if line.startswith("### FILE") else title
            if used and used + (size if not n and size <= room else len(line) + 1) > room:
                parts.append([] if line is title else [f"{title} (continued)"])
                used = sum(map(len, parts[-1]))
            parts[-1].append(line)
            used += len(line) + 1
    return ["\n".join(lines) for lines in parts]
