"""The queue of proposals, as the agent made them. What the user decided is kept with the dismissals."""

from collections.abc import Sequence
from typing import Any

from memtend_engine.disk.state.files import StateFile, proposals_path
from memtend_engine.errors import Refusal
from memtend_engine.model import Project
from memtend_engine.tidy.format import Base, Proposal, parse_proposal

FORMAT_VERSION = 2


def queue_file(project: Project) -> StateFile:
    return StateFile(proposals_path(project), FORMAT_VERSION, "remove it, and ask your agent again", older=(1,))


def load_queue(project: Project) -> list[Proposal]:
    return queue_file(project).load(lambda stored: [_proposal(item) for item in stored["proposals"]]) or []


def _proposal(stored: dict[str, Any]) -> Proposal:
    by, time, bases = str(stored.pop("by")), float(stored.pop("time")), tuple(map(_base, stored.pop("bases")))
    try:
        proposal = parse_proposal(stored)
    except Refusal as refusal:
        raise ValueError(refusal) from None
    if len(bases) != len(proposal.edits):
        raise ValueError("each edit has one base")
    return proposal._replace(by=by, time=time, bases=bases)


def _base(stored: Any) -> Base:
    if isinstance(stored, str):  # version 1
        return Base(stored, None)
    digest, targets = stored
    return Base(str(digest), None if targets is None else tuple(map(str, targets)))


def save_queue(project: Project, proposals: Sequence[Proposal]) -> None:
    queue_file(project).save({"proposals": [proposal._asdict() for proposal in proposals]})
