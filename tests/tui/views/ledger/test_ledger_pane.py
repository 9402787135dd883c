from datetime import date

import pytest

from driving import drive
from support import MEMORY

LEDGER = "## STATUS\n\n| Part | Date | Verdict |\n|---|---|---|\n| Pump | 2026-04-02 | SHIP → `pump_v3.step` |\n"
BASELINE = f"{MEMORY}/recovery-baseline.md"


def test_from_drift_to_an_edited_baseline_and_back(store):
    store.write("CLAUDE.md", LEDGER)

    async def script(user):
        await user.press("8")
        await user.sees("pump_v3.step does not exist")
        await user.press("v")
        await user.sees("That cannot be true")
        await user.press("B")
        await user.sees("go on to the review")
        user.shell.screen.editor.text += "Ring the supplier.\n"
        await user.press("ctrl+s", "a")
        await user.sees("up to date")
        assert store.read(BASELINE).endswith("Ring the supplier.\n") and store.read("CLAUDE.md") == LEDGER
        await user.press("c", "enter", *"Off", "enter", "a")
        await user.sees("B retire the baseline")
        await user.press("B", "a")
        await user.sees("None is needed")
        assert "Distrust" not in store.read(BASELINE)

    drive(store, script)


@pytest.mark.parametrize("size", [(40, 12), (140, 40)])
def test_starting_a_ledger(store, size):
    async def script(user):
        await user.press("8", "c", *"Fan", "enter", *"On", "enter", "a")
        await user.sees("trusted")

    drive(store, script, size)
    assert f"| Fan | {date.today()} | On |" in store.read("AGENTS.md")


def test_still_true_overrules_a_warning_and_renews_the_memory(store):
    store.write("src/pump.py", "on = True\n")
    store.memory("pump", "Irrigation is half fitted", "See `src/pump.py`.", kind="project")
    store.commit(days_ago=60)
    store.git("rm", "-q", "src/pump.py")
    store.commit()

    async def script(user):
        await user.sees("· stale-path")
        await user.press("v")
        await user.sees("Nothing to mend")

    drive(store, script)
    assert store.findings() == [] and "verified:" in store.read(f"{MEMORY}/pump.md")
