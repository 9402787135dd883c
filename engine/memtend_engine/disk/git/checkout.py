"""What several gatherers ask of git, asked once for a snapshot."""

import os

from memtend_engine.disk.git.history import History
from memtend_engine.disk.git.log import Log, read_log
from memtend_engine.disk.git.run import Git, Head
from memtend_engine.disk.reader import read_file
from memtend_engine.disk.state.files import project_cache
from memtend_engine.memo import lazy, remembered
from memtend_engine.model import Project, Snapshot
from memtend_engine.text.words import digest


class Checkout:
    """Each answer is fetched when it is first needed, and may raise `GitFailed`."""

    def __init__(self, project: Project) -> None:
        self.git, self.root, self.cache = Git(project), project.root, project_cache(project)

    @lazy
    def head(self) -> Head:
        """Its `depth`, which the caches are kept under, also changes with what no option makes git overlook.

        Grafts give commits other parents, and attributes decide whether line endings count when a move is looked for.
        """
        head = self.git.head()
        common = os.path.join(head.folder, os.fsdecode(read_file(f"{head.folder}/commondir")[0]).strip())
        files = (f"{common}/info/grafts", f"{common}/info/attributes", f"{self.root}/.gitattributes")
        return head._replace(depth=digest(head.depth, *(read_file(path)[0].hex() for path in files)))

    @lazy
    def history(self) -> History:
        return History(self.git, self.head, self.cache)

    @lazy
    def log(self) -> Log:
        return read_log(self.history) if self.head.commit else Log()

    @lazy
    def files(self) -> list[str]:
        return self.git.files()


@remembered
def checkout_of(snapshot: Snapshot) -> Checkout:
    return Checkout(snapshot.project)
