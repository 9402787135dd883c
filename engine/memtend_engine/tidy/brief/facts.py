"""One file for the brief: what we know of it that a model would have to dig for, and then its numbered lines."""

from collections.abc import Iterator, Sequence
from datetime import date

from memtend_engine.findings import Finding
from memtend_engine.instructions.sections import start_sections
from memtend_engine.matching.candidates import candidates, vocabulary
from memtend_engine.matching.passages import passages_of
from memtend_engine.matching.scores import likeness
from memtend_engine.model import Document, Snapshot
from memtend_engine.model.repository import Presence, Repository
from memtend_engine.reading.citations import citing, mentions, repository_of
from memtend_engine.reading.status import status_of
from memtend_engine.store.age import changed_at
from memtend_engine.store.index_entries import entries
from memtend_engine.text.lines import split_lines
from memtend_engine.text.mentions import MentionKind
from memtend_engine.text.secrets import shown
from memtend_engine.text.terms import terms
from memtend_engine.text.words import listed, shorten
from memtend_engine.tidy.brief.commits import Subject

_MOST_CITED = 12
_MOST_COMMITS = 3
_MOST_FINDINGS = 12
_MOST_NEIGHBOURS = 3
_NEIGHBOUR_SCORE = 45
_FEWEST_TOKENS = 100
_LONGEST_BULLET = 1_500
_LONGEST_LINE = 20_000


def heading(snapshot: Snapshot, document: Document) -> str:
    name = " ".join(shown(snapshot.project.short(document.path)).split())
    kind = " ".join(filter(None, (document.type, document.role)))
    day = date.fromtimestamp(changed_at(snapshot, document))
    return f"### FILE {name}\n{bullet(f'{kind}, {status_of(snapshot, document)}, changed {day}')}"


def bullet(text: str) -> str:
    return f"- {shorten(shown(text), _LONGEST_BULLET)}"


def section_costs(snapshot: Snapshot, document: Document) -> Iterator[str]:
    for section in start_sections(snapshot):
        if section.path == document.path and section.tokens >= _FEWEST_TOKENS:
            signs = "".join(f"; {sign}" for sign in (*section.signs, *["cannot move"] * section.is_guarded))
            yield bullet(f"“{section.heading}” (line {section.line}) loads {section.tokens:,} tokens{signs}")


def leads(
    snapshot: Snapshot, document: Document, findings: Sequence[Finding], commits: Sequence[Subject]
) -> Iterator[str]:
    """The most telling first."""
    repository = repository_of(snapshot)
    fates = dict(_fates(snapshot, repository, document))
    for fate in dict.fromkeys(fates.values()):
        yield bullet(f"It names {listed([name for name in fates if fates[name] == fate], _MOST_CITED)}: {fate}")
    if entry := entries(snapshot).get(document.path):
        yield bullet(f"Its index line says: {entry.line.hook or entry.line.title}")
    for finding in findings[:_MOST_FINDINGS]:
        yield bullet(f"Line {finding.line}, {finding.rule}: {finding.message}")
    since = changed_at(snapshot, document)
    cited = {repository.path_fact(document.folder, mention.name).path for mention in mentions(document)}
    touching = [subject for subject in commits if subject.commit.time > since and not subject.paths.isdisjoint(cited)]
    for subject in touching[:_MOST_COMMITS]:
        yield bullet(f"A file that it names changed in {subject}")


def _fates(snapshot: Snapshot, repository: Repository, document: Document) -> Iterator[tuple[str, str]]:
    """Nothing is said of a name that is simply there."""
    for mention in mentions(document) if document in citing(snapshot) else ():
        name = mention.name
        if mention.kind is MentionKind.PATH:
            if not (fact := repository.path_fact(document.folder, name)).exists:
                yield name, f"{fact.story} in {fact.left_in}" if fact.presence is Presence.GONE else "no such file"
        elif lost := repository.lost.get(name):
            yield name, f"removed from {lost.path} in {lost.commit}"
        elif defined := repository.values.get(name):
            path, line, value = defined[0]
            yield f"{name} = {value or '(computed)'}", f"as set in {snapshot.project.short(path)}:{line}"
        elif mention.kind in (MentionKind.SYMBOL, MentionKind.VALUE) and name not in repository.symbols:
            yield name, "not in the code"


def neighbours(snapshot: Snapshot, documents: Sequence[Document]) -> dict[str, list[str]]:
    """By file: its passages that are most like one elsewhere, which is where repeats and contradictions hide."""
    found = [(passage, frozenset(terms(passage.text))) for document in documents for passage in passages_of(document)]
    known, scored = vocabulary(snapshot), []
    ranked = (sorted(has, key=lambda term: (-known.rarity(term), term)) for _, has in found)
    for i, j in candidates(ranked, len(found)):
        (one, ours), (other, theirs) = found[i], found[j]
        if (
            one.path != other.path
            and len(ours & theirs) > 3
            and (score := likeness(known.rarity, ours, theirs)) >= _NEIGHBOUR_SCORE
        ):
            scored += [(-score, one, other), (-score, other, one)]
    lines: dict[str, list[str]] = {}
    for _, one, other in sorted(scored):
        if len(own := lines.setdefault(one.path, [])) < _MOST_NEIGHBOURS:
            where = f"{snapshot.project.short(other.path)}:{other.line}"
            own.append(bullet(f"Line {one.line} is like {where}: {shorten(other.text, 80)}"))
    return lines


def numbered(document: Document) -> Iterator[str]:
    """No line of a file can pass for one of ours, since each starts with its number."""
    for number, line in enumerate(split_lines(shown(document.text)), 1):
        for at in range(0, len(line) or 1, _LONGEST_LINE):
            yield f"{number}| {line[at : at + _LONGEST_LINE]}".rstrip()
