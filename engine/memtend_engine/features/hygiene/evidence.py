"""What git has of files that lost their text, and which passwords the project's tests hold too."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from memtend_engine.disk.git.checkout import read_code
from memtend_engine.disk.git.run import LOG, Git, GitFailed, names
from memtend_engine.disk.reader import DiskReader
from memtend_engine.features.hygiene.damage import Earlier, EarlierTexts, may_have_lost_text
from memtend_engine.model import Document, Snapshot, is_within, relative
from memtend_engine.model.evidence import PasswordsInTests
from memtend_engine.model.repository import Commit
from memtend_engine.text.words import fold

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


_TEST_WORDS = frozenset("test tests testdata spec specs e2e fixture fixtures cypress playwright conftest".split())
_MAY_BE_TESTS = tuple(f":(icase)*{word}*" for word in sorted(_TEST_WORDS))
_SHORTEST = 8  # a shorter one may be a word that any file has
_MOST_TESTS = 50


def gather_passwords_in_tests(snapshot: Snapshot, _: DiskReader) -> PasswordsInTests | None:
    root = snapshot.project.root
    documents = snapshot.documents.values() if snapshot.project.in_git else ()
    written = (d.unmasked[s.start : s.end].rstrip() for d in documents for s in d.secrets if s.kind == "password")
    if not (values := sorted({value for value in written if len(value) >= _SHORTEST})):
        return None
    with suppress(GitFailed):
        # On standard input, since any user of the machine can read a command's arguments.
        asked = (*"grep -lzF --text --no-color --no-textconv -f - --".split(), *_MAY_BE_TESTS)
        found = Git(snapshot.project).ask(*asked, data="\n".join(values).encode(), allow=1)
        tests = [p for p in names(found) if not p.endswith(".md") and _TEST_WORDS.intersection(fold(p).split("-"))]
        texts = {path: read_code(root, path) for path in tests[:_MOST_TESTS]}
        return PasswordsInTests({v: path for path, raw in texts.items() for v in values if v.encode() in raw})
    return None
