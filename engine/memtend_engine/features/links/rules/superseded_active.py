from collections.abc import Iterator
from functools import partial

from memtend_engine.findings import Finding, Need, Place, Rule, Severity
from memtend_engine.instructions.load import has_room
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.evidence import MissingFiles
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive import archive_memory
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.index_edits import has_entry, remove_entries
from memtend_engine.store.index_entries import entries, entry_size, has_long_hook, indexed, priority_of
from memtend_engine.store.memory_edits import index_successor, mark_entries, retire_entry
from memtend_engine.store.successors import chain_from, marks


def fixes_for_superseded(
    snapshot: Snapshot, path: str, heir: Document, *, is_starred: bool, is_heir_hidden: bool
) -> Iterator[Intent]:
    if is_heir_hidden and not is_starred:
        yield _listing(snapshot, path, heir)
    mend = partial(_mend, path=path, heir=heir.path)
    title = f"Index {heir.stem} and sink this one" if is_heir_hidden else "Take its stars and sink it"
    yield Intent(title, mend, kind="sink")
    yield Intent("Take it out of the index", partial(mend, remove=True), kind="remove-entry")
    if not is_put_away(snapshot.documents[path]):
        yield Intent("Archive it", partial(_archive, path=path, heir=heir.path), kind="archive")


def _listing(snapshot: Snapshot, path: str, heir: Document) -> Intent:
    def edit(edits: Edits) -> None:
        index_successor(edits, heir.path)
        if has_entry(edits, path):
            mark_entries(edits, path)

    index = snapshot.index_of(heir.store)
    fits = index is None or has_room(index, snapshot.settings, entry_size(heir) + len("SUPERSEDED: "), lines=1)
    missing = snapshot.evidence(MissingFiles)
    is_decided = fits and not has_long_hook(heir) and not (missing and heir.path in missing.once_listed)
    return Intent(f"Index {heir.stem}, and mark this one's entry", edit, kind="index", recommended=is_decided)


def _mend(edits: Edits, path: str, heir: str, remove: bool = False) -> None:
    index_successor(edits, heir)
    if remove:
        remove_entries(edits, path)
    elif has_entry(edits, path):
        retire_entry(edits, path)


def _archive(edits: Edits, path: str, heir: str) -> None:
    if heir != path:
        index_successor(edits, heir)
    archive_memory(edits, path)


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
