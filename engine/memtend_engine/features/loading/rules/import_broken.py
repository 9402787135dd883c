from collections.abc import Iterator
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.harnesses.imports import imports_in
from memtend_engine.instructions.load import is_ours, loads
from memtend_engine.model import Edits, Finding, Intent, Rule, Severity, Snapshot, is_within, path_from
from memtend_engine.model.load import BrokenImport
from memtend_engine.text.lines import splice


def check(snapshot: Snapshot) -> Iterator[Finding]:
    every = [load for each in loads(snapshot).values() for load in each]
    found = {(b.source.path, b.written): (load, b) for load in reversed(every) for b in load.broken}
    for load, broken in (found[key] for key in sorted(found) if is_ours(snapshot, key[0])):
        path, target = broken.source.path, broken.written.target
        if broken.most_hops:
            message = f"@{target} is more than {broken.most_hops} imports deep, so {load.harness.title} never loads it"
        else:
            message = f"@{target} leads to no file, so {load.harness.title} loads nothing for it"
        # A shared file often imports a personal one that only some people have.
        is_optional = not broken.most_hops and (
            ".local." in target
            or (target.startswith("~/") and not is_within(snapshot.project.home, snapshot.project.root))
        )
        fixes = tuple(_fixes(snapshot, broken)) if path in snapshot.documents and not broken.most_hops else ()
        severity = Severity.NOTE if is_optional else Severity.ERROR
        yield Finding(
            path, broken.written.line, f"@{target}", message, fixes, severity=severity, cause="imports lead nowhere"
        )


def _fixes(snapshot: Snapshot, broken: BrokenImport) -> Iterator[Intent]:
    source, target = broken.source, broken.written.target
    name = broken.target_path.rpartition("/")[2].casefold()
    namesakes = [d.path for d in snapshot.documents.values() if d.file_name.casefold() == name and d is not source]
    if len(namesakes) == 1 and is_within(namesakes[0], snapshot.project.root):
        new = path_from(source.folder, namesakes[0]).replace(" ", "\\ ")
        yield Intent(f"Import {new} instead", partial(_replace, path=source.path, target=target, new=f"@{new}"))
    yield Intent("Keep it as a plain mention", partial(_replace, path=source.path, target=target, new=f"`{target}`"))


def _replace(edits: Edits, path: str, target: str, new: str) -> None:
    document = edits.document(path)
    spans = [(i.start, i.start + len(target) + 1, new) for i in imports_in(document) if i.target == target]
    if not spans:
        raise Refusal(f"{edits.short(path)} no longer imports {target}")
    edits.write(path, splice(document.text, spans[:1]))


RULE = Rule(
    "import-broken",
    Severity.ERROR,
    harm=80,
    summary="An @import leads to no file, or is too deep to load",
    why="The harness passes over it in silence, so the agent starts without those instructions.",
    check=check,
)
