"""The files, names, tasks and versions that a document cites, and how the repository judges each."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Snapshot, StoreKind, is_within
from memtend_engine.model.repository import Definition, Presence, Repository
from memtend_engine.reading.status import is_live
from memtend_engine.text.cues import cue_offsets
from memtend_engine.text.mentions import Mention, MentionKind, find_mentions, same_value
from memtend_engine.text.trees import drawn_paths

CitedState = Literal["verified", "gone", "unknown"]


class Cited(NamedTuple):
    subject: str
    line: int
    state: CitedState


@kept
def mentions(document: Document) -> list[Mention]:
    return find_mentions(document.text, document.code)


@kept
def drawn(document: Document) -> list[Mention]:
    """The branches of its directory trees, but for those that are mentions as they stand."""
    text = document.text
    fences = (span for span in document.code if span.kind == "fence") if "─" in text or "-- " in text else ()
    branches = [branch for start, end, _ in fences for branch in drawn_paths(text, start, end)]
    taken = {mention.start for mention in mentions(document)} if branches else ()
    return [branch for branch in branches if branch.start not in taken]


def repository_of(snapshot: Snapshot) -> Repository:
    """One that knows nothing, without git or before the slow evidence is in."""
    return snapshot.evidence(Repository) or Repository()


def is_about_project(snapshot: Snapshot, document: Document) -> bool:
    """The user's own files load in every project, so this one's history says nothing about them."""
    if document.store.kind is StoreKind.FACTS and not document.store.is_subagent:
        return True
    return is_within(document.path, snapshot.project.root)


def contradicting(repository: Repository, mention: Mention) -> Definition | None:
    """The code's definition, if it has just one value and that is not the one quoted."""
    defined = repository.values.get(mention.name, ())
    if not defined or not all(d.value and same_value(d.value, defined[0].value) for d in defined):
        return None
    return None if same_value(defined[0].value, mention.value) else defined[0]


def _state(repository: Repository, document: Document, mention: Mention) -> CitedState:
    if mention.kind is MentionKind.PATH:
        fact = repository.path_fact(document.folder, mention.name)
        return "verified" if fact.exists else "gone" if fact.presence is Presence.GONE else "unknown"
    if mention.name in repository.lost:
        return "gone"
    if mention.kind is MentionKind.SYMBOL:
        return "verified" if mention.name in repository.symbols else "unknown"
    if any(same_value(d.value, mention.value) for d in repository.values.get(mention.name, ())):
        return "verified"
    return "gone" if contradicting(repository, mention) else "unknown"


def cited_things(snapshot: Snapshot, document: Document) -> list[Cited]:
    """Each thing once, in order. What a draft newly cites is unknown until it is saved. A record claims nothing."""
    if not is_live(snapshot, document):
        return []
    repository = repository_of(snapshot) if is_about_project(snapshot, document) else Repository()
    found: dict[str, Cited] = {}
    line, at = 1, 0
    for mention in mentions(document):
        line, at = line + document.text.count("\n", at, mention.start), mention.start
        subject = f"{mention.name} = {mention.value}" if mention.kind is MentionKind.VALUE else mention.name
        if subject not in found:
            found[subject] = Cited(subject, line, _state(repository, document, mention))
    return list(found.values())


def speaks_of_project(snapshot: Snapshot, document: Document) -> bool:
    """Whether it speaks of this project as it is today. Nothing is looked up for the others."""
    return is_about_project(snapshot, document) and is_live(snapshot, document)


@remembered
def about_project(snapshot: Snapshot) -> list[Document]:
    return [d for d in snapshot.documents.values() if speaks_of_project(snapshot, d)]


@remembered
def citing(snapshot: Snapshot) -> list[Document]:
    """Those of them that cite something."""
    return [d for d in about_project(snapshot) if mentions(d) or drawn(d)]


@remembered
def citing_paths(snapshot: Snapshot) -> list[Document]:
    naming = (
        d for d in snapshot.documents.values() if any(m.kind is MentionKind.PATH for m in mentions(d)) or drawn(d)
    )
    return [document for document in naming if speaks_of_project(snapshot, document)]


_OPTIONS = r"(?: (?:(?:--filter|--prefix|--workspace|--cwd|--dir|-[CFw])[ =]\S+|--silent|-s|-r|-j\d*|[A-Z_]+=\S*))*"
_RUNNER = (
    rf"(?P<npm>(?:npm|pnpm|yarn|bun){_OPTIONS} run(?:-script)?|npm(?= (?:test|start)\b))|(?P<loose>pnpm|yarn)"
    r"|(?P<make>make)|(?P<just>just)|(?P<task>task)|(?P<deno>deno task)|(?P<composer>composer run(?:-script)?)"
)
_COMMAND = lazy_pattern(
    rf"(?m)(?:^|[`;&|(]|\$ )[ \t]*(?:[A-Z_]++=\S{{0,200}}+ ){{0,9}}(?:{_RUNNER}){_OPTIONS} "
    r"(?P<name>[A-Za-z]\w*(?:[:-]\w+)*)(?=[\s`;&|)]|$)"
)
_RUNNER_CUES = ("npm ", "yarn ", "bun ", "make ", "just ", "task ", "composer ")
_BUILT_IN = """add audit bin cache config create dedupe deploy dlx env exec fetch import info init install link list ls
    outdated pack patch prune publish rebuild remove run setup store unlink up update upgrade version why""".split()


class Command(NamedTuple):
    """`family` names the runner. `may_be_program` is for `yarn jest`, which needs no script of that name."""

    mention: Mention
    family: str
    written: str
    may_be_program: bool


@kept
def commands(document: Document) -> list[Command]:
    """In code spans and fences only: in prose, "make" and "just" are ordinary words."""
    return list(_commands_in(document))


def _commands_in(document: Document) -> Iterator[Command]:
    for start, end, kind in document.code:
        code = document.text[start:end]
        for match in _COMMAND.finditer(code) if kind != "comment" and cue_offsets(code, _RUNNER_CUES) else ():
            runner = next(group for group, text in match.groupdict().items() if text)
            is_loose = runner == "loose"
            if not (is_loose and match["name"] in _BUILT_IN):
                mention = Mention(MentionKind.COMMAND, match["name"], start + match.start("name"), kind == "fence")
                yield Command(mention, "npm" if is_loose else runner, code[match.start(runner) : match.end()], is_loose)


# With a package's name, it may install a tool, or be advice for the project's users.
_INSTALL = lazy_pattern(
    r"(?m)\b(?:npm (?:ci|i)|(?:npm|pnpm|yarn|bun|poetry|pipenv) install|uv sync)(?=(?: --[\w-]+)* *(?:[`;&#]|$))"
)


@kept
def installs(document: Document) -> list[Mention]:
    """The commands that fetch all of a project's dependencies."""
    return [
        Mention(MentionKind.COMMAND, match[0], match.start(), kind == "fence")
        for start, end, kind in document.code
        for match in (_INSTALL.finditer(document.text, start, end) if kind != "comment" else ())
    ]


# An open range, as in "18+" or "3.9 or later", stays true when the pin moves on.
_NUMBER = lazy_pattern(
    r"([0-9](?<=[ @=`*v].)[0-9]*(?:\.[0-9]+){0,3})"
    r"(?![\w+%/–]|[.,-]\d|\.x?\+|\.x or|[`*]* (?:or|and (?:up|later|above)))"
)
_LINKING = ("version", "is", "pinned", "locked", "fixed", "to", "at")
_NAME_BEFORE = lazy_pattern(
    r"(?<![\w.-])([A-Za-z][\w.-]{1,40}?)(?:[`*:|]| )*+"
    rf"(?:(?:(?:{'|'.join(_LINKING)})(?:[`*:]| )++)*v?|@|==)$"
)
_REACH = 60


@kept
def versions(document: Document) -> list[Mention]:
    """A bare whole number counts only after a capital, as in "Node 20"."""
    text, found = document.text.replace("\u00a0", " "), []
    blocks = [span for span in document.code if span.kind != "inline"]
    for number in _NUMBER.finditer(text):
        at = number.start(1)
        if "." not in number[1] and text[max(0, at - _REACH) : at].islower():
            continue
        tool = _NAME_BEFORE.search(text, max(0, at - _REACH), at)
        if not tool or tool[1] in _LINKING or tool.end(1) == at or not ("." in number[1] or tool[1][0].isupper()):
            continue
        if not any(span.start <= at < span.end for span in blocks):
            found.append(Mention(MentionKind.VERSION, tool[1], tool.start(1), False, number[1], at))
    return found
