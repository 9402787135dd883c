"""Where a program may be looked for. A clone must not choose what runs, so never inside the project."""

import os

from memtend_engine.model import Project, is_within


def search_path(project: Project, *programs: str) -> str:
    """PATH without the folders that lead into the project, or in which one of `programs` does."""
    kept = [
        folder
        for folder in project.environment.get("PATH", os.defpath).split(":")
        if is_outside(project, folder) and all(is_outside(project, f"{folder}/{name}") for name in programs)
    ]
    return ":".join(kept) or os.devnull  # an empty PATH means the working folder


def is_outside(project: Project, path: str) -> bool:
    """A project that holds the home folder is no clone, and the user's own programs lie in it."""
    home, roots = os.path.realpath(project.home), {project.root, project.main_root}
    return os.path.isabs(path) and not _passes_through(path, [root for root in roots if not is_within(home, root)])


def _passes_through(path: str, roots: list[str]) -> bool:
    """Each step counts, since a link that leaves the project again was still aimed by the project."""
    folder = os.path.dirname(path)
    if folder == path:
        return False
    if _passes_through(folder, roots):
        return True
    if os.path.islink(path) and os.path.exists(path):
        return _passes_through(os.path.join(folder, os.readlink(path)), roots)
    real = os.path.realpath(path)
    return any(is_within(real, root) for root in roots)
