"""What can be said of a project, or of a visit to it, in one row."""

from typing import NamedTuple

from memtend_engine.audit.report import Report, grouped
from memtend_engine.features.lifecycle.holdings import agent_stores
from memtend_engine.findings import Severity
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


class Standing(NamedTuple):
    """The figures that a visit is meant to lower. The first two count rows, errors among them."""

    warnings: int
    dismissed: int
    glance: Glance


def standing(report: Report) -> Standing:
    rows = [group for group in report.groups if not group.first.is_from_agent]
    warnings = sum(group.first.severity is not Severity.NOTE for group in rows)
    dismissed = grouped(report.snapshot, [f for f in report.dismissed if f.severity is not Severity.NOTE])
    return Standing(warnings, len(dismissed), at_a_glance(report.snapshot))


def achieved(before: Standing, after: Standing) -> str:
    def change(old: str, new: str) -> str:
        return new if old == new else f"{old} → {new}"

    old, new = before.glance, after.glance
    parts = [f"warnings {change(f'{before.warnings:,}', f'{after.warnings:,}')}"]
    if after.dismissed > before.dismissed:
        parts[0] += f" ({after.dismissed - before.dismissed:,} dismissed)"
    parts.append(f"tokens at every start {change(f'{old.tokens:,}', f'{new.tokens:,}')}")
    if old.index_share is not None and new.index_share is not None:
        parts.append(f"index {change(f'{old.index_share:.0%}', f'{new.index_share:.0%}')} full")
    return ", ".join(parts)
