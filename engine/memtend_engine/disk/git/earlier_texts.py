"""What git still has of files that were emptied, or whose text gave way to a placeholder."""

from contextlib import suppress
from dataclasses import replace

from memtend_engine.disk.git.run import LOG, Git, GitFailed
from memtend_engine.disk.reader import DiskReader
from memtend_engine.features.hygiene.damage import Earlier, EarlierTexts, may_have_lost_text
from memtend_engine.model import Document, Snapshot, is_within, relative
from memtend_engine.model.repository import Commit

_MOST_FILES = 20
_MOST_COMMITS = 8


def gather_earlier_texts(snapshot: Snapshot, _: DiskReader) -> EarlierTexts | None:
    project = snapshot.project
    inside = (d for d in snapshot.documents.values() if is_within(d.real, project.root)) if project.in_git else ()
    # Some stores keep every fact in its description, so files with nothing at all come first.
    damaged = sorted(filter(may_have_lost_text, inside), key=lambda document: document.header.present)
    found = {}
    for document in damaged[:_MOST_FILES]:
        with suppress(GitFailed):
            if earlier := _last_whole(Git(project), document):
                found[document.path] = earlier
    return EarlierTexts(found) if found else None


def _last_whole(git: Git, document: Document) -> Earlier | None:
    name = relative(document.real, git.root)
    log = git.ask(*LOG, f"-{_MOST_COMMITS}", "--diff-filter=AM", "--format=%H %ct", "--", f":(literal){name}")
    for position, line in enumerate(log.decode().splitlines()):
        commit, time = line.split()
        then = replace(document, raw=git.ask("cat-file", "blob", f"{commit}:{name}"))
        if not then.problem and not may_have_lost_text(then):
            return Earlier(Commit(commit, int(time)), then.text, position == 0)
    return None
