"""From a path on the command line to the project that it belongs to, and to its folders that are worth a look."""

import os
import sys
import unicodedata
from collections.abc import Iterator, Mapping

from memtend_engine.disk.reader import DiskReader, read_file
from memtend_engine.errors import Refusal
from memtend_engine.harnesses.names import AGENTS_MD, CLAUDE_MD, HARNESS_FOLDERS, SOUL_MD, SUBAGENT_FOLDERS
from memtend_engine.model import INDEX_NAME, Project, is_within
from memtend_engine.model.settings import SETTINGS_NAME

PROJECT_MARKS = (".git", ".claude", SETTINGS_NAME, CLAUDE_MD, AGENTS_MD, SOUL_MD)


def locate(path: str | None = None, environment: Mapping[str, str] | None = None, cwd: str | None = None) -> Project:
    """`path` is a project, a folder in one, a memory folder or one file. By default, `cwd`."""
    environment = dict(os.environ if environment is None else environment)
    home = as_on_disk(os.path.realpath(environment.get("HOME") or os.path.expanduser("~")))
    cwd = _existing(cwd or ".")
    if not os.path.isdir(cwd):
        raise Refusal(f"{cwd} is not a folder")
    target = _existing(os.path.join(cwd, path), path) if path else cwd
    folder = target if os.path.isdir(target) else os.path.dirname(target)
    focus = target if folder != target or _is_store(folder) else None
    root = _git_root(folder, home)
    in_git = root is not None
    if root is None:
        root = _root_outside_git(folder, cwd, home) if focus else folder
    return Project(
        root=root,
        main_root=_main_root(root) if in_git else root,
        cwd=cwd,
        home=home,
        in_git=in_git,
        state_folder=_own_folder(environment, home, "XDG_STATE_HOME", ".local/state"),
        cache_folder=_own_folder(environment, home, "XDG_CACHE_HOME", ".cache"),
        focus=focus if path or focus == root else None,
        environment=environment,
    )


def absolute(path: str, cwd: str) -> str:
    """A path that a user typed, with its folder resolved. The file itself may be a symlink, or missing."""
    folder, name = os.path.split(os.path.normpath(os.path.join(cwd, os.path.expanduser(path))))
    return os.path.join(as_on_disk(os.path.realpath(folder)), name)


def as_on_disk(path: str) -> str:
    """The path in the case that its folders list it in. Where case is ignored, one project has many spellings."""
    spelled = "/"
    for name in filter(None, path.split("/")):
        spelled = os.path.join(spelled, _listed_name(spelled, name))
    return spelled


def _listed_name(folder: str, name: str) -> str:
    # Listing a folder is slow, and needless where the name in another case leads nowhere.
    if not all(os.path.lexists(os.path.join(folder, each)) for each in (name.lower(), name.upper())):
        return name
    try:
        names = os.listdir(folder)
    except OSError:
        return name
    return name if name in names else next((each for each in names if _folded(each) == _folded(name)), name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _existing(path: str, typed: str | None = None) -> str:
    try:
        if os.path.isdir(path):
            return as_on_disk(os.path.realpath(path))
        os.lstat(path)
        return as_on_disk(absolute(path, os.getcwd()))
    except (OSError, ValueError) as error:
        raise Refusal(f"{typed or path}: {getattr(error, 'strerror', error)}") from None


def _own_folder(environment: Mapping[str, str], home: str, variable: str, default: str) -> str:
    base = environment.get(variable, "")
    return os.path.join(base if os.path.isabs(base) else os.path.join(home, default), "memtend")


def _git_root(folder: str, home: str) -> str | None:
    start = folder
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == "/":
            return None
        folder = os.path.dirname(folder)
    # A repository of dotfiles does not make every folder under the home folder one project.
    return None if folder == home != start else folder


def _main_root(root: str) -> str:
    """A linked worktree shares the memory of the repository that it was made from."""
    pointer = read_file(os.path.join(root, ".git"))[0]
    if not pointer.startswith(b"gitdir:") or b"\0" in pointer:
        return root
    git_folder = os.path.join(root, os.fsdecode(pointer[7:].strip()))
    common = read_file(os.path.join(git_folder, "commondir"))[0].strip()
    if not common or b"\0" in common:
        return root
    return as_on_disk(os.path.realpath(os.path.join(git_folder, os.fsdecode(common)))).removesuffix("/.git")


def _is_store(folder: str) -> bool:
    if any(os.path.exists(os.path.join(folder, mark)) for mark in PROJECT_MARKS):
        return False
    name = os.path.basename(folder)
    if name in ("memory", "memories", "memory-bank", "wiki", *SUBAGENT_FOLDERS):
        return True
    return os.path.exists(os.path.join(folder, INDEX_NAME)) or folder.split("/")[-2] in SUBAGENT_FOLDERS


def _root_outside_git(folder: str, cwd: str, home: str) -> str:
    parts = folder.split("/")
    holder = next((n for n in reversed(range(len(parts))) if parts[n] in HARNESS_FOLDERS), None)
    if holder is not None and (owner := "/".join(parts[:holder]) or "/") != home:
        return owner
    return cwd if is_within(folder, cwd) and not is_within(home, cwd) else folder


NOT_MEMORY = frozenset(
    ".git .hg .venv venv node_modules site-packages __pycache__ dist build target vendor third_party "
    ".cache .tox .next test tests testdata fixtures __tests__ worktrees".split()
)
_TESTS = frozenset({"test", "tests", "__tests__"})
_SEARCH_DEPTH = 4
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
    """Where an agent works, and so finds a folder's own instructions: at any depth, and in the tests."""
    if is_within(project.home, project.root):
        return
    waiting = [(project.root, 0, sys.maxsize)]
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
