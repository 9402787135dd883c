"""What a dead link was meant to reach, how sure that is, and pointing it there."""

from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import KNOWLEDGE, Document, Snapshot, StoreKind, is_within, path_from, relative
from memtend_engine.model.evidence import MissingFiles, Removal
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.resolving import candidate_paths, name_key, placed_links, wiki_name
from memtend_engine.text.lines import splice
from memtend_engine.text.links import Link, quote_target, unquote_target

# A name of one word, such as README.md or setup.md, is the name of many unrelated files.
_OWN_NAME = lazy_pattern(r"[^\W_][_ -][^\W_].*\.md$")


class Repair(NamedTuple):
    """`is_sure` where the evidence, which `proof` gives as a sentence, leaves no choice."""

    path: str
    is_sure: bool
    proof: str

    def told(self, snapshot: Snapshot) -> str:
        return f"the file {'is' if self.is_sure else 'may be'} {snapshot.project.short(self.path)}"


def _missing(snapshot: Snapshot) -> MissingFiles:
    return snapshot.evidence(MissingFiles) or MissingFiles()


def is_ignored(snapshot: Snapshot, source: Document, link: Link) -> bool:
    """The target is absent from a clone by design. Not if git shows where it went."""
    ignored = _missing(snapshot).ignored
    if not ignored or link.kind != "markdown" or next(candidate_paths(snapshot.project, source, link)) not in ignored:
        return False
    removal = removal_of(snapshot, source, link)
    return not (removal and removal.moved_to)


def leaves_checkout(snapshot: Snapshot, source: Document, link: Link) -> bool:
    """It leads from a repository to a place that may exist on its writer's machine. One `../` too many does not."""
    project, path = snapshot.project, next(candidate_paths(snapshot.project, source, link))
    is_out = project.in_git and is_within(source.real, project.root) and not is_within(path, project.root)
    if not is_out or not link.target.startswith(("../", "~/")):
        return False
    way = unquote_target(link.target).rpartition("../")[2].rstrip("/")
    return not any(f"/{project.short(other)}".endswith(f"/{way}") for other in namesakes(snapshot, link))


def removal_of(snapshot: Snapshot, source: Document, link: Link) -> Removal | None:
    removed = _missing(snapshot).removed
    keys = candidate_paths(snapshot.project, source, link) if link.kind == "markdown" else [name_key(link.target)]
    return next((removed[key] for key in keys if key in removed), None) if removed else None


def told(snapshot: Snapshot, removal: Removal) -> str:
    name = snapshot.project.short(removal.path)
    if removal.moved_to:
        return f"Commit {removal.commit} moved {name} to {snapshot.project.short(removal.moved_to)}."
    return (
        f"Commit {removal.commit} deleted {name}." if removal.commit else f"{name} was deleted since the last commit."
    )


def namesakes(snapshot: Snapshot, link: Link) -> list[str]:
    """The project's files and folders that have the name that the link ends in."""
    name = unquote_target(link.target).rstrip("/").rpartition("/")[2].lower()
    found = (*_missing(snapshot).namesakes.get(name, ()), *_by_name(snapshot).get(name, ()))
    return sorted(set(found))


@remembered
def _by_name(snapshot: Snapshot) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for document in snapshot.documents.values():
        found.setdefault(document.file_name.lower(), []).append(document.path)
    return found


def repair_for(snapshot: Snapshot, source: Document, link: Link) -> Repair | None:
    """By git's record of a move, else by the one file that fits best. A choice between equals is no evidence."""
    removal = removal_of(snapshot, source, link)
    if removal and removal.moved_to and (link.kind == "markdown" or removal.moved_to in snapshot.documents):
        return Repair(removal.moved_to, True, told(snapshot, removal))
    if link.kind != "markdown":
        return None
    return _by_best_name(snapshot, source, link, removal)


def _by_best_name(snapshot: Snapshot, source: Document, link: Link, removal: Removal | None) -> Repair | None:
    named = [name for name in unquote_target(link.target).lower().split("/") if name not in ("", ".", "..", "~")]
    fits = {path: _fit(snapshot, source, named, path) for path in namesakes(snapshot, link) if path != source.path}
    best_fit = max(fits.values(), default=None)
    best = [path for path, fit in fits.items() if fit == best_fit]
    if len(best) != 1:
        return None
    [path], short = best, snapshot.project.short(best[0])
    is_above, shared, is_in_store = fits[path]
    is_sure = shared > 1 or bool(_OWN_NAME.search(named[-1])) or path.rpartition("/")[0] == source.folder
    if is_above and (is_sure or (link.target.startswith("../") and not (removal or is_in_store))):
        return Repair(path, is_sure, f"The link has the right name and the wrong way there: the file is {short}.")
    document = snapshot.documents.get(path)
    is_memory = bool(document and document.role in KNOWLEDGE)
    if (
        shared < 2
        and not _OWN_NAME.search(named[-1])
        and not (is_in_store and named[-1] not in ("readme.md", "index.md", "memory.md"))
    ):
        return None
    # A file that git saw deleted has only a namesake left.
    is_sure = not removal and (
        is_in_store or (len(fits) == 1 and (is_memory or shared > 1) and bool(_OWN_NAME.search(named[-1])))
    )
    only = "the only file" if len(fits) == 1 else "the nearest file"
    return Repair(path, is_sure, f"{short} is {only} with that name.")


def _fit(snapshot: Snapshot, source: Document, named: list[str], path: str) -> tuple[bool, int, bool]:
    """Whether it is found from a folder above, how many names of the path agree, and whether it is in the store."""
    parts = path.lower().split("/")
    shared = next(
        (n for n, pair in enumerate(zip(named[::-1], parts[::-1], strict=False)) if pair[0] != pair[1]), len(named)
    )
    base = "/".join(path.split("/")[:-shared])
    # An absolute path from another machine agrees from the project's root down.
    is_whole = shared == len(named) or (shared > 1 and is_within(snapshot.project.root, base))
    is_in_store = source.store.kind is not StoreKind.INSTRUCTIONS and is_within(path, source.store.path)
    return is_whole and is_within(source.folder, base), shared, is_in_store


def links_like(edits: Edits, path: str, like: Link) -> tuple[Document, list[Link]]:
    """Every link in the file that is written like `like`."""
    source = edits.document(path)
    links = [link for link in placed_links(source) if (link.kind, link.target) == (like.kind, like.target)]
    if not links:
        raise Refusal(f"{edits.short(path)} no longer links to {like.target}")
    return source, links


def repoint(edits: Edits, path: str, like: Link, target_path: str) -> None:
    source, links = links_like(edits, path, like)
    if like.kind == "markdown":
        is_folder = like.target.endswith("/") and target_path not in edits.snapshot.documents
        name = quote_target(path_from(source.folder, target_path)) + "/" * is_folder
    elif like.kind == "serena":
        name = relative(target_path, edits.document(target_path).store.path).removesuffix(".md")
    else:
        name = wiki_name(edits, source, edits.document(target_path))
    changes = [(link.target_start, link.target_end, name) for link in links]
    # A label that only repeats the path would now mislead.
    repeats = (
        link for link in links if link.kind == "markdown" and source.text.startswith(f"[{link.target}](", link.start)
    )
    changes += [(link.start + 1, link.start + 1 + len(link.target), name) for link in repeats]
    edits.write(path, splice(source.text, changes), keep_age=True)


def repointing(path: str, like: Link, target: str, *, recommended: bool = False) -> Intent:
    title = f"Point the link at {target.rpartition('/')[2]}"
    return Intent(title, lambda edits: repoint(edits, path, like, target), kind="repoint", recommended=recommended)
