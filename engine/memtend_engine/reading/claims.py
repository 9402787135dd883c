"""Which mentions a document puts forward as true today, and how sure that reading is."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtend_engine.findings import Finding, Former, Place, Severity
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.repository import Repository
from memtend_engine.plans import Intent
from memtend_engine.reading.citations import repository_of
from memtend_engine.reading.records import PERSONAL_TYPES, dated_lines
from memtend_engine.reading.status import is_claim, is_live
from memtend_engine.reading.status_table import tables
from memtend_engine.reading.tense import (
    calls_outdated,
    is_aside,
    is_narrated,
    is_set_elsewhere,
    own_clauses,
    says_gone,
    says_removed,
    sentence_around,
)
from memtend_engine.text.language import is_foreign
from memtend_engine.text.lines import line_at
from memtend_engine.text.mentions import Mention
from memtend_engine.text.sentences import sentence_at

MOST_REPORTED = 20
_STANDING_ROLES = (Role.INSTRUCTIONS, Role.SKILL, Role.PAGE)
_STANDING_TYPES = (*PERSONAL_TYPES, "reference")


class Claim(NamedTuple):
    """`doubt` is a sentence that says why this may be no claim about today, or is empty."""

    document: Document
    mention: Mention
    line: int
    doubt: str = ""

    def doubted(self, doubt: str) -> "Claim":
        return self._replace(doubt=self.doubt or doubt)

    def refuted(
        self,
        rule: str,
        message: str,
        proof: Iterable[str],
        fixes: Iterable[Intent] = (),
        cause: str | None = None,
        related: tuple[Place, ...] = (),
    ) -> Finding:
        """A warning, or a note if the claim is in doubt."""
        document, name = self.document, self.mention.name
        fixes, start = tuple(fixes), self.mention.start
        in_header = start < document.header.end
        finding = Finding(
            document.path,
            self.line,
            name,
            message,
            fixes,
            related,
            cause=cause,
            weight=0.3 * any(fix.recommended for fix in fixes),
            quote=document.line(self.line).strip() if in_header else sentence_at(document.text, start).text,
            proof=tuple(filter(None, (*proof, self.doubt))),
            # An id counts the mentions before it, and versions differ in which of those they report.
            formerly=(Former(rule, document.path, name, document.line(self.line).strip()),),
        )
        return finding._replace(severity=Severity.NOTE) if self.doubt else finding


def claims(
    snapshot: Snapshot, document: Document, suspects: Iterable[Mention], most: int | None = MOST_REPORTED
) -> Iterator[Claim]:
    """Those of `suspects` that the document takes to be so, up to `most` for a name.

    A sentence that calls a thing removed speaks for every mention of it. One that is merely in the past tense speaks
    only for itself. Ledger rows have their own rules.
    """
    by_name: dict[str, list[Mention]] = {}
    for mention in suspects:
        by_name.setdefault(mention.name, []).append(mention)
    if not by_name or not is_live(snapshot, document):
        return
    repository, text = repository_of(snapshot), document.text
    for repeats in by_name.values():
        read = [(m, line_at(text, m.start), sentence_around(text, m.start, m.end)) for m in repeats[:most]]
        if any(
            says_removed(own_clauses(sentence))
            or is_set_elsewhere(text, m.start)
            or _names_successor(repository, document, m)
            for m, _, sentence in read[:MOST_REPORTED]
        ):
            continue
        for mention, line, sentence in read:
            if (
                is_claim(snapshot, document, line)
                and not _is_excused(document, mention, line, sentence)
                and not _cites_removal(repository, document, mention)
            ):
                yield Claim(document, mention, line, _doubt(document, mention, line, sentence))


def _names_successor(repository: Repository, document: Document, mention: Mention) -> bool:
    """As in "`old` → `new`": the very next thing named is what this one became."""
    lost = repository.lost.get(mention.name)
    new = lost.successor if lost else repository.path_fact(document.folder, mention.name).moved_to
    following = document.text[mention.end : mention.end + 300]
    return bool(new and re.match(rf"(?:\(\))?`?,? ?(?:→|-+>|=>|use|now) ?`?{re.escape(new)}(?!\w)", following))


def _cites_removal(repository: Repository, document: Document, mention: Mention) -> bool:
    """The sentence names the very commit that took the thing away, so in any language its writer knows."""
    cited = tuple(re.findall(r"(?a)\b[0-9a-f]{7,64}\b", sentence_at(document.text, mention.start).text))
    if not cited:
        return False
    fact, symbol = repository.path_fact(document.folder, mention.name), repository.lost.get(mention.name)
    tasks = (task.commit for (_, name), task in repository.tasks.items() if name == mention.name)
    commits = (fact.commit, fact.left_in, symbol.commit if symbol else None, *tasks)
    return any(commit.id.startswith(cited) for commit in commits if commit)


def _is_excused(document: Document, mention: Mention, line: int, sentence: str) -> bool:
    heading = next((s.title for s in reversed(document.sections) if s.line <= line), "")
    in_ledger = any(table.line < line <= table.last_line for table in tables(document))
    is_past = says_gone(own_clauses(sentence)) or says_gone(heading) or calls_outdated(heading)
    return in_ledger or is_past or is_aside(document.text, mention.start, mention.end)


def _doubt(document: Document, mention: Mention, line: int, sentence: str) -> str:
    if says_gone(sentence) or calls_outdated(sentence):
        return "The sentence speaks of something as old or gone, so its writer may know."
    among_orders = document.role in (Role.INSTRUCTIONS, Role.SKILL)
    if mention.in_fence:
        is_dated = not among_orders and line in dated_lines(document)
        return "It stands in a dated entry, which may only tell how things were then." if is_dated else ""
    if not is_foreign(sentence):
        is_past = is_narrated(sentence, among_orders=among_orders)
        return "The sentence seems to tell of the past, when this may have been true." if is_past else ""
    if (document.role in _STANDING_ROLES or document.type in _STANDING_TYPES) and line not in dated_lines(document):
        return ""
    return "The sentence is not in English, so memtend cannot tell whether it speaks of the past."
