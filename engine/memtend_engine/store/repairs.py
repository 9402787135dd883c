"""What a dead link was meant to reach, how sure that is, and pointing it there."""

import re
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.memo import remembered
from memtend_engine.model import (
    KNOWLEDGE,
    Document,
    Edits,
    Intent,
    Snapshot,
    Store,
    StoreKind,
    is_within,
    joined,
    path_from,
    relative,
)
from memtend_engine.model.missing_files import MissingFiles, Removal
from memtend_engine.store.relink import placed_links, wiki_name
from memtend_engine.store.resolver import candidate_paths, edges, name_key
from memtend_engine.text.lines import splice
from memtend_engine.text.links import Link, quote_target, unquote_target

# A name of one word, such as README.md or setup.md, is the name of many unrelated files.
_OWN_NAME = re.compile(r"[^\W_][_ -][^\W_].*\.md$")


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


def reenters(snapshot: Snapshot, source: Document, link: Link, path: str) -> bool:
    """The link climbs out of the project and comes back to `path` through the folders of another checkout."""
    root, target = snapshot.project.root, unquote_target(link.target)
    if not (target.startswith("../") and is_within(source.path, root) and is_within(path, root)):
        return False
    way_down = re.sub(r"^(?:\.\./)+", "", target)
    climbed_to = joined(source.folder, target.removesuffix(way_down))
    return not is_within(climbed_to, root) and way_down.endswith(f"/{relative(path, root)}")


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
    """The project's files that have the name that the link ends in."""
    name = unquote_target(link.target).rpartition("/")[2].lower()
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
    named = [name for name in unquote_target(link.target).lower().split("/") if name not in ("", ".", "..", "~")]
    fits = {path: _fit(snapshot, source, named, path) for path in namesakes(snapshot, link) if path != source.path}
    best = [path for path, fit in fits.items() if fit == max(fits.values())]
    if len(best) != 1:
        return None
    [path], short = best, snapshot.project.short(best[0])
    is_above, shared, is_in_store = fits[path]
    if is_above and (shared > 1 or _OWN_NAME.search(named[-1]) or path.rpartition("/")[0] == source.folder):
        return Repair(path, True, f"The link has the right name and the wrong way there: the file is {short}.")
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
        name = path_for(edits.snapshot, source, target_path)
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


def path_for(snapshot: Snapshot, source: Document, path: str) -> str:
    """As a Markdown link in `source` spells it, in its store's habit."""
    from_root = source.store in _linked_from_root(snapshot) and is_within(path, source.store.path)
    return quote_target(path_from(source.store.path if from_root else source.folder, path))


@remembered
def _linked_from_root(snapshot: Snapshot) -> set[Store]:
    """The wikis in whose subfolders most links are written from the wiki's root."""
    votes: dict[Store, int] = {}
    for source, link, target in edges(snapshot):
        if (
            target
            and link.kind == "markdown"
            and source.store.kind is StoreKind.WIKI
            and source.folder != source.store.path
        ):
            is_from_root = joined(source.store.path, unquote_target(link.target).lstrip("/")) == target
            votes[source.store] = votes.get(source.store, 0) + (1 if is_from_root else -1)
    return {store for store, balance in votes.items() if balance > 0}


def repointing(path: str, like: Link, target: str, *, recommended: bool = False) -> Intent:
    title = f"Point the link at {target.rpartition('/')[2]}"
    return Intent(title, lambda edits: repoint(edits, path, like, target), kind="repoint", recommended=recommended)
