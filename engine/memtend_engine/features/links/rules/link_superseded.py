from collections.abc import Iterator

from memtend_engine.findings import Finding, Need, Place, Rule, Severity
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.reading.status import is_claim
from memtend_engine.store.repairs import repointing
from memtend_engine.store.resolving import edges, resolver
from memtend_engine.store.successors import chain_from, marks
from memtend_engine.text.links import Link
from memtend_engine.text.sentences import sentence_at

_KNOWS_IT_IS_OLD = lazy_pattern(r"(?i)\b(?:super[sc]ed|replac|instead of|unlike|former|earlier|previous|histor|old\b)")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    superseded, seen = marks(snapshot), set()
    for source, link, target in edges(snapshot) if superseded else ():
        if target not in superseded or not target or link.kind == "field" or (source.path, target) in seen:
            continue
        chain = chain_from(snapshot, target)
        if source.path in chain or not is_claim(snapshot, source, link.line) or _knows(snapshot, source, link, chain):
            continue
        seen.add((source.path, target))
        old, heir, mark = snapshot.documents[target], snapshot.documents[chain[-1]], superseded[target]
        has_heir = heir is not old and heir.role is not Role.INDEX
        notice = snapshot.documents[mark.path]
        yield Finding(
            source.path,
            link.line,
            link.target,
            f"rests on {old.stem}, which {f'{heir.stem} has replaced' if has_heir else 'is superseded'}",
            # Only the owner knows whether the sentence is also true of the successor.
            (repointing(source.path, link, heir.path),) * has_heir,
            (Place(mark.path, mark.line),),
            about=link.target,
            cause=f"Memories still rest on {old.stem}, which is superseded",
            proof=(f"{notice.file_name} says: {notice.line(mark.line).strip()}",),
        )


def _knows(snapshot: Snapshot, source: Document, link: Link, chain: list[str]) -> bool:
    """It also links to a successor, or its sentence speaks of the memory as past."""
    if any(resolver(snapshot).resolve(source, other) in chain[1:] for other in source.links):
        return True
    around = sentence_at(source.text, link.start)
    return bool(
        _KNOWS_IT_IS_OLD.search(f"{source.text[around.start : link.start]} {source.text[link.end : around.end]}")
    )


RULE = Rule(
    "link-superseded",
    Severity.NOTE,
    harm=45,
    summary="A live memory links to one that is superseded",
    why="The agent follows the link to advice that was given up, and what this memory says may have gone with it.",
    check=check,
    needs=(Need.MISSING_FILES,),
)
