"""Rules and links to skills that wait for files which are not there, and what git says became of those files."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from memtend_engine.disk.git.checkout import Checkout, checkout_of
from memtend_engine.disk.git.path_fates import PathFates
from memtend_engine.disk.git.run import GitFailed
from memtend_engine.disk.reader import DiskReader
from memtend_engine.features.loading.repairs import repoint_globs
from memtend_engine.findings import Finding, Severity
from memtend_engine.harnesses import harness_named
from memtend_engine.harnesses.loading import fixed_part, matches, matches_any
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.instructions.load import load_at_root
from memtend_engine.model import Document, Snapshot, is_within, joined, relative
from memtend_engine.model.load import Loaded
from memtend_engine.model.repository import Fate, PathFact, Presence
from memtend_engine.plans import Intent
from memtend_engine.reading.origin import is_own_text
from memtend_engine.text.words import listed


class GlobFate(NamedTuple):
    """Of a glob that matches no file: what became of its fixed part, and whether it `fits` the new place."""

    fact: PathFact
    fits: bool


class DeadGlobs(NamedTuple):
    fates: Mapping[str, GlobFate]
    """By the glob, from the project's root."""
    unmatched: frozenset[str]
    """Every glob that matches no file, whether or not one ever did."""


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
        matches_nothing = all(from_root(snapshot, rule, glob) in dead.unmatched for glob in rule.globs)
        if matches_nothing and not reported and is_own_text(snapshot, rule.document):
            yield _idle(rule)


def _line_of(rule: Document, glob: str) -> int:
    return next((n for n, line in enumerate(rule.lines[: rule.body_line], 1) if glob in line), 1)


def _idle(rule: Loaded) -> Finding:
    """Only a note, since the files may be yet to come."""
    number = _line_of(rule.document, rule.globs[0])
    return Finding(
        rule.path,
        number,
        rule.globs[0],
        f"The rule is for {listed(list(rule.globs), 2)}, and there is no such file",
        severity=Severity.NOTE,
        cause="Rules are for files that the project does not have",
        quote=rule.document.line(number).strip(),
        proof=("A rule loads only with a file that it matches, and git lists none.",),
    )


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
    number = _line_of(document, glob)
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
    if globs and project.in_git:
        with suppress(GitFailed):
            checkout = checkout_of(snapshot)
            files = checkout.files
            unmatched = {glob for glob in globs if not matches_any(glob, files)}
            unknown = _unknown(checkout, set(filter(None, map(fixed_part, unmatched))))
            unmatched = {glob for glob in unmatched if fixed_part(glob) not in unknown}
            # Only a glob whose first folders have gone can be traced.
            gone = [glob for glob in unmatched if not any(path.startswith(fixed_part(glob)) for path in files)]
            fates = PathFates(checkout.root, files, checkout.log) if gone else None
            return DeadGlobs({glob: _fate(glob, fates, files) for glob in gone if fates}, frozenset(unmatched))
    return None


def _unknown(checkout: Checkout, paths: set[str]) -> set[str]:
    """Those that a healthy checkout may lack: git ignores them, or they lie in a submodule."""
    inside = {path for path in paths if any(is_within(path, folder) for folder in checkout.submodules)}
    return inside | checkout.git.ignored(sorted(paths - inside))


def _fate(glob: str, fates: PathFates, files: list[str]) -> GlobFate:
    old = fixed_part(glob)
    fact = fates.gone_from(old.rstrip("/")) or PathFact(Presence.MISSING)
    new = fact.moved_to or ""
    moved = new + "/" * old.endswith("/") + glob[len(old) :]
    return GlobFate(fact, bool(new) and any(matches(moved, path) for path in files if path.startswith(new)))


class DeadSkills(NamedTuple):
    targets: Mapping[str, str]
    """By each link among the skills that leads to nothing, the place in the project that it names."""


def gather_dead_skills(snapshot: Snapshot, reader: DiskReader) -> DeadSkills | None:
    """A link that leaves the project may be sound on its owner's machine."""
    root = snapshot.project.root
    folders = {joined(root, folder) for name in harnesses_in_use(snapshot) for folder in harness_named(name).skills}
    paths = [*folders, *(f"{folder}/{e.name}" for folder in folders for e in reader.entries(folder) if e.is_link)]
    dead = {path: os.path.realpath(path) for path in sorted(paths) if os.path.islink(path) and not reader.watch(path)}
    targets = {path: relative(target, root) for path, target in dead.items() if is_within(target, root)}
    if targets and snapshot.project.in_git:
        with suppress(GitFailed):
            unknown = _unknown(checkout_of(snapshot), {f"{target}/" for target in targets.values()})
            targets = {path: target for path, target in targets.items() if f"{target}/" not in unknown}
    return DeadSkills(targets) if targets else None


def dead_skills(snapshot: Snapshot) -> Iterator[Finding]:
    dead = snapshot.evidence(DeadSkills)
    for path, target in dead.targets.items() if dead else ():
        yield Finding(
            path,
            1,
            "link",
            f"Is a link to {target}, which does not exist",
            about=target,
            cause="Skills are links to nothing",
            view="load",
            proof=("The harness passes over a dead link in silence. Point it at the skill's folder, or delete it.",),
        )
