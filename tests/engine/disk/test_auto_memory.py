"""A project's `autoMemoryDirectory` is followed, unless a clone could have aimed it outside."""

import json

import pytest

LOCAL, SHARED = ".claude/settings.local.json", ".claude/settings.json"


def choose(box, name, folder):
    box.memory("pruning", "Prune in winter", folder=folder)
    box.write(name, json.dumps({"autoMemoryDirectory": str(folder)}))
    return str(folder)


def opened(box):
    return [store.path for store in box.snapshot().stores]


@pytest.mark.parametrize("ignored", ["", LOCAL, ".claude/"])
def test_the_users_own_local_settings_may_lead_anywhere(box, ignored):
    box.write(".gitignore", ignored), box.commit()
    folder = choose(box, LOCAL, box.home / "sync")
    assert [item["path"] for item in box.json("context")["loaded"]] == [f"{folder}/MEMORY.md"]
    box.run("delete", "pruning")


@pytest.mark.parametrize("name", [LOCAL, SHARED])
def test_committed_settings_may_lead_within_the_project(box, name):
    folder = choose(box, name, box.root / "tests/kept")
    box.commit()
    assert folder in opened(box)


@pytest.mark.parametrize("way", ["local", "shared", "no git", "linked file", "linked folder", "inner repo", "link out"])
def test_what_came_with_a_clone_never_opens_a_folder_outside(box, way):
    name = {"shared": SHARED, "linked file": "a.json", "linked folder": "b/settings.local.json"}.get(way, LOCAL)
    folder = choose(box, name, box.home / "sync")
    if way == "linked file":
        (box.root / ".claude").mkdir(), (box.root / LOCAL).symlink_to("../a.json")
    elif way == "linked folder":
        (box.root / ".claude").symlink_to("b")
    elif way == "inner repo":
        for command in (["init", "-q"], ["add", "-f", "."], ["commit", "-qm", "Settings"]):
            box.git("-C", ".claude", *command)
    elif way == "link out":
        (box.root / "out").symlink_to(folder)
        box.write(LOCAL, json.dumps({"autoMemoryDirectory": box.path("out")}))
    if way != "no git":
        box.commit()
    assert not {folder, box.path("out")} & set(opened(box))
    out = box.run("context", "--full").out
    assert "once you trust the project" in out and "Prune in winter" not in out
