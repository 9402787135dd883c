"""Which memories belong in another layer: remarks on one conversation, and knowledge that a wiki could share."""

from memtend_engine.features.routing.filing import Layer
from memtend_engine.features.routing.imperatives import command_in, is_english
from memtend_engine.features.routing.suggestion import Suggestion, weigh
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, is_within
from memtend_engine.reading.finished import likely_finished
from memtend_engine.reading.records import PERSONAL_TYPES
from memtend_engine.store.index_entries import priority_of
from memtend_engine.store.resolving import cited_by
from memtend_engine.text.sentences import first_sentence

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
