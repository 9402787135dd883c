"""The words with which a text says that work is open or over, and the tickets and stages that it names."""

import re
from collections.abc import Iterator

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.cues import WordCues, cue_offsets, cued_matches
from memtend_engine.text.word_lists import BUILT, DELIVERED, DONE, LANDED, OPEN

UNBUILT = lazy_pattern(
    rf"(?i)(?:\bnot|n't) (?:yet )?(?:been )?(?:{BUILT}) yet\b"
    rf"|(?:\bnot|n't) yet (?:been )?(?:{BUILT})\b"
    rf"|(?:\bnot|n't) (?:yet exists?|exists? yet)\b|\b(?:yet|still) to be (?:{BUILT})\b"
    r"|\bstill (?:missing|unwritten|unimplemented)\b(?! (?:an?|the|its|from|in|for)\b)"
    r"|\bto be (?:built|implemented|written|created)\b(?=\W*(?:$|[:`]))"
    r"|未实现|尚未(?:实现|创建)|未実装|미구현|не реализован\w*|noch nicht (?:implementiert|erstellt)"
    r"|(?:aún|todavía) no (?:existe|implementad[oa])|ainda não (?:existe|implementad[oa])"
    r"|pas encore (?:créé|implémenté)e?"
)
"""Says that a thing does not exist yet, which its existence disproves."""
_OPEN = lazy_pattern(
    rf"{UNBUILT.pattern}|\bnot (?:yet (?:been )?(?:{BUILT}|{DONE})|started|merged|implemented|built)\b"
    r"|\bun(?:merged|fixed|resolved)\b"
    r"|\b(?:is|are|still|remains?|stays?|left) (?:open|pending|outstanding|blocked|in review)\b(?! (?:to|source|by de))"
    r"|\b(?:is|are|comes?) next\b(?! to)|\bnext(?: up| steps?)?(?= ?[:=])|\bup next\b"
    r"|(?<![\w-])(?:in progress|under review|in flight|underway|(?<![a-z] )in review)\b"
    r"|\b(?:awaiting|waiting (?:for|on)|pending|needs) (?:\w+ ){0,2}(?:review|merge|approval|ci)\b"
    r"|\bready (?:to|for) (?:implement\w*|merge|review|build)\b|\bopen (?:question|issue|bug|pr|pull request)s?\b"
    rf"|(?<![\w-])(?<!\bas )(?:{OPEN}|(?<![a-z] )open)\b"
    r"(?=\W*$|[*_ ]*[,;:.()—–|]| (?:for|on|until|since|awaiting|and) )"
    rf"|\b(?-i:OPEN|{OPEN.upper()})\b(?!-)"
    r"|\b(?:pendientes?|pendentes?|en curso|en cours|em andamento|geplant|in arbeit|в работе|запланирован\w*)\b"
    r"|进行中|計画中|计划中|進行中|未着手|未完成|未完了|진행 ?중|미완료"
)
_OPEN_CUES = WordCues(
    "yet,still mis,still un,to be ,not start,not merg,not impl,not built,unmerged,unfixed,unresolved,open,pending,"
    "outstanding,blocked,next,in progress,review,in flight,underway,awaiting,waiting,needs ,ready to,"
    "ready for,planned,todo,wip,pendien,pendent,nicht impl,nicht erst,no exist,no implem,ainda,encore,"
    "en cours,en curso,andamento,geplant,arbeit,реализ,работе,заплан,未,中,중,미".split(",")
)
_LONGEST_STATUS = 64
_DONE_WORDS = (
    f"{DONE}|implemented|built|delivered|completado|completada|terminado|terminada|concluído|concluída|resuelto|resuelta"
    "|terminé|terminée|erledigt|abgeschlossen|завершено|завершена|готово"
)
_DONE_UNSPACED = "完成|完了|완료"
_DONE = lazy_pattern(rf"(?i)(?<![\w/-])(?:{_DONE_WORDS})(?![\w/]|-(?!out\b))|(?<![未미])(?:{_DONE_UNSPACED})")
_DONE_CUES = WordCues(f"{_DONE_WORDS}|{_DONE_UNSPACED}".split("|"))
# "Shipped 2026-05-01", "merged as #4" and "is done." report; "merged branches" and "when done" do not.
_AFTER_REPORT = lazy_pattern(
    r"(?i)[*_ ]*+(?:$|[^\w\s`\"']|\d|(?:and|as|in|on|with|via|across|out|at|to (?:main|master|prod\w*))\b|PR\b)"
)
_BEFORE_NO_REPORT = lazy_pattern(
    r"(?i)(?:\b(?:not|never|no|nothing|be|get|gets|being|partly|partially|half|almost|nearly|mostly|fails?|of|code)"
    r"|n't)(?: yet| been| fully| self)*[ *_-]*$"
    r"|\b(?:if|when|once|until|unless|before|after|whether|should|must|will|would)\b[^.;:,—]*$"
)
_CODE = lazy_pattern(r"`[^`\n]*`|\"[^\"\n]{1,80}\"|“[^”\n]{1,80}”|\]\([^()\n]*\)|\[\[[^\[\]\n]*\]\]")
_CLAUSE_END = lazy_pattern(r"[;；。]|[.!?][*_)]* | [—–] | -- |, (?:but|while|whereas) ")
TICKET = lazy_pattern(
    r"(?<![\w/&])(?i:(?<!task )(?<!tasks )(?<!board )(?<!batch ))#(\d{1,6})\b"
    r"|(?i:\b(?:pr|mr|issue|ticket|pull request)[ _-])(\d{1,6})\b(?![.-]\d)"
    r"|\b(?!UTF|SHA|ISO|RFC|CVE|AES|GPT|ADR)([A-Z][A-Z0-9]{1,9}-\d{1,6})\b"
)
_TICKET_CUES = ("#", "pr ", "mr ", "issue ", "ticket ", "request ", *(f"{mark}{n}" for mark in "-_" for n in range(10)))
_STAGE = lazy_pattern(
    r"(?i)\b(phase|sprint|stage|step|round|slice|batch|wave|milestone|part|task)[ _-]?#?(\d+(?:\.\d+)?[a-z]?)\b"
    r"|\b((?-i:[A-Z]{1,2})\d{1,2}[a-z]?\d?)\b(?![.-]\d)"
)
COMMIT_ID = lazy_pattern(r"(?<![\w-])(?=[a-f]*\d)[0-9a-f]{7,40}(?![\w-])")
BRANCH = lazy_pattern(r"\b(?:feat|feature|fix|bugfix|hotfix|chore|refactor)/[\w./-]*\w|(?<=[Bb]ranch `)[\w./-]+(?=`)")
_TEST_RUN = lazy_pattern(r"(?i)\b\d+(?:/\d+)? (?:\w+ ){0,2}(?:green|pass(?:ing|ed)?)\b|\b(?:gates?|ci|checks?) green\b")


def _prose(text: str) -> str:
    """Code and quotations name a status without having it. Offsets still hold."""
    return _CODE.sub(lambda match: "x" * len(match[0]), text)


def open_words(text: str) -> list[re.Match[str]]:
    cues = _OPEN_CUES.offsets(text)
    return list(cued_matches(_OPEN, _prose(text), cues, _LONGEST_STATUS)) if cues else []


def may_say_open(text: str) -> bool:
    """A quick test on a whole file: whether any of its sentences could have `open_words`."""
    return bool(_OPEN_CUES.offsets(text))


def done_words(text: str) -> list[re.Match[str]]:
    """The words that report something as done, in order."""
    cues = _DONE_CUES.offsets(text)
    prose = _prose(text) if cues else ""
    return [match for match in cued_matches(_DONE, prose, cues, 20) if _is_report(prose, match)]


def _is_report(text: str, match: re.Match[str]) -> bool:
    if _BEFORE_NO_REPORT.search(text[max(0, match.start() - 60) : match.start()]):
        return False
    word = match[0]
    if word.lower() == "built":  # far more often "built on" something
        return word.isupper()
    return word.isupper() or not word.isascii() or _AFTER_REPORT.match(text, match.end()) is not None


def settles(open_word: str, done_word: str) -> bool:
    """What is built may still wait to be merged, and what is merged to be deployed."""
    opened, done = open_word.lower(), done_word.lower()
    if re.search("deploy|releas|shipp", opened):
        return done in DELIVERED.split("|")
    return not re.search("merge|review|approval", opened) or done in f"{LANDED}|{DELIVERED}".split("|")


def status_clauses(text: str) -> Iterator[tuple[int, str]]:
    """The parts of a sentence that can each have a status of their own, with their offsets."""
    start = 0
    for end in _CLAUSE_END.finditer(_prose(text)):
        yield start, text[start : end.start()]
        start = end.end()
    yield start, text[start:]


def tickets_in(text: str) -> list[str]:
    """Each as `#12` or `ABC-12`, once."""
    return list(dict.fromkeys(map(ticket_name, cued_matches(TICKET, text, cue_offsets(text, _TICKET_CUES), 24))))


def ticket_name(match: re.Match[str]) -> str:
    return match[3] or f"#{int(match[1] or match[2])}"


def labels_in(text: str) -> frozenset[str]:
    """The tickets and stages that a text names, which tell one piece of work from the next."""
    stages = (match[3] or f"{match[1].lower()} {match[2].lower()}" for match in _STAGE.finditer(TICKET.sub("", text)))
    return frozenset((*tickets_in(text), *stages))


def progress_stamps(text: str) -> int:
    """How often a text reports a step as over: DONE, a tick, a passing test run, or a verb with its day or ticket."""
    stamped = (
        m for m in done_words(text) if m[0].isupper() or re.search(r"#\d|20\d\d-\d", text[m.end() : m.end() + 16])
    )
    runs = len(_TEST_RUN.findall(text)) if "green" in text or " pass" in text else 0
    return sum(1 for _ in stamped) + runs + (0 if "[ ]" in text else text.count("[x]"))
