"""What every feature asks of a store: where links lead, index entries, status, age and habits, and edits to them."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.store.age import age_days, awaits_git, known_days
    from memtend_engine.store.agent_files import REASONS, patterns_of
    from memtend_engine.store.archive import named, require_archivable
    from memtend_engine.store.customs import (
        STAR_MEANINGS,
        TYPE_MEANINGS,
        auto_memory_store,
        habits,
        is_put_away,
        main_store,
        shared_store,
    )
    from memtend_engine.store.index_edits import move_entry
    from memtend_engine.store.index_entries import USUAL_TARGET, IndexLoad, entries, indexed, priority_of, whole_hook
    from memtend_engine.store.labels import has_memory, short_name
    from memtend_engine.store.memory_edits import (
        ChangedOutside,
        Hook,
        deletion,
        hook_refresh,
        saving,
        saving_new,
        start_store,
        superseding,
        template,
    )
    from memtend_engine.store.projections import checksum
    from memtend_engine.store.resolving import cited_by, edges, resolver
    from memtend_engine.store.successors import is_succession, marks
else:
    __getattr__ = public_names(__name__)
