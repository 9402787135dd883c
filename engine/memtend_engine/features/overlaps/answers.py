"""What a pair claims, and what each plain answer to it changes."""

from typing import NamedTuple

from memtend_engine.features.overlaps.conflicts import Conflict, Stance
from memtend_engine.features.overlaps.listing import Overlap, keep_and_other, retirement
from memtend_engine.features.overlaps.merge import merging
from memtend_engine.features.overlaps.repeats import Repeat, Twins
from memtend_engine.features.overlaps.restate import pattern_at, retiring_losers, rewording, sentence_removal, updating
from memtend_engine.matching.alike_files import Likeness
from memtend_engine.matching.opposites import opposes
from memtend_engine.matching.passages import Passage, holds_entries
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive import archiving
from memtend_engine.store.memory_edits import superseding
from memtend_engine.store.precedence import who_wins
from memtend_engine.text.outline import LABEL


class Answers(NamedTuple):
    """`holds` has a change for each side. A conflict has no `agree`: if its sides agree, nothing needs to change."""

    holds: list[Intent]
    agree: Intent | None


def claims_of(item: Overlap) -> list[list[Passage]]:
    """For each side, the places that say it. There are none where the claims are two whole memories."""
    source = item.source
    if isinstance(source, Conflict):
        return [[each.statement for each in source.stances if each.side == side.side] for side in source.sides]
    if isinstance(source, Repeat):
        return [list(source.places), [source.memory]]
    if isinstance(source, Twins):
        return [[source.fuller], [source.lesser]]
    return [[place] for place in source.odds or ()]


def figures_of(item: Overlap) -> list[str]:
    """For each side, the number in dispute, if one is."""
    sides = item.source.sides if isinstance(item.source, Conflict) else ()
    return [side.number.written for side in sides if side.number]


def question_of(snapshot: Snapshot, item: Overlap) -> str:
    """With what the files themselves say about the answer."""
    source = item.source
    if isinstance(source, Likeness) and source.caveat:
        return f"Which holds? {source.caveat[0].upper()}{source.caveat[1:]}"
    ruling = isinstance(source, Conflict) and who_wins(snapshot, [side.statement.path for side in source.sides])
    return f"Which holds? {ruling or ''}".strip()


def answers_to(snapshot: Snapshot, item: Overlap) -> Answers:
    source, fixes = item.source, item.finding.fixes
    if isinstance(source, Conflict):
        holds = [_holding(snapshot, source, side) for side in source.sides]
        return Answers([fixes[0], *holds[1:]] if fixes[0].recommended else holds, None)
    if isinstance(source, Twins):
        return Answers(list(fixes), fixes[0])
    if isinstance(source, Repeat):
        return _to_repeat(snapshot, source)
    merge = merging(*(document.path for document in keep_and_other(snapshot, source)))
    return Answers(_one_of_two(snapshot, source), merge)


def _one_of_two(snapshot: Snapshot, pair: Likeness) -> list[Intent]:
    if not pair.odds:
        return [superseding(pair.b.path, pair.a.path), superseding(pair.a.path, pair.b.path)]
    conflict = Conflict("", "", tuple(Stance(place, place.path, None) for place in pair.odds))
    return [_holding(snapshot, conflict, stance) for stance in conflict.stances]


def _to_repeat(snapshot: Snapshot, repeat: Repeat) -> Answers:
    memory, places = repeat.memory, [*repeat.places, repeat.memory]
    document = snapshot.documents[memory.path]
    holds = [rewording(places, place.text, place.path) for place in (places[0], memory)]
    if holds_entries(document):
        return Answers(holds, retirement(snapshot, repeat))
    is_all = repeat.adds_nothing or _says_only(document, {memory.text})
    return Answers(holds, archiving([memory.path]) if is_all else sentence_removal(memory))


def _holding(snapshot: Snapshot, conflict: Conflict, winner: Stance) -> Intent:
    """Each file that disagrees gives up the claim, and nothing else that it says."""
    by_file: dict[str, list[Stance]] = {}
    for loser in conflict.against(winner):
        by_file.setdefault(loser.statement.about, []).append(loser)
    allies = [stance for stance in conflict.stances if stance.side == winner.side]
    steps, restated = [], []
    for path, losers in by_file.items():
        document, said = snapshot.documents[path], {loser.statement.text for loser in losers}
        own = conflict._replace(stances=(*allies, *losers))
        # "Work as a team, of at most 4" is about more than its number.
        says_more = winner.number and not all(opposes(text, winner.statement.text) for text in said)
        is_whole = not says_more and (document.description in said or _says_only(document, said))
        are_patterns = not winner.number and all(pattern_at(document, loser.statement.line) for loser in losers)
        if (is_whole or are_patterns) and (retiring := retiring_losers(snapshot, own, winner)):
            steps.append(retiring)
        elif winner.number or is_whole or any(loser.statement.path != path for loser in losers):
            restated += losers
        else:
            steps += (sentence_removal(loser.statement) for loser in losers)
    if restated:
        steps.append(updating(conflict._replace(stances=(*allies, *restated)), winner))

    def edit(edits: Edits) -> None:
        for step in steps:
            step.edit(edits)

    return Intent("; ".join(dict.fromkeys(step.title for step in steps)), edit, kind=steps[0].kind)


def _says_only(document: Document, texts: set[str]) -> bool:
    """Apart from headings, and its Why and How to apply."""
    return not holds_entries(document) and all(
        sentence.text in texts
        or sentence.block.kind == "heading"
        or LABEL.match(document.text, sentence.block.text_start)
        for sentence in document.sentences
    )
