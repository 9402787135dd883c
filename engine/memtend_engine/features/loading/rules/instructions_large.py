from collections.abc import Iterator

from memtend_engine.findings import Finding, Rule, Severity, Tag
from memtend_engine.instructions.audience import loads_in_use
from memtend_engine.instructions.load import Load, is_ours
from memtend_engine.model import Role, Snapshot
from memtend_engine.model.load import Loaded
from memtend_engine.text.words import estimate_tokens, listed

_USUAL_LIMIT = 5_000


def check(snapshot: Snapshot) -> Iterator[Finding]:
    """One note, for the harness that loads the most, on the largest file that the project answers for."""
    limit = snapshot.settings.limits.get("instructions.tokens", _USUAL_LIMIT)
    load = max(loads_in_use(snapshot), key=lambda load: sum(_costs(load).values()), default=None)
    costs = _costs(load) if load else {}
    total, largest = sum(costs.values()), sorted(costs, key=lambda item: -costs[item])
    own = next((item.path for item in largest if is_ours(snapshot, item.path)), None)
    if load and own and total > limit:
        shares = listed([f"{snapshot.project.short(item.path)} ({costs[item]:,})" for item in largest])
        yield Finding(
            own,
            1,
            "tokens",
            f"The instructions cost {total:,} tokens at every start",
            about=str(total // limit),  # a dismissal lasts until they have grown by a step of that size
            view="load",
            proof=(f"{load.harness.title} loads {shares}.",),
        )


def _costs(load: Load) -> dict[Loaded, int]:
    return {item: estimate_tokens(item.text) for item in load.at_start if item.document.role is Role.INSTRUCTIONS}


RULE = Rule(
    "instructions-large",
    Severity.NOTE,
    harm=70,
    summary="A harness loads over 5,000 tokens of instructions at every start",
    why="Every session pays for all of it, whatever its task. A section can wait in a rule, a skill or a page.",
    check=check,
    tags=Tag.SECTIONS,
)
