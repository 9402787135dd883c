"""Each kind of overlap as a finding with its fixes, for the rules and for the list of pairs."""

from memtend_engine.features.overlaps.conflicts import Conflict, by_words_alone
from memtend_engine.features.overlaps.removals import removal, sentence_removal
from memtend_engine.features.overlaps.repeated_entries import Twins
from memtend_engine.features.overlaps.repeats import Repeat
from memtend_engine.features.overlaps.restate import is_exact, pattern_at, retiring_losers, rewording, updating
from memtend_engine.findings import Finding, Former, Place, Severity
from memtend_engine.matching.alike_files import Likeness, shared_sentences
from memtend_engine.matching.numbers import numbers_in
from memtend_engine.matching.passages import Passage, holds_entries, passages_of
from memtend_engine.matching.statements import Statement, hook_statement
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.store.age import changed_at
from memtend_engine.store.agent_files import archiving_pattern
from memtend_engine.store.index_entries import priority_of
from memtend_engine.store.memory_edits import deletion, superseding
from memtend_engine.store.precedence import precedence, who_wins
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.index import rank
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.terms import terms
from memtend_engine.text.words import counted, shorten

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
    older, newer = sorted((other, keep), key=lambda document: changed_at(snapshot, document))
    name = b.file_name if a.folder == b.folder else snapshot.project.short(b.path)
    same = shared_sentences(a, b)
    proof = [f"{b.label} says “{shorten(_point(b), _LONGEST_QUOTE)}”"]
    if same:
        proof.append(f"They share {counted(len(same), 'sentence')}, such as “{shorten(same[0], _LONGEST_QUOTE)}”")
    fixes = merging(keep.path, other.path), merging(other.path, keep.path), superseding(older.path, newer.path)
    return Finding(
        a.path,
        1,
        snapshot.project.short(b.path),
        f"{'says' if pair.is_sure else 'may say'} the same as {name} ({pair.score:.0f}% alike)",
        tuple(map(Intent.graded, fixes, ("merge", "merge", "supersede"))),
        (Place(b.path),),
        _level(pair.is_sure),
        about=f"{a.body}\0{b.body}",
        weight=pair.score / 50,
        view="dupes",
        quote=_point(a),
        proof=tuple(proof),
    )


def _point(document: Document) -> str:
    return document.description or first_sentence(document.body)


def _removal(snapshot: Snapshot, place: Passage, twin: Passage) -> Intent:
    def is_entry(passage: Passage) -> bool:
        return (passage.line, passage.text) in _entries(snapshot.documents[passage.path])

    if not is_entry(place):
        return sentence_removal(place)
    return removal(place.path, place.text, place.line, (twin.path, twin.text) if is_entry(twin) else None)


@remembered
def _entries(document: Document) -> set[tuple[int, str]]:
    return {(entry.line, entry.text) for entry in passages_of(document)}


def of_entries(snapshot: Snapshot, twins: Twins) -> Finding:
    fuller, lesser = twins.fuller, twins.lesser
    where = "line " if fuller.path == lesser.path else f"{fuller.path.rpartition('/')[2]}:"
    removals = _removal(snapshot, lesser, fuller), _removal(snapshot, fuller, lesser)
    repeat = "repeat" if twins.is_sure else "may repeat"
    return Finding(
        lesser.path,
        lesser.line,
        shorten(lesser.text, 80),
        f"“{shorten(lesser.text, 48)}” {'repeats' if twins.is_sure else repeat} {where}{fuller.line}",
        tuple(fix.graded("remove") for fix in removals),
        (Place(fuller.path, fuller.line),),
        _level(twins.is_sure),
        about=f"{fuller.text}\0{lesser.text}",
        cause=f"Lines of {snapshot.project.short(lesser.path)} {repeat} other lines",
        view="dupes",
        quote=lesser.text,
        proof=(_says(snapshot, fuller.path, fuller.line, fuller.text),),
    )


def _yielding(snapshot: Snapshot, conflict: Conflict) -> Statement:
    """The place that yields to all the others. It is not chosen by date, so that the id holds if a file is touched."""
    places = [stance.statement for stance in conflict.stances]
    writable = [place for place in places if not snapshot.documents[place.path].store.read_only] or places
    return max(writable, key=lambda p: (precedence(snapshot, snapshot.documents[p.path]), p.path, -p.line))


def _about(conflict: Conflict) -> str:
    return "\0".join(sorted(stance.statement.text for stance in conflict.stances))


def _formerly(snapshot: Snapshot, conflict: Conflict) -> tuple[Former, ...]:
    if not snapshot.dismissals.by_id:
        return ()
    places = {stance.statement for stance in conflict.stances}
    return tuple(
        Former("conflict", _yielding(snapshot, old).path, old.subject, _about(old))
        for old in by_words_alone(snapshot)
        if len(places.intersection(stance.statement for stance in old.stances)) > 1
    )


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
    at, sides = _yielding(snapshot, conflict), conflict.sides
    winner = who_wins(snapshot, [side.statement.path for side in sides]) if conflict.is_sure else None
    is_decided = bool(winner) and _is_decided(snapshot, conflict)
    fixes = []
    for side in sides[:_MOST_SIDES_OFFERED]:
        fixes.append(updating(conflict, side).graded("update", recommended=is_decided and side is sides[0]))
        if retiring := retiring_losers(snapshot, conflict, side):
            fixes.append(retiring.graded("supersede"))
    others = [s.statement for s in conflict.stances if s.statement[:2] != at[:2]]
    proof = [_says(snapshot, *place[:3]) for place in others[:_MOST_QUOTED]]
    if not conflict.is_sure:
        proof.append("Their headings, titles, folders or dates differ, so they may be about two cases.")
    else:
        proof.append(f"{winner}." if winner else "Neither place outranks the other, so the choice is yours.")
    return Finding(
        at.path,
        at.line,
        conflict.subject,
        conflict.reason + (f". {winner}" if winner else ""),
        tuple(fixes),
        tuple(dict.fromkeys(Place(place.path, place.line) for place in others)),
        _level(conflict.is_sure),
        about=_about(conflict),
        view="dupes",
        quote=at.text,
        proof=tuple(proof),
        formerly=_formerly(snapshot, conflict),
    )


def _retirement(snapshot: Snapshot, repeat: Repeat) -> Intent:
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
    fixes = [_retirement(snapshot, repeat)]
    places = [*repeat.places, memory]
    if any(place.text != winner.text for place in places):
        # Only a wording that holds all the others loses nothing.
        said = {term for place in places for term in terms(place.text)}
        if fullest := next((place for place in places if said <= set(terms(place.text))), None):
            fixes.insert(repeat.adds_nothing, rewording(places, fullest.text, fullest.path).graded("reword"))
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
    )
