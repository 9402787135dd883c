"""What the top row says of a project."""

from typing import NamedTuple

from memtend_engine import remembered
from memtend_engine.features.lifecycle import agent_stores
from memtend_engine.instructions import index_load
from memtend_engine.model import Role, Snapshot
from memtend_engine.reading import ledger_hosts, tables


class Overview(NamedTuple):
    """`index_share` is how full the fullest index is, of those that load in every session."""

    views: frozenset[str]
    """Of the views that only some projects need."""
    index_share: float | None


@remembered
def overview(snapshot: Snapshot) -> Overview:
    needed = {"lifecycle": bool(agent_stores(snapshot)), "ledger": any(map(tables, ledger_hosts(snapshot)))}
    indexes = [index for index in snapshot.with_role(Role.INDEX) if not index.store.agent]
    shares = (index_load(index, snapshot.settings).share for index in indexes)
    return Overview(frozenset(name for name, has in needed.items() if has), max(shares, default=None))
