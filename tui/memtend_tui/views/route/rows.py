"""What the routing wizard draws."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from memtend_engine.features.routing import Layer, Suggestion, WizardAnswer, WizardStep
from memtend_engine.matching import Match
from memtend_engine.model import Snapshot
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
