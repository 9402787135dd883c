"""Whether a passage speaks of a thing as present, or as past, absent, planned or elsewhere."""

import re

from memtend_engine.text.sentences import sentence_at

_NOT_PRESENT = (
    r"(?i)\b(?:remov(?:e|ed|al|ing)|delet(?:e|ed|ion|ing)|renam\w+|moved|relocated|replac(?:ed|es|ing)|dropped|gone"
    r"|retired|deprecated|obsolete|supersed\w+|archived|legacy|former(?:ly)?|previous(?:ly)?|originally|old|dead"
    r"|no longer|no more|(?:is|are) now|used to|was|were|instead of|reverted|migrated"
    r"|split (?:in)?to|merged into|folded into"
    r"|(?:not|n't|never) (?:yet )?exists?|there is no|missing|absent|re-?(?:introduce|create|add)\w*"
    r"|built|had|abandoned|became"
    r"|(?:other|another|separate|sibling|upstream) (?:repo|project)\w*"
    r"|eliminad[oa]s?|removid[oa]s?|borrad[oa]s?|supprimée?s?|renommée?s?|entfernt|gelöscht|umbenannt)\b"
    r"|n't exist|~~"
    r"|\b구 |삭제|제거|폐기|이전|删除|移除|废弃|削除|廃止|удал[её]н"
)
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
_REACH = 400


def sentence_around(text: str, start: int, end: int) -> str:
    """The sentence, list item or table row that holds a span, without code or paths and with the span marked."""
    sentence = sentence_at(text, start)
    before, after = text[max(sentence.start, start - _REACH) : start], text[end : min(sentence.end, end + _REACH)]
    prose = re.sub(r"`[^`\n]*`", lambda code: _HERE if _HERE in code[0] else "`", before + _HERE + after)
    # The words of a neighbouring path, as in src/legacy/fax.py, say nothing about this one.
    return re.sub(r"(?a)(?<![\w.-])[\w.-]*+/[\w./-]*\.\w+", "`", prose) if "/" in prose else prose


def is_set_elsewhere(text: str, start: int) -> bool:
    """Whether the paragraph or list item that holds `start` has turned to another repository or branch."""
    item = text[max(sentence_at(text, start).block.start, start - 2 * _REACH) : start]
    return re.search(_ELSEWHERE, item) is not None


def says_gone(passage: str) -> bool:
    before, here, after = passage.partition(_HERE)
    return re.search(_NOT_PRESENT, before + here + re.sub(_DESCRIBING, "", after)) is not None


def is_aside(text: str, start: int, end: int) -> bool:
    """This one mention is denied, given as an example, made at run time, or part of a dated log entry."""
    opening = text.rfind("\n", 0, start) + 1
    before = text[max(opening, sentence_at(text, start).start, start - _REACH) : start]
    lead_in = text[max(0, opening - 40) : opening]
    return bool(
        re.search(_ASIDE, before)
        or re.match(_LOG_ENTRY, text[opening : opening + 40])
        or re.search(r"(?i)\bexamples?:\W*$", lead_in)
        or re.search(r"\.local\.|_history$|\.(?:pid|tmp)$", text[start:end])
    )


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
