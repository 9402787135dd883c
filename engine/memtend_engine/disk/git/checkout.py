"""What several gatherers ask of git, asked once for a snapshot."""

from memtend_engine.disk.git.history import History
from memtend_engine.disk.git.log import Log, read_log
from memtend_engine.disk.git.run import Git, Head
from memtend_engine.disk.state.files import project_cache
from memtend_engine.memo import lazy, remembered
from memtend_engine.model import Project, Snapshot


class Checkout:
    """Each answer is fetched when it is first needed, and may raise `GitFailed`."""

    def __init__(self, project: Project) -> None:
        self.git, self.root, self.cache = Git(project), project.root, project_cache(project)

    @lazy
    def head(self) -> Head:
        return self.git.head()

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
