"""The lessons that each agent keeps, and their promotion to the whole project."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.lifecycle.holdings import (
        Holding,
        agent_stores,
        audit_status,
        categories,
        gist,
        holding_at,
        is_due,
    )
    from memtend_engine.features.lifecycle.promotion import (
        Destination,
        destinations,
        elevating,
        marking_impact,
        promoting,
        retiring_copies,
    )
    from memtend_engine.features.lifecycle.rules.ownership_unmarked import annotating
    from memtend_engine.features.lifecycle.shared_patterns import (
        ENOUGH_AGENTS,
        ENOUGH_SESSIONS,
        Criterion,
        Lesson,
        lessons,
    )
    from memtend_engine.features.lifecycle.stages import (
        archiving_entries,
        capturing,
        confirming_entry,
        filing_away,
        new_agent,
        restoring,
    )
else:
    __getattr__ = public_names(__name__)
