"""Which passwords in memory are no secret, because the project's tracked tests hold them too."""

from contextlib import suppress

from memtend_engine.disk.git.run import Git, GitFailed, names
from memtend_engine.disk.git.search import read_code
from memtend_engine.disk.reader import DiskReader
from memtend_engine.model import Snapshot
from memtend_engine.model.evidence import PasswordsInTests
from memtend_engine.text.words import fold

_TEST_WORDS = frozenset("test tests testdata spec specs e2e fixture fixtures cypress playwright conftest".split())
_MAY_BE_TESTS = tuple(f":(icase)*{word}*" for word in sorted(_TEST_WORDS))
_SHORTEST = 8  # a shorter one may be a word that any file has
_MOST_FILES = 50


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
        texts = {path: read_code(root, path) for path in tests[:_MOST_FILES]}
        return PasswordsInTests({v: path for path, raw in texts.items() for v in values if v.encode() in raw})
    return None
