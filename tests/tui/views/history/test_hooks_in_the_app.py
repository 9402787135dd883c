from driving import drive
from hooking import told
from support import MEMORY

RULE = "open draft pull requests for unfinished work"


def test_a_shrunken_file_is_a_row_that_leads_to_the_changes(store):
    store.memory("watering", "Watering", "\n".join(f"Block {n} is watered for {n + 20} minutes." for n in range(12)))
    told(store, "SessionStart")
    before = store.contents()
    store.memory("watering", "Watering", "Water well.", indexed=False)

    async def script(user):
        await user.sees("of its text outside memtend")
        await user.press("enter")
        await user.sees("1 file changed since")
        await user.press("a", "escape")
        await user.until(lambda: not user.shell.report.findings and user.shell.report.complete)

    drive(store, script)
    assert store.contents() != before and store.json("changes")["changes"] == []


def test_each_change_has_its_findings_beside_it(store):
    store.memory("no-draft-prs", f"Never {RULE}", f"Never {RULE}.")
    told(store, "SessionStart")
    store.memory("drafts", f"Always {RULE}", f"Always {RULE}.")
    (store.root / MEMORY / "press-day.md").unlink()

    async def script(user):
        await user.press("C")
        rows = user.screen().splitlines()
        assert any("drafts.md" in row and "contradicts no-draft-prs" in row for row in rows), user.screen()
        assert any("press-day.md" in row and "still linked" in row for row in rows)

    drive(store, script)


def test_the_hooks_are_offered_once_and_set_up_after_a_review(store):
    store.write("CLAUDE.md", "# Orchard\n")

    async def first(user):
        await user.sees("Press I to set that up")
        await user.press("I")
        await user.sees("Add to Claude Code")
        await user.press("enter")
        await user.sees("once you have trusted the folder")
        await user.press("escape")

    async def second(user):
        user.shell.act("offer_hooks")
        assert "Press I" not in user.screen()
        await user.press("I", "enter")
        await user.sees("trusted the folder")
        await user.until(lambda: user.shell.screen.takes_keys)
        await user.press("a")
        await user.sees("Applied")

    drive(store, first)
    assert not (store.home / ".claude/settings.json").exists()
    drive(store, second)
    assert "memtend hook" in store.read(store.home / ".claude/settings.json")
