"""Keys that arrive all at once, as over a slow link, do what they would do one by one."""

from textual.events import Key

from driving import drive
from support import MEMORY


def burst(user, *keys):
    for key in keys:
        user.shell.post_message(Key(key, key if len(key) == 1 else None))


def test_letters_after_e_are_text(store):
    store.memory("odd", "An odd one", "Body.", indexed=False)

    async def script(user):
        burst(user, *"eadda")
        await user.sees("addaBody.")
        assert store.workspace().history.operations() == []

    drive(store, script)


def test_a_chain_of_dialogs(store):
    async def script(user):
        burst(user, "N", "enter", *"quad", "enter", *"dad")
        await user.sees("description: dad")
        assert user.shell.selected == store.path(f"{MEMORY}/quad.md")

    drive(store, script)


def test_corrections_and_saving_keep_their_turn(store):
    async def script(user):
        burst(user, "2", "e", *"abx", "backspace", "c", "left", "left", "Z", "ctrl+s")
        await user.sees("Applied")
        assert "aZbcThey mix" in store.read(f"{MEMORY}/frost-fans.md")

    drive(store, script)
