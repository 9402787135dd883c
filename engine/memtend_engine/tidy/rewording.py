"""The texts of a proposal that the user may edit before accepting it."""

from typing import NamedTuple

from memtend_engine.tidy.format import Proposal, parse_proposal

_FIELDS = {"new": "New text", "body": "Text", "description": "Description", "hook": "Index line"}


class Wording(NamedTuple):
    position: int
    field: str
    label: str
    text: str


def wordings(proposal: Proposal) -> list[Wording]:
    return [
        Wording(position, field, f"{label} for {edit.get('path', edit.get('name')).rpartition('/')[2]}", edit[field])
        for position, edit in enumerate(proposal.edits)
        for field, label in _FIELDS.items()
        if field in edit
    ]


def reworded(proposal: Proposal, wording: Wording, text: str) -> Proposal:
    """It keeps its bases, so it still never overwrites what was written since."""
    edits = [{**e, wording.field: text} if n == wording.position else e for n, e in enumerate(proposal.edits)]
    return proposal._replace(edits=parse_proposal({"title": proposal.title, "edits": edits}).edits)
