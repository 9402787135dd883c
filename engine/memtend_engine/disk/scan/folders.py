"""The folders of a project that are worth a look."""

from collections.abc import Iterator

from memtend_engine.disk.reader import DiskReader
from memtend_engine.model import Project, is_within

NOT_MEMORY = frozenset(
    ".git .hg .venv venv node_modules site-packages __pycache__ dist build target vendor third_party "
    ".cache .tox .next test tests testdata fixtures __tests__ worktrees".split()
)
_TESTS = frozenset({"test", "tests", "__tests__"})
_SEARCH_DEPTH, _WORKING_DEPTH = 4, 8
_MOST_DEEP_FOLDERS = 1_000
_MOST_FOLDERS_SEARCHED = 3_000


def project_folders(project: Project, reader: DiskReader) -> Iterator[tuple[str, set[str]]]:
    """Breadth first and bounded, so that a huge repository costs little."""
    depth_limit = 0 if is_within(project.home, project.root) else _SEARCH_DEPTH
    waiting = [(project.root, 0)]
    for folder, depth in waiting:
        entries = reader.entries(folder, watch=depth == 0)
        names = {entry.name for entry in entries}
        if depth and ".git" in names:
            continue
        yield folder, names
        if depth < depth_limit and len(waiting) < _MOST_FOLDERS_SEARCHED:
            waiting += [
                (f"{folder}/{entry.name}", depth + 1)
                for entry in entries
                if entry.is_folder and not entry.is_link and entry.name not in NOT_MEMORY
            ]


def working_folders(project: Project, reader: DiskReader) -> Iterator[tuple[str, set[str]]]:
    """Where an agent works, and so finds a folder's own instructions: deeper than stores lie, and in the tests."""
    if is_within(project.home, project.root):
        return
    waiting = [(project.root, 0, _WORKING_DEPTH)]
    for folder, depth, limit in waiting:
        entries = reader.entries(folder, watch=depth == 0)
        names = {entry.name for entry in entries}
        if depth and ".git" in names:
            continue
        yield folder, names
        if depth >= limit or len(waiting) >= (_MOST_FOLDERS_SEARCHED if depth < _SEARCH_DEPTH else _MOST_DEEP_FOLDERS):
            continue
        for entry in entries:
            if entry.is_folder and not entry.is_link and entry.name[0] != ".":
                if entry.name in _TESTS:
                    # Further down lie the projects that the tests work on.
                    waiting.append((f"{folder}/{entry.name}", depth + 1, min(limit, depth + 2)))
                elif entry.name not in NOT_MEMORY:
                    waiting.append((f"{folder}/{entry.name}", depth + 1, limit))
