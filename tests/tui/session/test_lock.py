"""While another memtend holds the lock, the app says so and goes on answering keys."""

import fcntl

import pytest

from driving import drive
from support import INDEX


@pytest.mark.parametrize("gives_up", [False, True])
def test_a_write_waits_without_freezing_the_app(store, gives_up):
    store.memory("hives", "Hives arrive at bud break", "The beekeeper rings first.", indexed=False)

    async def script(user):
        await user.until(lambda: user.shell.workspace.review.last)
        (store.home / "state/memtend").mkdir(parents=True, exist_ok=True)
        with open(store.home / "state/memtend/lock", "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            await user.press("a")
            await user.sees("Another memtend is writing")
            await user.press("2")
            await user.sees("In load order")
            assert "hives" not in store.read(INDEX)
            if gives_up:
                await user.press("escape")
                await user.sees("nothing was written")
        if not gives_up:
            await user.sees("Applied #1")

    drive(store, script)
    assert ("hives" in store.read(INDEX)) != gives_up
