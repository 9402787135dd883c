"""Instructions that do not reach the agent, because a harness cuts them, misreads them or never finds them."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.loading.connect import connection_for
else:
    __getattr__ = public_names(__name__)
