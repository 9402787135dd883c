from memtend_engine.workspace import Workspace


def run_app(workspace: Workspace, *, strict: bool = False, mouse: bool = True) -> int:
    raise NotImplementedError
