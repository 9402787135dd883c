"""The whole brief, in parts that each fit one context. A topic stays in one part, and each file is edited in one."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.ledger.recover import distrusted
from memtend_engine.findings import Finding
from memtend_engine.instructions.audience import project_instructions
from memtend_engine.instructions.load import index_load
from memtend_engine.matching.searching import in_focus
from memtend_engine.matching.topics import topics
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.document import TIDIED
from memtend_engine.reading.status import Status, status_of
from memtend_engine.store.age import changed_at
from memtend_engine.text.secrets import shown
from memtend_engine.tidy.brief.code import Code, layout
from memtend_engine.tidy.brief.facts import Subject, facts_about, neighbours, numbered
from memtend_engine.tidy.brief.task import BASELINE, RULES, TIDY
from memtend_engine.tidy.format import Proposal
from memtend_engine.tidy.verdicts import ACCEPTED, answer_to, verdict_on

LONGEST_PART = 150_000
_LONGEST_SHARED = 45_000
_LONGEST_PREAMBLE = 35_000
_MOST_SUBJECTS = 100
_MOST_REMEMBERED = 30


class Sources(NamedTuple):
    """`earlier` is every proposal that is still on record."""

    snapshot: Snapshot
    findings: Mapping[str, Sequence[Finding]]
    commits: Sequence[Subject]
    earlier: Sequence[Proposal]
    code: Code


def brief_parts(sources: Sources, documents: Sequence[Document], *, baseline: bool = False) -> list[str]:
    snapshot = sources.snapshot
    if not documents:
        raise Refusal("This project has no memory or instructions to tidy")
    alike = neighbours(snapshot, list(dict.fromkeys([*documents, *worth_reading(snapshot)])))

    def section(document: Document) -> list[str]:
        facts = facts_about(snapshot, document, sources.findings.get(document.path, ()), sources.commits, sources.code)
        name = " ".join(shown(snapshot.project.short(document.path)).split())
        return [f"### FILE {name}", *facts, *alike.get(document.path, ()), "", *numbered(document), ""]

    head = "\n".join([BASELINE if baseline else TIDY, RULES, "## The data\n", _preamble(sources, documents, baseline)])
    # Every part shows the indexes, unless they would crowd out the rest.
    indexes = [d for d in documents if d.role is Role.INDEX]
    shared = "\n".join(line for index in indexes for line in section(index))
    if len(shared) > _LONGEST_SHARED:
        indexes, shared = [], ""
    groups = ([line for d in group for line in section(d)] for group in _by_topic(snapshot, documents, indexes))
    bodies = _packed(groups, LONGEST_PART - len(head) - len(shared) - 1_000)
    return [
        "\n".join([_notice(n, len(bodies)), head, shared, body, "End of the data."]).lstrip()
        for n, body in enumerate(bodies, 1)
    ]


def worth_reading(snapshot: Snapshot) -> list[Document]:
    own = (d for d in snapshot.with_role(*TIDIED) if not d.store.read_only and in_focus(snapshot, d.path))
    return [d for d in own if status_of(snapshot, d) is not Status.ARCHIVED]


def _notice(number: int, total: int) -> str:
    if total == 1:
        return ""
    return (
        f"This is part {number} of {total}; `memtend brief --part N` prints the others. If you can, read them all "
        "first, since one part may disprove another. If you get one part alone, change only the files that it shows, "
        "and change an index only through `entry` unless this is part 1.\n"
    )


def _preamble(sources: Sources, documents: Sequence[Document], baseline: bool) -> str:
    snapshot, short = sources.snapshot, sources.snapshot.project.short
    lines = [
        f"The project is {snapshot.project.name}, and today is {snapshot.today}.",
        f"Instructions go in {short(project_instructions(snapshot))}.",
    ]
    for index in filter(None, dict.fromkeys(snapshot.index_of(d.store) for d in documents)):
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
    lines += ["", "The repository's tracked files:", *tree] if (tree := layout(sources.code.files)) else []
    oldest = min(changed_at(snapshot, document) for document in documents)
    subjects = [subject for subject in sources.commits if subject.commit.time >= oldest][:_MOST_SUBJECTS]
    lines += ["", "Recent commits, newest first:", *(f"- {subject}" for subject in subjects)] if subjects else []
    return shown("\n".join(lines))[:_LONGEST_PREAMBLE] + "\n"


def _by_topic(snapshot: Snapshot, documents: Sequence[Document], but: Collection[Document]) -> Iterator[list[Document]]:
    topic_of = {path: topic.paths[0] for topic in topics(snapshot) for path in topic.paths}
    groups: dict[str, list[Document]] = {}
    for document in sorted((d for d in documents if d not in but), key=lambda d: (d.role is Role.INSTRUCTIONS, d.path)):
        groups.setdefault(topic_of.get(document.path, document.path), []).append(document)
    yield from groups.values()


def _packed(groups: Iterable[list[str]], room: int) -> list[str]:
    """A group that is larger than a part runs on into the next."""
    parts: list[list[str]] = [[]]
    used, heading = 0, ""
    for lines in groups:
        size = sum(map(len, lines)) + len(lines)
        for n, line in enumerate(lines):
            heading = line if line.startswith("### FILE") else heading
            if used and used + (size if not n and size <= room else len(line) + 1) > room:
                parts.append([] if line is heading else [f"{heading} (continued)"])
                used = sum(map(len, parts[-1]))
            parts[-1].append(line)
            used += len(line) + 1
    return ["\n".join(lines) for lines in parts]
