import re
from collections.abc import Iterator
from functools import partial

from memtend_engine.features.routing.filing import Case, Layer
from memtend_engine.features.routing.imperatives import command_in, is_english
from memtend_engine.features.routing.layout import wiki_of
from memtend_engine.features.routing.suggestion import Suggestion, weigh
from memtend_engine.harnesses import harness_named
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Edits, Finding, Intent, Role, Rule, Severity, Snapshot, is_within
from memtend_engine.store.archive import archiving
from memtend_engine.store.entries import priority_of
from memtend_engine.store.finished import likely_finished
from memtend_engine.store.memory_edits import deletion
from memtend_engine.store.resolver import cited_by
from memtend_engine.store.status import is_live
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
        if _is_one_off(memory) and is_live(snapshot, memory):
            message = "it is about one past conversation, yet every later session may read it"
            fixes = (deletion(memory.path), archiving([memory.path]))
            yield _finding(memory, message, fixes, f"It is short, and {_reading(memory).reason}.")
        elif has_wiki and memory.store.harness and _is_world_knowledge(snapshot, memory) and is_live(snapshot, memory):
            reader = harness_named(memory.store.harness).title
            message = f"only {reader} sees this knowledge; in the wiki, every agent could"
            move = Intent("Move it to the wiki", partial(_to_wiki, path=memory.path), kind="route")
            proof = "It states a fact and gives no order, and no wiki page links to it."
            finding = _finding(memory, message, (move,), proof)
            yield finding._replace(cause=f"memories hold knowledge that only {reader} sees, and the wiki could share")


def _finding(memory: Document, message: str, fixes: tuple[Intent, ...], proof: str) -> Finding:
    quote = memory.description or first_sentence(memory.body)
    return Finding(
        memory.path, memory.body_line, memory.stem, message, fixes, about=memory.body, quote=quote, proof=(proof,)
    )


def _opening(memory: Document) -> str:
    return f"{memory.description.rstrip('.')}. {first_sentence(memory.body)}".lstrip(". ")


@remembered
def _reading(memory: Document) -> Suggestion:
    return weigh(_opening(memory))


def _is_one_off(memory: Document) -> bool:
    if len(memory.text) - memory.header.end > _LONGEST_REMARK or not _MOMENT.search(memory.text.lower()):
        return False
    return _reading(memory).sure and _reading(memory).case is Case.ONE_OFF


def _is_world_knowledge(snapshot: Snapshot, memory: Document) -> bool:
    if memory.type in _WORKING_MEMORY or memory.store.is_subagent or priority_of(snapshot, memory.path):
        return False
    if _is_reached_from_wiki(snapshot, memory) or likely_finished(snapshot, memory):
        return False
    if memory.type == "reference":
        return is_english(_opening(memory)) and not _is_recipe(memory)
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
