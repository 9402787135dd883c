"""Whether a sentence puts a thing forward as true today, and how sure that reading is."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtend_engine.findings import Finding, Former, Place, Severity
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.reading.citations import repository_of
from memtend_engine.reading.finished import is_work_report
from memtend_engine.reading.status import PERSONAL_TYPES, calls_itself_retired, is_claim, is_live
from memtend_engine.reading.status_table import tables
from memtend_engine.text.language import is_foreign
from memtend_engine.text.lines import line_at
from memtend_engine.text.mentions import Mention, MentionKind
from memtend_engine.text.sentences import sentence_at
from memtend_engine.text.word_lists import REMOVED, RETIRED

_REMOVED = (
    rf"(?i)\b(?:{REMOVED}|{RETIRED}|remov(?:e|al|ing)|delet(?:e|ion|ing)|renam\w+|moved|relocated|replac(?:ed|es|ing)"
    r"|supersed\w+|archived|former(?:ly)?|no more|(?:is|are) now|used to"
    r"|reverted|migrated|split (?:in)?to|merged into|folded into|abandoned|eliminated|scrapped|became"
    r"|(?:not|n't|never) (?:yet )?exists?|there is no|re-?(?:introduce|create|add)\w*"
    r"|(?:other|another|separate|sibling|upstream) (?:repo|project)\w*"
    r"|eliminad[oa]s?|removid[oa]s?|borrad[oa]s?|supprimée?s?|renommée?s?|entfernt|gelöscht|umbenannt)\b"
    r"|n't exist|~~"
    r"|\b구 |삭제|제거|폐기|이전|删除|移除|废弃|削除|廃止|удал[её]н"
)
_PAST = (
    r"(?i)\b(?:previous(?:ly)?|originally|old|legacy|dead|was|were|instead of|missing|absent|had"
    r"|built(?! (?:with|on|using)\b))\b"
)
_CLAUSE_BREAK = r"; | [—–] "
# The tense of a condition says nothing about the things in the main clause.
_CONDITION = r"(?i)\b(?:if|unless|whether)\b[^,;:.\ue000]*+(?!\ue000)"
# A regular past tense is told from a participle or an adjective by the object that follows it.
_NARRATED = (
    r"(?i)(?<![\w-])(?:(\w+) )?(?:\w{2,}[^e\W]ed|wrote|ran|took|gave|broke|kept|made|found|left|got|did|saw|began)"
    r"\**:?\** (?:(?:the|an?|these|those|its|our|their|all|both|each)\b|\**[`\ue000]|(?<=kept )\w+ing\b)"
)
_BEFORE_PARTICIPLE = frozenset(
    """a an the this that these those its our their your each every any all no one is are be been being not of in on
    to for with by from via as use uses see has have get gets""".split()
)
_STAMP = r"\b(?:PASS(?:ED)?|DONE|SHIPPED|MERGED|FIXED|COMPLETED?)\b|(?i:\((?:done|shipped|merged|fixed)\))|[✅✓✔]"
_IMAGINED = (
    r"(?i)\b(?:e\.g|examples?|such as|like|creat\w+|generat\w+|writ(?:e|es|ten)|sav(?:e|es|ed)|output\w*|add|new"
    r"|plan\w*|propos\w+|will|would|should|could|todo|future|worth"
    r"|optional\w*|if|when|no|not|never|untracked|branch)\b|\[ \]"
)
_HERE = "\ue000"
# Words of the past that here tell what the thing does, or what it is to be preferred to.
_DESCRIBING = (
    r"(?i)\b(?:is|are) built\b|\binstead of (?=\w)|\bto (?:remove|delete)(?: old| dead)? (?!it\b|th)(?=\w)"
    r"|\b(?:handles|detects|reports|finds|fills(?: in)?|skips|removes|deletes|prunes|for) (?:missing|old|dead)\b"
)
_QUOTED_EXAMPLE = r"""(?i)\b(?:e\.g\.|for example)[,:]? ["“][^"”]*\ue000"""
_REACH = 400


def sentence_around(text: str, start: int, end: int) -> str:
    """The sentence, list item or table row that holds a span, without code or paths and with the span marked."""
    sentence = sentence_at(text, start)
    before, after = text[max(sentence.start, start - _REACH) : start], text[end : min(sentence.end, end + _REACH)]
    if start - _REACH > sentence.start and text.count("`", sentence.start, start - _REACH) % 2:
        before = f"`{before}"  # the cut fell inside a code span
    prose = re.sub(r"`[^`\n]*`", lambda code: _HERE if _HERE in code[0] else "`", before + _HERE + after)
    # The words of a neighbouring path, as in src/legacy/fax.py, say nothing about this one.
    return re.sub(r"(?a)(?<![\w.-])[\w.-]*+/[\w./-]*\.\w+", "`", prose) if "/" in prose else prose


def _says(pattern: str, passage: str) -> bool:
    before, here, after = re.sub(_CONDITION, "", passage).partition(_HERE)
    return re.search(pattern, before + here + re.sub(_DESCRIBING, "", after)) is not None


def says_removed(passage: str) -> bool:
    """It calls something removed, renamed or another project's, so the writer knows."""
    return _says(_REMOVED, passage)


def says_gone(passage: str) -> bool:
    """As `says_removed`, or it is simply set in the past."""
    return says_removed(passage) or _says(_PAST, passage)


def own_clauses(passage: str) -> str:
    """Without the clauses that have some other piece of code to speak of."""
    return "; ".join(part for part in re.split(_CLAUSE_BREAK, passage) if _HERE in part or "`" not in part)


def is_narrated(passage: str, *, among_orders: bool = False) -> bool:
    """The clause with the mention reports what somebody did, or stamps a piece of work as finished.

    Among orders a tick marks good practice, and a verb without a subject is more likely an adjective.
    """
    clause = next((part for part in re.split(_CLAUSE_BREAK, passage) if _HERE in part), passage)
    subjects = {(verb[1] or "").lower() for verb in re.finditer(_NARRATED, clause)} - _BEFORE_PARTICIPLE
    return any(subjects) if among_orders else bool(subjects or re.search(_STAMP, clause))


def is_imagined(passage: str) -> bool:
    """An example, a plan or a condition, in which a file need not exist."""
    return re.search(_IMAGINED, passage) is not None


def is_about_release(text: str, start: int) -> bool:
    """The version that starts here dates a fact or bounds a range, as in "since Node 20", and so stays true."""
    before = text[max(0, start - 40) : start]
    dating = (
        r"(?i)(?:\b(?:in|since|before|after|until|from|than|against|as of|least|below|above|not)|[<>≥≤]=?) \W{0,3}$"
    )
    return re.search(dating, before) is not None


def says_in_use(passage: str) -> bool:
    """It gives a version as the project's own."""
    cue = r"(?i)\b(?:pin(?:s|ned)?|locked|uses?|using|(?:runs?|is|are) on|built (?:with|on)|stack)\b"
    return re.search(cue, passage) is not None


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
    text, reports = document.text, repository_of(snapshot).reports
    for repeats in by_name.values():
        read = [(m, line_at(text, m.start), sentence_around(text, m.start, m.end)) for m in repeats[:most]]
        if any(says_removed(own_clauses(sentence)) for _, _, sentence in read[:MOST_REPORTED]):
            continue
        for mention, line, sentence in read:
            if (document.path, mention.name, sentence_at(text, mention.start).text) in reports:
                continue
            if is_claim(snapshot, document, line) and not _is_excused(document, line, sentence):
                yield Claim(document, mention, line, _doubt(snapshot, document, mention, sentence))


def _is_excused(document: Document, line: int, sentence: str) -> bool:
    heading = next((s.title for s in reversed(document.sections) if s.line <= line), "")
    in_ledger = any(table.line < line <= table.last_line for table in tables(document))
    return in_ledger or says_gone(own_clauses(sentence)) or says_gone(heading)


def _doubt(snapshot: Snapshot, document: Document, mention: Mention, sentence: str) -> str:
    if calls_itself_retired(document):
        return "The file says that it is retired."
    if mention.kind is not MentionKind.SYMBOL and is_work_report(snapshot, document):
        return "The memory reports on a dated piece of work, when this may have been true."
    paragraph = document.text[sentence_at(document.text, mention.start).block.text_start : mention.start]
    if paragraph.startswith("**Why:**") and "**How" not in paragraph:
        return "It stands under “Why”, which often tells of a past incident."
    if says_gone(sentence):
        return "The sentence speaks of something as old or gone, so its writer may know."
    among_orders = document.role in (Role.INSTRUCTIONS, Role.SKILL)
    if mention.in_fence:
        return ""
    if re.search(_QUOTED_EXAMPLE, sentence):
        return "It stands in a quoted example."
    if not is_foreign(sentence):
        is_past = is_narrated(sentence, among_orders=among_orders)
        return "The sentence seems to tell of the past, when this may have been true." if is_past else ""
    if document.role in _STANDING_ROLES or document.type in _STANDING_TYPES:
        return ""
    return "The sentence is not in English, so memtend cannot tell whether it speaks of the past."
