from collections.abc import Iterator
from functools import partial

from memtend_engine.findings import Finding, Need, Rule, Severity, accepted_habit
from memtend_engine.harnesses.claude_code import AUTO_MEMORY
from memtend_engine.instructions.load import has_room, index_load
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import INDEX_NAME, Document, Role, Snapshot, Store, StoreKind
from memtend_engine.model.evidence import MissingFiles
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status import is_baseline, is_live
from memtend_engine.store.archive import archiving
from memtend_engine.store.index_edits import add_entry, has_entry
from memtend_engine.store.index_entries import entries, entry_size, has_long_hook, hook_of, indexed
from memtend_engine.store.memory_edits import deletion
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.resolving import cited_by, files_naming
from memtend_engine.text.words import fold, listed

_IN_BACKTICKS = lazy_pattern(r"`([\w.*-]{3,200})`")


def is_named_in_index(snapshot: Snapshot, memory: Document) -> bool:
    """As `sprint-4` or `sprint-*`, which an agent that knows the folder can follow."""
    named = map(_names_in, snapshot.indexes_of(memory.store))
    return any(memory.stem in names or memory.stem.startswith(prefixes) for names, prefixes in named)


@remembered
def _names_in(index: Document) -> tuple[frozenset[str], tuple[str, ...]]:
    names = {name.removesuffix(".md") for name in _IN_BACKTICKS.findall(index.text)}
    # A single word in backticks is as likely a command or a tool.
    own = frozenset(name for name in names if "-" in fold(name))
    return own, tuple(name[:-1] for name in names if name.endswith(("-*", "_*")) and len(name) > 3)


def other_way_in(snapshot: Snapshot, memory: Document) -> str | None:
    """The files through which an agent can still come upon it, in words."""
    documents = snapshot.documents
    citers = [documents[path] for path in cited_by(snapshot).get(memory.path, ())]
    citers += files_naming(snapshot).get(memory.file_name, ())
    names = [
        d.label
        for d in citers
        if d is not memory and d.role is not Role.INDEX and (d.store == memory.store or d.role is Role.INSTRUCTIONS)
    ]
    if memory.folder in entries(snapshot):
        names.append(f"{memory.folder.rpartition('/')[2]}/")
    return listed(list(dict.fromkeys(names)), 2) or None


def misnamed_index(snapshot: Snapshot, store: Store) -> Finding | None:
    """The one finding for such a store, in place of one for each memory that seems to have no index line."""
    if snapshot.index_of(store):
        return None
    found = next((d for d in snapshot.members(store) if d.path.lower() == store.index_path.lower()), None)
    if found is None:
        return None
    fix = Intent(f"Rename it to {INDEX_NAME}", partial(_rename, index=found), kind="rename", recommended=True)
    return Finding(
        found.path,
        1,
        found.file_name,
        f"is not loaded as the index, because the name must be {INDEX_NAME}, in capitals",
        (fix,),
        quote=found.line(1),
        proof=(f"The folder has {found.file_name} and no {INDEX_NAME}. On Linux these are two different names.",),
    )


def _rename(edits: Edits, index: Document) -> None:
    edits.move(index.path, index.store.index_path, role=Role.INDEX)
    retarget_links(edits, index.path, index.store.index_path)


_URGENT = lazy_pattern(r"CRITICAL|MANDATORY|IMPORTANT|NEVER|ALWAYS|⭐|🚨")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for store in snapshot.stores_of(StoreKind.FACTS):
        index = snapshot.index_of(store)
        if misnamed := misnamed_index(snapshot, store):
            yield misnamed
        # Claude Code writes an index for auto memory that has none.
        elif not index.problem if index else not store.label.startswith(AUTO_MEMORY):
            yield from (_finding(snapshot, m, index) for m in snapshot.memories(store) if _is_missed(snapshot, m))
            yield from (_lost_page(d) for d in snapshot.indexes_of(store) if _is_lost_page(snapshot, d))


def _is_lost_page(snapshot: Snapshot, page: Document) -> bool:
    return page.is_topic_page and page.path not in indexed(snapshot) and any(line.links for line in page.index_lines)


def _lost_page(page: Document) -> Finding:
    title = page.sections[0].title if page.sections else None
    edit = partial(add_entry, path=page.path, title=title)
    fix = Intent(f"Add {page.file_name} to the index", edit, kind="index", recommended=True)
    message = "is a topic page with no line in the index, so the agent does not know of what it lists"
    return Finding(page.path, 1, page.file_name, message, (fix,), proof=(f"{INDEX_NAME} does not link to it.",))


def _is_missed(snapshot: Snapshot, memory: Document) -> bool:
    if memory.path in indexed(snapshot) or memory.role is not Role.MEMORY or memory.stem.lower() == "readme":
        return False
    needs_entry = bool(memory.text.strip()) and (is_live(snapshot, memory) or is_baseline(memory))
    return needs_entry and not is_named_in_index(snapshot, memory)


def _finding(snapshot: Snapshot, memory: Document, index: Document | None) -> Finding:
    urgent = _URGENT.search(f"{memory.name} {memory.description}")
    message, cause = "has no line in the index, so the agent does not know of it", "Memories have no line in the index"
    fault = "neither links to it nor names it" if index else "does not exist"
    proof = [f"{snapshot.project.short(memory.store.index_path)} {fault}."]
    missing = snapshot.evidence(MissingFiles)
    if was_listed := bool(missing and memory.path in missing.once_listed):
        proof.append("Git shows that it had a line once, which someone took out.")
    excuse = _excuse(snapshot, memory, index, was_listed)
    is_cut = bool(index and index_load(index, snapshot.settings).cut is not None)
    if excuse:
        message, cause = excuse
    elif is_cut:
        message = "has no line in the index, which is already too long to load a new one"
        cause = "Memories have no line in the index, which must be shortened first"
    elif urgent:
        message = f"says {urgent[0]}, but has no line in the index"
    fits = index is None or has_room(index, snapshot.settings, entry_size(memory), lines=1)
    if index and not fits:
        proof.append(f"The index has no room for it: it is at {index_load(index, snapshot.settings)}.")
    if is_wordy := has_long_hook(memory):
        proof.append(f"Its description would make a summary of {len(hook_of(memory)):,} characters. Shorten it first.")
    # A line that its owner took out is not put back unasked.
    is_decided = fits and not (excuse or was_listed or is_wordy)
    add = Intent(
        f"Add {memory.file_name} to the index", partial(_add, path=memory.path), kind="index", recommended=is_decided
    )
    note = Finding(
        memory.path,
        1,
        memory.file_name,
        message,
        (add, archiving([memory.path]), deletion(memory.path)),
        severity=Severity.NOTE,
        about=f"{memory.name} {memory.description}",
        cause=cause,
        weight=2 if urgent else 0,
        quote=hook_of(memory),
        proof=tuple(proof),
        rule=RULE.name,
    )
    # Beside an index that is cut, this was once a note, and may have been accepted as one.
    return note if excuse or (is_cut and accepted_habit(snapshot, note)) else note._replace(severity=Severity.WARNING)


def _excuse(snapshot: Snapshot, memory: Document, index: Document | None, was_listed: bool) -> tuple[str, str] | None:
    """The message and cause for a memory that may be left out on purpose."""
    if index is None and memory.store.harness is None:
        return "is in a folder that has no index", f"{memory.store.label} has no index"
    if way := other_way_in(snapshot, memory):
        return (
            f"has no line in the index, and is reached only through {way}",
            "Memories are reached only through other files",
        )
    if was_listed and memory.type == "project":
        return (
            "was taken out of the index, but not archived",
            "Project memories were taken out of the index, but not archived",
        )
    return None


def _add(edits: Edits, path: str) -> None:
    if not has_entry(edits, path):
        add_entry(edits, path)


RULE: Rule = Rule(
    "not-indexed",
    Severity.WARNING,
    harm=70,
    summary="The index does not reach a memory",
    why="Only the index loads at start, so the agent does not know that this memory exists.",
    check=check,
    needs=(Need.MISSING_FILES,),
)
