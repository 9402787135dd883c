import json
import tomllib

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.features.loading.connect import connection_for
from memtend_engine.instructions.audience import coverage, gaps, harnesses_in_use, rule_files, skill_folders

RULES = "# Orchard\n\n- Dry every ladder after rain.\n- Never prune during a frost.\n"
OWN = "# Mine\n\nAnswer in whole sentences.\n"


def write(box, files):
    for name, text in files.items():
        box.write(name, text)


def connect(box):
    snapshot = box.snapshot()
    [gap] = gaps(snapshot)
    box.do(intent := connection_for(snapshot, gap))
    assert gaps(box.snapshot()) == []
    return intent


@pytest.mark.parametrize(
    ("files", "name", "text"),
    [
        ({"CLAUDE.md": "AGENTS.md"}, "CLAUDE.md", "@AGENTS.md\n"),
        ({"CLAUDE.md": "# Notes\n\nSee AGENTS.md.\n"}, "CLAUDE.md", "@AGENTS.md\n\n# Notes\n\nSee AGENTS.md.\n"),
        ({".claude/CLAUDE.md": "../AGENTS.md"}, ".claude/CLAUDE.md", "@../AGENTS.md\n"),
        ({"CLAUDE.local.md": OWN}, "CLAUDE.md", "@AGENTS.md\n"),
        ({".gemini/settings.json": "{}"}, "GEMINI.md", "@AGENTS.md\n"),
    ],
)
def test_a_harness_with_nothing_gets_agents_md_by_an_import(box, files, name, text):
    write(box, {"AGENTS.md": RULES, **files})
    assert [f.severity for f in box.findings("not-loaded")] == ["warning"]
    assert connect(box).recommended
    assert (box.read(name), box.read("AGENTS.md")) == (text, RULES)


def test_a_harness_with_a_file_of_its_own_is_only_a_note(box):
    write(box, {"AGENTS.md": RULES, "CLAUDE.md": OWN})
    assert [f.severity for f in box.findings("not-loaded")] == ["note"]
    assert not connect(box).recommended
    assert box.read("CLAUDE.md") == f"@AGENTS.md\n\n{OWN}"


def test_codex_is_connected_by_a_setting_that_keeps_the_others(box):
    write(box, {"CLAUDE.md": RULES, ".codex/config.toml": "# ours\n[tools]\nweb = true\n"})
    box.write(box.home / ".codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]\n')
    connect(box)
    values = tomllib.loads(box.read(".codex/config.toml"))
    assert values == {"project_doc_fallback_filenames": ["CLAUDE.md", "TEAM.md"], "tools": {"web": True}}
    box.run("undo")
    assert box.read(".codex/config.toml") == "# ours\n[tools]\nweb = true\n"


@pytest.mark.parametrize("settings", [{}, {"theme": "dark"}, {"instructions": []}, {"instructions": ["a.md"]}])
def test_opencode_is_connected_by_a_setting(box, settings):
    write(box, {".claude/CLAUDE.md": RULES, "opencode.json": json.dumps(settings, indent=2)})
    connect(box)
    expected = settings | {"instructions": [*settings.get("instructions", []), ".claude/CLAUDE.md"]}
    assert json.loads(box.read("opencode.json")) == expected


def test_opencodes_setting_is_not_written_into_a_comment(box):
    comment = '// Once: "instructions": ["a.md"]\n'
    write(box, {".claude/CLAUDE.md": RULES, "opencode.jsonc": comment + '{"instructions": [],}\n'})
    connect(box)
    kept, _, rest = box.read("opencode.jsonc").partition("{")
    assert kept == comment and '".claude/CLAUDE.md"' in rest


def test_a_harness_with_neither_import_nor_setting_gets_the_file_moved(box):
    write(box, {".claude/CLAUDE.md": RULES + "@../a.md\n[b](../a.md)\n", "a.md": OWN, ".cursor/mcp.json": "{}"})
    assert not connect(box).recommended
    assert (box.read(".claude/CLAUDE.md"), box.read("AGENTS.md")) == ("@../AGENTS.md\n", RULES + "@a.md\n[b](a.md)\n")


def test_an_exact_copy_gives_way_to_an_import(box):
    write(box, {"AGENTS.md": RULES, "GEMINI.md": RULES})
    assert box.findings("not-loaded") == []
    connect(box)
    assert box.read("GEMINI.md") == "@AGENTS.md\n"


def test_no_connection_repeats_a_rule(box):
    write(box, {"AGENTS.md": RULES, "CLAUDE.md": OWN + "* Never prune during a frost!\n"})
    with pytest.raises(Refusal, match=r"1 line of AGENTS\.md twice"):
        connect(box)


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": RULES},
        {"CLAUDE.md": RULES, "AGENTS.md": "See CLAUDE.md.\n"},
        {"AGENTS.md": RULES, ".gemini/styleguide.md": OWN},
        {"AGENTS.md": RULES, ".gemini/settings.json": '{"context": {"fileName": "AGENTS.md"}}'},
        {"CLAUDE.md": RULES, ".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}'},
    ],
)
def test_nobody_in_use_is_left_out(box, files):
    write(box, files)
    assert gaps(box.snapshot()) == []


def test_the_table_says_who_gets_what(box):
    write(box, {"AGENTS.md": RULES, "CLAUDE.md": OWN, "web/AGENTS.md": OWN, ".cursor/mcp.json": "{}"})
    write(box, {".claude/skills/a/SKILL.md": "Graft.\n", "GEMINI.md": "@AGENTS.md\n@AGENTS.md\n"})
    harnesses, rows = coverage(box.snapshot())
    assert [harness.name for harness in harnesses] == ["claude-code", "cursor", "gemini"]
    assert {row.name: " ".join(row.arrivals) for row in rows} == {
        "AGENTS.md": "no yes twice",
        "CLAUDE.md": "yes yes no",
        "GEMINI.md": "no no yes",
        ".claude/skills/": "later no no",
        "web/AGENTS.md": "no later no",
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["AGENTS.md", ".cursor/rules/a.mdc"], ["AGENTS.md"]),
        (["CLAUDE.md", ".cursorrules"], ["CLAUDE.md"]),
        (["AGENTS.md", "CLAUDE.md"], ["AGENTS.md", "CLAUDE.md"]),
        (["AGENTS.md", "CLAUDE.md", ".cursorrules"], ["AGENTS.md", ".claude/rules/new.md"]),
        (["CLAUDE.md", ".clinerules/a.md"], [".clinerules/new.md", "CLAUDE.md"]),
    ],
)
def test_a_new_rule_reaches_each_harness_once(box, files, expected):
    write(box, {name: f"Mind {name}.\n" for name in files})
    assert rule_files(box.snapshot(), "new") == list(map(box.path, expected))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([], [".agents/skills"]),
        (["AGENTS.md"], [".agents/skills"]),
        (["CLAUDE.md", "skills/a/SKILL.md"], [".claude/skills"]),
        (["CLAUDE.md", "opencode.json", ".cursorrules"], [".claude/skills"]),
        (["CLAUDE.md", "AGENTS.md"], [".claude/skills", ".agents/skills"]),
        (["GEMINI.md", ".gemini/skills/a/SKILL.md"], [".gemini/skills"]),
        (["SOUL.md", "AGENTS.md"], ["skills"]),
    ],
)
def test_a_new_skill_goes_where_the_harnesses_look(box, files, expected):
    write(box, dict.fromkeys(files, RULES))
    assert skill_folders(box.snapshot()) == list(map(box.path, expected))


def test_a_folder_that_many_read_shows_only_its_own_harness_in_use(box):
    write(box, {"shared/a/SKILL.md": RULES, ".claude/settings.json": "{}"})
    (box.root / ".claude/skills").symlink_to("../shared")
    assert harnesses_in_use(box.snapshot()) == ["claude-code"]
