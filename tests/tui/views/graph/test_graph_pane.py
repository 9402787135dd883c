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
    await user.sees("× superseded")


def test_walking_the_graph_and_back(web):
    async def script(user):
        await open_graph(user, web)
        assert all(text in user.screen() for text in ("crew ─links─", "─links▶ press-day", "─links▶ ? ladder-rules"))
        await user.press("l")
        await user.sees("harvest:8  Book press-day.")
        await user.press("enter")
        await user.sees("harvest › press-day")
        await user.press("backspace")
        await user.sees("crew ─links─")
        assert user.shell.selected.endswith("press-day.md")
        await user.press("backspace")
        await user.sees("(dead links) ·1·")

    drive(web, script)


@pytest.fixture
def tied(box):
    box.write("src/press.py", "BAR = 3\n")
    box.write("src/belt.py", "SPEED = 1\n")
    box.write("CLAUDE.md", "Never edit `src/press.py` by hand.\n")
    box.memory("limit", "Pressure", "The limit is in `src/press.py`.")
    box.memory("belts", "Feeding", "`src/belt.py` feeds `src/press.py`.")
    box.commit()
    box.git("rm", "src/belt.py")
    box.commit()
    return box


def test_a_tie_shows_what_is_stale_and_becomes_a_link(tied):
    async def script(user):
        await open_graph(user, tied, "limit")
        await user.sees("├· ! belts")
        await user.press("l", "j")
        await user.sees("Stale: ")
        await user.press("L")
        await user.sees("See also: [[belts]]")
        await user.press("a")
        await user.sees("─links▶ ! belts")

    drive(tied, script)
    assert "[[belts]]" in tied.read(f"{MEMORY}/limit.md")


def test_a_file_of_code_is_found_and_quotes_all_that_cite_it(tied):
    async def script(user):
        await open_graph(user, tied, "limit")
        await user.sees("·cites· src/press.py")
        await user.press("/", "G", "enter")
        await user.sees("CLAUDE.md ·cites·")
        await user.press("h", "G")
        await user.sees("line 1  Never edit `src/press.py` by hand.")

    drive(tied, script)


def test_a_memory_with_nothing_around_it_opens_the_overview(web):
    async def script(user):
        user.shell.select(web.path(f"{MEMORY}/bin-labels.md"))
        await user.press("4")
        await user.sees("(on their own)")

    drive(web, script)


def test_one_key_writes_the_missing_memory(web):
    async def script(user):
        await open_graph(user, web)
        await user.press("l", "j", "n")
        await user.sees("What ladder-rules says")
        await user.type("Two feet")
        await user.press("ctrl+s")
        await user.sees("Write ladder-rules.md")
        await user.press("a")
        await user.sees("─links▶ ladder-rules")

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


@pytest.mark.parametrize(
    ("key", "written", "drawn"),
    [("L", "See also: [[crew]]", "─links▶ crew"), ("S", "SUPERSEDED by [[crew]]", "─superseded▶ crew")],
)
def test_link_and_supersede_offer_the_closest_memory_first(web, key, written, drawn):
    async def script(user):
        await open_graph(user, web)
        await user.press(key)
        await user.sees("cites it")
        await user.press("enter")
        await user.sees(written)
        await user.press("a")
        await user.sees(drawn)

    drive(web, script)
    assert written in web.read(f"{MEMORY}/harvest.md") and "(harvest.md)" in web.read(INDEX)


@pytest.mark.parametrize("size", [(40, 12), (80, 24)])
def test_a_crowded_column_pages_to_its_end(web, size):
    for n in range(30):
        web.memory(f"row-{n:02}", "A row", "[[harvest]]")

    async def script(user):
        user.shell.select(web.path(f"{MEMORY}/harvest.md"))
        await user.press("4", "h", "G")
        assert " more" in user.screen() and "row-29 ─" in user.screen()
        assert user.shell.selected.endswith("row-29.md")

    drive(web, script, size)


def test_an_empty_project_takes_every_key(box):
    async def script(user):
        await user.press("4", *"jlllfwrLSa", "enter", "backspace")
        await user.sees("No memories yet")

    box.write(INDEX, "")
    drive(box, script)


def test_a_window_narrower_than_the_centre_is_drawn(store):
    store.write("src/rungs.py", "")
    for name in ("ladders", "steps"):
        store.memory(name, name.title(), "See [[press-day]] and `src/rungs.py`.")

    async def script(user):
        await user.press("4", "w")
        await user.sees("rungs.py")
        for width in (3, 9, 13, 80):
            await user.pilot.resize_terminal(width, 24)
            await user.pilot.pause()
            assert user.screen() and user.shell.failure is None

    drive(store, script)
