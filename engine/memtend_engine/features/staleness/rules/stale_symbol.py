import re
from collections.abc import Iterator

from memtend_engine.features.staleness.citations import asserted, citing, mentions
from memtend_engine.features.staleness.fixes import answers, renaming_mentions
from memtend_engine.features.staleness.mentions import Mention
from memtend_engine.model import Finding, Rule, Severity, Snapshot
from memtend_engine.model.repository import Repository


def check(snapshot: Snapshot) -> Iterator[Finding]:
    lost = (snapshot.evidence(Repository) or Repository()).lost
    for document in citing(snapshot) if lost else ():
        suspects = [m for m in mentions(document) if m.name in lost and _is_ours(document.text, m, lost[m.name].path)]
        for mention, line in asserted(snapshot, document, suspects):
            name, (commit, path, successor) = mention.name, lost[mention.name]
            fate = f"was removed from {path} in {commit}" + (f"; it is probably {successor} now" if successor else "")
            renaming = [renaming_mentions([document.path], name, successor)] if successor else []
            fixes = (*renaming, *answers(snapshot, document, f"`{name}` {fate}."))
            yield Finding(document.path, line, name, f"{name} {fate}", fixes, cause=f"mention {name}, which is gone")


def _is_ours(text: str, mention: Mention, defined_in: str) -> bool:
    """`json.parse()` is not the `parse` that our own code lost."""
    owner = re.search(r"(\w+)(?:\.|::)$", text[max(0, mention.start - 80) : mention.start])
    is_plain_word = mention.name.isalpha() and mention.name[1:].islower()
    return not owner or not is_plain_word or owner[1].lower() in re.split(r"[/.]", defined_in.lower().replace("_", ""))


RULE = Rule(
    "stale-symbol",
    Severity.WARNING,
    harm=55,
    summary="A named function, class, flag or variable is gone from the code",
    why="The agent will call it, pass it or search for it, and no code file holds that name any more.",
    check=check,
    slow=True,
)
