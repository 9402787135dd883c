from collections.abc import Iterator
from functools import partial

from memtend_engine.findings import Finding, Need, Rule, Severity
from memtend_engine.harnesses import harness_named
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import is_live
from memtend_engine.store.customs import wiki_of
from memtend_engine.text.sentences import first_sentence

# A long memory that mentions "this session" has something else to say as well.
_LONGEST_REMARK = 300
_MOMENT = lazy_pattern(r"this (?:conversation|chat|turn)|right now|just (?:attached|pasted)|currently (?:discuss|look)")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    has_wiki = wiki_of(snapshot) is not None
    for memory in snapshot.with_role(Role.MEMORY):
        is_short = len(memory.text) - memory.header.end <= _LONGEST_REMARK
        may_be_one_off = is_short and _MOMENT.search(memory.text.lower())
        harness = memory.store.harness if has_wiki else None
        if not (may_be_one_off or harness) or not is_live(snapshot, memory):
            continue
        from memtend_engine.features.routing.filing import Case
        from memtend_engine.features.routing.suggestion import is_world_knowledge, reading_of

        if may_be_one_off and (reading := reading_of(memory)).sure and reading.case is Case.ONE_OFF:
            yield _one_off(memory, reading.reason)
        elif harness and is_world_knowledge(snapshot, memory, is_short=is_short):
            yield _unshared(memory, harness_named(harness).title)


def _one_off(memory: Document, reason: str) -> Finding:
    from memtend_engine.store.archive import archiving
    from memtend_engine.store.memory_edits import deletion

    message = "it is about one past conversation, yet every later session may read it"
    return _finding(memory, message, (deletion(memory.path), archiving([memory.path])), f"It is short, and {reason}.")


def _unshared(memory: Document, reader: str) -> Finding:
    message = f"only {reader} sees this knowledge; in the wiki, every agent could"
    move = Intent("Move it to the wiki", partial(_to_wiki, path=memory.path), kind="route")
    finding = _finding(memory, message, (move,), "It states a fact and gives no order, and no wiki page links to it.")
    return finding._replace(cause=f"memories hold knowledge that only {reader} sees, and the wiki could share")


def _finding(memory: Document, message: str, fixes: tuple[Intent, ...], proof: str) -> Finding:
    quote = memory.description or first_sentence(memory.body)
    return Finding(
        memory.path, memory.body_line, memory.stem, message, fixes, about=memory.body, quote=quote, proof=(proof,)
    )


def _to_wiki(edits: Edits, path: str) -> None:
    from memtend_engine.features.routing.file_fact import file_fact
    from memtend_engine.features.routing.filing import Case, Layer
    from memtend_engine.features.routing.suggestion import reading_of
    from memtend_engine.features.routing.withdraw import whole_fact

    memory = edits.document(path)
    reading = reading_of(memory)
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
    needs=(Need.CONFIG_FILES, Need.CONFIRMATIONS, Need.MILESTONES, Need.REPOSITORY),
)
