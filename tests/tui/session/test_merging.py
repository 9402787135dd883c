import os

from driving import drive
from memtend_tui.session import merging
from support import INDEX


def three(box):
    return [box.memory(tool, f"About the {tool}", f"Oil the {tool}.") for tool in ("saw", "axe", "hoe")]


def test_several_memories_are_merged_with_an_edit_that_outlasts_a_cancelled_review(box, monkeypatch):
    keep, *others = three(box)
    monkeypatch.setattr(merging, "edited_outside", lambda shell, name, text, line: f"{text}Then dry them.\n")

    async def script(user):
        flow = user.shell.run_worker(merging.merge_memories(user.shell, keep, others))
        await user.sees("About the hoe")
        await user.press("ctrl+u", *"Tools", "enter", "ctrl+u", *"Oil", "enter")
        await user.sees("Edit it in $EDITOR")
        await user.press("down", "down", "enter")
        await user.sees("Review the merge")
        await user.press("enter")
        await user.sees("+ ## Axe")
        await user.press("escape")
        await user.sees("Review the merge")
        await user.press("enter")
        await user.sees("a apply")
        await user.press("a")
        assert await flow.wait()

    drive(box, script)
    assert not any(map(os.path.exists, others)) and box.read(INDEX) == "- [saw](saw.md) — Oil\n"
    assert "description: Tools\n" in box.read(keep) and box.read(keep).endswith("Oil the hoe.\nThen dry them.\n")


def test_cancelling_writes_nothing(box):
    keep, *others = three(box)
    before = box.contents()

    async def script(user):
        flow = user.shell.run_worker(merging.merge_memories(user.shell, keep, others))
        await user.sees("About the hoe")
        await user.sees("enter next field")
        await user.press("enter")
        await user.sees("enter go on")
        await user.press("enter")
        await user.sees("Review the merge")
        await user.press("escape")
        assert not await flow.wait()

    drive(box, script)
    assert box.contents() == before


def test_with_one_field_no_other_is_hinted_at(box):
    async def script(user):
        dialog = merging.AskSummary([], "Tools", None)
        user.shell.run_worker(user.shell.ask(dialog))
        await user.sees("enter go on")
        assert "other field" not in dialog.keys.left.plain

    drive(box, script)
