"""Arithmetic on absolute paths, which are plain strings throughout the engine."""

import os


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def relative(path: str, folder: str) -> str:
    """Relative to `folder` when under it, else unchanged."""
    if path == folder:
        return "."
    return path.removeprefix(folder.rstrip("/") + "/")


def joined(folder: str, path: str) -> str:
    if "/" not in path and path not in ("", ".", ".."):
        return f"{folder.rstrip('/')}/{path}"
    return os.path.normpath(os.path.join(folder, path))


def path_from(folder: str, path: str) -> str:
    """How a file in `folder` refers to `path`, with `..` where needed."""
    return os.path.relpath(path, folder)
