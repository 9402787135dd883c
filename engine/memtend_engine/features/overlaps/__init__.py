"""What is said twice or said both ways: duplicates, conflicts and merging."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.overlaps.alignment import Piece, Standing, toggled
    from memtend_engine.features.overlaps.answers import answers_to, claims_of, figures_of, question_of
    from memtend_engine.features.overlaps.listing import Overlap, dismissing, is_worth_a_look, keep_and_other, overlaps
    from memtend_engine.features.overlaps.merge import (
        EditedMerge,
        Merge,
        MergeChoice,
        Summary,
        aligned,
        merging,
        summary_of,
    )
    from memtend_engine.features.overlaps.restate import rewording
else:
    __getattr__ = public_names(__name__)
