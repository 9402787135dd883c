"""Ferryline's memories, and the problems that have crept into them."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from memtend_engine.text import Priority, format_entry, new_header, rank

MEMORY = ".claude/memory"


@dataclass
class Story:
    """Each day with events becomes one commit. A text of None deletes the file."""

    root: str
    home: str | None
    today: date
    events: list[tuple[int, str, str | None]] = field(default_factory=list)
    uncommitted: dict[str, str] = field(default_factory=dict)
    home_files: dict[str, str] = field(default_factory=dict)
    """Files elsewhere on the invented machine, from its home folder. `demo --write` leaves them out."""
    _sections: dict[str, list[str]] = field(default_factory=dict)
    _entries: list[tuple[int, int, str]] = field(default_factory=list)

    def date(self, days_ago: int) -> str:
        return (self.today - timedelta(days_ago)).isoformat()

    def file(self, path: str, text: str | None, days_ago: int = 90) -> None:
        self.events.append((days_ago, path, text))

    def section(self, path: str, text: str) -> None:
        """Add to a file that several chapters share, such as CLAUDE.md."""
        self._sections.setdefault(path, []).append(text.strip("\n") + "\n")

    def index_line(self, line: str, days_ago: int = 20, priority: Priority | None = None) -> None:
        self._entries.append((rank(priority), days_ago, line))

    def memory(
        self,
        name: str,
        kind: str,
        description: str,
        body: str,
        *,
        days_ago: int = 20,
        priority: Priority | None = None,
        indexed: bool = True,
    ) -> None:
        self.file(f"{MEMORY}/{name}.md", f"{new_header(name, description, kind)}\n{body.strip()}\n", days_ago)
        if indexed:
            line = format_entry(name.replace("-", " ").capitalize(), f"{name}.md", description, priority)
            self.index_line(line, days_ago, priority)

    def all_events(self) -> list[tuple[int, str, str | None]]:
        """Oldest first, with the indexes and the shared files put together."""
        shared = {path: list(parts) for path, parts in self._sections.items()}
        lines = "".join(f"{line}\n" for _, _, line in sorted(self._entries, key=lambda entry: entry[:2]))
        shared.setdefault(f"{MEMORY}/MEMORY.md", []).insert(0, f"# Memory index\n\n{lines}")
        joined = [(1, path, "\n".join(parts)) for path, parts in shared.items()]
        return sorted([*self.events, *joined], key=lambda event: -event[0])


# Joined here so that no scanner takes this file for a leak. It opens nothing.
_TOKEN = "ghp" + "_" + "Qd7Lr2Vx9Kc4Mw8Tb3Zn6Hf1Gs5Jp0Ya2UeE"


def tell_basics(story: Story) -> None:
    """Ferryline, a booking service for island ferries, and the everyday rot in its index."""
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


def tell_duplicates(story: Story) -> None:
    """Two memories that say one thing, a limit that three layers disagree on, and a rule said twice."""
    story.memory(
        "lost-items",
        "project",
        "Lost property is logged by the purser",
        "The purser logs lost property before the vessel turns round. Bicycles stay in the cage on the quay.\n\n"
        "**Why:** owners ring the wrong harbour.\n\n"
        "**How to apply:** never show an owner's address.",
        days_ago=12,
    )
    story.memory(
        "purser-log",
        "project",
        "The purser keeps the log of lost property",
        "The purser logs lost property before the vessel turns round. Passports go to the police that evening.\n\n"
        "**Why:** owners often ring the wrong harbour office.\n\n"
        "**How to apply:** search by vessel, then by day.",
        days_ago=5,
    )
    story.section(
        "CLAUDE.md",
        "## Card payments\n\n- Retry a declined card at most 2 times.\n- Show fares in whole pence, never as floats.",
    )
    story.memory(
        "card-retries",
        "reference",
        "How often a declined card is retried",
        "Retry a declined card at most 5 times. The acquirer flags merchants who retry more.",
        days_ago=64,
    )
    story.memory(
        "fares-in-pence", "reference", "Fares are whole pence", "Show fares in whole pence, not floats.", days_ago=41
    )


def tell_finished_work(story: Story) -> None:
    """Notes on work that Ferryline finished long ago. One of them holds a lesson worth keeping."""
    story.memory(
        "issue-212-pet-tickets",
        "project",
        f"COMPLETE {story.date(118)}: dogs and cats travel on a free ticket, merged as PR #215 and deployed",
        f"**DONE {story.date(118)}.** PR #215 merged from branch feat/pet-tickets, with 148 tests green.\n\n"
        "**Why:** the crew counted animals by hand.\n\n**How to apply:** nothing is left to do.",
        days_ago=118,
    )
    story.memory(
        "issue-247-gangway-counter",
        "project",
        f"SHIPPED {story.date(96)}: the gangway beam counts boarders; all four phases are done",
        f"**SHIPPED {story.date(96)}.** The last phase merged as PR #260.\n\n"
        f"- Bracket welded: done {story.date(109)}\n- Beam wired to the purser's tablet: done {story.date(104)}\n"
        f"- Trial on the early boat: done {story.date(99)}\n- Both vessels fitted: done {story.date(96)}\n\n"
        "Lesson: always wipe salt spray off the gangway lens before trusting a low count.\n\n"
        "**Why:** clickers were dropped overboard.\n\n**How to apply:** the work is over.",
        days_ago=96,
    )
    story.memory(
        "issue-288-gift-cards",
        "project",
        f"CLOSED {story.date(77)}: gift cards can be bought and spent online, PRs #291 and #294 merged",
        f"**CLOSED {story.date(77)}.** Selling landed in PR #291 and spending in PR #294, from feat/gift-cards.\n\n"
        "**Why:** the tourist board asked before Christmas.\n\n**How to apply:** no follow-up is owed.",
        days_ago=77,
    )


def tell_links(story: Story) -> None:
    """A small web of memories, with a slip, a wish and a plan that was given up."""
    story.memory(
        "freight-slots",
        "project",
        "Hauliers reserve lane metres a season ahead",
        "Standing freight orders hold the centre lanes until noon on the day before.\n\n"
        "**Why:** the creamery's tanker was left behind twice in one month.\n\n"
        "**How to apply:** subtract them before [[deck-plan-rollout]] offers space. Measure by [[vehicle-lengths]], "
        "keep [[livestock-crossings]] apart, and follow [[dangerous-goods]] for fuel.",
        days_ago=2,
    )
    story.memory(
        "livestock-crossings",
        "reference",
        "Animal trailers ride on the open deck and leave first",
        "Sheep and cattle need moving air, so they never go below. Floats are charged by [[vehicle-lenghts]].\n\n"
        "They may not share a sailing with [[dangerous-goods]], and miss any crossing that [[tide-tables]] delays.",
        days_ago=18,
    )
    story.memory(
        "paper-waitlist",
        "project",
        "Standby cars queue on a clipboard at the slip",
        "**Superseded by [[standby-texts]].**\n\nThe deckhand takes registrations in order of arrival.\n\n"
        "**Why:** the slip had no signal.\n\n**How to apply:** leave standby out of the booking flow.",
        days_ago=24,
        priority=Priority.ACTIVE,
    )
    story.memory(
        "standby-texts",
        "project",
        "Drivers on standby get a text when a space frees up",
        "An offer lapses after ten minutes and passes to the next vehicle that fits.\n\n"
        "**Why:** the new mast reaches the slip, and people were waiting there for hours.\n\n"
        "**How to apply:** match the gap against [[vehicle-lengths]].",
        days_ago=6,
    )


_RUNBOOK = "# When the booking queue stalls\n\nDrain the dead letters, then restart one worker at a time.\n"
_HOLDS = '''"""Seats are held while the passenger pays."""

HOLD_MINUTES = {minutes}


def {release}(sailing):
    sailing.holds = [hold for hold in sailing.holds if hold.minutes < HOLD_MINUTES]
'''


def tell_stale_notes(story: Story) -> None:
    """Ferryline's code moves on, and its memories and status ledger do not."""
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
