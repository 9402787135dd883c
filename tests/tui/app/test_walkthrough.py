"""docs/walkthrough.md, key by key."""

from driving import drive
from memtend_tui.demo.write import write_demo
from support import INDEX, MEMORY


def test_the_walkthrough_goes_as_written(box, monkeypatch):
    monkeypatch.delenv("XDG_STATE_HOME")
    write_demo(str(box.root), str(box.home))

    async def script(user):
        async def press(*keys):
            for key in keys:
                await user.press(key)
                await user.settled()

        await press(*"/runbook", "enter", "a")
        assert "docs/operations/queue.md" in box.read(f"{MEMORY}/night-pager.md")
        await press("u", "escape")
        assert "docs/runbook.md" in box.read(f"{MEMORY}/night-pager.md")

        await press(*"/winter", "enter")
        await user.sees("Your call")
        await press("p", "a", "escape")
        assert "winter" not in box.read(INDEX)
        await press("A", "a")
        assert 'description: "Refunds' in box.read(f"{MEMORY}/refund-window.md")

        await press("g")
        await user.sees("quote found")
        await press("a")
        assert "Each one is free." in box.read(f"{MEMORY}/bicycle-fares.md")

        await press("Z", "b", "enter")
        await user.sees("Where does it apply?")
        await press("a", "space", "space", "X", "a")
        assert "salt spray" in box.read("CLAUDE.md")
        assert len(list((box.root / MEMORY / "archive").iterdir())) == 3

        await press("6")
        await user.sees("tokens at the start")
        await press("$", *"jjjjj", "p", "a", "a")
        assert "Read `docs/launch-audit.md` when" in box.read("CLAUDE.md")
        await press("C")
        await user.sees("deleted")
        await press("escape", "H")
        await user.sees("Archive 2 memories")

    drive(box, script)
