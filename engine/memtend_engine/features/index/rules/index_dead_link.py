from collections.abc import Iterator
from functools import partial

from memtend_engine.findings import Finding, Need, Rule, Severity
from memtend_engine.instructions.load import has_room
from memtend_engine.model import Document, Snapshot, joined, path_from
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.origin import is_own_text
from memtend_engine.store.index_edits import remove_links
from memtend_engine.store.index_entries import Pointer, indexed, pointers, whole_hook
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.store.repairs import (
    Repair,
    is_ignored,
    leaves_checkout,
    removal_of,
    repair_for,
    repoint,
    repointing,
    told,
)
from memtend_engine.store.resolving import name_key, resolver
from memtend_engine.text.index import LineKind
from memtend_engine.text.links import Link, quote_target, unquote_target


def check(snapshot: Snapshot) -> Iterator[Finding]:
    yield from (_emptied(p) for p in pointers(snapshot) if p.is_own_entry and _is_empty_page(snapshot, p.target))
    for pointer in filter(_is_dead, pointers(snapshot)):
        index, link = snapshot.documents[pointer.index_path], pointer.link
        if not is_own_text(snapshot, index):
            continue
        if is_ignored(snapshot, index, link):
            message = f"lists {link.target}, which git does not put in this checkout"
            cause = "The index lists files that git ignores or leaves out"
            yield Finding(index.path, pointer.number, link.target, message, severity=Severity.NOTE, cause=cause)
            continue
        removal = removal_of(snapshot, index, link)
        repair = repair_for(snapshot, index, link) or (None if removal else _respelled(snapshot, index, link))
        if repair:
            message = f"lists {link.target}, but {repair.told(snapshot)}"
            cause, proof = "Index links miss files that are nearby", repair.proof
        elif removal:
            message = f"lists {link.target}, which was deleted"
            cause, proof = "The index lists memories that were deleted", told(snapshot, removal)
        else:
            message = f"lists {link.target}, which does not exist"
            cause, proof = (
                "The index lists files that do not exist",
                "There is no such file, so the index holds all that is known of it.",
            )
        yield Finding(
            index.path,
            pointer.number,
            link.target,
            message,
            tuple(_fixes(snapshot, pointer, repair, was_deleted=bool(removal))),
            severity=Severity.NOTE if leaves_checkout(snapshot, index, link) else Severity.ERROR,
            cause=cause,
            weight=pointer.line.priority.stars if pointer.line.priority else 0,
            quote=pointer.line.text[pointer.line.start : pointer.line.end] if pointer.is_own_entry else "",
            proof=(proof,),
        )


def _is_empty_page(snapshot: Snapshot, path: str | None) -> bool:
    page = snapshot.documents.get(path or "")
    if not page or not page.is_topic_page:
        return False
    return not any(line.links or line.kind in (LineKind.ENTRY, LineKind.CONTENT) for line in page.index_lines)


def _emptied(pointer: Pointer) -> Finding:
    """The page stays, since what was archived from it returns there."""
    target = pointer.link.target
    edit = partial(_remove, pointer=pointer)
    fix = Intent(f"Remove the entry for {target}", edit, kind="remove-entry", recommended=True)
    message = f"lists {target}, a topic page with nothing left on it"
    return Finding(pointer.index_path, pointer.number, target, message, (fix,), severity=Severity.NOTE)


def _is_dead(pointer: Pointer) -> bool:
    """A [[link]] in passing may be a wish, and a bare file name may mean a file of the project."""
    is_followed = pointer.link.kind == "markdown" or pointer.is_own_entry
    return pointer.target is None and is_followed and pointer.line.text[pointer.link.start] == "["


def _respelled(snapshot: Snapshot, index: Document, link: Link) -> Repair | None:
    """A memory with no entry that a [[link]] of this name would reach."""
    path = resolver(snapshot).find_name(index.store, name_key(link.target))
    if not path or path in indexed(snapshot) or snapshot.documents[path].store != index.store:
        return None
    return Repair(path, True, f"{path.rpartition('/')[2]} has nearly that name, and no line of its own.")


def _fixes(snapshot: Snapshot, pointer: Pointer, repair: Repair | None, was_deleted: bool) -> Iterator[Intent]:
    index, target = snapshot.documents[pointer.index_path], pointer.link.target
    if repair:
        yield repointing(
            index.path, pointer.link, repair.path, recommended=_is_decided(snapshot, index, pointer, repair)
        )
    if not pointer.is_own_entry:
        remove = Intent(f"Unlink {target}, keeping its text", partial(_remove, pointer=pointer), kind="unlink")
    else:
        # Unless its owner deleted the memory, the hook may be the only copy of the fact.
        is_decided = was_deleted and not repair
        remove = Intent(
            f"Remove the entry for {target}",
            partial(_remove, pointer=pointer),
            kind="remove-entry",
            recommended=is_decided,
        )
    hook = whole_hook(snapshot, pointer) if pointer.is_own_entry else ""
    can_write = hook and target.endswith(".md") and "/" not in target.removeprefix("./")
    write = [
        Intent(f"Write {target} from its summary", partial(_write, pointer=pointer, hook=hook), kind="write")
    ] * bool(can_write)
    yield from (remove, *write) if was_deleted else (*write, remove)


def _is_decided(snapshot: Snapshot, index: Document, pointer: Pointer, repair: Repair) -> bool:
    """Not if the file would then have two entries, or the longer link would not load."""
    own = (p.target for p in pointers(snapshot) if p.index_path == index.path and p.is_own_entry)
    growth = len(quote_target(path_from(index.folder, repair.path))) - len(pointer.link.target)
    is_repeat = pointer.is_own_entry and repair.path in own
    return repair.is_sure and not is_repeat and has_room(index, snapshot.settings, growth * 2)


def _remove(edits: Edits, pointer: Pointer) -> None:
    remove_links(edits, pointer.index_path, lambda link: link.target == pointer.link.target)


def _write(edits: Edits, pointer: Pointer, hook: str) -> None:
    index = edits.document(pointer.index_path)
    stem = unquote_target(pointer.link.target).removeprefix("./").removesuffix(".md")
    kind = next((kind for kind in ("user", "feedback", "project") if stem.startswith(kind)), "reference")
    path = create_memory(edits, index.store, pointer.line.title, hook, kind, stem=stem, indexed=False)
    if path != joined(index.folder, f"{stem}.md"):
        repoint(edits, index.path, pointer.link, path)


RULE = Rule(
    "index-dead-link",
    Severity.ERROR,
    harm=70,
    summary="An index link leads to no file",
    why="The agent trusts the summary, goes to read the rest, and finds nothing.",
    check=check,
    needs=(Need.MISSING_FILES,),
)
