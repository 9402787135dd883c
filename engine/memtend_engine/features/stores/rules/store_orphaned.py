from collections.abc import Iterator

from memtend_engine.findings import Finding, Need, Rule, Severity
from memtend_engine.model import Snapshot
from memtend_engine.model.evidence import StoreOwners


def check(snapshot: Snapshot) -> Iterator[Finding]:
    known = snapshot.evidence(StoreOwners)
    opened = {store.path for store in snapshot.stores}
    for path, owners in known.by_store.items() if known else ():
        if not owners.is_orphaned:
            continue
        was = snapshot.project.short(owners.project) if owners.project else None
        if path not in opened:
            message = f"was left behind by {was}, which is gone; if this project moved from there, rehome it"
        elif was:
            message = f"belongs to {was}, which is gone; rehome it if the project moved"
        else:
            message = "belongs to no folder on this machine; rehome it if the project moved"
        proof = f"Claude Code files memory under a project's path, and {was or 'the path of this one'} does not exist."
        yield Finding(path, 1, owners.project or path, message, view="stores", proof=(proof,))


RULE = Rule(
    "store-orphaned",
    Severity.WARNING,
    harm=85,
    summary="A store's project is gone",
    why="Auto memory is filed under the project's path, so after a move the agent starts with none. "
    "`memtend rehome STORE PROJECT` merges it into the right store.",
    check=check,
    needs=(Need.STORE_OWNERS,),
)
