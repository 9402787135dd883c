"""Rules that wait for files which have moved or gone, and what git says became of those files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from memtend_engine.disk.git.checkout import checkout_of
from memtend_engine.disk.git.path_fates import PathFates
from memtend_engine.disk.git.run import GitFailed
from memtend_engine.disk.reader import DiskReader
from memtend_engine.features.loading.repairs import repoint_globs
from memtend_engine.findings import Finding
from memtend_engine.harnesses.loading import fixed_part, matches
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.instructions.load import load_at_root
from memtend_engine.model import Snapshot, is_within, joined, relative
from memtend_engine.model.load import Loaded
from memtend_engine.model.repository import Fate, PathFact, Presence
from memtend_engine.plans import Intent


class GlobFate(NamedTuple):
    """Of a glob that matches no file: what became of its fixed part, and whether it `fits` the new place."""

    fact: PathFact
    fits: bool


class DeadGlobs(NamedTuple):
    fates: Mapping[str, GlobFate]
    """By the glob, from the project's root."""


def scoped_rules(snapshot: Snapshot) -> list[Loaded]:
    items = (item for name in harnesses_in_use(snapshot) for item in load_at_root(snapshot, name).later if item.globs)
    inside = (item for item in items if is_within(item.base, snapshot.project.root) and item.path in snapshot.documents)
    return list({item.path: item for item in inside}.values())


def from_root(snapshot: Snapshot, rule: Loaded, glob: str) -> str:
    return relative(joined(rule.base, glob.lstrip("/")), snapshot.project.root)


def dead_globs(snapshot: Snapshot) -> Iterator[Finding]:
    if not (dead := snapshot.evidence(DeadGlobs)):
        return
    for rule in scoped_rules(snapshot):
        fates = {glob: dead.fates.get(from_root(snapshot, rule, glob)) for glob in rule.globs}
        is_idle = all(fates.values())
        reported = set()
        for glob, fate in fates.items():
            # While another glob still matches, only files that moved out of the rule's reach are a loss.
            if fate and fate.fact.commit and (is_idle or fate.fits) and fixed_part(glob) not in reported:
                reported.add(fixed_part(glob))
                yield from _finding(snapshot, rule, glob, fate)


def _finding(snapshot: Snapshot, rule: Loaded, glob: str, fate: GlobFate) -> Iterator[Finding]:
    old, fact, document = fixed_part(glob), fate.fact, rule.document
    moved_to = joined(snapshot.project.root, fact.moved_to) if fact.moved_to else None
    fixes, fate_words = [], "went away"
    if moved_to:
        fate_words = f"moved to {fact.moved_to}"
        new = relative(moved_to, rule.base) + "/" * old.endswith("/")
        if new + glob.removeprefix("./")[len(old) :] in rule.globs:
            return
        if fate.fits and is_within(moved_to, rule.base):
            edit = partial(repoint_globs, path=rule.path, old=old, new=new)
            # A folder that was there before holds other files too, which the rule was not written for.
            fixes = [Intent(f"Change {old} to {new}", edit, kind="repoint", recommended=fact.fate is Fate.MOVED)]
    number = next((n for n, line in enumerate(document.lines[: document.body_line], 1) if glob in line), 1)
    yield Finding(
        rule.path,
        number,
        glob,
        f"The rule is for {glob}, which matches no file now",
        tuple(fixes),
        cause=f"Rules are for files in {old}, which {fate_words}",
        quote=document.line(number).strip(),
        proof=(f"{old} {fate_words} in {fact.commit}. A rule loads only with a file that it matches.",),
    )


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
