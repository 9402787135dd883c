"""What a dead link was meant to reach, how sure that is, and pointing it there."""

import re
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import (
    KNOWLEDGE,
    Document,
    Role,
    Snapshot,
    Store,
    StoreKind,
    is_within,
    joined,
    path_from,
    relative,
)
from memtend_engine.model.missing_files import MissingFiles, Removal
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.resolving import candidate_paths, edges, name_key, placed_links, wiki_name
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


def reenters(snapshot: Snapshot, source: Document, link: Link, path: str) -> bool:
    """The link climbs out of the project and comes back to `path` through the folders of another checkout."""
    root, (steps, way_down) = snapshot.project.root, _climb(link)
    if not (steps and is_within(source.path, root) and is_within(path, root)):
        return False
    climbed_to = joined(source.folder, "../" * steps)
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
    by_name = _by_best_name(snapshot, source, link, removal)
    if removal or (by_name and by_name.is_sure) or source.role is Role.INDEX:
        return by_name
    return _from_root(snapshot, source, link) or by_name


def _climb(link: Link) -> tuple[int, str]:
    """How many folders the link goes up, and its way down from there."""
    target = unquote_target(link.target)
    way_down = re.sub(r"^(?:\.\./)+", "", target)
    return (len(target) - len(way_down)) // len("../"), way_down.rstrip("/")


def paths_above(root: str, source: Document, link: Link) -> list[str]:
    """Where a link would lead with any other number of `../`, from the project's root down."""
    steps, way_down = _climb(link)
    if link.kind != "markdown" or not steps or not is_within(source.path, root) or ".." in way_down.split("/"):
        return []
    folders = relative(source.path, root).split("/")
    return [joined("/".join([root, *folders[:n]]), way_down) for n in range(len(folders))]


def _only_at_root(snapshot: Snapshot, source: Document, link: Link) -> str | None:
    paths = paths_above(snapshot.project.root, source, link)
    found = [path for path in paths if path in _missing(snapshot).above]
    return found[0] if found and found == paths[:1] and not is_within(source.path, found[0]) else None


def _from_root(snapshot: Snapshot, source: Document, link: Link) -> Repair | None:
    """The link miscounts its `../`. A lone name such as README.md is sure only beside a longer path that does too."""
    if not (path := _only_at_root(snapshot, source, link)):
        return None
    steps = _climb(link)[0]
    # A link that leaves the project may well mean something out there.
    stays_inside = steps <= relative(source.path, snapshot.project.root).count("/")
    alike = (other for other in placed_links(source) if _climb(other)[0] == steps and "/" in _climb(other)[1])
    is_sure = stays_inside and any(_only_at_root(snapshot, source, other) for other in alike)
    return Repair(path, is_sure, f"Without its ../ the link leads from the project's root to {_climb(link)[1]}.")


def _by_best_name(snapshot: Snapshot, source: Document, link: Link, removal: Removal | None) -> Repair | None:
    named = [name for name in unquote_target(link.target).lower().split("/") if name not in ("", ".", "..", "~")]
    fits = {path: _fit(snapshot, source, named, path) for path in namesakes(snapshot, link) if path != source.path}
    best_fit = max(fits.values(), default=None)
    best = [path for path, fit in fits.items() if fit == best_fit]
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
        is_folder = like.target.endswith("/") and target_path not in edits.snapshot.documents
        name = path_for(edits.snapshot, source, target_path) + "/" * is_folder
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
