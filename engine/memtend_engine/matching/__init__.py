"""Comparing texts: one reading of negation and numbers, one set of scores, and one search for candidates."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.matching.alike_files import Likeness
    from memtend_engine.matching.already_written import Match
    from memtend_engine.matching.lost_text import Loss
    from memtend_engine.matching.passages import Passage, labels_above
    from memtend_engine.matching.plan_losses import losses
    from memtend_engine.matching.scores import closest_spelling, spelling_score
    from memtend_engine.matching.searching import Finder, first_hit, in_focus, is_outside_project, search
    from memtend_engine.matching.topics import Topic
else:
    __getattr__ = public_names(__name__)
