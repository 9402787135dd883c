"""Where a fact probably belongs, from the form of its English and from what the workspace already holds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memtend_engine.features.routing.filing import CASES, Case, Layer
from memtend_engine.features.routing.layout import case_of_page, pages_named_in
from memtend_engine.features.routing.schedule import recurrence_in, without_schedule
from memtend_engine.matching.already_written import Match
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, is_within
from memtend_engine.reading.finished import likely_finished
from memtend_engine.reading.status import PERSONAL_TYPES
from memtend_engine.store.index_entries import priority_of
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.language import is_foreign
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.terms import LATIN_FUNCTION_WORDS
from memtend_engine.text.word_lists import ORDER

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
_EMPHATIC = lazy_pattern(rf"(?:please,? )?(?:{ORDER}|make sure|be sure|no more)\b|please\b")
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


class Cue(NamedTuple):
    """A weight of 3 is enough by itself; 1 only tips a balance."""

    case: Case
    weight: float
    reason: str


def _any(*phrases: str) -> str:
    return rf"(?i)(?<!\w)(?:{'|'.join(phrases)})(?!\w)"


_OUTPUT = "answers?|repl(?:y|ies)|responses?|explanations?|summar(?:y|ies)|tone|emojis?|bullet\\w*|jargon|preamble"
_AGENT = "agents?|assistants?|claude|the (?:ai|model|bot)|sub-?agents?|you"
_PROJECT_FILE = (
    r"readme|changelog|licen[cs]e file|(?:claude|agents|contributing)\.md|makefile|dockerfile|lock ?file|\.gitignore"
    r"|[\w-]+\.(?:json|toml|ya?ml|txt|cfg|ini|lock|mod|xml)|docstrings?|(?:ci|config|workflow) (?:file|config)"
)
_PROJECT = r"repo|repository|project|codebase|code base|monorepo|package|service|app|module|crate|library|site"
_CODE_NAME = lazy_pattern(
    r"\b[a-z]+_[a-z_]+\b|\b[a-z]{2,}[A-Z][a-z]\w+|\w\(\)|\b[A-Z][a-z]+[A-Z]\w+\.\w+|\b[A-Z]+_[A-Z_]+\b"
    r"|\w\.(?:py|[jt]sx?|go|rs|rb|java|kt|c|cpp|h|cs|sql|sh|css|html)\b|\b(?:src|lib|app|tests?|pkg|cmd)/"
    r"|\b[A-Z][a-z]+(?:[A-Z][a-z]+)*(?:Service|Controller|Manager|Handler|Repository|Factory|Model|View|Client)\b"
    r"|(?i:\b(?:function|method|class|module|folder|directory|constructor|enum|component|endpoint|table|file)s?\b)"
)
_CODE_PATH = (
    r"(?:src|lib|apps?|tests?|pkg|cmd|packages|docs|scripts|api|db)/\S*|[\w/-]+\.(?:py|[jt]sx?|go|rs|proto|sql)"
)
_TOOLING = (
    r"p?npm|yarn|cargo|poetry|gradle|pytest|eslint|prettier|ruff|mypy|tsc|(?:run|with) make \w+|migrations?|lock ?file"
    r"|generated (?:\w+ )?(?:files?|code|client)|fixtures?|components?|endpoints?|handlers?|imports|type hints"
    r"|changelog|gradlew|test files?|public api|backwards?[- ]compatible|type annotations|\./[\w/-]+"
)
_TOOL_VERBS = (
    "convert|render|parse|export|transcribe|compile|compress|extract|encrypt|index|cache|stream|sync|lint|format"
    "|generate|detect|resize|scrape|deduplicate|visuali[sz]e|download|validate|profile|bundle"
)
_DESCRIBES_CODE = _any(
    "calls|returns|imports|exports|extends|inherits|implements|defines|contains|holds|takes|accepts|wraps|raises",
    "depends on",
    r"(?:is|are) (?:defined|declared|located|implemented|kept|stored|exported|in|under)|(?:lives?|sits?) (?:in|under)",
    r"has (?:\w+ ){1,3}(?:methods?|fields?|columns?|arguments?|parameters?|files|lines|tests|functions)|entry point",
)
# Cues that hold in any mood.
_ALWAYS = (
    (Case.ONE_OFF, 5, "it is tied to this conversation", _any(
        r"(?:this|the current|our current) (?:conversation|chat|session|turn|thread|reply|answer|message|one time)",
        r"(?:just|only) (?:for )?(?:this|today|now|once)|this (?:once|time)|for (?:now|today|the moment)|today only",
        r"(?:i|you|we)(?:'ve| have)? just \w+|(?:a )?(?:moment|minute|second)s? ago|(?:i|you) (?:pasted|attached)",
        r"(?:your|my|the|that) (?:last|previous|next|earlier) (?:message|answer|reply|question|suggestion|attempt)",
        r"never mind|i meant|hold on|hang on|scratch that",
        r"be right back|in a (?:moment|minute|sec)|for the next (?:\w+ )?(?:minutes|hours?)")),
    (Case.ONE_OFF, 4, "it is about the present moment", _any(
        r"right now|at the moment|just now|in (?:\w+ )?minutes|this (?:morning|afternoon|evening)|tonight|lunch")),
    (Case.ONE_OFF, 3, "it points at something on screen", _any(
        r"line \d+|(?:above|below)(?=[.,]|$| is| was| shows)|attached|screenshot|pasted|(?:i|we) have open",
        r"(?:this|that) (?:error|output|diff|snippet|paste|stack trace|traceback|one|paragraph|draft|run|log)",
        r"that (?:heading|title|line|sentence|button|chart|table|bit|part)|my other (?:terminal|window|tab)")),
    (Case.ONE_OFF, 3, "it reports what is going on", _any(
        r"(?:i'm|i am|we're|we are) (?:currently |still |now |just )?(?:\w+ing|about to|halfway|in the middle|on step)",
        r"let's|let me|(?:is|are) still (?:running|open|building|loading)")),
    (Case.ONE_OFF, 4.5, "it is a turn in a conversation", _any(
        r"^(?:thanks|thank you|ok(?:ay)?|yes|yep|sorry|oops|great|perfect|wait)(?=[,.!])",
        r"(?:carry on|go ahead)(?=[.!]|$)",
        r"^(?:can|could|would|did) you|^(?:that|it) (?:looks|worked|works|failed|didn't)|you (?:saw|found|mentioned)")),
    (Case.ONE_OFF, 1.5, "it is about the present", _any("currently|today|again|so far")),
    (Case.DECISION, 4, "it records a choice", _any(
        "decided|decision|chose|chosen|picked|opted|agreed|settled on|went (?:with|for)|ruled out|voted?|rejected",
        r"(?:was|were|is) (?:dropped|shelved|postponed|approved|cancell?ed|abandoned)|in favou?r of|won out",
        r"^(?:dropped|switched|adopted|abandoned|retired|replaced|standardi[sz]ed)",
        r"we(?:'re| are|'ll| will)? (?:not |no longer )?(?:stay|stick|keep|go|standardi[sz])(?:e|ing)? (?:on|with)")),
    (Case.DECISION, 2.5, "it weighs one course against another", _any(
        r"(?:we|will|was|were)\b[^.]{1,80} (?:rather than|instead of)",
        r"we [^.]{1,100} (?:because|since|so that)|trade-?off",
        r"for \w+ reasons|lost (?:out )?to|having concluded")),
    (Case.DECISION, 3.5, "it says what will not be done", _any(r"we(?: will not| won't|'re not going to| no longer)")),
    (Case.BELIEF, 4, "it states a conviction", _any(
        r"believes?|belief|convinced|conviction|come to (?:feel|think)|^to me|philosophy",
        r"in my (?:view|opinion|experience|book)|i (?:think|feel|value|hold|distrust|doubt)",
        r"matters? (?:more|most)|(?:more important|worth more) than|trumps|(?:over|under)rated")),
    (Case.BELIEF, 3.5, "it ranks one thing above another", _any(r"(?:better|worse) than|beats|outweighs?|outlasts?")),
    (Case.PREFERENCE, 4, "it says how you want to be answered", _any(
        r"i(?:'d| would)? (?:\w+ly |don't |do not )?(?:prefer|rather|like|want|hate|dislike|appreciate|expect)",
        r"(?:user|owner) (?:prefers|wants|(?:dis)?likes|expects|rejects)|my preference",
        r"(?<!^)(?:for|to|with|annoys?|suits?) me|i (?:can't|cannot) stand",
        r"(?:stop|don't|do not|never) (?:say|apologi[sz]|sugar-?coat|lectur|prais|flatter|hedg|ramble)\w*")),
    (Case.PREFERENCE, 2, "it is about the agent's replies", _any(_OUTPUT)),
    (Case.RULE, 3.5, "it binds the agent", _any(
        rf"(?:{_AGENT}) (?:must|should|shall|may|can't|cannot|never|always|needs? to|ha(?:ve|s) to|(?:are|is) not)\w*",
        r"off[- ]limits|forbidden|prohibited|not (?:allowed|permitted)|under no circumstances|from now on",
        r"my (?:\w+ )?(?:approval|permission|sign-off|go-ahead|consent|ok|say-so)|without (?:asking|approval)",
        r"(?:yes|ok|approval|permission) from me|(?:for|to) (?:all |any )?agents(?=[.,]|$)|^only the \w+ agent")),
    (Case.SCHEDULE, 4.5, "it asks for a timed job", _any(
        r"cron ?job|(?:scheduled|recurring) (?:job|task)|is due every")),
    (Case.PREFERENCE, 1.5, "it asks for something", _any(r"please|^no \w+")),
    (Case.RULE, 2, "it speaks of the agent", _any("agents?|you|your|you're")),
    (Case.RULE, 3, "it states an obligation", _any(r"must|mustn't|shall|(?:needs?|ha(?:ve|s)) to be|(?:is|are) to be")),
    (Case.WORKFLOW, 4.5, "it lists steps", _any(
        r"1[.)] .{1,300} 2[.)] \w+|step (?:1|one)|first\b.{3,300}\b(?:then|next|finally)",
        r"(?:procedure|workflow|checklist|routine|playbook|runbook|recipe|steps|process) (?:for|to|is|are|goes)",
        r"(?:a|reusable|new) skill|\w+ing\b[^,]{1,80}, \w+ing\b[^,]{1,80}(?:,| and) (?:and )?\w+ing")),
    (Case.DERIVABLE, 5, "git records it", _any(
        r"commit (?=[a-f]*\d)[0-9a-f]{6,40}|git (?:log|history|blame) (?:shows|says|has)",
        r"(?:last|latest|previous|recent|yesterday's) (?:commit|merge)|(?:pr|pull request) #?\d+ \w+ed")),
    (Case.DERIVABLE, 5, "a file in the repository says it", _any(
        rf"(?:{_PROJECT_FILE}) (?:file )?(?:already |also )?(?:says|lists|explains|shows|pins|declares|defines|sets"
        r"|documents|describes|has|contains|mentions|specifies|states|covers|runs|uses|includes|builds|exposes)")),
)  # fmt: skip
_IN_COMMANDS = (
    (Case.PROJECT, 3, "it is about one project", _any(
        rf"(?:this|the \w+|our) (?:{_PROJECT})|when working (?:on|in)|here",
        r"^(?:in|for|within|inside) (?:the [\w -]+|\S+/\S*)(?=,)")),
    (Case.PROJECT, 2.5, "it names a part of the code or its tooling", _any(_TOOLING, _CODE_PATH)),
    (Case.WORKFLOW, 3.5, "it lists steps", r"(?i)^(?:for|when|whenever) [^,]{1,60}(?:, [^,]{5,80}){2},? (?:and|then) "),
    (Case.PREFERENCE, 2, "it says how you want to be answered", _any(
        r"(?:call|give|show|address) me|concise|terse|brief|apolog\w+|polite|blunt|friendly|humou?r|spelling",
        r"(?:british|american|plain) english|metric|units|formal|casual|sentences|paragraphs|headings|tables|hedg\w+",
        r"(?:talk|speak|write|explain|respond)\w* to me|exclamation|small talk|pleasantries|flatter\w*|short")),
    (Case.WORKFLOW, 3, "it says how to get something done", r"(?i)^(?:how )?to \w+[^,:]{0,80}[,:]"),
)  # fmt: skip
_IN_STATEMENTS = (
    (Case.TOOL, 2.5, "it says what a tool does", _any(
        r"cli|api|sdk|tool|library|plugin|extension|framework|utility|linter|database|compiler",
        r"^(?!i )\S+ (?:lets|supports|can(?:not|'t)?)",
        r"automatically|by default|out of the box|built-in|flag|open[- ]source")),
    (Case.TOOL, 3.75, "it says what a tool is good for", _any(
        r"(?:is|are) (?:the |a |an )?(?:best|good|great|handy|useful|fastest|right) (?:\w+ )?(?:for|at) \w+",
        r"works? (?:\w+ )?(?:better|best|well)|--[a-z][\w-]+|(?:now )?supports|rate[- ]limit\w*|command[- ]line")),
    (Case.TOOL, 2.5, "it says what a tool does", _any(
        rf"^(?:\S+ ){{1,3}}(?:{_TOOL_VERBS})s|can(?:not|'t)? (?:{_TOOL_VERBS})|lets (?:you|us|\w+s)",
        r"has (?:an? )?(?:\w+ ){0,2}(?:mode|option|command|setting|integration)|^with \S+(?=, )")),
    (Case.BELIEF, 2.5, "it is a maxim", _any(
        r"is (?:just |only |really )?(?:a|the) (?:form|kind|sign|symptom|feature|price|root|failure|habit) of",
        r"in the (?:long run|end)|(?:usually|rarely|always|never) (?:wins?|pays?|worth|lasts?)|deserves?",
        r"^(?:an? \w+ \w+ that|people|nobody|nothing|no one)|(?:is|are) \w+ed, not \w+ed",
        r"^(?:every )?\w+ (?:is an?|should be) \w+(?=\.?$)|(?:more|less) from \w+ing than")),
    (Case.WORLD, 2.75, "it is about a person", _any(
        r"works (?:at|for|from)|reports to|(?:head|director|vp) of|used to (?:run|work|lead|be)|joined|was born",
        r"(?:owns|leads|manages|heads|runs) (?:the|our)|(?:he|she) (?:is|was|has)|lives in (?-i:[A-Z])\w+")),
    (Case.TOOL, 1, "it says what a named thing does",
        r"^(?!(?:The|Our|My|This|That|It|He|She|\w+ing)\b)\S*[^s\s] [a-z]{3,}s"
        r"(?= (?!are|were|have|is|do|go|can|will|of))"),
    (Case.BELIEF, 2, "it makes a general judgement", _any(
        r"good|great|best|bad|virtue|worth|beauty|taste|craft|honest\w*|simplicity|clarity|the (?:enemy|point|key)")),
    (Case.WORLD, 1.5, "it is about people or business", _any(
        r"customers?|clients?|company|team|office|founded|based in|works (?:at|for|on)|leads|owns|reports to",
        r"ceo|cto|competitors?|suppliers?|market|revenue|budget|contract|headquarter\w*|employs|staff")),
    (Case.PROJECT, 3.5, "it sets a project's convention", _any(
        rf"(?:in|for|throughout|across) this (?:{_PROJECT})|(?:go|goes|belongs?) (?:in|under|into)|convention",
        r"(?:every|each|all|any) (?:new )?(?:pr|pull request|commit|migration|endpoint|component|change|test)s?",
        r"^new [\w ]{1,30} (?:needs?|gets?|requires?|must|should)")),
    (Case.DERIVABLE, 3, "it describes the repository", _any(
        r"(?:the|this) (?:repo|repository|codebase|project|test suite) (?:has|contains|is written|uses|depends)",
        r"(?:back|front)-?end is (?:written|built) (?:in|with)",
        r"^there (?:is|are) [\w ]{1,40} in the \S+ (?:folder|directory)",
        r"(?:merged|pushed|committed) [\w ]{1,40} (?:in)?to (?:main|master)")),
)  # fmt: skip
_LONGEST_READ = 600


def _opening_line(text: str) -> str:
    """The opening of a fact on one line, without emphasis or a leading "remember that"."""
    line = " ".join(text[:_LONGEST_READ].replace("’", "'").replace("**", "").split()).lstrip("-*> ")
    return re.sub(r"(?i)^(?:please )?(?:remember|note|keep in mind|fyi)(?: that | to |[:,] )", "", line)


def cues_in(text: str) -> Iterator[Cue]:
    line = _opening_line(text)
    command = command_in(line)
    for case, weight, reason, pattern in (*_ALWAYS, *(_IN_COMMANDS if command else _IN_STATEMENTS)):
        if match := re.search(pattern, line):
            # "Use the attached file" commands, but only for now.
            yield Cue(case, weight + 2.5 * bool(command and case is Case.ONE_OFF), f'{reason} ("{match[0][:32]}")')
    steps = count_commands(line)
    if command:
        yield Cue(Case.RULE, 3, f'it is a command ("{command}")')
    if steps >= 3 or (steps == 2 and " then " in line):
        yield Cue(Case.WORKFLOW, 4.5 if command else 3, "it lists steps")
    if recurrence := recurrence_in(line):
        is_fronted = line.startswith(recurrence) and command_in(without_schedule(line))
        asked = command or is_fronted or re.search(_any("i want|i'd like|should|must|needs?|remind\\w*|me"), line)
        yield Cue(Case.SCHEDULE, 7 if asked else 1.5, f'it recurs ("{recurrence}")')
    if command:
        return
    if closing := closing_command(line):
        yield Cue(Case.RULE, 3, f'it ends in a command ("{closing}")')
    code, describes = _CODE_NAME.search(line), re.search(_DESCRIBES_CODE, line)
    if code and describes:
        yield Cue(Case.DERIVABLE, 4.5, f'it describes code ("{code[0]}", "{describes[0]}")')
    elif code:
        yield Cue(Case.DERIVABLE, 1, f'it names code ("{code[0]}")')
    if line.isascii() or re.search(_any("the|is|are|has|of|and"), line):
        # Instructions and passing remarks nearly always have a speaker or a listener in them.
        is_impersonal = not (closing or code or re.search(_any("i|me|my|you|your|we|us|user|this|that|it"), line))
        yield Cue(Case.WORLD, 2 if is_impersonal else 1.5, "it states a fact")
        if re.search(r"(?<=[a-z,] )[A-Z][a-z]|\d", line):
            yield Cue(Case.WORLD, 0.75, "it gives a name or a figure")


_SURE_SCORE = 2.25
_SURE_MARGIN = 2
_NEIGHBOUR_SCORE = 50
_CASE_OF_ROLE = {Role.SKILL: Case.WORKFLOW, Role.AUTOMATION: Case.SCHEDULE, Role.INSTRUCTIONS: Case.PROJECT}
_GENERAL_UP_TO = {Case.RULE: 3, Case.WORLD: 2}


class Suggestion(NamedTuple):
    case: Case
    sure: bool
    """Of the layer."""
    reason: str
    paths: tuple[str, ...] = ()
    """Globs for the project's files that the fact names."""
    everywhere: bool = False


def suggest(snapshot: Snapshot, text: str, similar: Sequence[Match] = ()) -> Suggestion:
    return weigh(text, _workspace_cues(snapshot, text, similar))


def weigh(text: str, others: Iterable[Cue] = ()) -> Suggestion:
    """The text's own cues, with any that the workspace adds."""
    suggestion = _strongest([*cues_in(text), *others])
    if is_english(text):
        return suggestion
    return Suggestion(suggestion.case, False, "its wording may not be English, the one language that memtend reads")


def _strongest(found: Iterable[Cue]) -> Suggestion:
    cues = sorted(found, key=lambda cue: -cue.weight)
    if not cues:
        return Suggestion(Case.WORLD, False, "nothing in its wording points to a layer")

    def score(layer: Layer) -> float:
        """The strongest cue in full and the others by half, since cues of one layer overlap."""
        weights = [cue.weight for cue in cues if cue.case in CASES[layer]]
        return (sum(weights) + max(weights, default=0)) / 2

    best, second = sorted(Layer, key=score, reverse=True)[:2]
    own = [cue for cue in cues if cue.case in CASES[best]]
    leading = max(own, key=lambda cue: cue.weight - 1.25 * _is_general(cue))
    sure = score(best) >= _SURE_SCORE and score(best) - score(second) >= _SURE_MARGIN
    return Suggestion(leading.case, sure, leading.reason)


def _is_general(cue: Cue) -> bool:
    """Any command or statement gives these, so a more particular cue of the same layer outranks them."""
    return cue.weight <= _GENERAL_UP_TO.get(cue.case, 0)


def _workspace_cues(snapshot: Snapshot, text: str, similar: Sequence[Match]) -> Iterator[Cue]:
    for page in pages_named_in(snapshot, text)[:1]:
        if (case := case_of_page(page)) in (Case.TOOL, Case.WORLD):
            yield Cue(case, 1.75, f"the wiki has a page on {page.stem}")
    for match in similar[:1]:
        document = snapshot.documents[match.path]
        near = case_of_page(document) if document.role is Role.PAGE else _CASE_OF_ROLE.get(document.role)
        if near and match.score >= _NEIGHBOUR_SCORE:
            yield Cue(near, 1.5, f"it is like {document.label}")


_HOW_TO = lazy_pattern(r"[Hh]ow to|[Ww]hat to do|[Ss]teps?\b|rocedure|hecklist|[Ww]orkflow")
_ABOUT_CODE = lazy_pattern(r"```|`[^`\n]{0,80}(?:\(\)|_|/\w+\.\w)[^`\n]{0,80}`|\bPR #\d")


def _opening(memory: Document) -> str:
    return f"{memory.description.rstrip('.')}. {first_sentence(memory.body)}".lstrip(". ")


@remembered
def reading_of(memory: Document) -> Suggestion:
    return weigh(_opening(memory))


def is_world_knowledge(snapshot: Snapshot, memory: Document, *, is_short: bool) -> bool:
    if memory.type in PERSONAL_TYPES or memory.store.is_subagent or priority_of(snapshot, memory.path):
        return False
    if _is_reached_from_wiki(snapshot, memory) or likely_finished(snapshot, memory):
        return False
    if memory.type == "reference":
        return is_english(_opening(memory)) and not _is_recipe(memory)
    # Other memories are mostly working state, which decays, so they count only when short and plain.
    return is_short and reading_of(memory).sure and reading_of(memory).case.layer is Layer.WIKI


def _is_recipe(memory: Document) -> bool:
    """What tells an agent what to do, or is about the code, belongs with the agent that works on it."""
    if _HOW_TO.search(memory.description) or _ABOUT_CODE.search(f"{memory.description} {memory.body[:2000]}"):
        return True
    return bool(command_in(memory.description) or command_in(first_sentence(memory.body)))


def _is_reached_from_wiki(snapshot: Snapshot, memory: Document) -> bool:
    """Any harness can follow a page's link to a file in the project."""
    citers = cited_by(snapshot).get(memory.path, ()) if is_within(memory.path, snapshot.project.root) else ()
    return any(snapshot.documents[path].role is Role.PAGE for path in citers)
