from collections.abc import Iterator

from memtend_engine.features.links.dangling import dangling
from memtend_engine.features.links.edits import fixes_for
from memtend_engine.model import Finding, Place, Rule, Severity, Snapshot, path_from


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for item in dangling(snapshot):
        if item.is_wish:
            continue
        source, link, meant = item
        if meant and link.kind != "markdown":
            written = source.text[link.start : link.end].strip("`")
            message = f"{written} is one slip from {snapshot.documents[meant].stem}"
        else:
            hint = f"; {path_from(source.folder, meant)} looks like it" if meant else ""
            message = f"{link.target} does not exist{hint}"
        yield Finding(
            source.path,
            link.line,
            link.target,
            message,
            fixes_for(item),
            (Place(meant),) if meant else (),
            about=link.target,
            cause=None if meant else "links to files that do not exist",
            weight=1 if meant else 0,
        )


RULE = Rule(
    "link-broken",
    Severity.WARNING,
    harm=50,
    summary="A link leads to no file, or narrowly misses one",
    why="The agent is told that there is more to read, and cannot find it.",
    check=check,
)
