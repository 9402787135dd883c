"""Ferryline's code moves on, and its memories and status ledger do not."""

from memtend_tui.demo.story import Story

_RUNBOOK = "# When the booking queue stalls\n\nDrain the dead letters, then restart one worker at a time.\n"
_HOLDS = '''"""Seats are held while the passenger pays."""

HOLD_MINUTES = {minutes}


def {release}(sailing):
    sailing.holds = [hold for hold in sailing.holds if hold.minutes < HOLD_MINUTES]
'''


def tell(story: Story) -> None:
    story.file("docs/runbook.md", _RUNBOOK)
    story.file("ferryline/holds.py", _HOLDS.format(minutes=10, release="release_holds"))
    story.file("docs/runbook.md", None, 8)
    story.file("docs/operations/queue.md", _RUNBOOK, 8)
    story.file("ferryline/holds.py", _HOLDS.format(minutes=15, release="release_expired_holds"), 6)
    story.memory(
        "night-pager",
        "reference",
        "What to do when the pager goes at night",
        "Follow `docs/runbook.md` before waking anyone.",
        days_ago=24,
    )
    story.memory(
        "seat-holds",
        "reference",
        "An unpaid basket keeps its seats for a while",
        "Card checks on the islands are slow, hence `HOLD_MINUTES = 10`.\n"
        "If a sailing looks full too early, call `release_holds()` from `ferryline/holds.py`.",
        days_ago=21,
    )
    story.memory(
        "freight-pilot",
        "project",
        "Two hauliers are trying monthly freight invoices",
        "The fish farm and the dairy are on account; the quarry is next.\n\n"
        "**Why:** drivers have no company cards.\n\n**How to apply:** leave their crossings unbilled until month end.",
        days_ago=64,
    )
    story.file("kiosk/firmware-v7.hex", ":00000001FF\n", 41)
    story.file("kiosk/firmware-v7.hex", None, 15)
    story.uncommitted["fares/summer.csv"] = "route,adult,child\nnorth,1250,600\n"
    story.section(
        "CLAUDE.md",
        "## STATUS\n\n| Area | Date | Verdict |\n|---|---|---|\n"
        f"| Payments | {story.date(58)} | Cards only; wallets wait for the acquirer |\n"
        f"| Kiosk firmware | {story.date(41)} | READY TO SHIP → `kiosk/firmware-v7.hex` |\n"
        f"| Summer fares | {story.date(11)} | Agreed with the council, as in `fares/summer.csv` |\n"
        f"| Seat holds | {story.date(6)} | Expire by themselves; see `ferryline/holds.py` |\n"
        "| Gaelic pages | | Not started |",
    )
