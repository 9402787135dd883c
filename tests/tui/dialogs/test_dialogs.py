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


def test_a_dialog_takes_one_answer_and_never_closes_another(store):
    async def script(user):
        lower = user.shell.run_worker(user.shell.choose("Lower", [("only", 1)]))
        await user.sees("Lower")
        dialog = user.shell.screen
        user.shell.run_worker(user.shell.choose("Upper", [("only", 2)]))
        await user.sees("Upper")
        dialog.dismiss(1)
        dialog.dismiss(None)
        assert len(user.shell.screen_stack) == 3
        await user.press("escape")
        assert await lower.wait() == 1 and len(user.shell.screen_stack) == 1

    drive(store, script)
