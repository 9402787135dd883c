from collections.abc import Iterator

from memtend_engine.features.links.dead_ends import Dangling, dangling
from memtend_engine.features.links.edits import fixes_for
from memtend_engine.findings import Finding, Former, Need, Place, Rule, Severity
from memtend_engine.instructions.ownership import framework_lines
from memtend_engine.model import Role, Snapshot
from memtend_engine.reading.status import Status, status_of
from memtend_engine.store.repairs import leaves_checkout, told
from memtend_engine.store.resolving import candidate_paths


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for item in dangling(snapshot):
        status = status_of(snapshot, item.source)
        # What is not today's own text is not worth mending, unless that takes no thought.
        if item.is_wish or not (status is Status.LIVE or (status is Status.RECORD and item.meant)):
            continue
        source, link, meant = item.source, item.link, item.meant
        message, cause, proof = _explained(snapshot, item)
        is_by_name = link.kind != "markdown"
        is_foreign = _is_brought_in(snapshot, item)
        is_note = status is Status.RECORD or (is_by_name and not meant) or leaves_checkout(snapshot, source, link)
        yield Finding(
            source.path,
            link.line,
            link.target,
            message,
            fixes_for(item),
            (Place(meant),) if meant and meant in snapshot.documents else (),
            severity=Severity.NOTE if is_note or is_foreign else Severity.WARNING,
            about=link.target,
            cause=cause,
            weight=1 if meant else 0,
            proof=(proof,),
            formerly=(Former("link-unwritten", source.path, link.target, link.target),) * is_by_name,
            convention=is_foreign,
        )


def _is_brought_in(snapshot: Snapshot, item: Dangling) -> bool:
    """A tool wrote the link, or it came with a skill and points into the tree of the skill's author."""
    source, link = item.source, item.link
    if link.line in framework_lines(snapshot, source):
        return True
    if source.role is not Role.SKILL or item.repair or item.removal:
        return False
    folder = next(candidate_paths(snapshot.project, source, link)).rpartition("/")[0]
    return not any(document.folder == folder for document in snapshot.documents.values())


def _explained(snapshot: Snapshot, item: Dangling) -> tuple[str, str, str]:
    """The message, the cause and the proof."""
    target = item.link.target
    written = target if item.link.kind == "markdown" else item.source.text[item.link.start : item.link.end].strip("`")
    if repair := item.repair:
        # One key repoints them all, wherever each file is.
        cause = f"Links miss files that {'are' if repair.is_sure else 'may be'} elsewhere in the project"
        return f"links to {written}, but {repair.told(snapshot)}", cause, repair.proof
    if item.removal:
        return (
            f"links to {written}, which was deleted",
            "Links lead to files that were deleted",
            told(snapshot, item.removal),
        )
    proof = f"There is no file at {target}, from this file's folder or from the project's root."
    return f"links to {written}, which does not exist", "Links lead to files that do not exist", proof


RULE = Rule(
    "link-broken",
    Severity.WARNING,
    harm=50,
    summary="A link leads to no file, or narrowly misses one",
    why="The agent is told that there is more to read, and cannot find it.",
    check=check,
    needs=(Need.MISSING_FILES,),
)
