"""The symlinks that give a document a second name."""

from collections.abc import Mapping
from typing import NamedTuple


class Symlinks(NamedTuple):
    targets: Mapping[str, str]
    """What each one holds, as written, by its own path."""
    skill_folders: Mapping[str, str]
    """Where each folder of skills that is a symlink, or lies behind one, really is."""
