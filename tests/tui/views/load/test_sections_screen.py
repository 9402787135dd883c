from driving import drive

TEXT = "## Rules\n\nBe kind.\n\n## Presses\n\nNever run `press/a.py` or `press/b.py` dry.\n\n## Log\n\n" + "Rain. " * 90


def test_the_note_leads_to_the_sections_and_all_moves_are_one_undo(box):
    box.write("CLAUDE.md", TEXT), box.write("press/a.py", ""), box.write("press/b.py", "")
    box.write(".memtend.toml", "[limits.instructions]\ntokens = 100\n")
    before = box.contents()

    async def script(user):
        await user.sees("The instructions cost 157 tokens")
        assert "157 tok" in user.screen().split("\n")[0]
        await user.press("enter")
        await user.sees("157 tokens at every start")
        await user.press("j", "r", "x", "enter")
        await user.sees("No file in the project matches press/**x")
        await user.press("backspace", "enter", "j", "p")
        await user.sees("docs/log.md")
        assert "157 → " in user.screen() and box.contents() == before
        await user.press("a")
        await user.sees("1 prohibition will no longer load")
        await user.press("escape")
        await user.sees("rule: press/**")
        await user.press("a", "a")
        await user.sees("Applied")
        assert box.contents().keys() - before.keys() == {"docs/log.md", ".claude/rules/presses.md"}
        await user.press("u")
        await user.until(lambda: box.contents() == before)

    drive(box, script)
