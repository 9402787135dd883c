import re
from collections.abc import Iterator
from functools import partial

from memtend_engine.features.routing.cues import cues_in
from memtend_engine.features.routing.filing import Case, Layer
from memtend_engine.features.routing.imperatives import command_in
from memtend_engine.features.routing.layout import wiki_of
from memtend_engine.features.routing.suggestion import Suggestion, weigh
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Edits, Finding, Intent, Role, Rule, Severity, Snapshot, is_within
from memtend_engine.store.entries import priority_of
from memtend_engine.store.memory_edits import deletion
from memtend_engine.store.resolver import cited_by
from memtend_engine.store.status import is_retired
from memtend_engine.text.sentences import first_sentence

# A long memory that mentions "this session" has something else to say as well.
_LONGEST_REMARK = 300
_MOMENT = re.compile(r"this (?:conversation|chat|turn)|right now|just (?:attached|pasted)|currently (?:discuss|look)")
_HOW_TO = re.compile(r"[Hh]ow to|[Ww]hat to do|[Ss]teps?\b|rocedure|hecklist|[Ww]orkflow")
_ABOUT_CODE = re.compile(r"```|`[^`\n]{0,80}(?:\(\)|_|/\w+\.\w)[^`\n]{0,80}`|\bPR #\d")
_WORKING_MEMORY = ("feedback", "user")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    has_wiki = wiki_of(snapshot) is not None
    for memory in snapshot.with_role(Role.MEMORY):
        if _is_one_off(memory):
            message = f"it mattered to one conversation only: {_reading(memory).reason}"
            yield Finding(
                memory.path, memory.body_line, memory.stem, message, (deletion(memory.path),), about=memory.body
            )
        elif has_wiki and memory.store.harness and _is_world_knowledge(snapshot, memory):
            if is_retired(snapshot, memory):
                continue
            yield Finding(
                memory.path,
                memory.body_line,
                memory.stem,
                "world knowledge that only one harness can see; the wiki is shared",
                (Intent("Move it to the wiki", partial(_to_wiki, path=memory.path)),),
                about=memory.body,
                cause="memories hold world knowledge outside the wiki",
            )


@remembered
def _reading(memory: Document) -> Suggestion:
    return weigh(cues_in(f"{memory.description.rstrip('.')}. {first_sentence(memory.body)}".lstrip(". ")))


def _is_one_off(memory: Document) -> bool:
    if len(memory.text) - memory.header.end > _LONGEST_REMARK or not _MOMENT.search(memory.text.lower()):
        return False
    return _reading(memory).sure and _reading(memory).case is Case.ONE_OFF


def _is_world_knowledge(snapshot: Snapshot, memory: Document) -> bool:
    if memory.type in _WORKING_MEMORY or memory.store.is_subagent or priority_of(snapshot, memory.path):
        return False
    if _is_reached_from_wiki(snapshot, memory):
        return False
    if memory.type == "reference":
        return not _is_recipe(memory)
    # Other memories are mostly working state, which decays, so they count only when short and plain.
    is_short = len(memory.text) - memory.header.end <= _LONGEST_REMARK
    return is_short and _reading(memory).sure and _reading(memory).case.layer is Layer.WIKI


def _is_recipe(memory: Document) -> bool:
    """What tells an agent what to do, or is about the code, belongs with the agent that works on it."""
    if _HOW_TO.search(memory.description) or _ABOUT_CODE.search(f"{memory.description} {memory.body[:2000]}"):
        return True
    return bool(command_in(memory.description) or command_in(first_sentence(memory.body)))


def _is_reached_from_wiki(snapshot: Snapshot, memory: Document) -> bool:
    """Any harness can follow a page's link to a file in the project."""
    citers = cited_by(snapshot).get(memory.path, ()) if is_within(memory.path, snapshot.project.root) else ()
    return any(snapshot.documents[path].role is Role.PAGE for path in citers)


def _to_wiki(edits: Edits, path: str) -> None:
    from memtend_engine.features.routing.file_fact import file_fact
    from memtend_engine.features.routing.withdraw import whole_fact

    memory = edits.document(path)
    reading = _reading(memory)
    case = reading.case if reading.sure and reading.case.layer is Layer.WIKI else Case.WORLD
    file_fact(edits, whole_fact(edits.snapshot, memory)._replace(case=case))


RULE = Rule(
    "misrouted",
    Severity.NOTE,
    harm=30,
    summary="A fact sits in the wrong layer",
    why="What only one harness remembers is lost to the others, and a passing remark misleads every later session.",
    check=check,
    convention=True,
)
