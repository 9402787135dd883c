import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.staleness.open_work import (
    DONE_MARK,
    OpenSentence,
    Work,
    answer_to,
    claiming_sentences,
    documents_with_open_work,
    open_sentences,
)
from memtend_engine.findings import Finding, Need, Place, Rule, Severity, Tag
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.repository import Landing, Milestones
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.citations import repository_of
from memtend_engine.reading.finished import likely_finished
from memtend_engine.store.age import DAY, changed_at
from memtend_engine.store.memory_edits import putting_away
from memtend_engine.text.lines import splice
from memtend_engine.text.words import counted, quoted, shorten

_MAY_BE_DONE = "Work that is called open may have been done since"
_LONGEST_PROOF = 200
# A session may write its notes a little after the merge that it has not seen.
_LATE_NOTES = 3 * DAY


class _Outcome(NamedTuple):
    """What became of open work. Only a proven one can be a warning."""

    subject: str
    message: str
    landing: Landing | None
    is_proven: bool


def check(snapshot: Snapshot) -> Iterator[Finding]:
    git = snapshot.evidence(Milestones) or Milestones()
    for document in documents_with_open_work(snapshot):
        seen = set()
        for said in open_sentences(document):
            finding = _by_git(snapshot, git, document, said) or _by_own_file(document, said)
            if finding and finding.subject not in seen:
                seen.add(finding.subject)
                yield finding


def _by_git(snapshot: Snapshot, git: Milestones, document: Document, said: OpenSentence) -> Finding | None:
    if not said.work:
        return None
    since = git.first_said.get((document.path, said.sentence.text)) or changed_at(snapshot, document)
    outcome = next(filter(None, (_outcome(snapshot, git, document, said, *work, since) for work in said.work)), None)
    if outcome is None:
        return None
    # Nobody takes up the open work of a note that is itself over.
    is_warning = outcome.is_proven and not likely_finished(snapshot, document)
    where = f" in {outcome.landing.commit.id[:7]}" if outcome.landing else ""
    return Finding(
        document.path,
        said.sentence.line,
        outcome.subject,
        outcome.message,
        (_marking(document.path, said, where), *putting_away(snapshot, document)),
        severity=Severity.WARNING if is_warning else Severity.NOTE,
        about=said.sentence.text,
        cause=None if is_warning else _MAY_BE_DONE,
        quote=said.sentence.text,
        proof=(str(outcome.landing),) if outcome.landing else (),
    )


def _outcome(
    snapshot: Snapshot, git: Milestones, document: Document, said: OpenSentence, kind: Work, name: str, since: float
) -> _Outcome | None:
    if kind is Work.DEFECT:
        if later := sum(time > since for time in repository_of(snapshot).path_fact(document.folder, name).changes):
            file, commits = name.rpartition("/")[2], counted(later, "commit")
            return _Outcome(name, f"It reports open work in {file}, which has changed in {commits} since", None, False)
    elif kind is Work.FILE:
        # Of a thing that was there already, the sentence must mean something else.
        if (landing := git.added.get(name)) and landing.commit.time > since:
            return _Outcome(name, f"It says {name} is not built, but {landing.commit} added it", landing, True)
    elif landing := git.merged.get(name) or git.closed.get(name):
        verb = "merged" if name in git.merged else "closed"
        # A number that was settled long before may be another repository's, or have been reopened.
        is_proven = kind is not Work.NEARBY and landing.commit.time > since - _LATE_NOTES
        if is_proven or kind is Work.BRANCH or re.search(r"(?i)\b(?:pr|pull request|issue)\b", said.clause):
            return _Outcome(name, f"It calls {name} open, but {landing.commit} {verb} it", landing, is_proven)
    return None


def _by_own_file(document: Document, said: OpenSentence) -> Finding | None:
    """An index, or a file of instructions, speaks of many things, so like words there prove nothing."""
    if document.role in (Role.INDEX, Role.INSTRUCTIONS):
        return None
    if said.clause in document.description:
        return None  # that is for hook-outdated
    answer = answer_to(document, said.clause, said.sentence.line)
    if answer is None:
        return None
    subject = " ".join(sorted(answer.labels)) or shorten(said.clause, 60)
    return Finding(
        document.path,
        said.sentence.line,
        subject,
        f"It says {quoted(said.clause.strip('* ').replace('**', ''))}, but line {answer.line} says “{answer.word}”",
        (_marking(document.path, said, ""),),
        (Place(document.path, answer.line),),
        severity=Severity.NOTE,
        about=said.sentence.text,
        cause=_MAY_BE_DONE,
        quote=said.sentence.text,
        proof=(f"Line {answer.line} says: {shorten(answer.sentence, _LONGEST_PROOF)}",),
    )


def _marking(path: str, said: OpenSentence, where: str) -> Intent:
    def edit(edits: Edits) -> None:
        document = edits.document(path)
        # The same words may also stand where they call nothing open.
        same = (s for s in claiming_sentences(document) if s.text == said.sentence.text)
        sentence = min(same, key=lambda s: abs(s.line - said.sentence.line), default=None)
        if sentence is None:
            raise Refusal(f"{edits.short(path)} no longer has that sentence")
        # Before its full stop, or inside a table's last cell.
        ending = re.search(r"[\s.:|。]*$", document.text[sentence.start : sentence.end])
        at = sentence.start + ending.start() if ending else sentence.end
        edits.write(path, splice(document.text, [(at, at, f" {DONE_MARK}{where})")]), keep_age=True)

    return Intent("Say beside it that this has since been done", edit, kind="mark-done")


RULE = Rule(
    "stale-status",
    Severity.WARNING,
    harm=80,
    summary="A text calls something open, planned or missing that has been done",
    why="The agent may build it a second time, or keep waiting for it.",
    check=check,
    needs=(Need.CONFIRMATIONS, Need.MILESTONES, Need.REPOSITORY),
    tags=Tag.STALE,
)
