"""One request to route a fact: what its wording suggests, the wizard's answers, and who would then see it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.destinations import Placement, placements, usual_type
from memtend_engine.features.routing.fact_text import checked
from memtend_engine.features.routing.file_fact import filing_intent
from memtend_engine.features.routing.filing import NOT_WRITTEN, Case, Filing
from memtend_engine.features.routing.layout import case_of_page
from memtend_engine.features.routing.reach import with_reach
from memtend_engine.features.routing.refiling import HOW_SECTIONS_MOVE, SectionMove, refiling_intent
from memtend_engine.features.routing.schedule import recurrence_in
from memtend_engine.features.routing.suggestion import Suggestion, suggest
from memtend_engine.instructions.audience import loads_in_use, seen_by
from memtend_engine.instructions.load import load_at_root
from memtend_engine.instructions.personal import users_harnesses
from memtend_engine.matching.already_written import Match, similar_to
from memtend_engine.model import Role, Snapshot
from memtend_engine.plans import Intent, Plan
from memtend_engine.store.memory_edits import NEEDS_WHY
from memtend_engine.store.projections import projected_lines, projections_in, source_of


class FactReading(NamedTuple):
    suggestion: Suggestion
    similar: list[Match]


def read_fact(snapshot: Snapshot, filing: Filing) -> FactReading:
    found = similar_to(snapshot, filing.text, exclude=[filing.taken_from] if filing.taken_from else (), limit=10)
    similar = [match for match in found if not _is_listed_copy(snapshot, match, found)][:4]
    return FactReading(with_reach(snapshot, filing, suggest(snapshot, filing.text, similar)), similar)


def _is_listed_copy(snapshot: Snapshot, match: Match, found: list[Match]) -> bool:
    """A generated copy gives way to its source, which is the place to update."""
    copies = [
        copy for copy in projections_in(snapshot.documents[match.path]) if copy.line <= match.line <= copy.last_line
    ]
    source = source_of(snapshot, copies[0]) if copies else None
    return any(source and other.path == source.path and other.is_same >= match.is_same for other in found)


def as_case(snapshot: Snapshot, filing: Filing, case: Case) -> Filing:
    """In the best place that this project has for the case."""
    filing = unplaced(filing)._replace(case=case)
    return placements(snapshot, filing)[0].filing if case.is_written else filing


def unplaced(filing: Filing) -> Filing:
    places = ("type", "into", "replaces", "folder", "also", "family", "start_wiki", "everywhere")
    return filing._replace(**{name: Filing._field_defaults[name] for name in places})


def as_suggested(snapshot: Snapshot, filing: Filing, suggestion: Suggestion) -> Filing:
    filing = filing._replace(case=suggestion.case, paths=suggestion.paths, everywhere=suggestion.everywhere)
    return filing if filing.everywhere else as_case(snapshot, filing, filing.case)


def project_case(suggestion: Suggestion) -> Case:
    """What the fact is if it applies to this project, and to all of it."""
    return Case.PROJECT if suggestion.case is Case.SCOPED else suggestion.case


def updates(snapshot: Snapshot, filing: Filing, match: Match) -> Iterator[Placement]:
    """The ways to bring a similar passage up to date with the fact."""
    document = snapshot.find(match.path)
    if document and match.line not in projected_lines(document) and document.role not in (Role.INDEX, Role.AGENT):
        case = case_of_page(document) if document.role is Role.PAGE else Case.PROJECT
        into = unplaced(filing)._replace(case=case, into=document.path)
        if match.line >= document.body_line and document.body.count(match.text) == 1:
            yield Placement("Replace that sentence", into._replace(replaces=match.text))
        yield Placement(f"Add the fact to {document.label}", into)


def open_details(filing: Filing) -> Sequence[str]:
    """The fields that the fact's destination wants and its text does not give."""
    if filing.type in NEEDS_WHY:
        marks = {"why": "**Why", "how": "**How to apply"}
        return [field for field, mark in marks.items() if mark not in filing.text]
    wants_schedule = filing.case is Case.SCHEDULE and filing.folder and not filing.type
    return ["schedule"] if wants_schedule and not recurrence_in(filing.text) else []


class Routing(NamedTuple):
    filing: Filing
    suggestion: Suggestion
    similar: list[Match]

    @property
    def repeats(self) -> Match | None:
        """The place that says it already, unless the fact is being added to a chosen file or to the user's own."""
        is_chosen = self.filing.into or self.filing.everywhere
        return None if is_chosen else next((match for match in self.similar if match.is_same), None)

    @property
    def intent(self) -> Intent:
        if not self.filing.is_written:
            raise Refusal(NOT_WRITTEN[self.filing.case])
        filing, origin = self.filing, self.filing.origin
        if origin and origin.heading:
            where = (filing.case, filing.paths, filing.when, origin.line, filing.title, filing.folder)
            return refiling_intent([SectionMove(origin.path, origin.heading, *where)])
        return filing_intent(filing)

    def foreseen(self, snapshot: Snapshot) -> Plan:
        """What filing it would write. Where it cannot be filed, the plan has only a note that says why."""
        try:
            return self.intent.plan(snapshot)
        except Refusal as refusal:
            return Plan("", (), (str(refusal),))


def route_fact(snapshot: Snapshot, fact: str | Filing, case: str | None, choices: Mapping[str, Any]) -> Routing:
    """`choices` are fields of `Filing`. A star with no place makes it a typed memory."""
    filing = Filing(checked(fact), Case.WORLD) if isinstance(fact, str) else fact
    is_section = bool(filing.origin and filing.origin.heading)
    if is_section and (not case or any(choices.get(name) for name in ("type", "into", "priority", "everywhere"))):
        raise Refusal(HOW_SECTIONS_MOVE)
    if choices.get("paths") and case != Case.SCOPED:
        raise Refusal("--paths goes with --case scoped")
    if choices.get("when") and case not in (Case.DOC, Case.WORKFLOW):
        raise Refusal("--when goes with --case doc or --case workflow")
    is_placed = any(choices.get(name) for name in ("type", "into", "folder", "start_wiki", "priority", "also"))
    if choices.get("everywhere") and (is_placed or case not in (None, Case.PREFERENCE, Case.RULE)):
        raise Refusal("--everywhere adds a rule or a preference to your own instructions, so it takes no other place")
    suggestion, similar = read_fact(snapshot, filing)
    if choices.get("everywhere"):
        case = case or (Case.RULE if suggestion.case is Case.RULE else Case.PREFERENCE)
    if case:
        suggestion = Suggestion(Case(case), True, "you chose it", suggestion.paths)
    elif is_placed:
        suggestion = suggestion._replace(case=project_case(suggestion), everywhere=False)
    filing = filing._replace(case=suggestion.case, paths=suggestion.paths, everywhere=suggestion.everywhere)
    filing = filing._replace(**{name: value for name, value in choices.items() if value})
    if choices.get("priority") and not (filing.type or filing.into):
        filing = filing._replace(type=usual_type(filing.case))
    return Routing(filing, suggestion, [] if is_section else similar)


class Impact(NamedTuple):
    readers: dict[str, str]
    """By path, for each file that the plan writes."""
    tokens: dict[str, int]
    """By harness, for each whose start-up context changes."""

    @property
    def start_up(self) -> str:
        changes = ", ".join(f"{title} {tokens:+,}" for title, tokens in self.tokens.items())
        return f"Tokens at each start: {changes}." if changes else "No session here loads it at the start."


def impact(snapshot: Snapshot, plan: Plan) -> Impact:
    after = snapshot.with_documents(plan.outcome)
    written = filter(None, (plan.outcome.get(change.path) for change in plan.changes))
    is_personal = any(document and document.store.is_inherited for document in plan.outcome.values())
    others = users_harnesses(snapshot) if is_personal else []
    old, new = (
        {load.harness.title: load.tokens for load in (*(load_at_root(s, h.name) for h in others), *loads_in_use(s))}
        for s in (snapshot, after)
    )
    tokens = {title: change for title in {**old, **new} if (change := new.get(title, 0) - old.get(title, 0))}
    return Impact({document.path: seen_by(after, document) for document in written}, tokens)
