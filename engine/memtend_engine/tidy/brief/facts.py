"""One file for the brief: what we know of it that a model would have to dig for, and then its numbered lines."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memtend_engine.findings import Finding
from memtend_engine.matching.candidates import candidates, vocabulary
from memtend_engine.matching.passages import passages_of
from memtend_engine.matching.scores import likeness
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.repository import Commit, Presence, Repository
from memtend_engine.reading.citations import citing, mentions
from memtend_engine.reading.status import status_of
from memtend_engine.store.age import changed_at
from memtend_engine.store.index_entries import entries
from memtend_engine.text.lines import split_lines
from memtend_engine.text.mentions import MentionKind
from memtend_engine.text.secrets import mask_secrets, shown
from memtend_engine.text.terms import terms
from memtend_engine.text.words import counted, listed, shorten
from memtend_engine.tidy.brief.code import Code, excerpts

_MOST_CITED = 30
_MOST_COMMITS = 6
_MOST_FINDINGS = 12
_MOST_NEIGHBOURS = 3
_NEIGHBOUR_SCORE = 45
_LONGEST_LINE = 20_000


class Subject(NamedTuple):
    commit: Commit
    text: str
    paths: frozenset[str]

    def __str__(self) -> str:
        return f"{self.commit} {shorten(self.text, 140)}"


def facts_about(
    snapshot: Snapshot, document: Document, findings: Sequence[Finding], commits: Sequence[Subject], code: Code
) -> list[str]:
    since = changed_at(snapshot, document)
    later = [subject for subject in commits if subject.commit.time > since]
    kind = " ".join(filter(None, (document.type, document.role)))
    lines = [
        f"A {kind} file, {status_of(snapshot, document)}. "
        f"Changed {date.fromtimestamp(since)}, {counted(len(later), 'commit')} ago."
    ]
    if document.role is Role.MEMORY:
        entry = entries(snapshot).get(document.path)
        lines.append(
            f"Its summary in the index: {entry.line.hook or entry.line.title}" if entry else "It has no index line."
        )
    repository = snapshot.evidence(Repository) or Repository()
    fates = dict(_fates(snapshot, repository, document, code))
    for fate in dict.fromkeys(sorted(fates.values(), key=lambda fate: fate == "present")):
        lines.append(f"It names {listed([name for name in fates if fates[name] == fate], _MOST_CITED)}: {fate}")
    cited = {repository.path_fact(document.folder, mention.name).path for mention in mentions(document)}
    touching = [subject for subject in later if not subject.paths.isdisjoint(cited)]
    lines += [f"A file that it names changed in {subject}" for subject in touching[:_MOST_COMMITS]]
    lines += excerpts(code, document, {path for path in cited if path})
    lines += [f"memtend finds, line {f.line} ({f.rule}): {f.message}" for f in findings[:_MOST_FINDINGS]]
    return [f"- {shorten(mask_secrets(line), 1_500)}" for line in lines]


def _fates(snapshot: Snapshot, repository: Repository, document: Document, code: Code) -> Iterator[tuple[str, str]]:
    for mention in mentions(document) if document in citing(snapshot) else ():
        name = mention.name
        if mention.kind is MentionKind.PATH:
            fact = repository.path_fact(document.folder, name)
            unknown = "no such file, but the code mentions it" if code.lines.get(name) else "not in git or the code"
            gone = f"{fact.story} in {fact.left_in}" if fact.presence is Presence.GONE else unknown
            yield name, "present" if fact.exists else gone
        elif lost := repository.lost.get(name):
            yield name, f"removed from {lost.path} in {lost.commit}"
        elif defined := repository.values.get(name):
            path, line, value = defined[0]
            yield f"{name} = {value or '(computed)'}", f"as set in {snapshot.project.short(path)}:{line}"
        elif mention.kind in (MentionKind.SYMBOL, MentionKind.VALUE):
            yield name, "present" if name in repository.symbols else "not in the code"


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
            own.append(f"- Line {one.line} is like {where}: {shorten(other.text, 160)}")
    return lines


def numbered(document: Document) -> Iterator[str]:
    """No line of a file can pass for one of ours, since each starts with its number."""
    for number, line in enumerate(split_lines(shown(document.text)), 1):
        for at in range(0, len(line) or 1, _LONGEST_LINE):
            yield f"{number}| {line[at : at + _LONGEST_LINE]}".rstrip()
