"""The stored queue. The user's verdicts are kept with the dismissals, so that undo queues a proposal again."""

from collections.abc import Sequence
from typing import Any

from memtend_engine.disk.state.files import StateFile, proposals_path
from memtend_engine.errors import Refusal
from memtend_engine.findings import REJECTED
from memtend_engine.model import Project, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.plans.edits import dismiss
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import counted, quoted
from memtend_engine.tidy.edits import carrying_out
from memtend_engine.tidy.format import Base, Proposal, parse_proposal

ACCEPTED, _ANSWERED = "accepted", "answered: "


def verdict_on(snapshot: Snapshot, proposal: Proposal) -> str | None:
    found = snapshot.dismissals.by_id.get(proposal.id)
    return found.about if found and (found.until is None or found.until > snapshot.now) else None


def answer_to(snapshot: Snapshot, proposal: Proposal) -> str | None:
    verdict = verdict_on(snapshot, proposal) or ""
    return verdict.removeprefix(_ANSWERED) if verdict.startswith(_ANSWERED) else None


def accepting(proposal: Proposal, reworded: Proposal | None = None) -> Intent:
    """`reworded` is the user's own version of it."""

    def edit(edits: Edits) -> None:
        if proposal.question:
            raise Refusal(f"“{proposal.title}” is a question, so it needs an answer")
        carrying_out(reworded or proposal).edit(edits)
        dismiss(edits, {proposal.id: ACCEPTED})

    return Intent(proposal.title, edit, kind="proposal")


def rejecting(proposals: Sequence[Proposal]) -> Intent:
    what = quoted(proposals[0].title) if len(proposals) == 1 else counted(len(proposals), "proposal")
    return Intent(f"Reject {what}", lambda edits: dismiss(edits, {p.id: REJECTED for p in proposals}), kind="reject")


def chosen_by(question: Proposal, answer: str) -> Proposal | None:
    """What this answer accepts, if it is one of those that the question offers."""
    typed = " ".join(answer.split()).casefold()
    return next((choice for offered, choice in question.choices.items() if offered.casefold() == typed), None)


def answering(proposal: Proposal, answer: str) -> Intent:
    """An answer that the question offers is applied with its edits."""
    if not proposal.question or not answer.strip():
        raise Refusal("An answer needs some words" if proposal.question else f"“{proposal.title}” is not a question")
    verdict = {proposal.id: _ANSWERED + " ".join(mask_secrets(answer).split())}

    def edit(edits: Edits) -> None:
        if choice := chosen_by(proposal, answer):
            carrying_out(choice).edit(edits)
        elif proposal.answers:
            edits.note("This is none of the answers that the agent offered, so no file changes.")
        dismiss(edits, verdict)

    return Intent(f"Answer {quoted(proposal.title)}", edit, kind="answer")


def accepting_all(proposals: Sequence[Proposal]) -> Intent:
    intents = [accepting(proposal) for proposal in proposals]
    title = intents[0].title if len(intents) == 1 else f"Accept {counted(len(intents), 'proposal')}"
    return Intent(title, lambda edits: [intent.edit(edits) for intent in intents], kind="proposal")


FORMAT_VERSION = 3


def queue_file(project: Project) -> StateFile:
    return StateFile(proposals_path(project), FORMAT_VERSION, "remove it, and ask your agent again", older=(1, 2))


def load_queue(project: Project) -> list[Proposal]:
    return queue_file(project).load(lambda stored: [_proposal(item) for item in stored["proposals"]]) or []


def _proposal(stored: dict[str, Any]) -> Proposal:
    by, time, bases = str(stored.pop("by")), float(stored.pop("time")), tuple(map(_base, stored.pop("bases")))
    try:
        proposal = parse_proposal(stored)
    except Refusal as refusal:
        raise ValueError(refusal) from None
    if len(bases) != len(proposal.edits) + sum(len(each["edits"]) for each in proposal.answers):
        raise ValueError("each edit has one base")
    return proposal._replace(by=by, time=time, bases=bases)


def _base(stored: Any) -> Base:
    if isinstance(stored, str):  # version 1
        return Base(stored, None)
    digest, targets = stored
    return Base(str(digest), None if targets is None else tuple(map(str, targets)))


def save_queue(project: Project, proposals: Sequence[Proposal]) -> None:
    queue_file(project).save({"proposals": [proposal._asdict() for proposal in proposals]})
