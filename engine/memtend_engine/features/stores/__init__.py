"""Stores across projects: stranded ones, shared ones, and what several have learned."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.stores.preferences import SharedPreference, statement
else:
    __getattr__ = public_names(__name__)
