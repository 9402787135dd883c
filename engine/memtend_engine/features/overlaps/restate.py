"""Changing or removing one passage where it stands, and bringing several into line."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from memtend_engine.errors import Refusal
from memtend_engine.features.overlaps.conflicts import Conflict, Stance
from memtend_engine.matching.numbers import NUMBER, Quantity, quantities_in
from memtend_engine.matching.opposites import NEGATOR, SENSE_TERMS, plain
from memtend_engine.matching.passages import SEPARATOR, Passage, holds_entries, is_delimited, passages_of
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.agent_files import archive_pattern, patterns_of
from memtend_engine.store.context import cut_of, nodes_above
from memtend_engine.store.memory_edits import superseding
from memtend_engine.store.projections import rebased, refresh_unedited
from memtend_engine.text.frontmatter import set_field
from memtend_engine.text.index import format_hook
from memtend_engine.text.lines import line_at, replace_lines, splice
from memtend_engine.text.links import find_links
from memtend_engine.text.outline import LABEL, outline, placed
from memtend_engine.text.patterns import Pattern, Stage
from memtend_engine.text.sentences import sentences_of
from memtend_engine.text.terms import terms
from memtend_engine.text.words import listed, shorten

_MARKER = "987654321"


def renumbered(text: str, old: Quantity, new: Quantity) -> str | None:
    """Only the number that is in dispute, should the same digits stand twice."""
    digits = new.written.rstrip("%abcdefghijklmnopqrstuvwxyz") or new.value
    for match in re.finditer(NUMBER.pattern, text, re.I):
        marked = plain(" ".join(splice(text, [(*match.span(1), _MARKER)]).split()))
        found = (q for q in quantities_in(marked) if q.value == _MARKER)
        if match[0].lower() == old.written and any((q.unit, q.is_most) == (old.unit, old.is_most) for q in found):
            return splice(text, [(*match.span(1), digits)])
    return None


def says_no_more(text: str, winner: str) -> bool:
    """Whether the winner's sentence can stand in its place, with nothing lost but the dispute."""
    return set(terms(NEGATOR.sub("", plain(text)))) - SENSE_TERMS <= set(terms(plain(winner)))


def no_longer_says(document: Document, text: str) -> Refusal:
    return Refusal(f"{document.label} no longer says “{shorten(text, 60)}”")


def _rewrite(edits: Edits, statement: Passage, change: Callable[[str], str]) -> None:
    document = edits.document(statement.path)
    if document.store.read_only:
        edits.note(f"{edits.short(document.path)} is read-only, and stays as it is.")
        return
    field = document.header.field("description")
    if field and field.line == statement.line and document.description == statement.text:
        edits.write(document.path, set_field(document.text, "description", change(statement.text)))
        return
    pattern = re.compile(r"\s+".join(map(re.escape, statement.text.split())))
    matches = list(pattern.finditer(document.text, document.header.end))
    if not matches:
        raise no_longer_says(document, statement.text)
    # The last on its line, since an index line's title may have the same words as its hook.
    match = min(reversed(matches), key=lambda m: abs(line_at(document.text, m.start()) - statement.line))
    edits.write(document.path, splice(document.text, [(*match.span(), change(match[0]))]))
    if document.role is Role.PAGE:
        refresh_unedited(edits, document.path)


def _reword(edits: Edits, places: Sequence[Passage], wording: str, source: str | None = None) -> None:
    """Every place says `wording`, which was written for the file `source`. Labels such as Why stay."""
    wording = LABEL.sub("", " ".join(wording.split()), count=1)
    if not wording:
        raise Refusal("The new wording is empty")
    for place in sorted(places, key=lambda place: -place.line):
        folder = place.path.rpartition("/")[0]
        text = rebased(wording, source.rpartition("/")[0], folder) if source else wording
        if place.path != place.about:
            text = format_hook(text).replace("|", "\\|")
        label = LABEL.match(place.text)
        _rewrite(edits, place, partial(_instead, (label[0] if label else "") + text))


def _instead(new: str, _: str) -> str:
    return new


def rewording(places: Sequence[Passage], wording: str, source: str | None = None) -> Intent:
    title = f"Say “{shorten(wording, 40)}” in {'both' if len(places) == 2 else f'all {len(places)}'} places"
    return Intent(title, lambda edits: _reword(edits, places, wording, source), kind="reword")


def _names(paths: Sequence[str]) -> str:
    return listed(list(dict.fromkeys(path.rpartition("/")[2] for path in paths)), 2)


def _settled(text: str, loser: Stance, winner: Stance) -> str | None:
    return renumbered(text, loser.number, winner.number) if winner.number and loser.number else None


def is_exact(conflict: Conflict, winner: Stance) -> bool:
    """Whether `updating` changes one number in each place, and nothing else."""
    return all(_settled(loser.statement.text, loser, winner) for loser in conflict.against(winner))


def _require_same_lead_ins(edits: Edits, *places: Passage) -> None:
    """A sentence is copied without what introduces it, so that must be the same in both places."""
    leads = [
        [node.words for node in nodes_above(edits.snapshot.require(place.path), place.line) if node.role != "heading"]
        for place in places
    ]
    if leads[0] != leads[1]:
        lead = shorten((leads[0] or leads[1])[-1], 40)
        raise Refusal(f"Only one of the two stands under “{lead}”, so it needs rewording by hand")


def updating(conflict: Conflict, winner: Stance) -> Intent:
    """One plan for every layer that disagrees with `winner`. What else those places say stays."""
    losers = conflict.against(winner)

    def settled(text: str, loser: Stance) -> str:
        if new := _settled(text, loser, winner):
            return new
        raise Refusal(f"“{shorten(text, 60)}” says more than what is in dispute, so it needs rewording by hand")

    def edit(edits: Edits) -> None:
        for loser in sorted(losers, key=lambda stance: -stance.statement.line):
            place, wording = loser.statement, winner.statement.text
            if not loser.number and says_no_more(place.text, wording):
                _require_same_lead_ins(edits, place, winner.statement)
                _reword(edits, [place], wording, winner.statement.path)
            else:
                _rewrite(edits, place, partial(settled, loser=loser))

    what = f"Make it {winner.number.written}" if winner.number else f"Say “{shorten(winner.statement.text, 36)}”"
    return Intent(f"{what} in {_names([loser.statement.path for loser in losers])}", edit, kind="update")


def pattern_at(document: Document, line: int) -> Pattern | None:
    return next((p for p in patterns_of(document) if p.stage is Stage.ACTIVE and p.line <= line <= p.last_line), None)


def retiring_losers(snapshot: Snapshot, conflict: Conflict, winner: Stance) -> Intent | None:
    """Archive the patterns and supersede the memories that disagree with `winner`; None if there are none."""
    successor = snapshot.documents[winner.statement.about]
    agreeing = {stance.statement.about for stance in conflict.stances if stance.side == winner.side}
    patterns: dict[tuple[str, str], int] = {}
    files: dict[str, None] = {}
    for statement, _, _ in conflict.against(winner):
        document = snapshot.documents[statement.about]
        if pattern := pattern_at(document, statement.line):
            patterns[document.path, pattern.text] = pattern.line
        is_whole = document.role in KNOWLEDGE and not holds_entries(document) and not document.store.read_only
        if is_whole and document.path not in agreeing and successor.role is not Role.INDEX:
            files[document.path] = None

    def edit(edits: Edits) -> None:
        for (path, text), line in patterns.items():
            archive_pattern(edits, path, text, f"contradicted by {edits.short(successor.path)}", near=line)
        for path in files:
            superseding(path, successor.path).edit(edits)

    archive = [f"archive “{shorten(text, 30)}”" for _, text in list(patterns)[:1]]
    actions = [f"archive {len(patterns)} patterns"] if len(patterns) > 1 else archive
    actions += [f"supersede {_names(list(files))}"] if files else []
    if not actions:
        return None
    return Intent(f"Follow {successor.label}: {' and '.join(actions)}", edit, kind="supersede" if files else "archive")


def _remove_entry(edits: Edits, path: str, text: str, near: int, twin: tuple[str, str] | None) -> None:
    """`twin` is the file and text of the entry that makes this one needless, and must still be there."""
    document = edits.document(path)
    found = [entry for entry in passages_of(document) if entry.text == text]
    if not found:
        raise no_longer_says(document, text)
    entry = min(found, key=lambda entry: abs(entry.line - near))
    if twin and not any(e.text == twin[1] and e != entry for e in passages_of(edits.document(twin[0]))):
        raise Refusal(f"“{shorten(text, 60)}” is no longer repeated")
    first, last = entry.line, entry.last_line
    if is_delimited(document):
        marks = [n for n, line in enumerate(document.lines, 1) if line.strip() == SEPARATOR]
        after, before = [n for n in marks if n > last], [n for n in marks if n < first]
        first, last = (first, after[0]) if after else (before[-1] if before else first, last)
    else:
        first = _first_line_to_go(document, first, last)
        if not document.line(first - 1).strip() and last < len(document.lines) and not document.line(last + 1).strip():
            last += 1
    edits.write(path, replace_lines(document.text, first, last, []), keep_age=True)


def _first_line_to_go(document: Document, first: int, last: int) -> int:
    """A lead-in goes with the last thing that it leads to, and nothing goes from above what depends on it."""
    text, where = document.text, f"{document.label}:{first}"
    found = next((p for p in placed(text, outline(text, document.header.end)) if p.node.block.line == first), None)
    if found is None:
        return first
    if line_at(text, found.node.end) > last:
        raise Refusal(f"{where} has lines nested under it or introduces them; edit the file to keep them")
    if found.node.is_step:
        raise Refusal(f"{where} is a numbered step, which may be needed there too; edit the file to remove it")
    for lead in takewhile(lambda node: node.ends_in_colon and len(node.children) == 1, reversed(found.above)):
        if len(list(sentences_of(text, lead.block))) > 1 or lead.is_step or find_links(lead.words):
            raise Refusal(f"{where} is all that line {lead.block.line} introduces; edit the file to reword that too")
        first = lead.block.line
    return first


def sentence_removal(place: Passage) -> Intent:
    """The bullet goes too if the sentence is all that it holds."""

    def edit(edits: Edits) -> None:
        document = edits.document(place.path)
        if document.description == place.text:
            raise Refusal(f"That is the description of {document.label}, which says more. Edit the file instead.")
        same = [sentence for sentence in document.sentences if sentence.text == place.text]
        if not same:
            raise no_longer_says(document, place.text)
        cut = cut_of(document, min(same, key=lambda sentence: abs(sentence.line - place.line)))
        if not cut:
            raise Refusal(f"{document.label}:{place.line} cannot go without the text around it. Edit the file instead.")
        edits.write(place.path, splice(document.text, [(*cut, "")]), keep_age=True)
        if document.role is Role.PAGE:
            refresh_unedited(edits, place.path)

    return Intent(f"Take the sentence out of {_names([place.path])}", edit, kind="remove-line")


def removal(path: str, text: str, near: int, twin: tuple[str, str] | None = None) -> Intent:
    title = f"Remove line {near}, “{shorten(text, 40)}”"
    return Intent(title, lambda edits: _remove_entry(edits, path, text, near, twin), kind="remove")
