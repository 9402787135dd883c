"""What a plan means for the agents: who sees each file, and what each start-up gains."""

from typing import NamedTuple

from memtend_engine.instructions.audience import seen_by
from memtend_engine.instructions.load import loads_in_use
from memtend_engine.model import Plan, Snapshot


class Impact(NamedTuple):
    readers: dict[str, str]
    """By path, for each file that the plan writes."""
    tokens: dict[str, int]
    """By harness, for each whose start-up context changes."""

    @property
    def start_up(self) -> str:
        changes = ", ".join(f"{title} {tokens:+,}" for title, tokens in self.tokens.items())
        return f"Tokens at each start: {changes}." if changes else "Adds nothing to any agent's start-up context."


def impact(snapshot: Snapshot, plan: Plan) -> Impact:
    after = snapshot.with_documents(plan.outcome)
    written = filter(None, (plan.outcome.get(change.path) for change in plan.changes))
    old, new = ({load.harness.title: load.tokens for load in loads_in_use(each)} for each in (snapshot, after))
    tokens = {title: change for title in {**old, **new} if (change := new.get(title, 0) - old.get(title, 0))}
    return Impact({document.path: seen_by(after, document) for document in written}, tokens)
