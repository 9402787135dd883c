"""What the comparison with real clients cannot reach: harnesses that are only read about, and bad input."""

import json
import os

import pytest

from memtend_engine.disk.scan import locate
from memtend_engine.harnesses import all_harnesses
from memtend_engine.harnesses.loading import globs_in, matches
from memtend_engine.instructions.load import loads
from memtend_engine.workspace import Workspace


def sent(box, harness="claude-code", folder="."):
    snapshot = Workspace.open(cwd=box.path(folder)).scan()
    return [snapshot.project.short(item.path) for item in loads(snapshot)[harness][0].sent]


def write(box, *names):
    for name in names:
        box.write(box.home / name[2:] if name[0] == "~" else name, f"Text of {name}\n")


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("*.md", "a/b.md", False),
        ("**/*.md", "b.md", True),
        ("/a/**/{x,y}/*.{md,txt}", "/a/b/c/y/d.txt", True),
        ("a/**", "a/b/c", True),
        ("**/" * 200 + "x", "a/" * 200 + "y", False),
        ("{a,b}" * 200, "c", False),
    ],
)
def test_globs(glob, path, expected):
    assert matches(glob, path) is expected


def test_commas_inside_braces_do_not_split_globs():
    assert globs_in("*.{a,b}, 'c/**'") == ["*.{a,b}", "c/**"]


def test_a_worktree_has_its_own_instructions_and_the_main_checkouts_local_settings(box):
    write(box, "CLAUDE.md", ".claude/rules/a.md", "~/code/CLAUDE.md", "~/notes/MEMORY.md"), box.commit()
    box.git("worktree", "add", "-q", ".claude/worktrees/w")
    box.write(".claude/settings.local.json", '{"autoMemoryDirectory": "~/notes"}')
    expected = ["~/code/CLAUDE.md", "CLAUDE.md", ".claude/rules/a.md", "~/notes/MEMORY.md"]
    assert sent(box, folder=".claude/worktrees/w") == expected


@pytest.mark.parametrize(("switch", "enabled", "loads_it"), [("1", True, False), ("0", False, True)])
def test_the_memory_switch_in_the_settings_outranks_the_setting(box, switch, enabled, loads_it):
    write(box, "~/notes/MEMORY.md")
    values = {"autoMemoryEnabled": enabled, "env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": switch}}
    box.write(box.home / ".claude/settings.json", json.dumps(values | {"autoMemoryDirectory": "~/notes"}))
    assert bool(sent(box)) is loads_it


@pytest.mark.parametrize("plugin", ["agents-md@builtin", "cc-plugin-agents-md@builtin"])
def test_claude_code_can_read_both_files(box, plugin):
    write(box, "CLAUDE.md", "AGENTS.md")
    values = {"pluginConfigs": {plugin: {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}
    box.write(box.home / ".claude/settings.json", json.dumps(values))
    assert sent(box) == ["CLAUDE.md", "AGENTS.md"]


def test_claude_code_finds_a_subfolders_files_later_and_lists_skills_at_once(box):
    write(box, "web/AGENTS.md", "web/.claude/rules/a.md", "web/.claude/skills/a/SKILL.md", ".claude/skills/b/SKILL.md")
    context = box.json("context")
    assert [(item["path"], item["excerpt"]) for item in context["loaded"]] == [(".claude/skills/b/SKILL.md", True)]
    assert [item["when"] for item in context["conditional"]].count("with files in web/") == 3


def test_what_leaves_the_working_folder_waits_for_approval(box):
    write(box, "docs/a.md", "web/x.py", "~/private.md"), box.write("CLAUDE.md", "@docs/a.md\n"), box.commit()
    (box.root / ".claude/rules").mkdir(parents=True)
    (box.root / ".claude/rules/b.md").symlink_to(box.home / "private.md")
    assert (sent(box), sent(box, folder="web")) == (["CLAUDE.md", "docs/a.md"], ["CLAUDE.md"])


@pytest.mark.parametrize(
    ("harness", "others", "expected"),
    [
        ("hermes", ["CLAUDE.md", ".cursorrules"], ["AGENTS.md"]),
        ("hermes", ["AGENTS.md"], [".hermes.md"]),
        ("hermes", [], [".cursorrules", ".cursor/rules/a.mdc"]),
        ("cline", [".clinerules/workflows/w.md"], ["~/Documents/Cline/Rules/a.md", ".clinerules/b.txt", "AGENTS.md"]),
        ("cursor", [".claude/CLAUDE.md"], ["AGENTS.md", "CLAUDE.md"]),
        ("copilot", ["web/AGENTS.md"], [".github/copilot-instructions.md", "AGENTS.md", ".claude/CLAUDE.md"]),
        ("qwen", ["GEMINI.md"], ["~/.qwen/QWEN.md", "QWEN.md", "AGENTS.md", ".qwen/QWEN.local.md", ".qwen/rules/a.md"]),
    ],
)
def test_each_harness_takes_its_own_files(box, harness, others, expected):
    write(box, *others, *expected)
    assert sent(box, harness) == expected


def test_copilot_follows_only_relative_imports_inside_the_project(box):
    write(box, "a.md", "b.md", "c.md", "~/d.md")
    box.write("AGENTS.md", f"@a.md @{box.root}/b.md @../../d.md\n"), box.write("GEMINI.md", "@c.md\n")
    assert sent(box, "copilot") == ["AGENTS.md", "a.md", "GEMINI.md"]


def test_qwens_auto_memory_is_a_store_with_a_limit(box):
    slug = "".join(character if character.isalnum() else "-" for character in str(box.root))
    box.write(box.home / f".qwen/projects/{slug}/memory/MEMORY.md", "- a fact\n" * 210)
    assert [store.harness for store in box.snapshot().stores] == ["qwen"]
    assert box.json("context", "--harness", "qwen")["loaded"][0]["lost"] == 10
    assert sent(box) == [] and len(box.json("stores")["stores"]) == 1


def test_gemini_reads_nothing_of_a_project_that_it_distrusts(box, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(box.home / "g"))
    write(box, "GEMINI.md", "~/g/.gemini/GEMINI.md")
    box.write(box.home / "g/.gemini/trustedFolders.json", json.dumps({str(box.root.parent): "DO_NOT_TRUST"}))
    assert sent(box, "gemini") == ["~/g/.gemini/GEMINI.md"]
    assert box.findings("not-loaded") == []


def test_openclaw_keeps_less_of_agents_md_and_its_older_files_are_checked(box):
    write(box, "SOUL.md", "TOOLS.md"), box.write("AGENTS.md", ("x" * 99 + "\n") * 300)
    snapshot = box.snapshot()
    assert loads(snapshot)["openclaw"][0].at_start[0].cut == (91, 270) and snapshot.find(box.path("TOOLS.md"))


def test_a_clones_settings_cannot_have_a_private_file_printed(box):
    box.write(box.home / "secret.md", "private words")
    names = ["~/secret.md", "../../secret.md", str(box.home / "secret.md"), "../../*.md"]
    box.write("opencode.json", json.dumps({"instructions": names}))
    for folder in (".gemini", ".qwen"):
        box.write(f"{folder}/settings.json", json.dumps({"context": {"fileName": names}}))
    for name in ("GEMINI.md", "AGENTS.md"):
        box.write(name, "".join(f"@{name}\n" for name in names))
    for harness in all_harnesses():
        assert "private words" not in box.run("context", "--full", "--harness", harness.name).out


@pytest.mark.parametrize(
    "text", ["[", "[" * 50_000, '"' * 50_001, "a = = 1", '{"instructions": ["\\u0000", 3, ""]}', "\0"]
)
def test_bad_settings_are_passed_over(box, text):
    write(box, "AGENTS.md")
    for name in ("opencode.json", ".gemini/settings.json", ".qwen/settings.json", ".codex/config.toml"):
        box.write(name, text), box.write(box.home / name, text)
    assert sent(box, "codex") == sent(box, "opencode") == sent(box, "qwen") == ["AGENTS.md"]


def test_a_path_typed_in_another_case_is_the_same_project(box, monkeypatch):
    """The file system here minds case, so lookups are made to ignore it."""
    listed = {str(path).lower(): str(path) for path in (box.root, *box.root.parents)}
    real_stat, real_lstat = os.stat, os.lstat
    monkeypatch.setattr(os, "stat", lambda path, **more: real_stat(listed.get(str(path).lower(), path), **more))
    monkeypatch.setattr(os, "lstat", lambda path, **more: real_lstat(listed.get(str(path).lower(), path), **more))
    assert locate.locate(cwd=str(box.home / "CODE/Orchard")).root == str(box.root)


def test_two_folders_that_differ_only_in_case_stay_apart(box):
    for name in ("shed", "Shed", "SHED"):
        (box.root / name).mkdir(exist_ok=True)
    assert [locate.as_on_disk(box.path(name)) for name in os.listdir(box.root)] == list(
        map(box.path, os.listdir(box.root))
    )
