"""One request to route a fact: what its wording suggests, the wizard's questions, and who would then see it."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.destinations import placements, usual_type
from memtend_engine.features.routing.fact_text import checked
from memtend_engine.features.routing.file_fact import filing_intent
from memtend_engine.features.routing.filing import CASES, NOT_WRITTEN, Case, Filing, Layer
from memtend_engine.features.routing.layout import case_of_page
from memtend_engine.features.routing.refiling import HOW_SECTIONS_MOVE, SectionMove, refiling_intent
from memtend_engine.features.routing.schedule import recurrence_in
from memtend_engine.features.routing.suggestion import Suggestion, suggest
from memtend_engine.instructions.audience import loads_in_use, seen_by
from memtend_engine.matching.already_written import Match, similar_to
from memtend_engine.model import Role, Snapshot
from memtend_engine.plans import Intent, Plan
from memtend_engine.store.customs import STAR_MEANINGS, TYPE_MEANINGS, wiki_of
from memtend_engine.store.memory_edits import NEEDS_WHY
from memtend_engine.store.projections import projected_lines, projections_in, source_of

# A passage this alike may be the one to update, so the wizard stops to show it.
_WORTH_A_LOOK = 70


class WizardStep(StrEnum):
    FACT = "fact"
    LAYER = "layer"
    KIND = "kind"
    UPDATE = "update"
    PLACE = "place"
    STAR = "star"
    REVIEW = "review"
    # These three leave the wizard's path.
    UNWRITTEN = "unwritten"
    REPHRASE = "rephrase"
    EDIT = "edit"


class WizardState(NamedTuple):
    step: WizardStep
    filing: Filing
    match: Match | None = None


class WizardAnswer(NamedTuple):
    label: str
    aside: str
    then: WizardState


class Question(NamedTuple):
    """`chosen` is None where the user has to choose."""

    title: str
    answers: list[WizardAnswer]
    chosen: int | None = 0


class FactReading(NamedTuple):
    suggestion: Suggestion
    similar: list[Match]


LAYER_NAMES = {
    Layer.WIKI: "The world: a person, tool, project, decision",
    Layer.CONFIG: "How agents should behave",
    Layer.SESSION: "Only this conversation",
    Layer.SKIP: "Something the repository already records",
}
_CASE_NAMES = {
    Case.WORLD: ("Knowledge", "a person, project or concept"),
    Case.DECISION: ("A decision", "and its reason"),
    Case.BELIEF: ("A belief", "or a philosophy"),
    Case.TOOL: ("A tool", "and what it can do"),
    Case.RULE: ("A rule for every agent", "or a hook, or an MCP setting"),
    Case.PREFERENCE: ("A preference", "about style or manner"),
    Case.PROJECT: ("A project instruction", "for this repository only"),
    Case.WORKFLOW: ("A repeatable workflow", "becomes a skill"),
    Case.SCHEDULE: ("A recurring task", "becomes an automation"),
}


def read_fact(snapshot: Snapshot, filing: Filing) -> FactReading:
    found = similar_to(snapshot, filing.text, exclude=[filing.taken_from] if filing.taken_from else (), limit=10)
    similar = [match for match in found if not _is_listed_copy(snapshot, match, found)][:4]
    return FactReading(suggest(snapshot, filing.text, similar), similar)


def _is_listed_copy(snapshot: Snapshot, match: Match, found: list[Match]) -> bool:
    """A generated copy gives way to its source, which is the place to update."""
    copies = [
        copy for copy in projections_in(snapshot.documents[match.path]) if copy.line <= match.line <= copy.last_line
    ]
    source = source_of(snapshot, copies[0]) if copies else None
    return any(source and other.path == source.path and other.is_same >= match.is_same for other in found)


def question(snapshot: Snapshot, state: WizardState, suggestion: Suggestion) -> Question:
    filing = state.filing
    if state.step is WizardStep.LAYER:
        return _layers(snapshot, filing, suggestion)
    if state.step is WizardStep.KIND:
        return _kinds(filing)
    if state.step is WizardStep.UPDATE and state.match:
        return Question("Update it how?", list(_updates(snapshot, filing, state.match)))
    if state.step is WizardStep.STAR:
        stars = [
            WizardAnswer(star or "No star", meaning, WizardState(WizardStep.REVIEW, filing._replace(priority=star)))
            for star, meaning in STAR_MEANINGS.items()
        ]
        return Question("How early should it be read?", stars, list(STAR_MEANINGS).index(filing.priority))
    options = placements(snapshot, filing)
    return Question(
        "Where?",
        [
            WizardAnswer(o.label, "", WizardState(WizardStep.STAR if o.filing.type else WizardStep.REVIEW, o.filing))
            for o in options
        ],
    )


def _layers(snapshot: Snapshot, filing: Filing, suggestion: Suggestion) -> Question:
    homes = {Layer.WIKI: "the wiki" if wiki_of(snapshot) else "a memory", Layer.CONFIG: "agent config"}
    answers = []
    for layer, name in LAYER_NAMES.items():
        case = suggestion.case if suggestion.case.layer is layer else CASES[layer][0]
        answers.append(
            WizardAnswer(
                name, homes.get(layer, "not written"), WizardState(WizardStep.KIND, filing._replace(case=case))
            )
        )
    return Question("What is it about?", answers, list(Layer).index(suggestion.case.layer) if suggestion.sure else None)


def _kinds(filing: Filing) -> Question:
    leave = WizardAnswer(
        "Leave it where it is" if filing.taken_from else "Leave it unwritten",
        "",
        WizardState(WizardStep.UNWRITTEN, filing),
    )
    if filing.case is Case.ONE_OFF:
        insist = WizardAnswer(
            "Keep it all the same", "as a project memory", WizardState(WizardStep.STAR, filing._replace(type="project"))
        )
        return Question("It ends with this conversation", [leave, insist])
    if filing.case is Case.DERIVABLE:
        rephrase = WizardAnswer(
            "Write down what was not obvious", "the why, or the gotcha", WizardState(WizardStep.REPHRASE, filing)
        )
        return Question("What was not obvious about it?", [rephrase, leave])
    cases = CASES[filing.case.layer]
    answers = [
        WizardAnswer(*_CASE_NAMES[case], WizardState(WizardStep.PLACE, filing._replace(case=case))) for case in cases
    ]
    answers += [
        WizardAnswer(f"Memory: {t}", about, WizardState(WizardStep.STAR, filing._replace(type=t)))
        for t, about in TYPE_MEANINGS.items()
    ]
    return Question("What kind?", answers, cases.index(filing.case))


def _updates(snapshot: Snapshot, filing: Filing, match: Match) -> Iterator[WizardAnswer]:
    document = snapshot.find(match.path)
    if document and match.line not in projected_lines(document):
        case = case_of_page(document) if document.role is Role.PAGE else Case.PROJECT
        into = filing._replace(case=case, into=document.path)
        yield WizardAnswer(f"Open {document.label} in the editor", "", WizardState(WizardStep.EDIT, filing, match))
        if document.role not in (Role.INDEX, Role.AGENT):
            if match.line >= document.body_line and document.body.count(match.text) == 1:
                yield WizardAnswer(
                    "Replace that sentence", "", WizardState(WizardStep.REVIEW, into._replace(replaces=match.text))
                )
            yield WizardAnswer(f"Add the fact to {document.label}", "", WizardState(WizardStep.REVIEW, into))
    yield WizardAnswer("Leave it as it is", "", WizardState(WizardStep.UNWRITTEN, filing))


def _usual_path(snapshot: Snapshot, state: WizardState, suggestion: Suggestion) -> list[WizardState]:
    path = [state]
    while path[-1].step in (WizardStep.LAYER, WizardStep.KIND, WizardStep.PLACE, WizardStep.STAR):
        asked = question(snapshot, path[-1], suggestion)
        path.append(asked.answers[asked.chosen or 0].then)
    return path


def outcome(snapshot: Snapshot, state: WizardState, suggestion: Suggestion) -> WizardState:
    """Where Enter alone leads from here."""
    return _usual_path(snapshot, state, suggestion)[-1]


def first_steps(snapshot: Snapshot, filing: Filing, reading: FactReading) -> list[WizardState]:
    """The steps that a fact passes unasked: all up to the review where nothing is in doubt, else only the first."""
    start = WizardState(WizardStep.LAYER, filing)
    if not reading.suggestion.sure or any(m.is_same or m.score >= _WORTH_A_LOOK for m in reading.similar):
        return [start]
    path = _usual_path(snapshot, start, reading.suggestion)
    end = path[-1]
    stays_a_memory = filing.origin and end.filing.type
    is_settled = end.step is WizardStep.REVIEW and not stays_a_memory and "schedule" not in open_details(end.filing)
    return path if is_settled else [start]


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
    if is_section and (not case or any(choices.get(name) for name in ("type", "into", "priority"))):
        raise Refusal(HOW_SECTIONS_MOVE)
    if choices.get("paths") and case != Case.SCOPED:
        raise Refusal("--paths goes with --case scoped")
    if choices.get("when") and case not in (Case.DOC, Case.WORKFLOW):
        raise Refusal("--when goes with --case doc or --case workflow")
    suggestion, similar = read_fact(snapshot, filing)
    if case:
        suggestion = Suggestion(Case(case), True, "you chose it")
    filing = filing._replace(case=suggestion.case, **{name: value for name, value in choices.items() if value})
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
        return f"Tokens at each start: {changes}." if changes else "Adds nothing to any agent's start-up context."


def impact(snapshot: Snapshot, plan: Plan) -> Impact:
    after = snapshot.with_documents(plan.outcome)
    written = filter(None, (plan.outcome.get(change.path) for change in plan.changes))
    old, new = ({load.harness.title: load.tokens for load in loads_in_use(each)} for each in (snapshot, after))
    tokens = {title: change for title in {**old, **new} if (change := new.get(title, 0) - old.get(title, 0))}
    return Impact({document.path: seen_by(after, document) for document in written}, tokens)
