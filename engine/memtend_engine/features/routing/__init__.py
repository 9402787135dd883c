"""Where a new fact belongs, and filing it there."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.routing.destinations import placements
    from memtend_engine.features.routing.fact_text import checked, fact_title
    from memtend_engine.features.routing.file_fact import filing_intent
    from memtend_engine.features.routing.filing import NOT_WRITTEN, Case, Filing, Layer
    from memtend_engine.features.routing.refiling import Foresight, SectionMove, foresee_moves, refiling_intent
    from memtend_engine.features.routing.request import (
        FactReading,
        Routing,
        as_case,
        as_suggested,
        impact,
        open_details,
        project_case,
        read_fact,
        unplaced,
        updates,
    )
    from memtend_engine.features.routing.suggestion import Suggestion
    from memtend_engine.features.routing.withdraw import fact_at, lesson_at, movable_lines
else:
    __getattr__ = public_names(__name__)
