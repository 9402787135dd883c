"""A clone chooses no program: not git, not an agent, and nothing that they start."""

import json
import os
import shutil

import pytest

from memtend_engine.harnesses.headless import HEADLESS, answer_in

NOTHING = """echo '{"schema": 1, "proposals": []}'"""


def script(box, path, text, first_line="#!/bin/sh"):
    os.chmod(box.write(path, f"{first_line}\n{text}\n"), 0o755)


@pytest.fixture(params=["plain", "relative", "empty", "linked project", "linked folder", "linked file", "out again"])
def trapped(request, store, monkeypatch):
    """PATH starts with programs of the project's choosing. The user's own come after, in `~/own`."""
    store.commit()
    home, way = store.home, request.param
    (home / "links").mkdir()
    folder = {"empty": store.path("."), "out again": home / "elsewhere"}.get(way, store.path("bin"))
    for name in ("git", "codex", "runner"):
        script(store, f"{folder}/{name}", f": > {home}/ran")
        os.symlink(f"{folder}/{name}", home / "links" / name)
    os.symlink(store.path("."), home / "project")
    os.symlink(store.path("bin"), home / "tools")
    os.symlink(home / "elsewhere", store.path("out"))
    os.symlink(store.path("out"), home / "hop")
    entry = {
        "plain": folder,
        "relative": "bin",
        "empty": "",
        "linked project": home / "project/bin",
        "linked folder": home / "tools",
        "linked file": home / "links",
        "out again": home / "hop",
    }[way]
    (home / "own").mkdir()
    os.symlink(shutil.which("git"), home / "own/git")
    monkeypatch.setenv("PATH", f"{entry}:{home}/own")
    yield store
    assert not (home / "ran").exists()


def test_git_is_the_users_own(trapped):
    assert "Recent commits" in trapped.run("brief").out


def test_an_agent_that_only_the_project_has_is_not_found(trapped):
    assert "not in your PATH" in trapped.run("tidy", "--agent", "codex", status=2).err
    assert "give its path" in trapped.run("tidy", "--command", "codex", status=2).err


def test_an_agents_interpreter_is_the_users_own(trapped):
    script(trapped, trapped.home / "own/codex", "", "#!/usr/bin/env runner")
    script(trapped, trapped.home / "own/runner", f"git --version > {trapped.home}/answered; {NOTHING}")
    trapped.run("tidy", "--agent", "codex")
    assert "git version" in (trapped.home / "answered").read_text()


def test_a_program_in_the_project_runs_when_the_user_gives_its_path(store):
    script(store, "bin/ask", f": > asked; {NOTHING}")
    store.run("tidy", "--command", "bin/ask")
    assert os.path.exists(store.path("asked"))


def test_an_agent_never_starts_inside_the_project(store, monkeypatch):
    script(store, store.home / "own/codex", f"pwd > {store.home}/folder; {NOTHING}")
    monkeypatch.setenv("PATH", f"{store.home}/own:{os.environ['PATH']}")
    store.run("tidy", "--agent", "codex")
    assert os.listdir((store.home / "folder").read_text().strip()) == []
    monkeypatch.setenv("XDG_CACHE_HOME", str(store.path("cache")))
    assert "XDG_CACHE_HOME" in store.run("tidy", "--agent", "codex", status=2).err


@pytest.mark.parametrize("name", ["codex", "gemini"])
@pytest.mark.parametrize("escapes", [True, False])
def test_a_sign_that_would_send_a_file_is_hidden_and_comes_back(name, escapes):
    text, headless = r"Pay $FEE to @desk, or \$5 to a\@b.", HEADLESS[name]
    seen = headless.prompt(text, "/orchard").partition("\n")[0]
    assert headless.mention not in seen
    assert json.loads(headless.answer(json.dumps({"old": seen}, ensure_ascii=escapes))) == {"old": text}


def test_the_answer_is_found_in_a_list_of_events():
    assert answer_in(json.dumps([{"type": "system"}, 3, {"type": "result", "result": "Pears"}])) == "Pears"
    assert answer_in("[1]") == "[1]"
