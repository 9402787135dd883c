import pytest

from memtend_engine.features.ledger.rows import adding_verdict
from memtend_engine.findings import about_digest
from memtend_engine.plans.edits import dismiss
from support import INDEX

RULES = "\n## Rules\n- Always dry ladders.\n- Never prune in frost.\n- Always count bins.\n- Never spray in wind.\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "AGENTS.md"),
        ({"CLAUDE.md": "# Orchard\n"}, "CLAUDE.md"),
        ({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "# Orchard\n"}, "AGENTS.md"),
        ({".claude/AGENTS.md": "# Orchard\n"}, ".claude/AGENTS.md"),
    ],
)
def test_every_operation_adds_to_the_same_file(store, files, expected):
    store.append(INDEX, RULES)
    for name, text in files.items():
        store.write(name, text)
    workspace = store.workspace()
    [block] = store.findings("index-content")
    moving = next(fix for fix in block.fixes if "instructions" in fix.title)
    routing = workspace.route("Keep gates shut.", case="project-instruction").intent
    for intent in (moving, routing, adding_verdict("Pump", "Ordered")):
        written = {diff.path for diff in workspace.preview(intent).diffs()}
        assert written - {store.path(INDEX)} == {store.path(expected)}


def test_dismissed_index_content_stays_dismissed_under_another_id(store):
    store.append(INDEX, RULES)
    [block] = store.findings("index-content")
    about = about_digest(store.snapshot(), block)
    store.do(lambda edits: dismiss(edits, {"0123456789ab": about}))
    assert store.findings("index-content") == []
