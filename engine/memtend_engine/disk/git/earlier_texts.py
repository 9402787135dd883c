"""What git still has of files that were emptied, or whose text gave way to a placeholder."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from memtend_engine.disk.git.run import LOG, Git, GitFailed
from memtend_engine.disk.reader import DiskReader
from memtend_engine.features.hygiene.damage import Earlier, EarlierTexts, may_have_lost_text
from memtend_engine.model import Document, Snapshot, is_within, relative
from memtend_engine.model.repository import Commit

_MOST_FILES = 20
_MOST_CHANGES = 8
_RECENT_COMMITS = 300


def gather_earlier_texts(snapshot: Snapshot, _: DiskReader) -> EarlierTexts | None:
    project = snapshot.project
    inside = (d for d in snapshot.documents.values() if is_within(d.real, project.root)) if project.in_git else ()
    # Some stores keep every fact in its description, so files with nothing at all come first.
    damaged = sorted(filter(may_have_lost_text, inside), key=lambda document: bool(document.description))
    if not damaged:
        return None
    git, found = Git(project), {}
    with suppress(GitFailed):
        # A file that was always empty would otherwise cost a walk through the whole history.
        recent = _commits(git, f"-{_RECENT_COMMITS}")
        since = f"--max-age={recent[-1].time}" if recent else ""
        for document in damaged[:_MOST_FILES] if recent else ():
            with suppress(GitFailed):
                if earlier := _last_whole(git, document, recent[0], since):
                    found[document.path] = earlier
    return EarlierTexts(found) if found else None


def _commits(git: Git, *arguments: str) -> list[Commit]:
    lines = git.ask(*LOG, "--format=%H %ct", *arguments).decode().splitlines()
    return [Commit(commit, int(time)) for commit, time in map(str.split, lines)]


def _last_whole(git: Git, document: Document, head: Commit, since: str) -> Earlier | None:
    name = relative(document.real, git.root)
    for commit in _holders(git, name, head, since):
        then = replace(document, raw=git.ask("cat-file", "blob", f"{commit.id}:{name}"))
        if not then.problem and not may_have_lost_text(then):
            return Earlier(commit, then.unmasked, commit is head)
    return None


def _holders(git: Git, name: str, head: Commit, since: str) -> Iterator[Commit]:
    """The latest commit, then the one before each recent change to the file, which still has the text before it."""
    yield head
    for change in _commits(git, f"-{_MOST_CHANGES}", since, "--diff-filter=M", "--", f":(literal){name}"):
        yield from _commits(git, "-1", f"{change.id}^", "--")
