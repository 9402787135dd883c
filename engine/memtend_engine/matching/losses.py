"""The text that a plan removes, and that survives nowhere else."""

from typing import NamedTuple

from memtend_engine.model import Document, Plan, Snapshot
from memtend_engine.text.sentences import Sentence, find_sentences


class Loss(NamedTuple):
    """A sentence, and where it stood before the plan."""

    path: str
    line: int
    text: str


def losses(snapshot: Snapshot, plan: Plan) -> list[Loss]:
    def said(document: Document | None) -> list[Sentence]:
        return find_sentences(document.text, document.header.end) if document else []

    kept = {sentence.text for document in plan.outcome.values() for sentence in said(document)}
    before = ((path, sentence) for path in plan.outcome for sentence in said(snapshot.documents.get(path)))
    return [Loss(path, sentence.line, sentence.text) for path, sentence in before if sentence.text not in kept]
