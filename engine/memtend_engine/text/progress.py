"""The words with which a text says that work is open or over, and the tickets and stages that it names."""

import re
from collections.abc import Iterator

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.cues import cued_matches

_MADE = r"built|implemented|started|written|created|added|merged|shipped|landed|released|deployed|fixed|done|resolved"
UNBUILT = lazy_pattern(
    r"(?i)(?:\bnot|n't) (?:yet )?(?:been )?(?:built|implemented|written|created|added|started) yet\b"
    r"|(?:\bnot|n't) yet (?:been )?(?:built|implemented|written|created|added|started)\b"
    r"|(?:\bnot|n't) (?:yet exists?|exists? yet)\b|\b(?:yet|still) to be (?:built|implemented|written|created|added)\b"
    r"|\bstill (?:missing|unwritten|unimplemented)\b(?! (?:an?|the|its|from|in|for)\b)"
    r"|\bto be (?:built|implemented|written|created)\b(?=\W*(?:$|[:`]))"
    r"|未实现|尚未(?:实现|创建)|未実装|미구현|не реализован\w*|noch nicht (?:implementiert|erstellt)"
    r"|(?:aún|todavía) no (?:existe|implementad[oa])|ainda não (?:existe|implementad[oa])"
    r"|pas encore (?:créé|implémenté)e?"
)
"""Says that a thing does not exist yet, which its existence disproves."""
_OPEN = lazy_pattern(
    rf"{UNBUILT.pattern}|\bnot (?:yet (?:been )?(?:{_MADE})|started|merged|implemented|built)\b"
    r"|\bun(?:merged|fixed|resolved)\b"
    r"|\b(?:is|are|still|remains?|stays?|left) (?:open|pending|outstanding|blocked|in review)\b(?! (?:to|source|by de))"
    r"|\b(?:is|are|comes?) next\b(?! to)|\bnext(?: up| steps?)?(?= ?[:=])|\bup next\b"
    r"|(?<![\w-])(?:in progress|under review|in flight|underway|(?<![a-z] )in review)\b"
    r"|\b(?:awaiting|waiting (?:for|on)|pending|needs) (?:\w+ ){0,2}(?:review|merge|approval|ci)\b"
    r"|\bready (?:to|for) (?:implement\w*|merge|review|build)\b|\bopen (?:question|issue|bug|pr|pull request)s?\b"
    r"|(?<![\w-])(?<!\bas )(?:planned|pending|blocked|todo|wip|(?<![a-z] )open)\b"
    r"(?=\W*$|[*_ ]*[,;:.()—–|]| (?:for|on|until|since|awaiting|and) )"
    r"|\b(?-i:OPEN|PLANNED|PENDING|BLOCKED|TODO|WIP)\b(?!-)"
    r"|\b(?:pendientes?|pendentes?|en curso|en cours|em andamento|geplant|in arbeit|в работе|запланирован\w*)\b"
    r"|进行中|計画中|计划中|進行中|未着手|未完成|未完了|진행 ?중|미완료"
)
# Every match of the pattern above holds one of these, and looking for them is many times quicker.
_OPEN_HINTS = (
    "yet,still mis,still un,to be ,not start,not merg,not impl,not built,unmerged,unfixed,unresolved,open,pending,"
    "outstanding,blocked,next,in progress,review,in flight,underway,waiting,needs ,ready to,ready for,planned,todo,wip,"
    "pendien,pendent,noch nicht,no exist,no implem,ainda,encore,en cours,en curso,andamento,geplant,arbeit,"
    "реализ,работе,заплан,未,中,중,미"
).split(",")
_AROUND = 32
_DONE_WORDS = (
    "done complete completed finished shipped merged landed deployed released closed resolved fixed implemented built "
    "delivered completado completada terminado terminada concluído concluída resuelto resuelta terminé terminée "
    "erledigt abgeschlossen завершено завершена готово 完成 完了 완료"
).split()
_STANDS_ALONE = lazy_pattern(r"(?<![\w/-])\w+(?![\w/]|-(?!out\b))")
# "Shipped 2026-05-01", "merged as #4" and "is done." report; "merged branches" and "when done" do not.
_AFTER_REPORT = lazy_pattern(
    r"(?i)[*_ ]*(?:$|[^\w\s`\"']|\d|(?:and|as|in|on|with|via|across|out|at|to (?:main|master|prod\w*))\b|PR\b)"
)
_BEFORE_NO_REPORT = lazy_pattern(
    r"(?i)(?:\b(?:not|never|no|nothing|be|get|gets|being|partly|partially|half|almost|nearly|mostly|fails?|of|code)"
    r"|n't)(?: yet| been| fully| self)*[ *_-]*$"
    r"|\b(?:if|when|once|until|unless|before|after|whether|should|must|will|would)\b[^.;:,—]*$"
)
_UNDONE = lazy_pattern(r"\b(?:REVERTED|REOPENED|ROLLED BACK|ABANDONED|CANCELL?ED)\b")
_CODE = lazy_pattern(r"`[^`\n]*`|\"[^\"\n]{1,80}\"|“[^”\n]{1,80}”|\]\([^()\n]*\)|\[\[[^\]\n]*\]\]")
_CLAUSE_END = lazy_pattern(r"[;；。]|[.!?][*_)]* | [—–] | -- |, (?:but|while|whereas) ")
TICKET = lazy_pattern(
    r"(?<![\w/&])#(\d{1,6})\b|(?i:\b(?:pr|mr|issue|ticket|pull request)[ _-])(\d{1,6})\b(?![.-]\d)"
    r"|\b(?!UTF|SHA|ISO|RFC|CVE|AES|GPT|ADR)([A-Z][A-Z0-9]{1,9}-\d{1,6})\b"
)
_TICKET_CUE = lazy_pattern(r"\d(?:(?<=#.)|(?<=[A-Z0-9]-.)|(?i:(?<=[pm]r[ _-].)|(?<=(?:sue|ket|est)[ _-].)))")
_STAGE = lazy_pattern(
    r"(?i)\b(phase|sprint|stage|step|round|slice|batch|wave|milestone|part|task)[ _-]?(\d+(?:\.\d+)?[a-z]?)\b"
    r"|\b((?-i:[A-Z]{1,2})\d{1,2}[a-z]?\d?)\b(?![.-]\d)"
)
COMMIT_ID = lazy_pattern(r"(?<![\w-])(?=[a-f]*\d)[0-9a-f]{7,40}(?![\w-])")
_COMMIT_CUE = lazy_pattern(r"[0-9](?:[0-9a-f]{6}|(?<=[a-f].)|[0-9]*+[a-f])")
BRANCH = lazy_pattern(r"\b(?:feat|feature|fix|bugfix|hotfix|chore|refactor)/[\w./-]*\w|(?<=[Bb]ranch `)[\w./-]+(?=`)")
_BRANCH_CUE = lazy_pattern(r"/(?:(?<=feat/)|(?<=feature/)|(?<=fix/)|(?<=chore/)|(?<=refactor/))")
_TEST_RUN = lazy_pattern(r"(?i)\b\d+(?:/\d+)? (?:\w+ ){0,2}(?:green|pass(?:ing|ed)?)\b|\b(?:gates?|ci|checks?) green\b")


def _prose(text: str) -> str:
    """Code and quotations name a status without having it. Offsets still hold."""
    return _CODE.sub(lambda match: "x" * len(match[0]), text)


def _lower(text: str) -> str:
    return text.replace("İ", "I").lower()  # the one letter whose lower case is longer


def may_say_open(text: str) -> bool:
    """Quick enough for whole files: the slow pattern is tried only around the words that hint at it."""
    lower = _lower(text)
    for hint in filter(lower.__contains__, _OPEN_HINTS):
        for at in re.finditer(hint, lower):
            before, after = text[max(0, at.start() - _AROUND) : at.start()], text[at.start() : at.end() + _AROUND]
            if _OPEN.search(" ".join((before + after).split())):
                return True
            if "\n" in before + after and _OPEN.search(before.rpartition("\n")[2] + after.partition("\n")[0]):
                return True
    return False


def open_words(text: str) -> list[re.Match[str]]:
    return list(_OPEN.finditer(_prose(text))) if any(map(text.lower().__contains__, _OPEN_HINTS)) else []


def done_words(text: str) -> list[re.Match[str]]:
    """The words that report something as done, in order."""
    lower = _lower(text)
    present = [word for word in _DONE_WORDS if word in lower]
    if not present:
        return []
    prose = _prose(text)
    found = (_word_at(prose, word, at.start()) for word in present for at in re.finditer(word, lower))
    return sorted((match for match in found if match and _is_report(prose, match)), key=lambda match: match.start())


def _word_at(text: str, word: str, start: int) -> re.Match[str] | None:
    if word[0] > "\u2e80":  # a script without spaces
        return re.compile(f"(?<![未미]){word}").match(text, start)
    match = _STANDS_ALONE.match(text, start)
    return match if match and match[0].lower() == word else None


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
        return done in ("deployed", "released", "shipped")
    return not re.search("merge|review|approval", opened) or done in ("merged", "landed", "shipped", "deployed")


def undone_word(text: str) -> str | None:
    """Only a stamp in capitals counts, since the plain words turn up in every account of a bug."""
    match = _UNDONE.search(_prose(text))
    return match[0] if match else None


def status_clauses(text: str) -> Iterator[tuple[int, str]]:
    """The parts of a sentence that can each have a status of their own, with their offsets."""
    start = 0
    for end in _CLAUSE_END.finditer(_prose(text)):
        yield start, text[start : end.start()]
        start = end.end()
    yield start, text[start:]


def tickets_in(text: str) -> list[str]:
    """Each as `#12` or `ABC-12`, once."""
    return list(dict.fromkeys(map(ticket_name, cued_matches(TICKET, text, _TICKET_CUE, 24))))


def commit_ids_in(text: str) -> Iterator[str]:
    return (match[0] for match in cued_matches(COMMIT_ID, text, _COMMIT_CUE, 42))


def names_a_branch(text: str) -> bool:
    return bool(("ranch `" in text or _BRANCH_CUE.search(text)) and BRANCH.search(text))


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
