"""Whether two texts speak to one agent about one case. Only then can they repeat or contradict each other."""

from enum import IntEnum
from typing import NamedTuple

from memtend_engine.instructions.audience import readers_of
from memtend_engine.matching.passages import Passage, are_read_apart, holds_entries, labels_above
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot, is_within, relative
from memtend_engine.text.patterns import stage_of
from memtend_engine.text.terms import terms

# A heading made of these words says what kind of text follows, and not when it holds.
_GENERIC = frozenset(
    terms(
        "rules learned learnings lessons notes general misc miscellaneous important critical key core guidelines "
        "conventions instructions principles preferences patterns memory memories project overview summary tips "
        "gotchas pitfalls reminders remember things additional extra new recent added basics facts context "
        "working agreements best practices standards policy workflow quick reference feedback user decisions "
        "hard golden ground house global common mandatory apply know details todo active current "
        "regeln hinweise allgemein regles notas reglas regras geral"
    )
) | {"правил", "заметк", "общ", "规则", "注意", "意事", "事项", "ルー", "ール", "규칙"}
_SETTING = lazy_pattern(
    r"\b(?:staging|prod(?=uction\b|\b)|dev(?=elopment (?:env|server|mode))|local(?=ly\b|\b)|ci\b|windows|linux|macos|"
    r"android|ios\b|(?:front|back)-?end|(?:phase|stage|step|tier|level|mode) (?:\d+|[a-z])\b)"
)
_CONDITION = lazy_pattern(r"^\W*(?:when|while|if|unless|during|for|on|in|only)\b|\b(?:only|phase|mode)\b|\w/(?:\s|`|$)")
_MENTION = lazy_pattern(r"(?<![\w.])@([\w-]+)(?![\w./])")
_EVERY_FILE = ("", "**", "**/*")


class Scope(IntEnum):
    """How two statements stand to each other, from the least in common to the most."""

    APART = 0
    """No agent loads both, or one is for a special case and may be an exception to the other."""
    OTHER_TOPICS = 1
    """Each stands under a heading of its own, which may or may not name a case."""
    ONE_TOPIC = 2
    """One stands under a heading that the other does not mention."""
    SAME = 3


class _Context(NamedTuple):
    settings: frozenset[str]
    """Environments, platforms and numbered stages."""
    conditions: frozenset[str]
    """The terms of the headings that name a case or a role."""
    topic: frozenset[str]
    reach: tuple[str, str]
    """The folder and the file patterns that the file is limited to."""
    mentions: frozenset[str]
    """The terms of the statement, and of all that introduces it."""


def file_patterns(document: Document) -> str:
    """The files that a rule is limited to, as its header gives them. Empty if it is for all."""
    header = document.header
    if document.role is not Role.INSTRUCTIONS or header.get("alwaysApply").lower() == "true":
        return ""
    return next((value for key in ("paths", "globs", "applyTo") if (value := header.get(key)) not in _EVERY_FILE), "")


def _is_main_file(document: Document) -> bool:
    """Such as CLAUDE.md or AGENTS.override.md, as against one of many rule files."""
    return document.file_name.partition(".")[0].isupper()


def _home(snapshot: Snapshot, document: Document) -> str:
    """The folder of the project in which an agent loads the file: `web/` for `web/.claude/memory/a.md`."""
    root = snapshot.project.root
    if not is_within(document.path, root):
        return ""
    folder = relative(document.path, root).rpartition("/")[0]
    outer, dotted, _ = f"/{folder}".partition("/.")
    is_own_folder = dotted or (document.role is Role.INSTRUCTIONS and _is_main_file(document))
    return f"{outer[1:]}/" if is_own_folder and outer[1:] else ""


def why_apart(snapshot: Snapshot, a: Document, b: Document) -> str | None:
    """Why no agent loads both files, or None if one does."""
    if are_read_apart(a, b):
        return f"kept by two agents, {a.store.agent} and {b.store.agent}"
    if a.folder == b.folder and a.role is not Role.INSTRUCTIONS:
        return None
    outer, inner = sorted((_home(snapshot, a), _home(snapshot, b)), key=len)
    # Instructions reach into subfolders, and load on entering one. Each folder's memories are its own.
    if outer != inner and not (inner.startswith(outer) and Role.INSTRUCTIONS in (a.role, b.role)):
        return f"kept for two folders, {outer or 'the top one'} and {inner}"
    if a.role is b.role is Role.INSTRUCTIONS and a is not b:
        if file_patterns(a) and file_patterns(b) and file_patterns(a) != file_patterns(b):
            return "rules for different files"
        ours, theirs = readers_of(snapshot, a), readers_of(snapshot, b)
        if ours and theirs and set(ours).isdisjoint(theirs):
            return f"read by two tools, {ours[0]} and {theirs[0]}"
    return None


def _context(snapshot: Snapshot, statement: Passage) -> _Context:
    document = snapshot.documents[statement.about]
    above = labels_above(document, statement.line) if statement.path == statement.about else []
    if document.role is Role.INSTRUCTIONS and not _is_main_file(document):
        # A rule file's title names its subject, whereas that of CLAUDE.md names the project.
        above = [*(section.title for section in document.sections[:1] if section.level == 1), *above]
    labels = [label.lower() for label in above if not stage_of(label)]
    cases = [*filter(_CONDITION.search, labels), *_MENTION.findall(" ".join(labels))]
    is_one_text = document.role is not Role.INSTRUCTIONS and not holds_entries(document)
    title = f"{document.stem.replace('_', ' ')} {document.description}" if is_one_text else ""
    everything = "\n".join((*labels, title, statement.text)).lower()
    return _Context(
        frozenset(_SETTING.findall(everything)),
        frozenset(terms(" ".join(cases))) - _GENERIC,
        frozenset(terms(" ".join(labels))) - _GENERIC,
        (_home(snapshot, document), file_patterns(document)),
        frozenset(terms(f"{everything} {document.store.agent or ''}")),
    )


def scope_of(snapshot: Snapshot, one: Passage, other: Passage) -> Scope:
    a, b = snapshot.documents[one.about], snapshot.documents[other.about]
    if why_apart(snapshot, a, b):
        return Scope.APART
    ours, theirs = _context(snapshot, one), _context(snapshot, other)
    sides = ((ours, theirs), (theirs, ours))
    if (
        ours.reach != theirs.reach
        or ours.settings != theirs.settings
        or any(x.conditions - y.mentions for x, y in sides)
    ):
        return Scope.APART
    if all(x.topic - y.mentions for x, y in sides):
        return Scope.OTHER_TOPICS
    return Scope.ONE_TOPIC if any(x.topic and x.topic.isdisjoint(y.mentions) for x, y in sides) else Scope.SAME


def have_own_subjects(snapshot: Snapshot, one: Passage, other: Passage) -> bool:
    """Whether each is in a memory about another thing: "the timeout" of billing is not that of search."""
    a, b = snapshot.documents[one.about], snapshot.documents[other.about]
    if any(holds_entries(document) or document.role is Role.INSTRUCTIONS for document in (a, b)):
        return False
    if a.description == one.text or b.description == other.text:
        return False
    ours, theirs = (frozenset(terms(document.description or document.stem)) - _GENERIC for document in (a, b))
    if not (ours - _context(snapshot, other).mentions and theirs - _context(snapshot, one).mentions):
        return False
    are_siblings = bool(ours & theirs) and len(ours - theirs) == len(theirs - ours) == 1
    return are_siblings or (ours | theirs).isdisjoint(terms(one.text))
