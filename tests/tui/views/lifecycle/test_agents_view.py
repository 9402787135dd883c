import pytest

from agent_files import CLAUDE, TAG, agent, team
from driving import drive


async def apply(user):
    await user.sees("a apply")
    await user.press("a")
    await user.settled()


def test_a_pattern_is_promoted_elevated_and_retired(box):
    dev = team(box)

    async def script(user):
        await user.press("7")
        await user.sees("3 (needs 3): dev, ops, qa")
        await user.press("p")
        await apply(user)
        await user.sees("Evidence: candidate")
        await user.press("P")
        await user.sees("Convenções Git")
        assert "Constitution" not in user.screen()
        await user.press("enter", "j", "enter")
        await apply(user)
        await user.sees("Archived 3")

    drive(box, script)
    assert TAG in box.read(CLAUDE) and f"~~{TAG}~~" in box.read(dev)


def test_a_memory_is_captured_archived_and_restored(box):
    dev = agent(box, "dev", "Keep me")
    box.memory("tiles", "Tiles come from a mirror")

    async def script(user):
        await user.press("7", "c", "enter", "j", "enter", "enter", "enter")
        await apply(user)
        captured = box.read(dev)
        assert "- Keep me\n- Tiles come from a mirror\n" in captured
        await user.press("G", "X", "enter")
        await apply(user)
        assert "Reason: superseded" in box.read(dev)
        await user.press("G", "X")
        await apply(user)
        assert box.read(dev) == captured

    drive(box, script)


def test_the_guided_audit_ends_in_a_report(box):
    dev = team(box)

    async def script(user):
        await user.press("7")
        await user.sees("one is due")
        await user.press("W", "f", "enter")
        await apply(user)
        await user.press("enter", "enter", "enter")
        await apply(user)
        await user.sees("last audit today")

    drive(box, script)
    assert f"**{TAG}**" in box.read(dev) and any("agent-audits" in name for name in box.contents())


@pytest.mark.parametrize("size", [(40, 12), (80, 24), (140, 40)])
def test_the_matrix_keeps_its_header_and_its_cursor_in_view(box, size):
    team(box)
    agent(box, "pm", *(f"Rule {n}" for n in range(60)))

    async def script(user):
        await user.press("7", "]", "G")
        for _ in range(6):
            await user.press("k", "k", "k")
            assert "dev" in user.screen().split("\n")[3] and "> Rule" in user.screen()

    drive(box, script, size)


def test_every_key_is_harmless_without_agents(box):
    box.memory("tiles", "Tiles come from a mirror")
    before = box.contents()

    async def script(user):
        await user.press("7", *"pPXFvmWafd]]a]", "enter", "backspace")
        await user.sees("No agent has a pattern yet")

    drive(box, script)
    assert box.contents() == before
