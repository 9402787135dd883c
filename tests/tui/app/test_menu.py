import pytest

from driving import drive
from memtend_engine.audit import Group, achieved, headline_within, standing
from memtend_engine.findings import Finding
from support import INDEX, MEMORY


def test_the_menu_lists_the_choices_and_what_any_memory_allows(store):
    store.memory("ladders", "Ladders hang in the barn", "See the sign.", indexed=False)

    async def script(user):
        await user.press(".")
        assert all(words in user.screen() for words in ("Add ladders.md to the index", "z Snooze", "r Rename"))
        await user.press("z")
        await user.sees("Nothing to mend")
        await user.press("u")
        await user.sees("1 warning")
        await user.press(".", "enter")
        await user.until(lambda: "ladders.md" in store.read(INDEX))

    drive(store, script)


def test_leaving_says_what_the_visit_changed(store):
    store.memory("ladders", "Ladders hang in the barn", "See the sign.", indexed=False)

    async def script(user):
        await user.press("a")
        user.shell.end_visit()
        assert user.shell.visits[0].startswith("orchard: warnings 1 → 0, tokens at every start ")

    drive(store, script)


def test_a_dismissal_is_not_passed_off_as_a_mending(store):
    store.memory("ladders", "Ladders hang in the barn", "See the sign.", indexed=False)
    report = store.workspace().audit()
    before = standing(report)
    assert "warnings 1 → 0 (1 dismissed)" in achieved(before, before._replace(warnings=0, dismissed=1))


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("old/ was deleted in 2bc6515 (2026-05-14)", "old/ was deleted in 2bc6515 (2026-05-14)"),
        ("yard/pumps/flow.py was deleted in 2bc6515 (2026-05-14)", "yard/pumps/flow.py was deleted in 2bc6515"),
        (
            "yard/pumps/flow.py moved to orchard/water/pumps/flow.py in 2bc6515 (2026-05-14)",
            "flow.py moved to orchard/water/pumps/flow.py",
        ),
        ("yard/pumps/flow.py moved to orchard/water/pumps/north/side/flow.py", "flow.py moved"),
        ("FLOW is 0 in orchard/water/pumps/config.py:12, not 4", "FLOW is 0 in config.py:12, not 4"),
        ("It names 5 paths that are gone; archive it, or go through it", "It names 5 paths that are gone"),
    ],
)
def test_a_row_gives_up_details_before_its_sense(message, shown):
    finding = Finding(f"{MEMORY}/a.md", 1, "", message)
    assert headline_within(Group("key", (finding,)), 45) == shown
