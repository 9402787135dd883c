"""The user's verdict on a proposal. It is kept with the dismissals, so that undo queues the proposal again."""

from collections.abc import Sequence

from memtend_engine.errors import Refusal
from memtend_engine.findings import REJECTED
from memtend_engine.matching.plan_losses import losses
from memtend_engine.model import Snapshot
from memtend_engine.plans import Edits, Intent, Plan
from memtend_engine.plans.edits import dismiss
from memtend_engine.text.code import code_spans
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import counted, quoted
from memtend_engine.tidy.edits import carrying_out
from memtend_engine.tidy.format import Proposal

NO_EVIDENCE = "The agent gave no evidence."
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


def answering(proposal: Proposal, answer: str) -> Intent:
    if not proposal.question or not answer.strip():
        raise Refusal("An answer needs some words" if proposal.question else f"“{proposal.title}” is not a question")
    verdict = {proposal.id: _ANSWERED + " ".join(mask_secrets(answer).split())}
    return Intent(f"Answer {quoted(proposal.title)}", lambda edits: dismiss(edits, verdict), kind="answer")


def lost_texts(snapshot: Snapshot, plan: Plan) -> list[str]:
    """What a plan loses. Commands and names that would be in no file at all come first: nobody could guess them."""
    gone = [loss.part or loss.text for loss in losses(snapshot, plan)]
    after = snapshot.with_documents(plan.outcome).documents.values()
    spans = (text[span.start : span.end] for text in gone for span in code_spans(text) if span.kind == "inline")
    code = [span for span in dict.fromkeys(spans) if not any(span.strip("`") in document.text for document in after)]
    return list(dict.fromkeys([*code, *gone]))


def accepting_all(proposals: Sequence[Proposal]) -> Intent:
    intents = [accepting(proposal) for proposal in proposals]
    title = intents[0].title if len(intents) == 1 else f"Accept {counted(len(intents), 'proposal')}"
    return Intent(title, lambda edits: [intent.edit(edits) for intent in intents], kind="proposal")
