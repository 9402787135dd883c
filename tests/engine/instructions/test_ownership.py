import pytest

from agent_files import CLAUDE, OURS, OWNED
from memtend_engine.instructions.ownership import framework_lines
from memtend_engine.plans.plan import Guard, Guarded

BLOCK = "<!-- AIOX-MANAGED-START: core -->\n## Core\n\n- Managed.\n<!-- AIOX-MANAGED-END: core -->\n"
TEXT = f"# Project\n\n{OWNED}{OURS}{BLOCK}\n## Otimização Claude Code\n\nBatch calls.\n"


def owners(box):
    return {s["heading"]: (s["owner"], s["layer"]) for s in box.json("sections")["sections"]}


def test_owners_come_from_annotations_blocks_the_table_and_settings(box):
    box.write(CLAUDE, TEXT + "\n## House style\n\n## Other\n```\n<!-- FRAMEWORK-OWNED -->\n## Example\n```\n")
    box.write(".memtend.toml", '[ownership]\n"house STYLE" = "L1"\nConstitution = "L4"\n')
    assert owners(box) == {
        "Constitution": ("framework", "L2"),
        "Convenções Git": ("project", "L3"),
        "Core": ("framework", "L2"),
        "Otimização Claude Code": ("framework", "L2"),
        "House style": ("framework", "L1"),
        "Other": (None, None),
    }


def test_an_ordinary_project_owns_its_own_mcp_section(box):
    box.write("CLAUDE.md", "# Shop\n\n## MCP Usage\n\nSparingly.\n\n## Style\n")
    assert owners(box)["MCP Usage"] == (None, None) and box.findings("ownership-unmarked") == []


def test_the_marked_lines_stop_at_the_next_annotation(box):
    path = box.write(CLAUDE, f"# Project\n\n{OWNED}{OURS}")
    snapshot = box.snapshot()
    assert framework_lines(snapshot, snapshot.require(path)) == set(range(3, 12))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Stories first.", "Stories last."),
        ("- Be brief.\n", "- Be brief.\n- More.\n"),
        ("<!-- FRAMEWORK-OWNED: installer -->\n", ""),
        ("### Articles", "## Mine\n\n### Articles"),
        ("- Managed.\n", "- Managed.\n- More.\n"),
        ("<!-- AIOX-MANAGED-END: core -->\n", ""),
        ("Batch calls.\n", "Batch calls.\n\n- More.\n"),
        ("# Project\n", "# Project\n```\n"),
        (TEXT, None),
    ],
)
def test_no_plan_changes_what_the_framework_owns(box, old, new):
    path = box.write(CLAUDE, TEXT)
    with pytest.raises(Guarded) as refusal:
        box.do(lambda edits: edits.delete(path) if new is None else edits.write(path, TEXT.replace(old, new)))
    assert [o.guard for o in refusal.value.objections] == [Guard.FRAMEWORK] and box.read(CLAUDE) == TEXT


@pytest.mark.parametrize(
    ("old", "new"),
    [("daily", "hourly"), ("Batch calls.\n", "Batch calls.\n\n## Mine\n"), ("# Project\n", "# Project\n\nHello.\n")],
)
def test_everything_around_it_may_change(box, old, new):
    path = box.write(CLAUDE, TEXT)
    box.do(lambda edits: edits.write(path, TEXT.replace(old, new)))
    assert new in box.read(CLAUDE)


def test_only_known_owners_are_annotated_by_a_safe_fix(box):
    box.write(CLAUDE, "# Project\n## Constitution\n\nA.\n\n## Debug\n## MCP Usage\n\n## Mine\n")
    before = owners(box)
    box.run("fix", "--select", "ownership-unmarked")
    assert owners(box) == before and [f.subject for f in box.findings("ownership-unmarked")] == ["Mine"]
