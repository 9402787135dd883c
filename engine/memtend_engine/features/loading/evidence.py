"""Asking git what became of the files that a rule's globs no longer match."""

from contextlib import suppress

from memtend_engine.disk.git.checkout import checkout_of
from memtend_engine.disk.git.path_fates import PathFates
from memtend_engine.disk.git.run import GitFailed
from memtend_engine.disk.reader import DiskReader
from memtend_engine.features.loading.dead_globs import DeadGlobs, GlobFate, from_root, scoped_rules
from memtend_engine.harnesses.globs import fixed_part, matches
from memtend_engine.model import Snapshot
from memtend_engine.model.repository import PathFact, Presence


def gather_dead_globs(snapshot: Snapshot, _: DiskReader) -> DeadGlobs | None:
    project = snapshot.project
    globs = {from_root(snapshot, rule, glob) for rule in scoped_rules(snapshot) for glob in rule.globs}
    # Only a glob that starts with a folder can be traced.
    globs = set(filter(fixed_part, globs))
    if globs and project.in_git:
        with suppress(GitFailed):
            checkout = checkout_of(snapshot)
            files = checkout.files
            gone = {part for part in map(fixed_part, globs) if not any(path.startswith(part) for path in files)}
            if not gone:
                return None
            fates = PathFates(checkout.root, files, checkout.log)
            gone -= checkout.git.ignored(sorted(gone))
            return DeadGlobs({glob: _fate(glob, fates, files) for glob in globs if fixed_part(glob) in gone})
    return None


def _fate(glob: str, fates: PathFates, files: list[str]) -> GlobFate:
    old = fixed_part(glob)
    fact = fates.gone_from(old.rstrip("/")) or PathFact(Presence.MISSING)
    new = fact.moved_to or ""
    moved = new + "/" * old.endswith("/") + glob[len(old) :]
    return GlobFate(fact, bool(new) and any(matches(moved, path) for path in files if path.startswith(new)))
