"""Two memories that say one thing, a limit that three layers disagree on, and a rule said twice."""

from memtend_tui.demo.story import Story


def tell(story: Story) -> None:
    story.memory(
        "hold-sweeper",
        "project",
        "Unpaid seat holds are released by the sweeper",
        "The sweeper releases unpaid seat holds after a quarter of an hour. "
        "A hold on a vehicle space is released together with its passengers.\n\n"
        "**Why:** abandoned baskets made summer sailings look sold out.\n\n"
        "**How to apply:** never free a hold by hand.",
        days_ago=12,
    )
    story.memory(
        "abandoned-baskets",
        "project",
        "The sweeper releases unpaid seat holds in abandoned baskets",
        "The sweeper releases unpaid seat holds after a quarter of an hour. "
        "Coach parties keep their hold overnight.\n\n"
        "**Why:** abandoned baskets made the summer sailings look sold out by breakfast.\n\n"
        "**How to apply:** warn the customer before a hold lapses.",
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
