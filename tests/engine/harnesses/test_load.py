import json

import pytest

from memtend_engine.audit.foresight import new_warnings
from memtend_engine.harnesses.claude_code import project_slugs
from memtend_engine.instructions.load import loads
from memtend_engine.plans import Intent


def load_of(box, harness="claude-code"):
    return loads(box.snapshot())[harness][0]


def names(box, items):
    return [item.path.removeprefix(f"{box.root}/").replace(str(box.home), "~") for item in items]


def lines(count, width=100):
    return "".join(f"{n:04} ".ljust(width - 1, "x") + "\n" for n in range(count))


def test_claude_code_loads_from_the_outside_in(box):
    for name in ("etc/claude-code/CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/me.md", "code/CLAUDE.md"):
        box.write(box.home / name, name)
    for name in ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "api/CLAUDE.md"):
        box.write(name, name)
    load = load_of(box)
    assert names(box, load.at_start) == [
        *("~/etc/claude-code/CLAUDE.md", "~/.claude/CLAUDE.md", "~/.claude/rules/me.md", "~/code/CLAUDE.md"),
        *("CLAUDE.md", "CLAUDE.local.md"),
    ]
    assert [item.when for item in load.later] == ["never: CLAUDE.md takes its place", "with files in api/"]


def test_the_users_own_file_does_not_switch_agents_md_off(box):
    box.write(box.home / ".claude/CLAUDE.md", "Mine"), box.write("AGENTS.md", "Ours")
    assert names(box, load_of(box).at_start) == ["~/.claude/CLAUDE.md", "AGENTS.md"]


def test_settings_exclude_files_and_switch_memory_off(box):
    box.write("CLAUDE.md", "Rules")
    box.memory("a", "A", folder=box.home / ".claude/projects" / project_slugs(str(box.root))[0] / "memory")
    assert len(load_of(box).at_start) == 2
    box.write(".claude/settings.json", json.dumps({"claudeMdExcludes": ["**/CLAUDE.md"], "autoMemoryEnabled": False}))
    assert load_of(box).at_start == []


@pytest.mark.parametrize("settings", ["{", "[]", '{"claudeMdExcludes": 3, "pluginConfigs": 1}'])
def test_bad_harness_settings_are_passed_over(box, settings):
    box.write("CLAUDE.md", "Rules"), box.write(box.home / ".claude/settings.json", settings)
    assert names(box, load_of(box).at_start) == ["CLAUDE.md"]


def test_block_comments_do_not_load_but_fenced_ones_do(box):
    box.write("CLAUDE.md", "<!-- aside -->\nRule\n```\n<!-- sample -->\n```\n")
    [item] = load_of(box).at_start
    assert "aside" not in item.text and "sample" in item.text


def test_the_index_is_cut_where_the_rule_says(box):
    folder = box.home / ".claude/projects" / project_slugs(str(box.root))[0] / "memory"
    box.write(folder / "MEMORY.md", lines(212, 20))
    [item] = load_of(box).at_start
    assert (item.lost, item.unit, item.cut, item.text.count("\n")) == (12, "lines", (201, 212), 199)


def test_only_what_was_meant_as_an_import_is_broken(box):
    box.write("CLAUDE.md", "Ask @sam or a@b.md about @types/node, @/ui/x.tsx, @dataclass, `@a.md`. See @docs/gone.md.")
    assert [f.subject for f in box.findings("import-broken")] == ["@docs/gone.md"]


def test_imports_stop_after_four_hops_and_survive_a_cycle(box):
    box.write("CLAUDE.md", "@1.md")
    for n in range(1, 6):
        box.write(f"{n}.md", f"@{n + 1}.md @CLAUDE.md")
    assert [item.depth for item in load_of(box).at_start] == [0, 1, 2, 3, 4]
    assert [(f.path, f.subject) for f in box.findings("import-broken")] == [(box.path("4.md"), "@5.md")]
    box.write(".memtend.toml", "[limits.claude-code]\nimport-hops = 5\n")
    assert [f.subject for f in box.findings("import-broken")] == ["@6.md"]


def test_an_import_from_outside_the_project_is_never_printed(box):
    box.write(box.home / "diary.txt", "private words"), box.write("CLAUDE.md", "@~/diary.txt")
    assert [item.when for item in load_of(box).later] == ["once you approve the import"]
    assert "private words" not in box.run("context", "--full").out


def test_a_broken_import_is_pointed_at_its_namesake(box):
    box.write("CLAUDE.md", "See @style.md.\n"), box.write(".claude/rules/style.md", "Tabs.\n")
    box.do(box.findings("import-broken")[0].fixes[0])
    assert box.read("CLAUDE.md") == "See @.claude/rules/style.md.\n"


def test_codex_takes_its_limit_from_its_own_settings_then_ours(box):
    box.write("AGENTS.md", lines(400))
    assert load_of(box, "codex").at_start[0].lost == 40_000 - 32_768
    box.write(box.home / ".codex/config.toml", "# project_doc_max_bytes = 1\nproject_doc_max_bytes = 65_536\n")
    assert box.findings("instructions-overflow") == []
    box.write(".memtend.toml", "[limits.codex]\nbytes = 1000\n")
    assert [f.line for f in box.findings("instructions-overflow")] == [11]


def test_a_cut_file_in_a_subfolder_is_mended_without_loss(box):
    box.write("AGENTS.md", lines(200)), box.write("api/AGENTS.md", lines(200))
    [finding] = box.findings("instructions-overflow")
    box.do(finding.fixes[0])
    assert box.findings("instructions-overflow") == []
    kept = box.read("api/AGENTS.md").rpartition("\nRead [")[0]
    assert kept + box.read("api/AGENTS-continued.md") == lines(200)


def test_a_preview_foresees_an_overflow(box):
    path = box.write("AGENTS.md", lines(327))
    snapshot = box.workspace().scan(evidence=False)
    plan = Intent("Grow", lambda edits: edits.write(path, lines(328))).plan(snapshot)
    assert [f.rule for f in new_warnings(snapshot, plan, quick=True)] == ["instructions-overflow"]


def test_openclaw_loses_the_middle(box):
    box.write("SOUL.md", "Calm"), box.write("MEMORY.md", lines(300))
    item = load_of(box, "openclaw").at_start[-1]
    assert (item.lost, item.cut) == (9_999, (151, 250))
    assert "0000 " in item.text and "0299 " in item.text and "0200 " not in item.text


def test_a_full_hermes_file_warns_but_loses_nothing(box):
    folder = box.home / ".hermes/memories"
    box.write(folder / "USER.md", "\n§\n".join(["a" * 700, "b" * 700]))
    [finding] = box.json("audit", folder, "--select", "instructions-overflow")["findings"]
    assert finding["severity"] == "warning" and "1,403/1,375" in finding["message"]
    assert box.findings("instructions-overflow") == []


def test_cursor_rules_by_mode(box):
    headers = {"a": "alwaysApply: true", "b": "globs: **/*.ts,*.tsx", "c": "description: Forms", "d": "globs:"}
    for name, header in headers.items():
        box.write(f".cursor/rules/{name}.mdc", f"---\n{header}\n---\nRule\n")
    box.write(".cursor/rules/e.md", "Rule")
    load = load_of(box, "cursor")
    assert names(box, load.at_start) == [".cursor/rules/a.mdc"]
    assert [item.when.split()[1] for item in load.later] == ["files", "its", "you", "a"]


def test_the_read_order_ends_with_the_sources_of_truth(store):
    store.write(
        "CLAUDE.md", "# Orchard\n\nSee docs/other.md.\n\n## Source of truth\n\n`docs/rows.md`, `docs/gone.md`\n"
    )
    store.write("docs/rows.md", "Rows"), store.write("docs/other.md", "Other")
    store.commit()
    assert store.json("context")["read_order"][1:] == ["CLAUDE.md", "docs/rows.md"]


def test_an_unknown_harness_is_refused(box):
    assert "claude-code" in box.run("context", "--harness", "nope", status=2).err


def test_cursor_reads_agents_md_in_subfolders(box):
    box.write("AGENTS.md", "All"), box.write("web/AGENTS.md", "Web")
    box.write(".cursor/rules/a.mdc", "---\nglobs:\n  - '*.ts'\n  - '*.tsx'\n---\nRule\n")
    top, web = loads(box.snapshot())["cursor"]
    assert [item.when for item in top.later] == ["with files like *.ts, *.tsx", "with files in web/"]
    assert names(box, web.at_start) == ["AGENTS.md", "web/AGENTS.md"]


def test_serena_follows_its_patterns_but_not_a_costly_one(box):
    for name in ("_old/plan", "style", "a" * 40):
        box.write(f".serena/memories/{name}.md", "Text")
    box.write(box.home / ".serena/memories/global/me.md", "Text")
    box.write(".serena/project.yml", 'ignored_memory_patterns:\n# ours\n- "_old/.*"\n- "(a+)+b"\n- "["\nother: 1\n')
    box.write(box.home / ".serena/serena_config.yml", "read_only_memory_patterns: [global/.*]\n")
    whens = {item.document.stem: item.when for item in load_of(box, "serena").later}
    assert whens["plan"].startswith("never") and "may not change" in whens["me"]
    assert whens["style"] == whens["a" * 40] and "only its name" in whens["style"]


@pytest.mark.parametrize(
    "config",
    [
        '{"url": "https://a.invalid/#b", "agents": {"defaults": {"bootstrapMaxChars": 100}}}',
        "{\n/* was:\nbootstrapMaxChars: 5,\n*/\n// bootstrapMaxChars: 6\nbootstrapMaxChars: 100 }",
    ],
)
def test_a_harness_setting_is_found_in_any_layout(box, config):
    box.write("SOUL.md", "Calm"), box.write(box.home / ".openclaw/openclaw.json", config)
    assert load_of(box, "openclaw").at_start[0].limit == 100


def test_every_openclaw_workspace_is_listed(box):
    folders = [".openclaw/workspace", ".openclaw/workspace-ops", ".openclaw-work/workspace", ".bots/a", ".bots/b"]
    for folder in folders:
        box.write(box.home / folder / "SOUL.md", "Calm"), box.write(box.home / folder / "MEMORY.md", "A fact")
    box.write(box.home / ".openclaw/openclaw.json", "{a: {workspace: '~/.bots/a'}, b: {workspace: '~/.bots/b'}}")
    assert {store["path"] for store in box.json("stores")["stores"]} == {str(box.home / name) for name in folders}
