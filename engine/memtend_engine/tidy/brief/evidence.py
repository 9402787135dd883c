"""What the brief asks of git: recent commits, and the lines of code that hold given pieces of text."""

import os
import re
from collections.abc import Collection

from memtend_engine.code.definitions import NameSearch, is_code
from memtend_engine.disk.git.checkout import read_code
from memtend_engine.disk.git.run import LOG, Git, GitFailed, names
from memtend_engine.model import Project
from memtend_engine.model.repository import Commit
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.tidy.brief.code import Code, CodeLine
from memtend_engine.tidy.brief.facts import Subject

_MOST_LINES = 200
_MOST_IN_A_FILE = 2
_LONGEST_LINE = 400


def code_holding(project: Project, quotes: Collection[str]) -> Code:
    """Empty where git cannot say."""
    try:
        files = names(Git(project).ask("ls-files", "-z")) if project.in_git else []
    except GitFailed:
        files = []
    by_word: dict[str, list[str]] = {}
    for quote in quotes:
        by_word.setdefault(max(re.findall(r"\w+", quote, re.ASCII), key=len), []).append(quote)
    search = NameSearch(by_word)
    found: dict[str, list[CodeLine]] = {quote: [] for quote in quotes}
    for path in filter(is_code, files):
        # A symlink may lead out of the project.
        if os.path.realpath(full := f"{project.root}/{path}") != full or path.rpartition("/")[2].startswith(".env"):
            continue
        raw = read_code(project.root, path)
        wanted = [q for word in search.held_by(raw) for q in by_word[word] if len(found[q]) < _MOST_LINES]
        text = raw.decode(errors="replace") if wanted else ""
        for quote in wanted:
            found[quote] += _lines_with(path, text, quote)
    return Code(files, found)


def _lines_with(path: str, text: str, quote: str) -> list[CodeLine]:
    lines: list[CodeLine] = []
    at = text.find(quote)
    while at >= 0 and len(lines) < _MOST_IN_A_FILE:
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at) % (len(text) + 1)
        if end - start > _LONGEST_LINE:
            break
        lines.append(CodeLine(path, text.count("\n", 0, start) + 1, text[start:end].strip()))
        at = text.find(quote, end)
    return lines


_MOST_COMMITS = 3_000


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
