"""When the agents' memory was last audited, and whether it is due again."""

from datetime import date
from typing import NamedTuple

from memtend_engine.model import Snapshot

REPORTS_FOLDER = ".claude/agent-audits"


class PastAudits(NamedTuple):
    names: tuple[str, ...]
    latest_text: str
    """Every report of the latest day."""


def last_audit(snapshot: Snapshot) -> date | None:
    past = snapshot.evidence(PastAudits)
    for name in reversed(past.names if past else ()):
        try:
            return date.fromisoformat(name[:10])
        except ValueError:
            continue
    return None


def is_due(snapshot: Snapshot) -> bool:
    last = last_audit(snapshot)
    return last is None or (snapshot.today - last).days >= snapshot.settings.audit_days


def audit_status(snapshot: Snapshot) -> str:
    last = last_audit(snapshot)
    if last is None:
        return "never audited, so one is due"
    days = (snapshot.today - last).days
    when = {0: "today", 1: "yesterday"}.get(days, f"{days} days ago" if days > 0 else f"on {last}")
    return f"last audit {when}" + (", so one is due" if is_due(snapshot) else "")
