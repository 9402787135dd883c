"""The cursor is where the user would look for it."""

import pytest

from driving import drive
from support import MEMORY


@pytest.fixture
def faulty(store):
    """Three rows in Triage, each with a cause of its own."""
    store.memory("ladders", "Ladders: they hang in the barn", "Dry them.")
    store.memory("hoses", "Hoses are drained in winter", "Coil them.", indexed=False)
    store.memory("keys", "The gate's keys", "password: Qu1nce" + "-Jelly!")
    return store


@pytest.mark.parametrize(
    "keys", [("j", "x"), ("2", "g", "j", "d", "a"), ("2", "g", "j", "X", "a"), ("Z", "j", "X", "a")]
)
def test_undo_returns_to_the_row_that_comes_back(faulty, keys):
    async def script(user):
        moves = keys.index("j") + 1
        await user.press(*keys[:moves])
        selected = user.shell.selected
        await user.press(*keys[moves:])
        await user.sees("Applied")
        await user.settled()
        await user.press("G", "u")
        await user.until(lambda: user.shell.selected == selected)
        await user.settled()
        assert user.shell.selected == selected

    drive(faulty, script)


@pytest.mark.parametrize("view", ["1", "2"])
def test_clearing_a_filter_stays_on_the_row_that_it_found(faulty, view):
    async def script(user):
        await user.press(view, "/")
        await user.type("ladders")
        await user.press("enter", "escape")
        assert user.shell.selected == faulty.path(f"{MEMORY}/ladders.md") and user.shell.pane.rows.cursor > 0

    drive(faulty, script)
