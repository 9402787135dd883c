from collections.abc import Iterator

from memtend_engine.findings import Finding, Former, Need, Rule, Severity, identified, is_dismissed
from memtend_engine.instructions.load import entry_cost, index_load
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.finished import Finished, likely_finished
from memtend_engine.reading.status import Status, status_of
from memtend_engine.store.index_entries import entries, indexed
from memtend_engine.store.memory_edits import putting_away
from memtend_engine.text.words import quoted


def check(snapshot: Snapshot) -> Iterator[Finding]:
    found, kept = _findings(snapshot), dismissed_as_finished(snapshot)
    cost = _cost(snapshot, [snapshot.documents[finding.path] for finding in found if finding.path not in kept])
    cause = f"Notes on finished work take {cost}" if cost else "Memories only record finished work"
    return (finding._replace(cause=cause) for finding in found)


def dismissed_as_finished(snapshot: Snapshot) -> set[str]:
    """The memories that look finished, and that the user has chosen to keep."""
    return {finding.path for finding in identified(snapshot, _findings(snapshot)) if is_dismissed(snapshot, finding)}


@remembered
def _findings(snapshot: Snapshot) -> list[Finding]:
    memories = (m for m in snapshot.with_role(Role.MEMORY) if not _is_dealt_with(snapshot, m))
    return [_finding(snapshot, over) for memory in memories if (over := likely_finished(snapshot, memory))]


def _finding(snapshot: Snapshot, finished: Finished) -> Finding:
    memory = finished.memory
    share = _cost(snapshot, [memory])
    return Finding(
        memory.path,
        1,
        memory.file_name,
        f"It records finished work ({'; '.join(finished.reasons[:2])})" + (f" and takes {share}" if share else ""),
        tuple(sorted(putting_away(snapshot, memory), key=lambda fix: fix.kind != "archive")),
        severity=RULE.severity,
        about=memory.body,
        weight=finished.score / 2,
        view="sweep",
        quote=memory.description,
        proof=_proof(finished),
        formerly=(Former("aged", memory.path, memory.file_name, memory.body),),
        rule=RULE.name,
    )


def _is_dealt_with(snapshot: Snapshot, memory: Document) -> bool:
    """A log that has left the index costs nothing, and a superseded memory has its own rule."""
    status = status_of(snapshot, memory)
    return status is Status.SUPERSEDED or (status is Status.RECORD and memory.path not in indexed(snapshot))


def _cost(snapshot: Snapshot, memories: list[Document]) -> str:
    """Their lines as a share of all the text of the indexes that list them."""
    units = {memory: entry_cost(snapshot, memory.path).units for memory in memories}
    indexes = {entries(snapshot)[memory.path].index_path for memory in memories if units[memory]}
    whole = sum(index_load(snapshot.documents[index], snapshot.settings).units for index in indexes)
    if not whole:
        return ""
    percent = min(100, round(100 * sum(units.values()) / whole))
    return f"{percent or 'under 1'}% of " + ("the index's text" if len(indexes) == 1 else f"{len(indexes)} indexes")


def _proof(finished: Finished) -> tuple[str, ...]:
    signs = f"The signs: {'; '.join(finished.reasons)}."
    return (signs, *(f"Line {n} may be a lesson worth keeping: {quoted(text)}" for n, text in finished.lessons[:1]))


RULE: Rule = Rule(
    "finished-work",
    Severity.NOTE,
    harm=45,
    summary="A memory only records work that is over",
    why="Git already records it. Its index line is read at every start, and crowds out what still matters.",
    check=check,
    needs=(Need.CONFIRMATIONS, Need.MILESTONES, Need.REPOSITORY),
)
