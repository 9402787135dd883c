"""What others changed since the last review, and keeping or restoring it."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.changes.orders import ChangedOrder, changed_orders, putting_back
    from memtend_engine.features.changes.outside_changes import (
        OutsideChange,
        findings_of_changes,
        gist_of,
        is_new,
        renames,
    )
else:
    __getattr__ = public_names(__name__)
