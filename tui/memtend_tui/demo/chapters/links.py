"""A small web of memories, with a slip, a wish and a plan that was given up."""

from memtend_engine.text import Priority
from memtend_tui.demo.story import Story


def tell(story: Story) -> None:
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
