"""Ferryline, a booking service for island ferries, and the everyday rot in its index."""

from memtend_engine.text import Priority
from memtend_tui.demo.story import MEMORY, Story

# Joined here so that no scanner takes this file for a leak. It opens nothing.
_TOKEN = "ghp" + "_" + "Qd7Lr2Vx9Kc4Mw8Tb3Zn6Hf1Gs5Jp0Ya2UeE"


def tell(story: Story) -> None:
    story.file("README.md", "# Ferryline\n\nTimetables and bookings for island ferries.\n")
    story.section(
        "CLAUDE.md",
        "# Ferryline\n\nTimetables and bookings for island ferries: a Python API, its workers and the quay kiosks.\n\n"
        "## Conventions\n\n- Store times in UTC and show them in the harbour's zone.\n- Keep money in whole cents.",
    )
    _healthy(story)
    _unindexed(story)
    story.memory(
        "release-bot",
        "reference",
        "The release bot tags and publishes each night",
        f"It runs at 02:00 and pushes the tag with {_TOKEN}.",
        days_ago=12,
    )
    story.index_line("- [Winter timetable](winter-timetable.md) — two crossings a day from November", 40)
    story.index_line("- [Tide tables](tide-tables.md) — Low water closes the north ramp to vehicles", 33)
    story.file(
        f"{MEMORY}/refund-window.md",
        "---\nname: refund-window\ndescription: Refunds close at boarding since PR #412 moved the cut-off\n"
        "metadata:\n  type: reference\n---\n\nA ticket is refundable until its sailing starts to board.\n",
        9,
    )
    story.index_line("- [Refund window](refund-window.md) — refundable until boarding starts", 9)
    story.section(
        f"{MEMORY}/MEMORY.md",
        "## Storm cancellations\n\n- The harbour master's notice arrives by email, often before dawn.\n"
        "- Mark the sailing as cancelled first, so that sales stop.\n- Text foot passengers, then ring the hauliers.\n"
        "- Vouchers go out by themselves within the hour.",
    )


def _healthy(story: Story) -> None:
    story.memory(
        "deck-plan-rollout",
        "project",
        "Deck plans are live on the north route; the south route is next",
        "Lane-metre booking replaced the flat car count on the north route.\n\n"
        "**Why:** campervans overfilled the deck on summer weekends.\n\n"
        "**How to apply:** size vehicles with [[vehicle-lengths]], and mind [[tide-tables]].",
        days_ago=3,
        priority=Priority.FRONTIER,
    )
    story.memory(
        "verdict-first",
        "feedback",
        "Lead with the verdict, then the evidence",
        "Open each reply with the answer.\n\n**Why:** replies are read on a phone, on the quay.\n\n"
        "**How to apply:** one line of verdict, then detail.",
        days_ago=48,
        priority=Priority.FEEDBACK,
    )
    story.memory(
        "works-over-ssh",
        "user",
        "Works over a slow SSH link, in an 80-column terminal",
        "The harbour office has a satellite line. Wide tables wrap, and browsers are out of reach.",
        days_ago=70,
        priority=Priority.PREF,
    )
    story.memory(
        "vehicle-lengths",
        "reference",
        "Vehicles are billed by half metre, trailers included",
        "Round the overall length up. Roof boxes count toward height only.",
        days_ago=26,
    )
    story.memory(
        "tide-tables",
        "reference",
        "Low water closes the north ramp to vehicles",
        "Below chart datum the ramp is too steep for coaches. Foot passengers can still board.",
        days_ago=33,
    )


def _unindexed(story: Story) -> None:
    facts = {
        "manifest-deadline": (
            "CRITICAL: the coastguard needs the passenger manifest before departure",
            "A sailing may not leave until its head count has been filed ashore.",
        ),
        "kiosk-paper": ("Kiosk printers jam on damp rolls", "Spare rolls live in the heated cabinet."),
        "islander-fares": (
            "Residents prove their discount by postcode",
            "The council sends a fresh list each spring.",
        ),
    }
    for days_ago, (name, (description, body)) in enumerate(facts.items(), 5):
        story.memory(name, "reference", description, body, days_ago=days_ago, indexed=False)
