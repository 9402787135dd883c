import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend_engine.agents.install import Installer, with_entries, without_entries
from memtend_engine.harnesses.hooks import HOOK_SETTINGS, hook_settings
from memtend_engine.harnesses.settings_files import parse

GEMINI, SKILL = ".gemini/settings.json", ".gemini/skills/memtend/SKILL.md"
THEIRS = '{"matcher": "x", "hooks": [{"type": "command", "command": "chime"}]}'
LAYOUTS = [
    '{"theme": "dark"}',
    '// mine\n{\n\t"url": "https://example.invalid/*" // why\n\t/* more */\n}\n',
    '{\n    "theme": "dark",\n}\n',
    f'{{\n  "hooks": {{\n    "AfterTool": [\n      {THEIRS} // keep\n    ]\n  }},\n  "z": 1.50\n}}',
    f'{{"hooks":{{"AfterTool":[{THEIRS}]}}}}',
    '{\n  "hooks": {\n    // none yet\n  }\n}\n',
]
EMPTY = ["", "{}\n", '{"hooks": {}}', '{"hooks": {"AfterTool": []}}']


def is_kept_in(old, new):
    rest = iter(new)
    return all(character in rest for character in old)


@pytest.mark.parametrize("text", LAYOUTS)
def test_the_entries_go_in_and_out_of_any_layout_byte_for_byte(text):
    added = with_entries(text, hook_settings("gemini"))
    assert is_kept_in(text, added) and parse(added).value["hooks"].keys() == hook_settings("gemini").events.keys()
    assert with_entries(added, hook_settings("gemini")) == added and without_entries(added) == text


@given(
    st.dictionaries(st.text(), st.recursive(st.text() | st.integers() | st.none(), st.lists, max_leaves=5), min_size=1),
    st.sampled_from([None, 1, 4, "\t"]),
)
def test_plain_json_stays_plain_json(values, indent):
    text = json.dumps(values, indent=indent)
    added = with_entries(text, hook_settings("codex"))
    assert {**json.loads(added), "hooks": None} == {**values, "hooks": None} and without_entries(added) == text


@pytest.mark.parametrize("raw", [*map(str.encode, EMPTY), b"\xef\xbb\xbf" + LAYOUTS[3].replace("\n", "\r\n").encode()])
def test_removing_gives_back_the_very_bytes(store, raw):
    store.write(GEMINI, raw)
    before = store.contents()
    store.run("install", "gemini")
    assert is_kept_in(raw, store.contents()[GEMINI])
    store.run("install", "gemini", "--remove")
    assert store.contents() == before


@pytest.mark.parametrize("harness", [settings.harness for settings in HOOK_SETTINGS])
def test_it_is_previewed_idempotent_undoable_and_adds_no_finding(store, harness):
    before = store.contents()
    assert hook_settings(harness).approval in store.run("install", harness, "--dry-run").out
    assert store.contents() == before
    store.run("install", harness)
    installed = store.contents()
    assert len(installed) == len(before) + 2 and store.findings() == []
    assert "Nothing to change" in store.run("install", harness).out
    store.run("install", harness, "--remove")
    assert store.contents() == before
    store.run("undo")
    assert store.contents() == installed


def test_what_the_user_added_since_stays(store):
    store.run("install", "gemini")
    values = json.loads(store.read(GEMINI))
    values["hooks"]["AfterTool"][0]["hooks"].append({"command": "chime"})
    store.write(GEMINI, json.dumps(values))
    store.append(SKILL, "Ask me first.\n")
    store.run("install", "gemini")
    assert "has been edited" in store.run("install", "gemini", "--remove").out
    [(event, [group])] = json.loads(store.read(GEMINI))["hooks"].items()
    assert (event, group["hooks"]) == ("AfterTool", [{"command": "chime"}]) and "Ask me" in store.read(SKILL)


@pytest.mark.parametrize(
    "raw",
    [b'{"a": ', b"[]", b'{"hooks": 3}', b'{"hooks": {"AfterTool": {}}}', b"{} {}", b"{/* open", b"\0\1", b"[" * 9000],
    ids=range(8),
)
def test_settings_that_cannot_be_read_are_refused(store, raw):
    store.write(GEMINI, raw)
    before = store.contents()
    assert GEMINI in store.run("install", "gemini", status=2).err and store.contents() == before


def test_a_link_is_followed_in_the_users_folder_but_not_out_of_a_project(store):
    target = store.write(store.home / "dotfiles/gemini.json", "{}\n")
    for folder in (store.root, store.home):
        (folder / ".gemini").mkdir()
        (folder / GEMINI).symlink_to(target)
    assert "outside the project" in store.run("install", "gemini", status=2).err and store.read(target) == "{}\n"
    store.run("install", "gemini", "--user")
    assert "memtend hook" in store.read(target) and (store.home / GEMINI).is_symlink()


def test_the_command_succeeds_on_a_machine_without_memtend(tmp_path):
    command = hook_settings("cursor").entry("stop")["command"]
    assert subprocess.run(["/bin/sh", "-c", command], env={"PATH": str(tmp_path)}, capture_output=True).returncode == 0


def test_removing_leaves_no_folder_of_ours_and_can_be_undone(store):
    store.run("install", "codex")
    store.run("install", "codex", "--remove")
    assert not (store.root / ".codex/skills").exists()
    store.run("undo")
    assert (store.root / ".codex/skills/memtend/SKILL.md").exists()


def test_hooks_in_claude_codes_shared_settings_are_found_upgraded_and_removed(store):
    shared, local = ".claude/settings.json", ".claude/settings.local.json"
    store.write(shared, '{"model": "x"}\n')
    before = store.contents()
    store.write(shared, released := with_entries(store.read(shared), hook_settings("claude-code")))
    assert Installer(store.workspace()).is_installed("claude-code", for_user=False)
    store.run("install", "claude-code")
    assert "memtend hook" in store.read(local) and store.read(shared) == released
    store.run("install", "claude-code", "--remove")
    assert store.contents() == before
