from driving import drive
from machine import auto_memory


def test_a_huge_amount_does_not_push_the_tokens_off_its_row(box):
    box.write(auto_memory(box, box.root) / "MEMORY.md", f"{'word ' * 1_100}\n" * 190)

    async def script(user):
        await user.press("6")
        await user.sees("25,000 chars")
        assert " tok " in next(row for row in user.screen().split("\n") if "25,000 chars" in row)

    drive(box, script)
