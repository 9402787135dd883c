"""Notes on work that Ferryline finished long ago. One of them holds a lesson worth keeping."""

from memtend_tui.demo.story import Story


def tell(story: Story) -> None:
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
