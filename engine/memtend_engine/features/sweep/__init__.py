"""Making a store small again: what could be retired, what that would save, and acting on many memories at once."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.sweep.choosing import (
        LESSON,
        Candidate,
        Order,
        candidates,
        deleting_all,
        sinking_all,
        sorted_by,
        starring_all,
        topics_in_view,
        verifying_all,
        with_its_effect,
    )
    from memtend_engine.features.sweep.room import (
        Meter,
        Rewording,
        fullest_index,
        index_name,
        indexes_by_fullness,
        meter_without,
        saves,
        share_of_limit,
    )
else:
    __getattr__ = public_names(__name__)
