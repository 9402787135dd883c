"""Making a store small again: what could be retired, what that would save, and acting on many memories at once."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.sweep.orders import LESSON, Candidate, Order, candidates, sorted_by, topics_in_view
    from memtend_engine.features.sweep.rewording import Rewording
    from memtend_engine.features.sweep.room import (
        Meter,
        fullest_index,
        index_name,
        meter_without,
        needs_more_than_archiving,
        saves,
        share_of_limit,
    )
    from memtend_engine.features.sweep.several import (
        deleting_all,
        sinking_all,
        starring_all,
        verifying_all,
        with_its_effect,
    )
else:
    __getattr__ = public_names(__name__)
