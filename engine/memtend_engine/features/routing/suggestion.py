"""Where a fact probably belongs, from its form and from what the workspace already holds."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memtend_engine.features.routing.cues import Cue, cues_in
from memtend_engine.features.routing.filing import CASES, Case, Layer
from memtend_engine.features.routing.imperatives import is_english
from memtend_engine.features.routing.layout import pages_named_in
from memtend_engine.features.routing.wiki_folders import case_of_page
from memtend_engine.matching.already_written import Match
from memtend_engine.model import Role, Snapshot

_SURE_SCORE = 2.25
_SURE_MARGIN = 2
_NEIGHBOUR_SCORE = 50
_CASE_OF_ROLE = {Role.SKILL: Case.WORKFLOW, Role.AUTOMATION: Case.SCHEDULE, Role.INSTRUCTIONS: Case.PROJECT}
_GENERAL_UP_TO = {Case.RULE: 3, Case.WORLD: 2}


class Suggestion(NamedTuple):
    case: Case
    sure: bool
    """Of the layer."""
    reason: str


def suggest(snapshot: Snapshot, text: str, similar: Sequence[Match] = ()) -> Suggestion:
    return weigh(text, _workspace_cues(snapshot, text, similar))


def weigh(text: str, others: Iterable[Cue] = ()) -> Suggestion:
    """The text's own cues, with any that the workspace adds."""
    suggestion = _strongest([*cues_in(text), *others])
    if is_english(text):
        return suggestion
    return Suggestion(suggestion.case, False, "its wording may not be English, the one language that memtend reads")


def _strongest(found: Iterable[Cue]) -> Suggestion:
    cues = sorted(found, key=lambda cue: -cue.weight)
    if not cues:
        return Suggestion(Case.WORLD, False, "nothing in its wording points to a layer")

    def score(layer: Layer) -> float:
        """The strongest cue in full and the others by half, since cues of one layer overlap."""
        weights = [cue.weight for cue in cues if cue.case in CASES[layer]]
        return (sum(weights) + max(weights, default=0)) / 2

    best, second = sorted(Layer, key=score, reverse=True)[:2]
    own = [cue for cue in cues if cue.case in CASES[best]]
    leading = max(own, key=lambda cue: cue.weight - 1.25 * _is_general(cue))
    sure = score(best) >= _SURE_SCORE and score(best) - score(second) >= _SURE_MARGIN
    return Suggestion(leading.case, sure, leading.reason)


def _is_general(cue: Cue) -> bool:
    """Any command or statement gives these, so a more particular cue of the same layer outranks them."""
    return cue.weight <= _GENERAL_UP_TO.get(cue.case, 0)


def _workspace_cues(snapshot: Snapshot, text: str, similar: Sequence[Match]) -> Iterator[Cue]:
    for page in pages_named_in(snapshot, text)[:1]:
        if (case := case_of_page(page)) in (Case.TOOL, Case.WORLD):
            yield Cue(case, 1.75, f"the wiki has a page on {page.stem}")
    for match in similar[:1]:
        document = snapshot.documents[match.path]
        near = case_of_page(document) if document.role is Role.PAGE else _CASE_OF_ROLE.get(document.role)
        if near and match.score >= _NEIGHBOUR_SCORE:
            yield Cue(near, 1.5, f"it is like {document.label}")
