from driving import drive
from machine import auto_memory


def test_a_huge_amount_does_not_push_the_tokens_off_its_row(box):
    box.write(auto_memory(box, box.root) / "MEMORY.md", f"{'word ' * 1_100}\n" * 190)

    async def script(user):
        await user.press("6")
        await user.sees("25,000 chars")
        assert " tok " in next(row for row in user.screen().split("\n") if "25,000 chars" in row)

    drive(box, script)


def test_a_harness_that_is_left_out_is_connected_after_a_preview(box):
    box.write("AGENTS.md", "- Dry every ladder after rain.\n"), box.write(".gemini/settings.json", "{}")

    async def script(user):
        await user.press("6")
        await user.sees("Gemini CLI does not get AGENTS.md")
        await user.press("a")
        await user.sees("No change is showing. c shows")
        await user.press("c")
        await user.sees("@AGENTS.md")
        assert not (box.root / "GEMINI.md").exists()
        await user.press("enter")
        await user.sees("GEMINI.md")
        await user.until(lambda: "does not get" not in user.screen())

    drive(box, script)
    assert box.read("GEMINI.md") == "@AGENTS.md\n"


def test_the_read_order_says_that_an_index_is_not_loaded(store):
    async def script(user):
        await user.press("6", "O")
        await user.sees("the index, not loaded")

    drive(store, script)


def test_the_harness_is_chosen_from_a_list(box):
    box.write("CLAUDE.md", "- Oil the press.\n"), box.write("GEMINI.md", "- Dry every ladder after rain.\n")

    async def script(user):
        await user.press("6", "w")
        await user.sees("Gemini CLI")
        await user.press("j", "enter")
        await user.until(lambda: " loads about" in user.screen() and "Claude Code loads" not in user.screen())

    drive(box, script)
