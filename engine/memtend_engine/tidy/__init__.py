"""Tidying with the user's own agent: the brief that it gets, and the queue of what it proposes."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.tidy.format import MOST_CHARACTERS, Proposal, reworded, wordings
    from memtend_engine.tidy.queue import USUAL_SECONDS, Agent, Intake, Proposals, Waiting
    from memtend_engine.tidy.review import LAPSED, NO_EVIDENCE, Summary, evidence_lines, summary_of, what_goes
    from memtend_engine.tidy.verdicts import accepting, accepting_all, answering, chosen_by, rejecting
else:
    __getattr__ = public_names(__name__)
