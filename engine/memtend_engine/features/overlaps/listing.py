"""Everything that is said twice or said both ways, as one ranked list for the app and the command."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend_engine.features.overlaps.conflicts import Conflict, conflicts, dispute_between
from memtend_engine.features.overlaps.findings import of_conflict, of_entries, of_files, of_repeat
from memtend_engine.features.overlaps.repeated_entries import Twins, repeated_entries
from memtend_engine.features.overlaps.repeats import Repeat, repeats
from memtend_engine.findings import Finding, Place, about_digest, identified, is_dismissed
from memtend_engine.matching.alike_files import Likeness, alike_files, reasons_for
from memtend_engine.matching.opposites import claim
from memtend_engine.matching.scores import shared_share
from memtend_engine.matching.searching import in_focus
from memtend_engine.model import Progress, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.plans.edits import dismiss

Verdict = Literal["conflict", "duplicate", "repeat", "related"]
_ORDER = ("conflict", "duplicate", "repeat", "related")
_LEAST_SCORE = 50


class Overlap(NamedTuple):
    """`finding` has the id that the audit gives it, or would, so one dismissal serves both."""

    a: Place
    b: Place
    score: float
    verdict: Verdict
    source: Likeness | Twins | Conflict | Repeat
    finding: Finding
    dispute: Conflict | None = None
    """For two files that are alike and also disagree."""

    @property
    def reasons(self) -> list[str]:
        source = self.source
        if isinstance(source, Likeness):
            return [c.reason for c in (self.dispute,) if c] + reasons_for(source)
        if isinstance(source, Conflict):
            return [source.reason]
        if isinstance(source, Repeat):
            return ["the instructions already say it"]
        if source.is_likely:
            return ["nearly the same sentence twice"]
        return ["one line says what another does" if source.is_sure else "two lines with much the same words"]


def _of_files(snapshot: Snapshot, progress: Progress | None) -> Iterator[Overlap]:
    for pair in alike_files(snapshot, progress):
        dispute = dispute_between(snapshot, pair.a.path, pair.b.path)
        verdict: Verdict = "conflict" if dispute else "duplicate" if pair.is_sure else "related"
        finding = of_files(snapshot, pair)._replace(rule="duplicate")
        yield Overlap(Place(pair.a.path), Place(pair.b.path), pair.score, verdict, pair, finding, dispute)


def _of_lines(snapshot: Snapshot) -> Iterator[Overlap]:
    for conflict in conflicts(snapshot):
        one, other = (stance.statement for stance in conflict.sides[:2])
        score = round(100 * shared_share(claim(one.text).subject, claim(other.text).subject), 1)
        finding = of_conflict(snapshot, conflict)._replace(rule="conflict")
        yield Overlap(Place(*one[:2]), Place(*other[:2]), score, "conflict", conflict, finding)
    for twins in sorted(repeated_entries(snapshot), key=lambda twins: not twins.is_sure):
        finding = of_entries(snapshot, twins)._replace(rule="duplicate")
        verdict: Verdict = "duplicate" if twins.is_sure else "related"
        yield Overlap(Place(*twins.fuller[:2]), Place(*twins.lesser[:2]), twins.score, verdict, twins, finding)
    for repeat in repeats(snapshot):
        finding = of_repeat(snapshot, repeat)._replace(rule="repeats-instructions")
        yield Overlap(Place(*repeat.places[0][:2]), Place(*repeat.memory[:2]), repeat.score, "repeat", repeat, finding)


def overlaps(snapshot: Snapshot, progress: Progress | None = None) -> list[Overlap]:
    """Conflicts first, then by how sure. What the user has dismissed is left out."""
    items = [*_of_files(snapshot, progress), *_of_lines(snapshot)]
    # As in the audit, a conflict stays dismissed by its text alone.
    texts = {d.about: d.id for d in snapshot.dismissals.by_id.values()}
    findings = (
        f._replace(id=texts.get(about_digest(snapshot, f), f.id)) if f.rule == "conflict" else f
        for f in identified(snapshot, (item.finding for item in items))
    )
    found = [
        item._replace(finding=finding)
        for item, finding in zip(items, findings, strict=True)
        if not is_dismissed(snapshot, finding)
        and any(in_focus(snapshot, place.path) for place in (item.a, item.b, *finding.related))
    ]
    return sorted(found, key=_rank)


def _rank(item: Overlap) -> tuple[int, float]:
    """A conflict has a row of its own, so the files in it rank by their likeness alone."""
    verdict = item.verdict
    if item.dispute and isinstance(item.source, Likeness):
        verdict = "duplicate" if item.source.is_sure else "related"
    return _ORDER.index(verdict), -item.score


def is_worth_a_look(item: Overlap) -> bool:
    """Most faint likenesses are not, and there are many of them."""
    return item.verdict != "related" or item.score >= _LEAST_SCORE


def pairs(snapshot: Snapshot) -> list[Overlap]:
    """Each two places once: a pair of files that are alike as well as in conflict keeps its score as a whole."""
    found = overlaps(snapshot)
    alike = {frozenset((item.a.path, item.b.path)) for item in found if isinstance(item.source, Likeness)}
    listed = [
        item
        for item in found
        if not isinstance(item.source, Repeat)
        and not (isinstance(item.source, Conflict) and frozenset((item.a.path, item.b.path)) in alike)
    ]
    return sorted(listed, key=lambda item: (_ORDER.index(item.verdict), -item.score))


def dismissing(snapshot: Snapshot, item: Overlap) -> Intent:
    what = "Not a conflict" if isinstance(item.source, Conflict) else "Not duplicates"
    names = " and ".join(dict.fromkeys(place.path.rpartition("/")[2] for place in (item.a, item.b)))
    about = {item.finding.id: about_digest(snapshot, item.finding)}
    return Intent(f"{what}: {names}", lambda edits: dismiss(edits, about))
