import pytest

from agent_files import agent_path, place
from memtend_engine.features.lifecycle.shared_patterns import lessons

BURN = "Burn the cuttings in the yard"


def holding(box, name, active):
    box.write(
        agent_path(name), f"# {name}\n\n## Active Patterns\n\n{active}\n\n## Promotion Candidates\n\n## Archived\n"
    )
    return agent_path(name)


@pytest.mark.parametrize("lead", ["### Jamais", "**Jamais**", "Jamais:"])
def test_a_heading_follows_a_pattern_through_promotion_to_the_instructions(box, lead):
    box.write("CLAUDE.md", f"## Rules\n\n- {BURN}\n")
    path = holding(box, "dev", f"{lead}\n- {BURN}")
    box.run("promote", place(box, path, BURN), "--move")
    for _ in range(2):
        box.run("elevate", place(box, path, BURN), "--section", "Rules")
        assert box.read("CLAUDE.md") == f"## Rules\n\n- {BURN}\n- Jamais: {BURN}\n"


def test_an_archived_pattern_returns_to_its_heading(box):
    path = holding(box, "dev", f"### Jamais\n- Flood the rows\n- {BURN}\n\n### Toujours\n- Sweep")
    before = box.read(path)
    box.run("archive", place(box, path, BURN), "--reason", "irrelevant")
    assert box.read(path).endswith("irrelevant\n  - Under: Jamais\n")
    box.run("archive", place(box, path, BURN), "--restore")
    assert box.read(path) == before


def test_the_same_words_under_other_headings_are_other_patterns(box):
    path = holding(box, "dev", f"### Toujours\n- {BURN}\n\n### Jamais\n- {BURN}")
    holding(box, "qa", f"### Jamais\n- {BURN}")
    assert {each.under: each.agents for each in lessons(box.snapshot())} == {
        "Jamais": ["dev", "qa"],
        "Toujours": ["dev"],
    }
    box.run("elevate", f"{box.path(path)}:9", "--rule", "yard", "--retire")
    assert f"- Jamais: {BURN}" in box.read(".claude/rules/yard.md")
    assert f"### Toujours\n- {BURN}\n\n### Jamais\n\n" in box.read(path)


def test_a_pattern_does_not_land_in_the_last_section_of_a_rule(box):
    box.write(".claude/rules/yard.md", "# Yard\n\n## Jamais\n\n- Flood\n")
    box.run("elevate", place(box, holding(box, "dev", f"- {BURN}"), BURN), "--rule", "yard")
    assert box.read(".claude/rules/yard.md") == f"# Yard\n\n- {BURN}\n\n## Jamais\n\n- Flood\n"
