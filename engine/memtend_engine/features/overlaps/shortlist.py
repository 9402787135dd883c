"""Which overlaps are worth a look. Most faint likenesses are not, and there are many of them."""

from memtend_engine.features.overlaps.listing import Overlap

_LEAST_SCORE = 50


def is_worth_a_look(item: Overlap) -> bool:
    return item.verdict != "related" or item.score >= _LEAST_SCORE
