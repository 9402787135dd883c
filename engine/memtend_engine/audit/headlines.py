"""How a finding and its fixes are put to the user, and whether the sweep is one of the ways on."""

import re
from collections import Counter

from memtend_engine.audit.choices import Choice
from memtend_engine.audit.groups import Group
from memtend_engine.audit.registry import has_tag
from memtend_engine.audit.report import Report
from memtend_engine.findings import PROPOSAL, QUESTION, Finding, Severity, Tag
from memtend_engine.model import Role, Snapshot
from memtend_engine.store.index_entries import measure
from memtend_engine.text.index import LineKind
from memtend_engine.text.words import counted

_NAME = re.compile(r"[\w./:-]*(?:\d|[./_]\w)(?:[\w./:-]*\w)?")
_MUCH_OWN_TEXT = 0.5
_OF_THE_WHOLE_FILE = ("delete", "archive", "sink")


def headline(group: Group) -> str:
    """It starts with a capital, unless it starts with a name from the user's text."""
    text = group.problem
    word = text.partition(" ")[0]
    is_ours = word.isalpha() and word.islower() and word != group.first.subject
    return text[0].upper() + text[1:] if is_ours else text


def totals(report: Report) -> str:
    """In rows, since each row is one decision."""
    counts = Counter(g.first.rule if g.first.is_from_agent else g.first.severity for g in report.groups)
    return ", ".join(counted(counts[kind], kind) for kind in (PROPOSAL, QUESTION, *Severity) if counts[kind])


def mentions(finding: Finding, words: list[str]) -> bool:
    place = "/".join(finding.path.split("/")[-2:])
    text = f"{finding.severity} {finding.rule} {place} {finding.message} {finding.cause or ''}".casefold()
    return all(word in text for word in words)


def further_proof(finding: Finding) -> list[str]:
    """A proof has to stand alone in scripts, so it may open with the very files and commits that the row names."""
    if not has_tag(finding, Tag.STALE) or not finding.proof:
        return list(finding.proof)
    opening, _, rest = finding.proof[0].partition(", and ")
    if not set(_NAME.findall(opening)) <= set(_NAME.findall(finding.message)):
        return list(finding.proof)
    return [*([rest[0].upper() + rest[1:]] if rest else []), *finding.proof[1:]]


def choice_title(choice: Choice) -> str:
    finding, fix = choice.fixes[0]
    if choice.kind in _OF_THE_WHOLE_FILE and (verb := re.match(r"(\w+) it\b", fix.title)):
        # Under a finding about a file of the code, "it" would seem to be that one.
        count = len({each.path for each, _ in choice.fixes})
        what = f"{count:,} memories" if count > 1 else finding.path.rpartition("/")[2]
        return f"{verb[1]} {what}{fix.title[verb.end() :]}"
    return fix.title + (", and so on" if any(other.title != fix.title for _, other in choice.fixes) else "")


def leads_to_sweep(snapshot: Snapshot, finding: Finding) -> bool:
    """Not from an index that is full of its own text, where archiving cannot help."""
    index = snapshot.find(finding.path)
    if finding.view != "sweep" or index is None or index.role is not Role.INDEX:
        return finding.view == "sweep"
    own_text = [text for text in index.index_lines if text.kind is not LineKind.ENTRY]
    if measure(index, own_text, snapshot.settings).share < _MUCH_OWN_TEXT:
        return True  # the usual case, and much quicker than trying it
    from memtend_engine.features.sweep.room import needs_more_than_archiving

    return not needs_more_than_archiving(snapshot, index)
