"""One request to route a fact: what its wording suggests, how to file it, and which agents would then see it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.destinations import usual_type
from memtend_engine.features.routing.fact_text import checked
from memtend_engine.features.routing.file_fact import filing_intent
from memtend_engine.features.routing.filing import NOT_WRITTEN, Case, Filing
from memtend_engine.features.routing.suggestion import Suggestion
from memtend_engine.features.routing.wizard import read_fact
from memtend_engine.instructions.audience import loads_in_use, seen_by
from memtend_engine.matching.already_written import Match
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent, Plan


class Routing(NamedTuple):
    filing: Filing
    suggestion: Suggestion
    similar: list[Match]

    @property
    def is_written(self) -> bool:
        """False for a passing remark, or for what the repository records, unless a place was chosen for it."""
        return self.filing.case.is_written or bool(self.filing.type or self.filing.into)

    @property
    def repeats(self) -> Match | None:
        """The place that says it already, unless the fact is being added to a chosen file."""
        return None if self.filing.into else next((match for match in self.similar if match.is_same), None)

    @property
    def intent(self) -> Intent:
        if not self.is_written:
            raise Refusal(NOT_WRITTEN[self.filing.case])
        return filing_intent(self.filing)

    def foreseen(self, snapshot: Snapshot) -> Plan:
        """What filing it would write. Where it cannot be filed, the plan has only a note that says why."""
        try:
            return self.intent.plan(snapshot)
        except Refusal as refusal:
            return Plan("", (), (str(refusal),))


def route_fact(snapshot: Snapshot, fact: str | Filing, case: str | None, choices: Mapping[str, Any]) -> Routing:
    """`choices` are fields of `Filing`. A star with no place makes it a typed memory."""
    filing = Filing(checked(fact), Case.WORLD) if isinstance(fact, str) else fact
    suggestion, similar = read_fact(snapshot, filing)
    if case:
        suggestion = Suggestion(Case(case), True, "you chose it")
    filing = filing._replace(case=suggestion.case, **{name: value for name, value in choices.items() if value})
    if choices.get("priority") and not (filing.type or filing.into):
        filing = filing._replace(type=usual_type(filing.case))
    return Routing(filing, suggestion, similar)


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
