"""Two memories that say one thing, a limit that three layers disagree on, and a rule said twice."""

from memtend_tui.demo.story import Story


def tell(story: Story) -> None:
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
