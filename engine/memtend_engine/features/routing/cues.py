"""What the form of a sentence says about where it belongs. English only."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.features.routing.filing import Case
from memtend_engine.features.routing.imperatives import closing_command, command_in, count_commands
from memtend_engine.features.routing.schedule import recurrence_in, without_schedule
from memtend_engine.memo import lazy_pattern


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
        r"(?:we|team|board|they) (?:have |has )?(?:dropped|switched|moved|adopted|abandoned|migrated|kept|stayed)",
        r"(?:was|were|is) (?:dropped|shelved|postponed|approved|cancell?ed|abandoned)|in favou?r of|won out",
        r"^(?:dropped|switched|adopted|abandoned|retired|replaced|standardi[sz]ed)",
        r"(?:was|were|is) settled|signed off",
        r"we(?:'re| are|'ll| will)? (?:not |no longer )?(?:stay|stick|keep|go|standardi[sz])(?:e|ing)? (?:on|with)",
        r"we(?:'ve| have)? (?:stopped|replaced|retired|declined|committed to|turned down|gave up|ended up|concluded)")),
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
    (Case.RULE, 2, "it states an obligation", _any("should|shouldn't|ought")),
    (Case.RULE, 2, "it is a harness setting", _any(r"mcp|(?:pre|post)-?tool-?use|(?:a|the|stop|start) hook")),
    (Case.WORKFLOW, 4.5, "it lists steps", _any(
        r"1[.)] .{1,300} 2[.)] \w+|step (?:1|one)|first\b.{3,300}\b(?:then|next|finally)",
        r"(?:procedure|workflow|checklist|routine|playbook|runbook|recipe|steps|process) (?:for|to|is|are|goes)",
        r"(?:a|reusable|new) skill|\w+ing\b[^,]{1,80}, \w+ing\b[^,]{1,80}(?:,| and) (?:and )?\w+ing")),
    (Case.DERIVABLE, 5, "git records it", _any(
        r"commit (?=[a-f]*\d)[0-9a-f]{6,40}|git (?:log|history|blame) (?:shows|says|has)",
        r"(?:last|latest|previous|recent|yesterday's) (?:commit|merge)|(?:pr|pull request) #?\d+ \w+ed",
        r"(?:was|were) (?:renamed|added|merged|committed|removed|last \w+) (?:\w+ ){0,4}(?:commit|pr|main|branch)")),
    (Case.DERIVABLE, 5, "a file in the repository says it", _any(
        rf"(?:{_PROJECT_FILE}) (?:file )?(?:already |also )?(?:says|lists|explains|shows|pins|declares|defines|sets"
        r"|documents|describes|has|contains|mentions|specifies|states|covers|runs|uses|includes|builds|exposes)",
        rf"(?:listed|documented|described|pinned|declared|defined|according) (?:in|to) (?:the )?(?:{_PROJECT_FILE})")),
)  # fmt: skip
_IN_COMMANDS = (
    (Case.PROJECT, 3, "it is about one project", _any(
        rf"(?:this|the \w+|our) (?:{_PROJECT})|when working (?:on|in)|here",
        r"^(?:in|for|within|inside) (?:the [\w -]+|\S+/\S*)(?=,)")),
    (Case.PROJECT, 2.5, "it names a part of the code or its tooling", _any(_TOOLING, _CODE_PATH)),
    (Case.ONE_OFF, 2.5, "it corrects the last turn", r"(?i) instead[.!]?$"),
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
    (Case.TOOL, 2, "it opens with a program's name",
        r"^(?:[a-z][\w.+-]*|[A-Z][a-z]+[A-Z]\w*) (?=.*\.$)(?:will|can|\w+s) "),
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
