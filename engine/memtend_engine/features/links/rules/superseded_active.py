from collections.abc import Iterator

from memtend_engine.findings import Finding, Need, Place, Rule, Severity
from memtend_engine.model import Role, Snapshot
from memtend_engine.store.index_entries import entries, indexed, priority_of
from memtend_engine.store.successors import chain_from, marks


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for path, mark in marks(snapshot).items():
        if path not in indexed(snapshot):
            continue
        chain = chain_from(snapshot, path)
        heir = snapshot.documents[chain[-1]]
        is_starred = priority_of(snapshot, path) is not None
        is_heir_hidden = heir.role is Role.MEMORY and heir.path not in indexed(snapshot)
        if not is_starred and not is_heir_hidden:
            continue
        by = f" by {heir.stem}" if len(chain) > 1 else ""
        if is_heir_hidden:
            message = f"is in the index, but {heir.stem}, which supersedes it, is not"
        else:
            message = f"is superseded{by}, but still starred"
        from memtend_engine.features.links.superseded_fixes import fixes_for_superseded

        entry = entries(snapshot).get(path)
        related = [Place(entry.index_path, entry.number)] if entry else []
        yield Finding(
            path,
            mark.line if mark.path == path else 1,
            snapshot.documents[path].file_name,
            message,
            tuple(fixes_for_superseded(snapshot, path, heir, is_starred=is_starred, is_heir_hidden=is_heir_hidden)),
            tuple(related + [Place(heir.path)] * (len(chain) > 1)),
            proof=(f"The index still says: {entry.line.text.strip()}",) if entry else (),
        )


RULE = Rule(
    "superseded-active",
    Severity.WARNING,
    harm=75,
    summary="A superseded memory is starred, or indexed while its successor is not",
    why="The agent starts from the index, so it acts on the plan that was given up.",
    check=check,
    needs=(Need.MISSING_FILES,),
)
