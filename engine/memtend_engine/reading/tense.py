"""Whether a passage speaks of a thing as present, or as past, absent, planned or elsewhere."""

import re

from memtend_engine.text.sentences import sentence_at

_REMOVED = (
    r"(?i)\b(?:remov(?:e|ed|al|ing)|delet(?:e|ed|ion|ing)|renam\w+|moved|relocated|replac(?:ed|es|ing)|dropped|gone"
    r"|retired|deprecated|obsolete|supersed\w+|archived|former(?:ly)?|no longer|no more|(?:is|are) now|used to"
    r"|reverted|migrated|split (?:in)?to|merged into|folded into|abandoned|became"
    r"|(?:not|n't|never) (?:yet )?exists?|there is no|re-?(?:introduce|create|add)\w*"
    r"|(?:other|another|separate|sibling|upstream) (?:repo|project)\w*"
    r"|eliminad[oa]s?|removid[oa]s?|borrad[oa]s?|supprimée?s?|renommée?s?|entfernt|gelöscht|umbenannt)\b"
    r"|n't exist|~~"
    r"|\b구 |삭제|제거|폐기|이전|删除|移除|废弃|削除|廃止|удал[её]н"
)
# These verbs also tell what code does ("`sweep()` purged the rows"), so they count only when said of the mention.
_DONE_AWAY_WITH = (
    r"(?i)\ue000(?:[*,/ ]|`|\band\b|\bor\b)*+(?:\w+ )??(?:[—–:(-] ?)?(?:(?:all|both|is|are|has|have|been|got|now) )*\**"
    r"(?:eliminated|scrapped|axed|purged|killed|discontinued|decommissioned|withdrawn|dissolved|inlined|absorbed"
    r"|subsumed|consolidated|(?:ripped|taken|torn|phased|factored) out)\b\**"
    r"(?= ?(?:$|[^\w `*]|(?:in|into|by|from|with|on)\b))"
)
_DENIED = r"(?i)(?:[(,;—–]|\bbut|\band) ?\**(?:not|never)\** (?:`[^`\n]+`(?:,|,? n?or| ?/) ?)*`?(?:\w+(?:\.|::))*\.?$"
_PAST = (
    r"(?i)\b(?:previous(?:ly)?|originally|old|dead|was|were|instead of|missing|absent|had"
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
_ELSEWHERE = (
    r"(?i)\b(?:other|another|separate|sibling|upstream|different) (?:repo|project)"
    r"|\b(?:in|from) (?:the )?`?[\w.]+[/-][\w./-]+`? repo(?:sitory)?\b(?! root)"
    r"|\bon (?:branch `(?!main|master)[\w./-]+`|the `(?!main|master)[\w./-]+` branch)"
)
# Words of the past that here tell what the thing does, or what it is to be preferred to.
_DESCRIBING = (
    r"(?i)\b(?:is|are) built\b|\binstead of (?=\w)|\bto (?:remove|delete)(?: old| dead)? (?!it\b|th)(?=\w)"
    r"|\b(?:handles|detects|reports|finds|fills(?: in)?|skips|removes|deletes|prunes|for) (?:missing|old|dead)\b"
)
_ASIDE = r"(?i)(?:\bno|\be\.g\.,?|\b(?:creates|generates|writes|produces|emits)(?: to)?|\bexample:?,?) \W{0,3}$"
_LOG_ENTRY = r"\s*[|*-] \W{0,3}\d{4}-\d\d"
_CODE_LIST = r"`[^`\n]+`(?:(?:,? (?:and|or) |, ?| )`[^`\n]+`)*"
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


def is_set_elsewhere(text: str, start: int) -> bool:
    """Whether the paragraph or list item that holds `start` has turned to another repository or branch."""
    item = text[max(sentence_at(text, start).block.start, start - 2 * _REACH) : start]
    return re.search(_ELSEWHERE, item) is not None


def _says(pattern: str, passage: str) -> bool:
    before, here, after = re.sub(_CONDITION, "", passage).partition(_HERE)
    return re.search(pattern, before + here + re.sub(_DESCRIBING, "", after)) is not None


def says_removed(passage: str) -> bool:
    """It calls something removed, renamed or another project's, so the writer knows."""
    return _says(_REMOVED, passage) or _says(_DONE_AWAY_WITH, passage)


def says_gone(passage: str) -> bool:
    """As `says_removed`, or it is simply set in the past."""
    return says_removed(passage) or _says(_PAST, passage)


def own_clauses(passage: str) -> str:
    """Without the clauses that have some other piece of code to speak of."""
    return "; ".join(part for part in re.split(_CLAUSE_BREAK, passage) if _HERE in part or "`" not in part)


def calls_outdated(passage: str) -> bool:
    """It knows that the thing is on its way out, though not that it is gone."""
    return re.search(r"(?i)\blegacy\b", passage) is not None


def is_narrated(passage: str, *, among_orders: bool = False) -> bool:
    """The clause with the mention reports what somebody did, or stamps a piece of work as finished.

    Among orders a tick marks good practice, and a verb without a subject is more likely an adjective.
    """
    clause = next((part for part in re.split(_CLAUSE_BREAK, passage) if _HERE in part), passage)
    subjects = {(verb[1] or "").lower() for verb in re.finditer(_NARRATED, clause)} - _BEFORE_PARTICIPLE
    return any(subjects) if among_orders else bool(subjects or re.search(_STAMP, clause))


def is_aside(text: str, start: int, end: int) -> bool:
    """This one mention is denied, given as an example, made at run time, or part of a dated log entry."""
    opening = text.rfind("\n", 0, start) + 1
    before = text[max(opening, sentence_at(text, start).start, start - _REACH) : start]
    lead_in = text[max(0, opening - 40) : opening]
    return bool(
        re.search(_ASIDE, before)
        or re.search(_DENIED, before)
        or re.match(_LOG_ENTRY, text[opening : opening + 40])
        or re.search(r"(?i)\bexamples?:\W*$", lead_in)
        or re.search(r"\.local\.|_history$|\.(?:pid|tmp)$", text[start:end])
    )


def is_among_globs(text: str, start: int, end: int) -> bool:
    """A bare name in a list of patterns, as in "`*.log`, `cache/`, `*.tmp`", is a pattern too."""
    if "/" in text[start:end].rstrip("/"):
        return False
    lists = re.compile(_CODE_LIST).finditer(text, text.rfind("\n", 0, start) + 1, end + _REACH)
    around = next((found[0] for found in lists if found.start() < start < found.end()), "")
    return sum("*" in item and "/" not in item.rstrip("/") for item in around.split("`")[1::2]) >= 2


def is_imagined(passage: str) -> bool:
    """An example, a plan or a condition, in which a file need not exist."""
    return re.search(_IMAGINED, passage) is not None


def is_setting(passage: str) -> bool:
    """An instruction to set a value, or what happens if one does, which is no claim about its default."""
    before, _, after = passage.partition(_HERE)
    return bool(
        re.search(r"(?i)\b(?:(?<!is )set|sett?ing|export|pass|try|run|use|overrid\w+|if|when|e\.g)\b|→|->", before)
        or re.search(
            r"(?i)\b(?:would|overrid\w+|(?:if|when) (?:you|\w+ing)|(?:en|dis)ables?|is set(?! to))\b|→|->", after
        )
    )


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
