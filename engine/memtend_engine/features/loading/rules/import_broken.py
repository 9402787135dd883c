from collections.abc import Iterator
from functools import partial

from memtend_engine.features.loading.repairs import rewrite_import
from memtend_engine.findings import Finding, Need, Rule, Severity
from memtend_engine.harnesses import DEFAULT_HARNESS
from memtend_engine.harnesses.imports import as_import, import_folder
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.instructions.load import Load, is_ours, loads
from memtend_engine.model import Snapshot, is_within, joined, path_from
from memtend_engine.model.evidence import MissingFiles
from memtend_engine.model.load import BrokenImport, Skip
from memtend_engine.plans import Intent


def check(snapshot: Snapshot) -> Iterator[Finding]:
    # Claude Code reads AGENTS.md too, and imports in it are written for a harness that follows them.
    every = [load for name in (DEFAULT_HARNESS, *harnesses_in_use(snapshot)) for load in loads(snapshot)[name]]
    found = {
        (broken.source.path, broken.written): (load, broken)
        for load in reversed(every)
        for broken in load.broken
        if broken.why in (Skip.MISSING, Skip.DEEP) and not _arrives_anyway(snapshot, load, broken)
    }
    for load, broken in (found[key] for key in sorted(found) if is_ours(snapshot, key[0])):
        yield _finding(snapshot, load.harness.title, broken)


def _arrives_anyway(snapshot: Snapshot, load: Load, broken: BrokenImport) -> bool:
    """A path written from the project's root imports nothing, but the file may load at start by another way."""
    meant = joined(snapshot.project.root, broken.written.target)
    is_other = broken.why is Skip.MISSING and meant != broken.source.path
    return (
        is_other and not broken.written.target.startswith(("./", "../")) and any(i.path == meant for i in load.at_start)
    )


def _finding(snapshot: Snapshot, title: str, broken: BrokenImport) -> Finding:
    path, target, project = broken.source.path, broken.written.target, snapshot.project
    finding = Finding(path, broken.written.line, f"@{target}", "")
    if broken.most_hops:
        return finding._replace(
            message=f"The import @{target} is too deep, so {title} never loads it",
            proof=(f"{title} follows a chain of {broken.most_hops} imports at most, and this one would be the next.",),
            cause="Imports are too deep to load",
        )
    # A shared file often imports a personal one that only some people have, and git may leave a file out.
    is_optional = ".local." in target or (target.startswith("~/") and not is_within(project.home, project.root))
    missing = snapshot.evidence(MissingFiles)
    is_optional = is_optional or bool(missing and broken.target_path in missing.ignored)
    return finding._replace(
        message=f"The import @{target} leads to no file",
        proof=(f"There is no {project.short(broken.target_path)}, and {title} passes over the import in silence.",),
        fixes=tuple(_fixes(snapshot, broken, is_optional)) if path in snapshot.documents else (),
        severity=Severity.NOTE if is_optional else Severity.ERROR,
        cause="Imported files that not every checkout has are missing here"
        if is_optional
        else "Imports lead to no file",
    )


def _fixes(snapshot: Snapshot, broken: BrokenImport, is_optional: bool) -> Iterator[Intent]:
    source, target, root = broken.source, broken.written.target, snapshot.project.root
    name = broken.target_path.rpartition("/")[2].casefold()
    namesakes = [d.path for d in snapshot.documents.values() if d.file_name.casefold() == name and d is not source]
    if (
        len(namesakes) == 1
        and is_within(namesakes[0], root)
        and (new := as_import(path_from(import_folder(source), namesakes[0])))
    ):
        # A name alone proves little, as every agent has a MEMORY.md: the folders that were written must fit too.
        fits = namesakes[0].casefold().endswith("/" + target.lstrip("./").casefold())
        edit = partial(rewrite_import, path=source.path, target=target, new=f"@{new}")
        yield Intent(f"Import {new} instead", edit, kind="repoint", recommended=fits and not is_optional)
    edit = partial(rewrite_import, path=source.path, target=target, new=f"`{target}`")
    yield Intent("Keep it as a plain mention", edit, kind="unlink")


RULE = Rule(
    "import-broken",
    Severity.ERROR,
    harm=80,
    summary="An @import leads to no file, or is too deep to load",
    why="The agent starts without those instructions, and nobody is told.",
    check=check,
    needs=(Need.MISSING_FILES,),
)
