"""What the routing wizard draws."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from memtend_engine.audit.foresight import new_warnings
from memtend_engine.errors import Refusal
from memtend_engine.features.routing.file_fact import filing_intent
from memtend_engine.features.routing.filing import NOT_WRITTEN, Case, Layer
from memtend_engine.features.routing.request import impact
from memtend_engine.features.routing.suggestion import Suggestion
from memtend_engine.features.routing.wizard import WizardAnswer, WizardState, WizardStep
from memtend_engine.matching.already_written import Match
from memtend_engine.matching.losses import losses
from memtend_engine.model import Snapshot
from memtend_tui.widgets.diff import diff_lines, notice_lines, visible_diffs
from memtend_tui.widgets.reader import Hanging, Line
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, GOOD, QUIET, fit, line

_CRUMBS = {
    "Fact": (WizardStep.FACT,),
    "Layer": (WizardStep.LAYER,),
    "Kind": (WizardStep.KIND, WizardStep.UPDATE),
    "Place": (WizardStep.PLACE, WizardStep.STAR),
    "Review": (WizardStep.REVIEW,),
}
_LAYERS = {
    Layer.WIKI: "about the world",
    Layer.CONFIG: "agent behaviour",
    Layer.SESSION: "only for this conversation",
    Layer.SKIP: "in the repository already",
}
INTRODUCTION: tuple[Line, ...] = (
    line("Each fact goes to one layer, where the next agent will look for it."),
    line(),
    *(
        Hanging(line((f" {name:<13}", ACCENT)), line(about, (f"  {example}", QUIET)))
        for name, about, example in (
            ("World", "people, tools, decisions", "“We chose SQLite for its one file.”"),
            ("Behaviour", "rules, skills, schedules", "“Ask before deleting a branch.”"),
            ("Conversation", "is not written down     ", "“We are looking at line 42.”"),
        )
    ),
    line(),
    line(("To refile something that is already written, select it and press m.", QUIET)),
)


def crumbs(step: WizardStep) -> str:
    return " › ".join(f"[{name}]" if step in steps else name for name, steps in _CRUMBS.items())


def draw_answer(answer: WizardAnswer | None, width: int) -> Text:
    if answer is None:
        return line((fit("Choose with j and k", width), QUIET))
    left = width if not answer.aside or width < 58 else 46 if answer.then.step is WizardStep.KIND else 33
    return line(fit(answer.label, left), (fit(answer.aside, width - left), QUIET))


def draw_match(snapshot: Snapshot, match: Match, width: int) -> Text:
    document = snapshot.find(match.path)
    place = fit(f"{document.label if document else ''}:{match.line}", min(28, width // 2))
    score = (f"{match.score:3}% ", f"bold {CAUTION}" if match.is_same else QUIET)
    return line(score, place, " ", (fit(match.text, width - len(place) - 6), QUIET))


def suggestion_line(suggestion: Suggestion) -> Text:
    lead = ("Suggested: ", f"bold {GOOD}") if suggestion.sure else ("Unsure; perhaps ", f"bold {CAUTION}")
    return line(lead, f"{_LAYERS[suggestion.case.layer]}, because {suggestion.reason}.")


def file_lines(action: str, name: str, readers: str, column: int, width: int) -> Iterator[Hanging]:
    """The readers stand in a column, or as near it as they fit, or else whole on the next line."""
    gutter = line((f" {action:<7}", {"create": GOOD, "delete": BAD}.get(action, CAUTION)))
    room = width - len(gutter) - 3 - cell_len(readers)
    if cell_len(name) <= room:
        yield Hanging(gutter, line(fit(name, min(column, room)), (f"  {readers}", QUIET)))
        return
    yield Hanging(gutter, line(name))
    if readers:
        yield Hanging(line(" " * len(gutter)), line((f"seen by {readers}", QUIET)))


def outcome_lines(snapshot: Snapshot, state: WizardState, width: int, *, is_review: bool) -> Iterator[Line]:
    """The files, who sees each, the start-up cost and then the diff."""
    if state.step is not WizardStep.REVIEW:
        case = state.filing.case
        said = (
            NOT_WRITTEN[case]
            if case is Case.ONE_OFF or state.step is WizardStep.REPHRASE
            else "Nothing is written here."
        )
        yield line((said, QUIET))
        return
    try:
        plan = filing_intent(state.filing).plan(snapshot)
    except Refusal as refusal:
        yield line((str(refusal), BAD if is_review else CAUTION))
        return
    effect, diffs = impact(snapshot, plan), visible_diffs(plan, snapshot.project)
    names = [snapshot.project.short(diff.path) for diff in diffs]
    for diff, name in zip(diffs, names, strict=True):
        yield from file_lines(diff.action, name, effect.readers.get(diff.path, ""), max(map(cell_len, names)), width)
    yield line((effect.start_up, ACCENT))
    yield from notice_lines(plan, new_warnings(snapshot, plan) if is_review else (), losses(snapshot, plan))
    yield line()
    yield from diff_lines(diffs, snapshot.project)
