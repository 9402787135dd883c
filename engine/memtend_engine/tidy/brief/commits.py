"""The recent commits, which tell an agent what has been done since a memory was written."""

import os
import re
from typing import NamedTuple

from memtend_engine.disk.git.run import LOG, Git, GitFailed
from memtend_engine.model import Project
from memtend_engine.model.repository import Commit
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import shorten

_MOST_COMMITS = 3_000


class Subject(NamedTuple):
    commit: Commit
    text: str
    paths: frozenset[str]

    def __str__(self) -> str:
        return f"{self.commit} {shorten(self.text, 100)}"


def recent_commits(project: Project) -> list[Subject]:
    """Newest first. Empty where git cannot say."""
    asked = (*LOG, f"-{_MOST_COMMITS}", "--no-merges", "--no-renames", "--name-only", "--format=%x00%h %at %s")
    try:
        output = mask_secrets(os.fsdecode(Git(project).ask(*asked, "HEAD", "--"))) if project.in_git else ""
    except GitFailed:
        return []
    found = []
    for record in output.split("\0")[1:]:
        heading, *paths = record.split("\n")
        if match := re.fullmatch(r"(\w+) (\d{1,11}) (.*)", heading):
            found.append(Subject(Commit(match[1], int(match[2])), match[3], frozenset(filter(None, paths))))
    return found
