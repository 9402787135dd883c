"""What can be said of a project in one row."""

from typing import NamedTuple

from memtend_engine.features.lifecycle.holdings import agent_stores
from memtend_engine.instructions.load import index_load
from memtend_engine.instructions.sections import start_tokens
from memtend_engine.memo import remembered
from memtend_engine.model import Role, Snapshot
from memtend_engine.reading.status_table import ledger_hosts, tables
from memtend_engine.store.index_entries import is_limited


class Glance(NamedTuple):
    """`index_share` is how full the fullest index is, of those that load in every session."""

    features: frozenset[str]
    """Of those that only some projects use."""
    tokens: int
    index_share: float | None


@remembered
def at_a_glance(snapshot: Snapshot) -> Glance:
    used = {"lifecycle": bool(agent_stores(snapshot)), "ledger": any(map(tables, ledger_hosts(snapshot)))}
    indexes = [index for index in snapshot.with_role(Role.INDEX) if not index.store.agent and is_limited(index)]
    shares = (index_load(index, snapshot.settings).share for index in indexes)
    return Glance(
        frozenset(name for name, has in used.items() if has), start_tokens(snapshot), max(shares, default=None)
    )
