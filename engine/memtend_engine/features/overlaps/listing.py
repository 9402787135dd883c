"""Each kind of overlap as a finding with its fixes, and all of them as one ranked list."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend_engine.features.overlaps.conflicts import Conflict, conflicts, dispute_between, with_more_places
from memtend_engine.features.overlaps.repeats import Repeat, Twins, repeated_entries, repeats
from memtend_engine.features.overlaps.restate import is_exact, pattern_at, removal, retiring_losers, rewording, updating
from memtend_engine.findings import Finding, Former, Place, Severity, about_digest, identified, is_dismissed
from memtend_engine.instructions.ownership import framework_lines
from memtend_engine.matching.alike_files import Likeness, alike_files, reasons_for, shared_sentences
from memtend_engine.matching.numbers import numbers_in
from memtend_engine.matching.opposites import claim, subject_of
from memtend_engine.matching.passages import Passage, holds_entries, hook_statement
from memtend_engine.matching.scores import shared_share
from memtend_engine.matching.searching import in_focus
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Progress, Role, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.plans.edits import dismiss
from memtend_engine.store.age import changed_at
from memtend_engine.store.agent_files import archiving_pattern
from memtend_engine.store.index_entries import priority_of
from memtend_engine.store.memory_edits import deletion, superseding
from memtend_engine.store.precedence import precedence, who_wins
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.index import rank
from memtend_engine.text.secrets import MASK
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.terms import terms
from memtend_engine.text.words import counted, digest, shorten

_WHY = lazy_pattern(r"(?i)\bwhy\W{0,2}:|\bbecause\b")
_LONGEST_QUOTE = 200
_MOST_QUOTED = 4
_MOST_SIDES_OFFERED = 6


def _level(is_proven: bool) -> Severity:
    return Severity.WARNING if is_proven else Severity.NOTE


def _says(snapshot: Snapshot, path: str, line: int, text: str) -> str:
    return f"{snapshot.documents[path].label}:{line} says “{shorten(text, _LONGEST_QUOTE)}”"


def keep_and_other(snapshot: Snapshot, pair: Likeness) -> tuple[Document, Document]:
    """The better survivor is starred, more cited or longer, so that less has to move."""

    def merit(document: Document) -> tuple[int, ...]:
        citers = cited_by(snapshot).get(document.path, ())
        return rank(priority_of(snapshot, document.path)), -len(citers), -len(document.body)

    return (pair.a, pair.b) if merit(pair.a) <= merit(pair.b) else (pair.b, pair.a)


def of_files(snapshot: Snapshot, pair: Likeness) -> Finding:
    from memtend_engine.features.overlaps.merge import merging

    a, b = pair.a, pair.b
    keep, other = keep_and_other(snapshot, pair)
    newer, older = sorted((keep, other), key=lambda document: -changed_at(snapshot, document))
    name = b.file_name if a.folder == b.folder else snapshot.project.short(b.path)
    same = shared_sentences(a, b)
    proof = [f"{b.label} says “{shorten(_point(b), _LONGEST_QUOTE)}”"]
    if same:
        proof.append(f"They share {counted(len(same), 'sentence')}, such as “{shorten(same[0], _LONGEST_QUOTE)}”")
    merges = [merging(x.path, y.path).graded("merge") for x, y in ((keep, other), (other, keep))]
    supersede = superseding(older.path, newer.path).graded("supersede")
    at_odds = pair.odds or dispute_between(snapshot, a.path, b.path)
    return Finding(
        a.path,
        1,
        snapshot.project.short(b.path),
        f"may disagree with {name}" if at_odds else f"{'says' if pair.is_copy else 'may say'} the same as {name}",
        (supersede, *merges) if at_odds else (*merges, supersede),
        (Place(b.path),),
        _level(pair.is_copy),
        about=f"{a.body}\0{b.body}",
        weight=pair.score / 50,
        view="dupes",
        quote=_point(a),
        proof=tuple(proof),
        kin=(snapshot.project.short(a.path), snapshot.project.short(b.path)) if pair.is_sure or pair.is_likely else (),
    )


def _point(document: Document) -> str:
    return document.description or first_sentence(document.body)


def of_entries(snapshot: Snapshot, twins: Twins) -> Finding:
    fuller, lesser = twins.fuller, twins.lesser
    where = "line " if fuller.path == lesser.path else f"{fuller.path.rpartition('/')[2]}:"
    removals = (removal(a.path, a.text, a.line, (b.path, b.text)) for a, b in ((lesser, fuller), (fuller, lesser)))
    repeat = "repeat" if twins.is_sure else "may repeat"
    return Finding(
        lesser.path,
        lesser.line,
        shorten(lesser.text, 80),
        f"“{shorten(lesser.text, 48)}” {'repeats' if twins.is_sure else repeat} {where}{fuller.line}",
        tuple(fix.graded("remove") for fix in removals),
        (Place(fuller.path, fuller.line),),
        _level(twins.is_sure and lesser.line not in framework_lines(snapshot, snapshot.documents[lesser.path])),
        about=f"{fuller.text}\0{lesser.text}",
        cause=f"Lines of {snapshot.project.short(lesser.path)} {repeat} other lines",
        view="dupes",
        quote=lesser.text,
        proof=(_says(snapshot, fuller.path, fuller.line, fuller.text),),
    )


def _yielding(snapshot: Snapshot, places: list[Passage]) -> Passage:
    """The place that yields to all the others. It is not chosen by date, so that the id holds if a file is touched."""
    writable = [place for place in places if not snapshot.documents[place.path].store.read_only] or places
    return max(writable, key=lambda p: (precedence(snapshot, snapshot.documents[p.path]), p.path, -p.line))


def _about(places: list[Passage]) -> str:
    return "\0".join(sorted(place.text for place in places))


def _formerly(snapshot: Snapshot, conflict: Conflict) -> Iterator[Former]:
    for places in with_more_places(snapshot, conflict) if snapshot.dismissals.by_id else ():
        about = _about(places)
        if MASK in about or digest(about) in snapshot.dismissals.by_about:
            subject = subject_of([place.text for place in places], conflict.stances[0].number)
            yield Former("conflict", _yielding(snapshot, places).path, subject, about)


def _is_decided(snapshot: Snapshot, conflict: Conflict) -> bool:
    """Whether changing only the disputed number leaves every file that yields true to itself."""
    winner = conflict.stances[0]
    if not conflict.is_all_in_scope or not is_exact(conflict, winner):
        return False
    losers = conflict.against(winner)
    for statement, _, number in losers:
        document = snapshot.documents[statement.about]
        if document.store.read_only:
            return False
        if holds_entries(document) or document.role is Role.INSTRUCTIONS:
            continue
        # A memory's name, hook and reasons would go on arguing for what it used to say.
        rest = " ".join(f"{document.description} {document.body} {_hook(snapshot, document)}".split())
        for loser in losers:
            rest = rest.replace(loser.statement.text, " ")
        figures = numbers_in(f"{rest} {document.stem}".lower().replace("_", " "))
        if (number and number.value in figures) or _WHY.search(rest):
            return False
    return True


def _hook(snapshot: Snapshot, document: Document) -> str:
    hook = hook_statement(snapshot, document)
    return hook.text if hook else ""


def of_conflict(snapshot: Snapshot, conflict: Conflict) -> Finding:
    """It stands on the place that yields to all the others, and lists those in order of precedence."""
    places = [stance.statement for stance in conflict.stances]
    at, sides = _yielding(snapshot, places), conflict.sides
    winner = who_wins(snapshot, [side.statement.path for side in sides])
    is_decided = bool(winner) and _is_decided(snapshot, conflict)
    fixes = []
    for side in sides[:_MOST_SIDES_OFFERED]:
        fixes.append(updating(conflict, side).graded("update", recommended=is_decided and side is sides[0]))
        if retiring := retiring_losers(snapshot, conflict, side):
            fixes.append(retiring.graded("supersede"))
    others = [place for place in places if place[:2] != at[:2]]
    proof = [_says(snapshot, *place[:3]) for place in others[:_MOST_QUOTED]]
    proof.append(f"{winner}." if winner else "Neither place outranks the other, so the choice is yours.")
    return Finding(
        at.path,
        at.line,
        conflict.subject,
        conflict.reason + (f". {winner}" if winner else ""),
        tuple(fixes),
        tuple(dict.fromkeys(Place(place.path, place.line) for place in others)),
        Severity.WARNING,
        about=_about(places),
        view="dupes",
        quote=at.text,
        proof=tuple(proof),
        formerly=tuple(_formerly(snapshot, conflict)),
    )


def retirement(snapshot: Snapshot, repeat: Repeat) -> Intent:
    memory = repeat.memory
    document = snapshot.documents[memory.path]
    if document.role is Role.AGENT and (pattern := pattern_at(document, memory.line)):
        reason = f"superseded by {snapshot.project.short(repeat.places[0].path)}"
        return archiving_pattern(memory.path, pattern.text, reason, pattern.line).graded("archive")
    if holds_entries(document):
        return removal(memory.path, memory.text, memory.line).graded("remove")
    rest = "" if repeat.adds_nothing else ", with what else it says"
    return deletion(memory.path, f"Delete {document.file_name}{rest}").graded("delete")


def of_repeat(snapshot: Snapshot, repeat: Repeat) -> Finding:
    memory, winner = repeat.memory, repeat.places[0]
    fixes = [retirement(snapshot, repeat)]
    places = [*repeat.places, memory]
    if any(place.text != winner.text for place in places):
        # Only a wording that holds all the others loses nothing.
        said = {term for place in places for term in terms(place.text)}
        if fullest := next((place for place in places if said <= set(terms(place.text))), None):
            reword = rewording(places, fullest.text, fullest.path).graded("reword")
            fixes = [*fixes, reword] if repeat.adds_nothing else [reword, *fixes]
    source = snapshot.project.short(winner.path)
    return Finding(
        memory.path,
        memory.line,
        shorten(memory.text, 80),
        f"{source}:{winner.line} already says “{shorten(winner.text, 60)}”",
        tuple(fixes),
        tuple(Place(place.path, place.line) for place in repeat.places),
        about=f"{memory.text}\0{winner.text}",
        cause="Memories repeat what the instructions already say",
        view="dupes",
        quote=memory.text,
        proof=tuple(_says(snapshot, *place[:3]) for place in repeat.places[:_MOST_QUOTED]),
        convention=holds_entries(snapshot.documents[memory.path]) or not repeat.adds_nothing,
    )


Verdict = Literal["conflict", "duplicate", "repeat", "related"]
_ORDER = ("conflict", "may disagree", "duplicate", "repeat", "may repeat", "same topic")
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
    def kind(self) -> str:
        """The verdict, with a suggestion told by what to look for."""
        source = self.source
        if self.verdict != "related":
            return self.verdict
        if isinstance(source, Likeness) and not source.is_likely:
            return "may disagree" if source.odds else "same topic"
        return "may repeat"

    @property
    def reasons(self) -> list[str]:
        source = self.source
        if isinstance(source, Likeness) and source.odds and not self.dispute:
            return [", but ".join(f"“{shorten(place.text, _LONGEST_QUOTE)}”" for place in source.odds)]
        if isinstance(source, Likeness):
            return [self.dispute.reason, *reasons_for(source)] if self.dispute else reasons_for(source)
        if isinstance(source, Conflict):
            return [source.reason]
        if isinstance(source, Repeat):
            return ["the instructions already say it"]
        return ["one line says what another does" if source.is_sure else "nearly the same sentence twice"]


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
    """Two files that are in a conflict come after its own row."""
    return _ORDER.index("may disagree" if item.dispute else item.kind), -item.score


def is_worth_a_look(item: Overlap) -> bool:
    """Most faint likenesses are not, and there are many of them. Two files in a conflict have its row."""
    return not item.dispute and (item.verdict != "related" or item.score >= _LEAST_SCORE)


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
    return sorted(listed, key=lambda item: (_ORDER.index(item.kind), -item.score))


def dismissing(snapshot: Snapshot, item: Overlap) -> Intent:
    what = "Not a conflict" if isinstance(item.source, Conflict) else "Not duplicates"
    names = " and ".join(dict.fromkeys(place.path.rpartition("/")[2] for place in (item.a, item.b)))
    about = {item.finding.id: about_digest(snapshot, item.finding)}
    return Intent(f"{what}: {names}", lambda edits: dismiss(edits, about))
