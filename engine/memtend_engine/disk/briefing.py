"""Which files may be sent to a model. A symlink or an import that came with a clone could lead to any private file."""

from collections.abc import Sequence
from dataclasses import replace

from memtend_engine.disk.git.run import Git, GitFailed
from memtend_engine.disk.write.guards import is_open, open_folders
from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Project, Snapshot, is_within, relative
from memtend_engine.plans import Plan


def private_paths(snapshot: Snapshot) -> set[str]:
    """The files that lie outside the project and its stores, or that lead to one which git does not share."""
    documents, folders = snapshot.documents.values(), open_folders(snapshot, Plan("", ()))
    outside = {document.path for document in documents if not is_open(document.real, folders)}
    links = [d for d in documents if d.real != d.path and d.path not in outside]
    return outside | _leading_to_private(snapshot.project, links)


def fit_to_send(snapshot: Snapshot, named: Sequence[str] = ()) -> Snapshot:
    """Audit this, so that no finding quotes what is left out. Refuses if one of the `named` files is left out."""
    project, withheld = snapshot.project, private_paths(snapshot)
    for path in named:
        if snapshot.require(path).path in withheld:
            raise Refusal(f"{project.short(path)} leads outside the project or to a private file, so no brief holds it")
    if not withheld:
        return snapshot
    # They still exist, so a link to one is not broken.
    others = {alias for alias, path in snapshot.aliases.items() if path in withheld}
    return replace(snapshot.with_documents(dict.fromkeys(withheld)), present=snapshot.present | withheld | others)


def _leading_to_private(project: Project, links: Sequence[Document]) -> set[str]:
    """The links that git shares, to files that it does not: its own, and those that it ignores, such as `.env`."""
    inside = (d for d in links if is_within(d.path, project.root) and is_within(d.real, project.root))
    targets = {link.path: relative(link.real, project.root) for link in inside}
    if not targets or not project.in_git:
        return set()
    try:
        shared = set(Git(project).files())
    except GitFailed:
        return set(targets)
    return {path for path, target in targets.items() if target not in shared and _is_shared(project, path, shared)}


def _is_shared(project: Project, path: str, shared: set[str]) -> bool:
    """The link may be the file itself, or a folder above it."""
    parts = relative(path, project.root).split("/")
    return any("/".join(parts[:end]) in shared for end in range(1, len(parts) + 1))
