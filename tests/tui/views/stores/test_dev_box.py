import pytest

from driving import drive
from machine import auto_memory, project
from support import MEMORY


def test_the_load_pane_draws_the_cut_and_shows_the_text(store):
    (
        store.write("CLAUDE.md", "Spray at dawn. @gone.md\n"),
        store.write("AGENTS.md", "# Rows\n" + "Mow the rows.\n" * 2400),
    )

    async def script(user):
        await user.press("6")
        await user.sees("@gone.md: no such file")
        await user.press("g", "enter")
        await user.sees("Spray at dawn.")
        await user.press("escape")
        await user.press("w", "j", "enter")
        await user.sees("lines 2,342 to 2,401 are cut")

    drive(store, script)


def test_a_stranded_store_is_rehomed_from_the_picker(store):
    project(store, "orchard-old", exists=False)

    async def script(user):
        await user.press("o")
        await user.sees("Start with orchard-old")
        await user.press("g", "m")
        await user.sees("Where is orchard-old now?")
        await user.press("enter")
        await user.sees("orchard gains 1 memory")
        await user.press("a")
        await user.sees("u undoes it")

    drive(store, script)
    assert "at orchard-old" in store.read(auto_memory(store, store.root) / "pruning.md")


def test_search_opens_another_project_at_the_memory(store):
    root = project(store, "vineyard")

    async def script(user):
        await user.press("o")
        await user.sees("vineyard")
        await user.press("/")
        await user.type("pruning")
        await user.sees("1 match")
        await user.press("enter")
        await user.sees("Notes from vineyard.")
        assert user.shell.workspace.project.root == str(root)

    drive(store, script)


@pytest.mark.parametrize("keys", [("a", "a"), ("x",)])
def test_a_shared_preference_is_offered_once(store, keys):
    for name in "ab":
        project(store, name, says="Keep replies short and plain", kind="feedback")

    async def script(user):
        await user.press("o")
        await user.sees("2 projects")
        await user.until(lambda: "Keep replies" in user.screen())
        await user.press("G", keys[0])
        if keys[1:]:
            await user.sees("## Preferences")
            await user.press(keys[1])
        await user.sees("u undoes it")

    drive(store, script)
    assert store.json("stores")["shared_preferences"] == []
    assert (store.home / ".claude/CLAUDE.md").exists() == (keys[0] == "a")


def test_changes_are_restored_after_a_preview_and_kept_by_one_key(store):
    store.run("changes", "--reviewed")
    before = store.read(f"{MEMORY}/press-day.md")
    (store.root / MEMORY / "press-day.md").unlink()
    store.append(f"{MEMORY}/frost-fans.md", "They are loud.\n")

    async def script(user):
        await user.press("C")
        await user.sees("2 files changed")
        await user.press("x")
        await user.sees("Restore press-day.md")
        await user.press("a")
        await user.sees("+ They are loud.")
        await user.press("a")
        await user.sees("Nothing has changed.")
        await user.press("A")
        await user.sees("Marked as reviewed")

    drive(store, script)
    assert store.read(f"{MEMORY}/press-day.md") == before and store.json("changes")["changes"] == []


def test_everything_fits_a_tiny_terminal(store):
    async def script(user):
        await user.press("6", "tab", "j", "o")
        await user.sees("orchard")
        await user.press("escape", "C")
        await user.sees("0 files changed")

    drive(store, script, size=(40, 12))
