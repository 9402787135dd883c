"""No word of a private file enters a brief, however the project points at it."""

import os

import pytest

from support import INDEX, MEMORY

RULE = "prune the young quince trees before the sap rises in early spring"
PRIVATE = f"---\nname: diary\ndescription: Zanzibar plans\n---\nNever {RULE}, says Zanzibar. Use `hush_valve`.\n"
LINK = f"{MEMORY}/diary.md"


@pytest.fixture
def orchard(store):
    store.memory("quince", "When to prune", f"Always {RULE}, says Bert.")
    store.write("valve.py", "hush_valve = 1\n")
    store.write(".gitignore", "local/\n")
    return store


def brief_of(box):
    box.commit()
    brief = box.run("brief").out
    assert "says Bert" in brief
    assert not any(word in brief.lower() for word in ("zanzibar", "hush_valve", "never prune"))
    return brief


@pytest.mark.parametrize("target", ["~/diary.md", "local/keys.env", ".git/diary"])
def test_a_link_to_a_private_file_is_left_out_and_is_not_called_broken(orchard, target):
    os.symlink(orchard.write(target.replace("~", str(orchard.home)), PRIVATE), orchard.path(LINK))
    orchard.append(INDEX, "- [Diary](diary.md) — notes\n")
    assert "index-dead-link" not in brief_of(orchard)
    assert "no brief holds it" in orchard.run("brief", "diary", status=2).err


@pytest.mark.parametrize("name", ["CLAUDE.md", INDEX])
def test_instructions_and_an_index_that_link_out_are_left_out(orchard, name):
    if os.path.exists(orchard.path(name)):
        os.remove(orchard.path(name))
    os.symlink(orchard.write(orchard.home / "diary.md", f"{PRIVATE}- [Zanzibar](quince.md)\n"), orchard.path(name))
    brief_of(orchard)


def test_a_store_that_links_out_is_left_out(orchard):
    orchard.write(orchard.home / "private/diary.md", PRIVATE)
    orchard.write(orchard.home / "private/MEMORY.md", "- [Zanzibar](diary.md)\n")
    os.symlink(orchard.home / "private", orchard.path("memory"))
    brief_of(orchard)


def test_no_finding_quotes_the_users_own_instructions(orchard):
    orchard.write(orchard.home / ".claude/CLAUDE.md", f"- Never {RULE}, says Bert.\n")
    orchard.write("CLAUDE.md", "- Pick on dry days.\n")
    assert "Never prune" in str([f.message for f in orchard.workspace().audit().findings])
    brief_of(orchard)


def test_a_link_to_a_shared_file_is_followed(orchard):
    os.symlink(orchard.write("docs/bees.txt", "The hives arrive in April.\n"), orchard.path(LINK))
    assert "hives arrive" in brief_of(orchard)
