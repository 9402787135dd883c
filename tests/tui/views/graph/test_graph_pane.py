"""The graph view, and the keys that rename, link and supersede."""

import pytest

from driving import drive
from support import INDEX, MEMORY


@pytest.fixture
def web(store):
    store.memory("harvest", "Picking starts in week 38", "Book [[press-day]]. Mind [[ladder-rules]].", kind="project")
    store.memory("crew", "Six pickers", "They follow [[harvest]].")
    return store


async def open_graph(user, box, stem="harvest"):
    user.shell.select(box.path(f"{MEMORY}/{stem}.md"))
    await user.press("4")
    await user.sees("Orphans")


def test_walking_the_graph_and_back(web):
    async def script(user):
        await open_graph(user, web)
        assert all(text in user.screen() for text in ("r crew ──", "─> r press-day", "─> ? ladder-rules"))
        await user.press("l")
        await user.sees("harvest.md:8  Book press-day.")
        await user.press("enter")
        await user.sees("Trail: harvest > press-day")
        assert "crew" in user.screen().partition("Outline")[2].partition("Trail")[0]
        await user.press("-")
        assert [branch.node for branch in user.shell.pane.outline.items] == [web.path(f"{MEMORY}/harvest.md")]
        await user.press("backspace")
        await user.sees("Cited by 1, cites 2")
        assert user.shell.selected.endswith("press-day.md")

    drive(web, script)


def test_one_key_writes_the_missing_memory(web):
    async def script(user):
        await open_graph(user, web)
        await user.press("]", "n")
        await user.sees("What ladder-rules says")
        await user.type("Two feet")
        await user.press("ctrl+s")
        await user.sees("Write ladder-rules.md")
        await user.press("a")
        await user.sees("│ reference, 0d")
        assert user.shell.selected == web.path(f"{MEMORY}/ladder-rules.md")

    drive(web, script)
    assert web.read(f"{MEMORY}/ladder-rules.md").endswith("\nTwo feet\n") and web.findings("link-unwritten") == []


def test_rename_asks_again_after_a_bad_name_and_keeps_the_centre(web):
    async def script(user):
        await open_graph(user, web)
        await user.press("r")
        await user.sees("Rename harvest.md")
        await user.press("#", "enter")
        await user.sees("cannot hold #")
        await user.press("backspace", "s", "enter")
        await user.sees("[[harvests]]")
        await user.press("a")
        await user.sees("│ harvests ")

    drive(web, script)
    assert "[[harvests]]" in web.read(f"{MEMORY}/crew.md")


@pytest.mark.parametrize(("key", "written"), [("L", "See also: [[crew]]"), ("S", "SUPERSEDED by [[crew]]")])
def test_link_and_supersede_offer_the_closest_memory_first(web, key, written):
    async def script(user):
        await open_graph(user, web)
        await user.press(key)
        await user.sees("cites it")
        await user.press("enter")
        await user.sees(written)
        await user.press("a")
        await user.sees("Cited by 1, cites 3")

    drive(web, script)
    assert written in web.read(f"{MEMORY}/harvest.md") and "(harvest.md)" in web.read(INDEX)


@pytest.mark.parametrize("size", [(40, 12), (80, 24)])
def test_a_crowded_column_pages_to_its_end(web, size):
    for n in range(30):
        web.memory(f"row-{n:02}", "A row", "[[harvest]]")

    async def script(user):
        user.shell.select(web.path(f"{MEMORY}/harvest.md"))
        await user.press("4", "h", "G")
        assert " more" in user.screen() and "r row-29" in user.screen()
        assert user.shell.selected.endswith("row-29.md")

    drive(web, script, size)


def test_an_empty_project_takes_every_key(box):
    async def script(user):
        await user.press("4", *"jlll+]rLSa", "enter", "backspace")
        await user.sees("No memories yet")

    box.write(INDEX, "")
    drive(box, script)
