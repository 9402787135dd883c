import re
from collections.abc import Iterator

from memtend_engine.analysis.layout import wiki_of
from memtend_engine.analysis.route_cues import cues_in
from memtend_engine.analysis.suggestion import Suggestion, weigh
from memtend_engine.analysis.superseded import is_superseded
from memtend_engine.findings import Finding, Rule, Severity
from memtend_engine.formats.words import first_sentence
from memtend_engine.memo import remembered
from memtend_engine.model.document import Document, Role
from memtend_engine.model.route import Case, Layer
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.plans.edits import Edits, Intent
from memtend_engine.plans.memory import deletion

# A long memory that mentions "this session" has something else to say as well.
_LONGEST_ONE_OFF = 300
_MOMENT = re.compile(r"this (?:conversation|chat|turn)|right now|just (?:attached|pasted)|currently (?:discuss|look)")
_WORKING_MEMORY = ("feedback", "user")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    has_wiki = wiki_of(snapshot) is not None
    for memory in snapshot.with_role(Role.MEMORY):
        if _is_one_off(memory):
            message = f"it mattered to one conversation only: {_reading(memory).reason}"
            yield Finding(
                memory.path, memory.body_line, memory.stem, message, (deletion(memory.path),), about=memory.body
            )
        elif has_wiki and memory.store.harness and _is_world_knowledge(memory) and not is_superseded(snapshot, memory):
            yield Finding(
                memory.path,
                memory.body_line,
                memory.stem,
                "world knowledge that only one harness can see; the wiki is shared",
                (_moving(memory.path, _reading(memory).case),),
                about=memory.body,
                cause="memories hold world knowledge outside the wiki",
            )


@remembered
def _reading(memory: Document) -> Suggestion:
    return weigh(cues_in(f"{memory.description.rstrip('.')}. {first_sentence(memory.body)}".lstrip(". ")))


def _is_one_off(memory: Document) -> bool:
    if len(memory.text) - memory.header.end > _LONGEST_ONE_OFF or not _MOMENT.search(memory.text.lower()):
        return False
    return _reading(memory).sure and _reading(memory).case is Case.ONE_OFF


def _is_world_knowledge(memory: Document) -> bool:
    """A project memory is the working state, which decays; only its decisions last."""
    if memory.type in _WORKING_MEMORY or "/agent-memory" in memory.path:
        return False
    reading = _reading(memory)
    if memory.type == "project":
        return reading.sure and reading.case is Case.DECISION
    return reading.case.layer is Layer.WIKI and (reading.sure or memory.type == "reference")


def _moving(path: str, case: Case) -> Intent:
    def edit(edits: Edits) -> None:
        from memtend_engine.plans.route import file_fact
        from memtend_engine.plans.withdraw import whole_fact

        file_fact(edits, whole_fact(edits.snapshot, edits.document(path))._replace(case=case))

    return Intent("Move it to the wiki", edit)


RULE = Rule(
    "misrouted",
    Severity.NOTE,
    harm=30,
    summary="A fact sits in the wrong layer",
    why="What only one harness remembers is lost to the others, and a passing remark misleads every later session.",
    check=check,
    convention=True,
)
