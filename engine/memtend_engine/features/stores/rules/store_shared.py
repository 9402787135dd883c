from collections.abc import Iterator

from memtend_engine.findings import Finding, Need, Rule, Severity
from memtend_engine.model import Snapshot
from memtend_engine.model.evidence import StoreOwners
from memtend_engine.text.words import listed


def check(snapshot: Snapshot) -> Iterator[Finding]:
    known = snapshot.evidence(StoreOwners)
    for path, owners in known.by_store.items() if known else ():
        if len(owners.living) > 1:
            names = listed(list(owners.living), 5)
            message = f"is shared by {names}, so each gets the other's memories"
            proof = "A store is named after its project's path, with dashes for all but letters and digits."
            yield Finding(path, 1, "store", message, about=names, view="stores", proof=(proof,))


RULE = Rule(
    "store-shared",
    Severity.WARNING,
    harm=80,
    summary="Two projects map to one store",
    why="A store is named after its project's path with all but ASCII letters and digits made dashes, so each of "
    "these projects gets the other's memories. Rename one folder, or set autoMemoryDirectory for it.",
    check=check,
    needs=(Need.STORE_OWNERS,),
)
