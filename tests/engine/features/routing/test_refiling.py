import pytest

from memtend_engine import Refusal
from memtend_engine.features.routing import Case, SectionMove, refiling_intent

PRESS = "### Presses\n\n- Never run a press dry.\n- Oil the screw weekly.\n\n#### Plates\n\nRinse them cold.\n"
TEXT = f"# CLAUDE.md\n\n## Cider\n\n{PRESS}\n## Pruning\n\nCut in winter.\n"


@pytest.fixture
def mill(box):
    box.write("CLAUDE.md", TEXT), box.write("press/screw.py", ""), box.write("docs/oil.md", "# Oil\n"), box.commit()
    return box


def move(box, heading, case=Case.DOC, path="CLAUDE.md", **choices):
    return box.do(refiling_intent([SectionMove(box.path(path), heading, case, **choices)])).plan.notes


def test_a_rule_takes_the_section_and_the_headings_above_it(mill):
    notes = move(mill, "Presses", Case.SCOPED, paths=("./press/",))
    assert mill.read(".claude/rules/presses.md").endswith(f"\n---\n\n## Cider\n\n{PRESS}")
    assert mill.read("CLAUDE.md") == "# CLAUDE.md\n\n## Pruning\n\nCut in winter.\n"
    assert notes[:2] == ("1 prohibition will no longer load at the start:", "  - Never run a press dry.")
    assert notes[2].startswith("Claude Code saves") and notes[2].endswith("presses.md with files like press/**.")


def test_several_sections_are_one_undo_and_each_leaves_a_pointer(mill):
    before, path = mill.contents(), mill.path("CLAUDE.md")
    moves = [SectionMove(path, "Pruning", Case.WORKFLOW), SectionMove(path, "Cider", Case.DOC, when="Before pressing.")]
    mill.do(refiling_intent(moves))
    assert mill.read("CLAUDE.md") == (
        "# CLAUDE.md\n\n## Cider\n\nRead `docs/cider.md` before pressing.\n\n"
        "## Pruning\n\nFollow `.claude/skills/pruning/SKILL.md` when the task touches this topic.\n"
    )
    assert mill.read("docs/cider.md") == f"## Cider\n\n{PRESS}" and mill.findings() == []
    mill.run("undo", "-C", mill.root)
    assert mill.contents() == before


def test_a_harness_that_cannot_scope_gets_a_pointer(mill):
    mill.write("AGENTS.md", TEXT), mill.write("CLAUDE.md", "@AGENTS.md\n")
    *_, claude, codex = move(mill, "Presses", Case.SCOPED, "AGENTS.md", paths=("press/*.py",))
    assert "Read `.claude/rules/presses.md` before working on files that match `press/*.py`." in mill.read("AGENTS.md")
    assert claude.endswith("with files like press/*.py.") and codex.endswith("when it follows the pointer.")


@pytest.mark.parametrize("rules", [".cursor/rules/all.mdc", ".github/copilot-instructions.md"])
def test_another_harness_gets_a_rule_of_its_own_kind(box, rules):
    box.write(rules, "---\nalwaysApply: true\n---\n" * rules.endswith("c") + TEXT), box.write("press/screw.py", "")
    assert move(box, "Presses", Case.SCOPED, rules, paths=("**/*.py",))[-1].endswith("with files like **/*.py.")
    assert box.findings() == []


def test_links_anchors_definitions_and_imports_still_lead_where_they_did(mill):
    oil = "## Oiling\n\nSee [oil](docs/oil.md), [cuts](#pruning) and [this][shared].\n\n@docs/oil.md\n\n"
    oil += "### Cans\n\nTin.\n"
    mill.write("CLAUDE.md", f"{oil}\n## Pruning\n\nUse [cans](#cans).\n\n[shared]: press/screw.py\n")
    move(mill, "Oiling")
    assert mill.read("docs/oiling.md") == (
        "## Oiling\n\nSee [oil](oil.md), [cuts](../CLAUDE.md#pruning) and [this][shared].\n\n@oil.md\n\n"
        "### Cans\n\nTin.\n\n[shared]: ../press/screw.py\n"
    )
    assert "\n@docs/oil.md\n" in mill.read("CLAUDE.md") and "[cans](docs/oiling.md#cans)" in mill.read("CLAUDE.md")


def test_a_page_of_the_project_is_never_replaced_and_an_ignored_home_is_named(mill):
    mill.write("docs/Pruning.md", "Ours.\n"), mill.write(".gitignore", "docs/\n")
    assert "Git ignores docs/" in move(mill, "Pruning")[0]
    assert mill.read("docs/pruning-notes.md") == "## Pruning\n\nCut in winter.\n"


@pytest.mark.parametrize(
    ("text", "choices", "cause"),
    [
        ("<!-- FRAMEWORK-OWNED -->\n## Odd\n\nTheirs.\n", {}, "another tool writes"),
        ("## Odd\n\nPush with ghp" + "_Qd7Lr2Vx9Kc4Mw8Tb3Zn6Hf1Gs5Jp0Ya2UeE.\n", {}, "a secret on line 3"),
        ("<rules>\n\n## Odd\n\nText.\n\n</rules>\n", {}, "one end of <rules>"),
        ("<nie>Alles:\n\n## Odd\n\nText.\n\n## Even\n\nText.</nie>\n", {}, "inside <nie>"),
        ("## Odd\n\n<details><summary>Old</summary>\n\n## Even\n\n</details>\n", {}, "one end of <details>"),
        ("## Odd\n\nOne.\n\n## Odd\n\nTwo.\n", {}, "2 sections"),
        ("## Odd\n\nSee !`date` now.\n", {"case": Case.WORKFLOW}, "would run"),
        ("## Odd\n\nText.\n", {"case": Case.SCOPED, "paths": ("press/**", "mill/**")}, r"matches mill/\*\*"),
        ("## Odd\n\nText.\n", {"case": Case.SCOPED, "paths": ("**",)}, "every file"),
    ],
)
def test_what_cannot_move_is_refused_with_its_cause(mill, text, choices, cause):
    mill.write("CLAUDE.md", text)
    with pytest.raises(Refusal, match=cause):
        move(mill, "Odd", **choices)


def test_no_place_is_chosen_for_a_section(mill):
    assert "--case" in mill.run("route", "--move", mill.path("CLAUDE.md:3"), "--apply", "-C", mill.root, status=2).err


def test_a_typed_fact_can_wait_too(mill):
    def route(text, *options):
        mill.run("route", text, *options, "--apply", "-C", mill.root)

    route("Screws turn left.", "--case", "scoped", "--paths", "press/**", "--title", "Screws")
    assert "Screws turn left." in mill.read(".claude/rules/screws.md") and mill.read("CLAUDE.md") == TEXT
    route("Bottles hold a litre.", "--case", "doc", "--when", "ordering glass", "--title", "Bottles")
    route("Rinse, fill and cap.", "--case", "workflow", "--when", "bottling", "--title", "Bottling")
    assert "- Read `docs/bottles.md` when ordering glass.\n" in mill.read("CLAUDE.md")
    assert "- Follow `.claude/skills/bottling/SKILL.md` when bottling.\n" in mill.read("CLAUDE.md")


@pytest.mark.parametrize("lead", ["Folgendes ist verboten:", "以下はすべて禁止。", "**Nie**"])
def test_the_prose_that_opens_a_heading_above_is_copied_in_any_language(mill, lead):
    mill.write("CLAUDE.md", f"## Cider\n\nErlaubt:\n\n- Kosten\n\n{lead}\n\n{PRESS}")
    move(mill, "Presses")
    assert mill.read("docs/presses.md") == f"## Cider\n\n{lead}\n\n{PRESS}" and lead in mill.read("CLAUDE.md")


def test_a_comment_and_a_whole_footnote_move_as_they_are(mill):
    section, footnote = "## Odd\n\n<!-- old: skip it -->\nRinse.[^1]\n", "[^1]: Cold,\n    and twice.\n"
    mill.write("CLAUDE.md", f"{section}\n## Even\n\n{footnote}")
    move(mill, "Odd", Case.WORKFLOW)
    assert mill.read(".claude/skills/odd/SKILL.md").endswith(f"{section}\n{footnote}")


def test_links_and_anchors_in_html_still_lead_where_they_did(mill):
    odd = '## Odd\n\n<a id="cog"></a><img src="press/cog.png"> <a href="https://example.org/a">Maker</a>\n'
    mill.write("CLAUDE.md", f"{odd}\n## Even\n\nSee [it](#cog) and [this].\n\n[this]: #cog\n")
    move(mill, "Odd")
    assert mill.read("docs/odd.md") == odd.replace("press/", "../press/")
    assert mill.read("CLAUDE.md").count("docs/odd.md#cog") == 2


def test_a_lead_in_that_loses_its_last_section_leads_to_a_pointer(mill):
    mill.write("CLAUDE.md", TEXT.replace("## Cider\n", "## Cider\n\nVerboten ist:\n"))
    move(mill, "Presses", Case.SCOPED, paths=("press/**",))
    assert "Verboten ist:\n\n### Presses\n\nRead `.claude/rules/presses.md`" in mill.read("CLAUDE.md")


def test_a_typed_workflow_gets_a_pointer_without_a_condition(box):
    box.write("CLAUDE.md", "# Orchard\n")
    box.run("route", "To press, wash the pears, then mill them.", "--case", "workflow", "--title", "Press", "--apply")
    assert "- Follow `.claude/skills/press/SKILL.md` when the task touches “Press”." in box.read("CLAUDE.md")


def test_a_whole_imported_file_only_stops_being_imported(mill):
    mill.write("CLAUDE.md", "# Mill\n\nSee @docs/oil.md for oils.\n\n@docs/tin.md\n")
    mill.write("docs/tin.md", "# Tins\n\nNever dent one.\n\n## Lids\n\nRound.\n")
    before = mill.contents()
    assert "Never dent one." in move(mill, "Tins", path="docs/tin.md")[1]
    move(mill, "Oil", path="docs/oil.md", when="oiling")
    assert mill.read("CLAUDE.md") == (
        "# Mill\n\nSee `docs/oil.md` (read it when oiling) for oils.\n\n"
        "Read `docs/tin.md` when the task touches “Tins”.\n"
    )
    assert [path for path, raw in mill.contents().items() if before.get(path) != raw] == ["CLAUDE.md"]


@pytest.mark.parametrize("settings", ["docs/_config.yml", "mkdocs.yml", "docs/.vitepress/config.ts"])
def test_no_page_goes_into_a_website(mill, settings):
    mill.write(settings, "")
    assert "docs/ is published as a website" in move(mill, "Pruning")[0]
    assert "Cut in winter." in mill.read(".agents/docs/pruning.md")


@pytest.mark.parametrize(
    ("opening", "is_copied"),
    [
        ("Auto-loaded via the harness. Rewrite this\nfile each spring.", False),
        ("This file is loaded by every agent, and is obsolete.", True),
        ("This file is loaded by agents. It applies only to the old mill.", True),
        ("Pears are imported from Kent.", True),
    ],
)
def test_what_a_file_says_of_its_own_upkeep_is_not_copied(mill, opening, is_copied):
    mill.write("CLAUDE.md", f"# Mill\n\n{opening}\n\n## Pruning\n\nCut in winter.\n")
    move(mill, "Pruning")
    assert (opening in mill.read("docs/pruning.md")) == is_copied and opening in mill.read("CLAUDE.md")


def test_the_report_tells_of_descriptions_that_cost_much(mill):
    assert "tokens describe" not in mill.run("slim", "-C", mill.root).out
    for name in ("wash", "press"):
        mill.write(f".claude/skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: {'For pears. ' * 20}\n---\n")
    assert "tokens describe 2 skills, commands or subagents" in mill.run("slim", "-C", mill.root).out
