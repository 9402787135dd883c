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


def test_a_fix_leaves_the_cursor_on_the_next_finding_of_the_same_file(store):
    for name in ("pump", "gate", "hose"):
        store.write(f"yard/{name}.py", f"{name.upper()} = 1\n")
    store.memory("yard", "The yard", "- Flow is in `yard/pump.py`.\n- Locks are in `yard/gate.py`.", days_ago=30)
    store.memory("zinc", "The hose", "Its length is in `yard/hose.py`.", days_ago=30)
    store.commit(days_ago=30)
    for name in ("pump", "gate", "hose"):
        (store.root / f"yard/{name}.py").rename(store.root / f"yard/{name}s.py")
        store.commit(days_ago=2)

    async def script(user):
        await user.sees("> WARN yard/pump.py")
        await user.press("a")
        await user.settled()
        assert "> WARN yard/gate.py" in user.screen() and "WARN yard/pump.py" not in user.screen()

    drive(store, script)
