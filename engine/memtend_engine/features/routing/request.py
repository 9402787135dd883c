"""One request to route a fact: what its wording suggests, where it is written already, and how to file it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.destinations import usual_type
from memtend_engine.features.routing.file_fact import checked, filing_intent
from memtend_engine.features.routing.filing import NOT_WRITTEN, Case, Filing
from memtend_engine.features.routing.suggestion import Suggestion
from memtend_engine.features.routing.wizard import read_fact
from memtend_engine.matching.already_written import Match
from memtend_engine.model import Intent, Snapshot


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
