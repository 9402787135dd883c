"""`Workspace` alone is enough, and the released import paths still work."""

from importlib import import_module

import pytest

from memtend_engine import Refusal, Workspace
from support import INDEX


def test_audit_preview_and_commit(store):
    store.memory("hives", "Hives arrive at bud break", "The beekeeper rings first.", indexed=False)
    workspace = Workspace.open(".")
    [finding] = workspace.audit().findings
    preview = workspace.preview(finding.fixes[0])
    assert [diff.path for diff in preview.diffs()] == [store.path(INDEX)] and "hives" not in store.read(INDEX)
    assert preview.new_warnings() == [] and workspace.commit(preview) and "hives.md" in store.read(INDEX)


def test_search_duplicates_and_route(store):
    store.memory("fans-again", "Fans start when the low field nears freezing", "They mix warmer air down.")
    workspace = Workspace.open(".")
    assert workspace.search("cider")[0].name == "press-day"
    assert workspace.duplicates()[0].verdict == "duplicate"
    workspace.commit(workspace.preview(workspace.route("Keep ladders dry.", case="project-instruction").intent))
    assert store.read("AGENTS.md") == "- Keep ladders dry.\n"
    with pytest.raises(Refusal, match="only to this conversation"):
        _ = workspace.route("Look at line 4.", case="one-off").intent


def test_a_report_without_evidence_says_that_it_is_incomplete(store):
    workspace = Workspace.open(".")
    partial, whole = workspace.audit(workspace.scan(evidence=False)), workspace.audit()
    assert not partial.complete and "incomplete" in partial.limits[0]
    assert whole.complete and "incomplete" not in "".join(whole.limits)


def test_json_and_text_obey_the_same_guards(box):
    outside = box.home / "shared.md"
    outside.write_text("# Shared\n")
    (box.root / "AGENTS.md").symlink_to(outside)
    route = ("route", "Keep ladders dry.", "--case", "project-instruction", "--apply", "--format", "json")
    assert "--follow-links" in box.run(*route, "--dry-run", status=2).err
    box.run(*route, "--follow-links")
    assert "Keep ladders dry." in outside.read_text()


@pytest.mark.parametrize(
    "path",
    "audit.run.audit errors.Refusal errors.StalePlan findings.Finding model.document.Document model.snapshot.Snapshot "
    "plans.edits.Edits plans.edits.Intent plans.preview.plan_diff workspace.Workspace".split(),
)
def test_a_released_import_path_still_works(path):
    module, _, name = path.rpartition(".")
    assert getattr(import_module(f"memtend_engine.{module}"), name).__name__ == name
