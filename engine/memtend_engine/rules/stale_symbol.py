from collections.abc import Iterator

from memtend_engine.analysis.citations import asserted, citing, mentions
from memtend_engine.findings import Finding, Rule, Severity
from memtend_engine.model.repository import Repository
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.plans.stale import answers, renaming_mentions


def check(snapshot: Snapshot) -> Iterator[Finding]:
    lost = (snapshot.evidence(Repository) or Repository()).lost
    for document in citing(snapshot) if lost else ():
        for mention, line in asserted(snapshot, document, [m for m in mentions(document) if m.name in lost]):
            name, (commit, path, successor) = mention.name, lost[mention.name]
            fate = f"was removed from {path} in {commit}" + (f"; it is probably {successor} now" if successor else "")
            renaming = [renaming_mentions([document.path], name, successor)] if successor else []
            fixes = (*renaming, *answers(snapshot, document, f"`{name}` {fate}."))
            yield Finding(document.path, line, name, f"{name} {fate}", fixes, cause=f"mention {name}, which is gone")


RULE = Rule(
    "stale-symbol",
    Severity.WARNING,
    harm=55,
    summary="A named function, class, flag or variable is gone from the code",
    why="The agent will call it, pass it or search for it, and no code file holds that name any more.",
    check=check,
    slow=True,
)
