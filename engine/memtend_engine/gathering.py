"""Gathering the evidence that rules need. Each piece is found again with `snapshot.evidence(Type)`."""

from collections.abc import Collection
from importlib import import_module

from memtend_engine.disk.reader import DiskReader
from memtend_engine.findings import Need
from memtend_engine.model import Progress, Snapshot

# By name, so that the code for evidence which is not needed is never imported.
_GATHERERS = {
    Need.PAST_AUDITS: "features.lifecycle.evidence.gather_past_audits",
    Need.CONFIG_FILES: "features.routing.evidence.gather_config_files",
    Need.CONFIRMATIONS: "disk.sessions.gather_confirmations",
    Need.REPOSITORY: "features.staleness.evidence.gather_repository",
    Need.CITED_PATHS: "features.staleness.evidence.gather_cited_paths",
    Need.MILESTONES: "features.staleness.evidence.gather_milestones",
    Need.EARLIER_TEXTS: "features.hygiene.evidence.gather_earlier_texts",
    Need.MISSING_FILES: "disk.git.path_fates.gather_missing_files",
    Need.SHRINKAGE: "features.changes.review.gather_shrinkage",
    Need.PASSWORDS_IN_TESTS: "features.hygiene.evidence.gather_passwords_in_tests",
    Need.STORE_OWNERS: "features.stores.evidence.gather_store_owners",
    Need.BROKEN_PINS: "features.pins.evidence.gather_broken_pins",
    Need.USAGE: "disk.sessions.gather_usage",
    Need.DEAD_GLOBS: "features.loading.evidence.gather_dead_globs",
    Need.DEAD_SKILLS: "features.loading.evidence.gather_dead_skills",
    Need.PROJECT_FILES: "features.routing.evidence.gather_project_files",
}


def with_evidence(
    snapshot: Snapshot, reader: DiskReader, needs: Collection[Need], progress: Progress | None = None
) -> Snapshot:
    found = {}
    if Need.REPOSITORY in needs:
        needs = set(needs) - {Need.CITED_PATHS}
    for done, need in enumerate(need for need in _GATHERERS if need in needs):
        if progress:
            progress(f"Reading {need}", done, len(needs))
        module, _, function = _GATHERERS[need].rpartition(".")
        if (value := getattr(import_module(f"memtend_engine.{module}"), function)(snapshot, reader)) is not None:
            found[type(value)] = value
    return snapshot.informed(found, complete=True)
