import pytest

from driving import drive


@pytest.mark.parametrize(("count", "message"), [(30, ""), (2, "A long question. " * 40), (30, "Which?")])
def test_the_cursor_of_a_choice_is_always_on_a_small_screen(store, count, message):
    async def script(user):
        user.shell.run_worker(user.shell.choose("Pick", [(f"choice {n}", n) for n in range(count)], message))
        await user.sees("> choice 0")
        await user.press(*["pagedown"] * count)
        assert f"> choice {count - 1}" in user.screen()

    drive(store, script, (40, 12))
