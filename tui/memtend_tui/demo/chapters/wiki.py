"""Ferryline's wiki, skills and automations, with one rule whose generated copy has fallen behind."""

from memtend_engine.store import checksum
from memtend_tui.demo.story import MEMORY, Story

_OLD_RULE = "Get the duty officer's approval before cancelling a sailing."
_RULE = "Get the duty officer's approval before cancelling or diverting a sailing."
_NOTES = ("tide-tables", "livestock-crossings", "islander-fares", "manifest-deadline", "release-bot")
_PAGES = {
    "projects/ferryline": (
        "Ferryline",
        "Sells crossings to four islands, on behalf of the council that owns the boats.\n\n## Working notes\n\n"
        + "\n".join(f"- [{name.replace('-', ' ').capitalize()}](../../{MEMORY}/{name}.md)" for name in _NOTES),
    ),
    "people/harbour-master": ("Harbour master", "Has the last word on whether a boat leaves, and answers by radio."),
    "concepts/lane-metres": ("Lane metres", "The measure of a car deck: one metre of one lane."),
    "decisions/paper-tickets-stay": ("Paper tickets stay", "Two of the quays have no phone signal."),
    "philosophies/lifeline-first": ("Lifeline first", "A ferry is an island's road before it is a day out."),
    "tools/signal-k": ("Signal K", "Streams each vessel's position and speed as JSON."),
    "meta/sailing-changes": ("Sailing changes", f"## Rule\n\n{_RULE}"),
    "meta/capability-routing-map": (
        "Capability Routing Map",
        "| Need | Tool |\n|---|---|\n| Where a vessel is | [Signal K](../tools/signal-k.md) |",
    ),
    "meta/SKILL-RESOLVER": (
        "Skill resolver",
        "- [Signal K](../tools/signal-k.md) — any question about a late boat\n"
        "- [publish-timetable](../../skills/publish-timetable/SKILL.md) — a new season starts",
    ),
    "meta/skill-registry": (
        "Skill Registry",
        "| Skill | Purpose |\n|---|---|\n"
        "| [publish-timetable](../../skills/publish-timetable/SKILL.md) | Put a season on sale |",
    ),
    "skills/operations": (
        "Operations skills",
        "The family for timetables, sailings, vessels and quays.\n\n"
        "- [publish-timetable](../../skills/publish-timetable/SKILL.md) — twice a year",
    ),
    "meta/automation-schema": (
        "Automation Schema",
        "```markdown\n---\nname: kebab-case\ndescription: one line\nschedule: cron\nenabled: true\n---\n\n## Task\n```",
    ),
}


def tell(story: Story) -> None:
    created = f"- {story.date(60)} | Page created. Source: Planning meeting"
    for name, (title, body) in _PAGES.items():
        story.file(f"wiki/{name}.md", f"# {title}\n\n{body}\n\n## Timeline\n\n{created}\n", 60)
    story.section("USER.md", "# User\n\n- Runs the booking desk, and writes Python between sailings.")
    story.section("SOUL.md", "# Soul\n\n- Steady and plain-spoken, like a shipping forecast.")
    story.file(".claude/rules/sailing-changes.md", _projection(_RULE), 8)
    story.file(".cursor/rules/sailing-changes.mdc", f"---\nalwaysApply: true\n---\n\n{_projection(_OLD_RULE)}", 60)
    story.file(
        "skills/publish-timetable/SKILL.md",
        "---\nname: publish-timetable\ndescription: Puts a season's crossings on sale\n---\n\n# Publish a timetable\n\n"
        "1. Import the council's spreadsheet.\n2. Have the skippers read it.\n3. Open it for booking.\n",
        55,
    )
    story.file(
        "automations/wind-warning.md",
        '---\nname: wind-warning\ndescription: Warns the crews of gales\nschedule: "0 5 * * *"\nenabled: true\n---\n\n'
        "# Wind warning\n\n## Task\n\nFetch the inshore forecast and post any gust above force 7.\n",
        50,
    )
    story.memory(
        "pasted-trace",
        "project",
        "We are looking at the traceback you just pasted",
        "It is the second one in this conversation.",
        days_ago=15,
    )


def _projection(rule: str) -> str:
    credit = "Generated from [the wiki](../../wiki/meta/sailing-changes.md); edit it there."
    return f"<!-- memtend:projection v1 {checksum(rule)} -->\n{rule}\n\n{credit}\n<!-- /memtend:projection -->\n"
