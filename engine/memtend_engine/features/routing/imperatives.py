"""Whether an English sentence commands or states, told from its opening words."""

import re

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.language import is_foreign
from memtend_engine.text.scripts import LATIN_FUNCTION_WORDS

_VERBS = frozenset(
    """accept add address alert allow annotate answer append apply archive ask assume attach audit avoid back batch
    be begin branch bring build bump call cap check choose cite clean clear close collect comment commit compare
    compile compress confirm consider consult convert copy cover create cut declare default define delegate delete
    deploy describe disable do document double-check draft drop edit email enable end enforce ensure err escalate
    exclude explain export favor favour fetch file fill find finish fix flag focus follow forget format generate get
    give go group handle hold ignore implement import include indent install keep label lead leave let limit link
    lint list load log look make mark match measure mention merge message mirror mock move name note notify omit
    open pass pause pick pin ping place plan poll post prefer prefix prepare present preserve print produce propose
    provide prune publish pull push put quote raise read rebase rebuild record redact refer refresh refuse
    regenerate register reject remind remove rename repeat replace reply report request require reset respect
    respond restart retry return reuse review rewrite rotate round route run save say scan schedule search send set
    ship show sign skip sort speak spell split squash start state stay stick stop store style submit suggest
    summarise summarize sweep switch sync tag take talk target tell test think throw track treat trust try turn
    update upload use validate verify wait warn watch work wrap write""".split()
)
_CLOSED = frozenset(
    """a about above across after against all although among an and any around as at because before behind below
    between both but by despite during each either even every except few for from given half he her here his how i if
    in inside into it its last like many most much my near neither next no nobody none not now of off on once one our
    outside over per she since so some such that the their then there these they this those though through to today
    tomorrow twice under unless unlike until upon we what whatever when whenever where whether which while who why
    with within without yesterday yet you your""".split()
)
_FRONTING = frozenset(
    """after as at before by during each every for from here if in just on once throughout to twice under unless
    inside until upon when whenever where wherever while with within without
    daily weekly monthly nightly hourly""".split()
)
_OBJECT_START = frozenset("a all an any anything each every everything it me my our the them these this your".split())
_FINITE = frozenset(
    "is are was were has have had does did can cannot will would isn't aren't wasn't doesn't don't won't can't".split()
)
_EMPHATIC = lazy_pattern(r"(?:please,? )?(?:always|never|don't|do not|must|make sure|be sure|no more)\b|please\b")
_SOFTENERS = frozenset("also first just only then and now".split())
_CLAUSES = lazy_pattern(r"[,:;—] +| - |(?<=[.!?]) +")
_WORDS = lazy_pattern(r"`[^`]*`|[\w'-]+")
_ALSO_FOREIGN = frozenset("a an as by had her i in is me my no of on once over per so to was we will".split())
_ONLY_ENGLISH = (_CLOSED | _FINITE | {"always", "never", "and", "or", "only", "please"}) - _ALSO_FOREIGN
_SHARED_VERBS = frozenset(
    "archive commit compare compile configure declare ignore mock pause prepare preserve push report test use".split()
)


def is_english(text: str) -> bool:
    """Not being plainly foreign is too little: “Ignore esse teste” opens as an English command does."""
    prose = re.sub(r"`[^`]*`", " ", text[:600].replace("’", "'"))
    words = _WORDS.findall(prose.lower())
    if is_foreign(prose) or not words:
        return False
    english = sum(word in _ONLY_ENGLISH for word in words)
    other = sum(word in LATIN_FUNCTION_WORDS or not word.isascii() for word in words)
    if english or other:
        return english > other
    return words[0] not in _SHARED_VERBS or len(words) < 3 or any(word in ("to", "of", "with") for word in words)


def command_in(text: str) -> str | None:
    """The word that makes the sentence a command, which may follow a clause such as "Before merging,"."""
    for clause in _CLAUSES.split(text.lower())[:3]:
        words = _WORDS.findall(clause)
        if opener := _command(words):
            return opener
        if len(words) > 2 and words[0] not in _FRONTING:
            return None
    return None


def closing_command(text: str) -> str | None:
    """A command that follows its reason, as in "The cache lies; always rebuild"."""
    clauses = re.split(r"[;—] +| - |(?<=[.!?]) +|, so ", text.lower())[1:]
    return next(filter(None, (_command(_WORDS.findall(clause)) for clause in clauses)), None)


def count_commands(text: str) -> int:
    """How many clauses open with a verb, as the steps of a procedure do."""
    clauses = re.split(r"[,:;.] +| (?:and|then) |\d[.)] ", text.lower())
    return sum(_command(_WORDS.findall(clause)) is not None for clause in clauses)


def _command(words: list[str]) -> str | None:
    while words and words[0] in _SOFTENERS:
        words = words[1:]
    if not words:
        return None
    if emphatic := _EMPHATIC.match(" ".join(words[:4])):
        return emphatic[0]
    first, rest = words[0].removeprefix("re-"), words[1:]
    if rest and rest[0] in _OBJECT_START and first not in _CLOSED and first not in _FINITE:
        inflected = first.endswith(("s", "ed", "ing", "ly")) or not first.isalpha()
        return first if first in _VERBS or not inflected else None
    if first not in _VERBS:
        return None
    # "Release notes are late": what looked like a verb began the subject.
    for word in rest[:4]:
        if word in _FINITE:
            return None
        if word in _CLOSED:
            break
    return first
