"""What surrounds Ferryline's memories: its agents, its wiki, the rest of the machine, and an agent's proposals."""

import json
from pathlib import Path

from memtend_engine.harnesses import project_slugs
from memtend_engine.store import checksum
from memtend_engine.text import ANNOTATIONS, Owner, Stage, empty_section, format_entry, new_header
from memtend_engine.tidy import Proposals
from memtend_engine.workspace import Workspace
from memtend_tui.demo.memories import MEMORY, Story

_FOLDER = ".aiox-core/development/agents"


def _agent(story: Story, name: str, active: dict[str, list[str]], **later: list[str]) -> None:
    """An agent has only the later sections that are named."""
    blocks = [[f"# {name.capitalize()} Agent Memory"], empty_section(Stage.ACTIVE)]
    blocks += [[f"### {category}", *(f"- {text}" for text in texts)] for category, texts in active.items()]
    blocks += [[*empty_section(Stage(stage)), *lines] for stage, lines in later.items()]
    story.file(f"{_FOLDER}/{name}/MEMORY.md", "\n\n".join("\n".join(block) for block in blocks) + "\n", 15)


def tell_agents(story: Story) -> None:
    """Four agents that have learnt some of the same lessons, and a CLAUDE.md that an installer partly owns."""
    confirmed = ", ".join(story.date(days) for days in (40, 33, 26, 21, 16))
    _agent(
        story,
        "dev",
        {
            "Git": ["Never push; hand the branch to @release", "Name each branch after its ticket"],
            "Code": [
                "Keep money in whole cents",
                f"Freeze the clock in timetable tests <!-- verified: {confirmed} -->",
                "Feature flags expire after one season",
            ],
        },
        candidate=[f"- **Feature flags expire after one season** | Source: dev, qa | Detected: {story.date(18)}"],
        archived=[f"- ~~Print tickets through the fax gateway~~ | Archived: {story.date(60)} | Reason: superseded"],
    )
    _agent(
        story,
        "qa",
        {
            "Git": ["NEVER push — hand the branch to @release"],
            "Checks": ["Try each kiosk screen with wet gloves", "Feature flags expire after one season"],
        },
        candidate=[],
        archived=[],
    )
    _agent(
        story,
        "design",
        {
            "Git": ["Do not push (hand branches to @release)", "Name branches after the ticket"],
            "Screens": ["Departure boards must read from ten metres"],
        },
        candidate=[],
    )
    _agent(
        story,
        "release",
        {"Authority": ["The only agent that may push or tag", "Every agent logs its hand-offs"]},
        candidate=[],
        archived=[],
    )
    story.file(f".claude/agent-audits/{story.date(45)}.md", f"# Agent memory audit, {story.date(45)}\n", 45)
    story.file(
        ".claude/CLAUDE.md",
        f"# Agents\n\n{ANNOTATIONS[Owner.FRAMEWORK]}\n## Constitution\n\nEvery change starts from a story.\n\n"
        f"{ANNOTATIONS[Owner.PROJECT]}\n## Git habits\n\n- Rebase onto main each morning.\n\n"
        "## Debug\n\nThe kiosks log to the quay's syslog.\n",
        70,
    )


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


def tell_wiki(story: Story) -> None:
    """Ferryline's wiki, skills and automations, with one rule whose generated copy has fallen behind."""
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


_SMALL_COMMITS = (
    "small-commits",
    "feedback",
    "Keep each commit to one change, with the reason in its body",
    "A mixed commit could not be reverted cleanly.",
)
_OTHERS = {
    "tidetable": (
        _SMALL_COMMITS,
        ("chart-datum", "reference", "Heights are measured from chart datum", "The harbour gauge uses another zero."),
    ),
    "berth-planner": (
        _SMALL_COMMITS,
        ("ramp-width", "reference", "The north ramp takes one lane of lorries", "Coaches must use the south ramp."),
    ),
    "tide-table": (
        ("spring-tides", "reference", "Spring tides lag the moon by two days here", "The estuary delays the peak."),
        (
            "gauge-gaps",
            "reference",
            "The gauge feed skips an hour at the clock change",
            "Fill the gap from the forecast.",
        ),
    ),
}
_MOVED = "tide-table"
_HERMES = ("The office printer only answers on the wired network.", "Weekly summaries go out on Friday afternoon.")


def tell_machine(story: Story) -> None:
    """Imports, a scoped rule, and the rest of the invented machine."""
    story.file(
        "docs/wording.md", "# Wording\n\nPassengers read “sailing”, never “trip”. Times are local to the port.\n"
    )
    story.file(".claude/rules/copy.md", "# Passenger copy\n\nFollow @../../docs/wording.md and @../../docs/tone.md.\n")
    story.file(".claude/rules/templates.md", '---\npaths: ["**/*.html"]\n---\nEvery form field has a visible label.\n')
    if story.home:
        for name, memories in _OTHERS.items():
            _other_project(story, name, memories)
        story.home_files[".hermes/memories/MEMORY.md"] = "\n§\n".join(_HERMES)
        _sessions(story)
        settings = {"autoMemoryDirectory": f"{story.root}/{MEMORY}"}
        story.uncommitted[".claude/settings.local.json"] = json.dumps(settings) + "\n"


def change_after_a_review(root: str, environment: dict[str, str]) -> None:
    """A review, and then an agent that deletes one memory and writes another."""
    index = Path(root, MEMORY, "MEMORY.md")
    before = index.read_text(encoding="utf-8")

    def write(stem: str, description: str, body: str) -> Path:
        file = index.with_name(f"{stem}.md")
        file.write_text(f"{new_header(stem, description, 'reference')}\n{body}\n", encoding="utf-8")
        entry = format_entry(stem.replace("-", " ").capitalize(), file.name, description)
        index.write_text(f"{before}{entry}\n", encoding="utf-8")
        return file

    lost = write("lost-property", "Lost property is kept for ninety days", "The harbour office holds it, not the ship.")
    workspace = Workspace.open(cwd=root, environment=environment)
    workspace.mark_reviewed(workspace.scan())
    lost.unlink()
    write("dog-deck", "Dogs travel on the aft deck only", "Guide dogs may go anywhere on board.")


def _folder(root: str) -> str:
    return f".claude/projects/{project_slugs(root)[0]}"


def _other_project(story: Story, name: str, memories: tuple[tuple[str, str, str, str], ...]) -> None:
    root = f"{story.home}/{'old' if name == _MOVED else 'code'}/{name}"
    files, folder = story.home_files, _folder(root)
    if name != _MOVED:
        files[f"code/{name}/README.md"] = f"# {name}\n"
    files[f"{folder}/first.jsonl"] = json.dumps({"type": "user", "cwd": root}) + "\n"
    entries = [format_entry(stem.replace("-", " ").capitalize(), f"{stem}.md", hook) for stem, _, hook, _ in memories]
    files[f"{folder}/memory/MEMORY.md"] = "\n".join(entries) + "\n"
    for stem, kind, description, body in memories:
        files[f"{folder}/memory/{stem}.md"] = f"{new_header(stem, description, kind)}\n{body}\n"


def _sessions(story: Story) -> None:
    memories = [path for _, path, text in story.events if text and path.startswith(f"{MEMORY}/")]
    for number in range(1, 4):
        calls = [{"type": "tool_use", "name": "Read", "input": {"file_path": path}} for path in memories[:number]]
        record = {"type": "assistant", "cwd": story.root, "message": {"content": calls}}
        story.home_files[f"{_folder(story.root)}/session-{number}.jsonl"] = json.dumps(record) + "\n"


_MEMORY = f"{MEMORY}/bicycle-fares.md"
_PROPOSALS = [
    {
        "title": "Example: bicycles are free now",
        "why": "The fare table charges nothing for bicycles, so the memory would have an agent bill them.",
        "evidence": [{"path": "ferryline/bicycles.py", "quote": "BICYCLE_FARE_CENTS = 0"}],
        "edits": [
            {"op": "replace", "path": _MEMORY, "old": "Each one costs a child's fare.", "new": "Each one is free."}
        ],
    },
    {
        "title": "Example: do tandems still need a booking?",
        "why": "Nothing in the code says so either way.",
        "evidence": [{"path": _MEMORY, "quote": "Tandems are booked ahead until the new rack arrives."}],
        "question": "Has the new rack arrived?",
    },
]


def tell_bicycles(story: Story) -> None:
    """What an agent might propose for Ferryline. No model wrote these, so each is labelled as an example."""
    story.file("ferryline/bicycles.py", "BICYCLE_FARE_CENTS = 0\n", 6)
    story.memory(
        "bicycle-fares",
        "reference",
        "What cyclists pay, and when they must book",
        "Each one costs a child's fare.\nTandems are booked ahead until the new rack arrives.",
        days_ago=28,
    )


def propose_examples(root: str, environment: dict[str, str]) -> None:
    workspace = Workspace.open(cwd=root, environment=environment)
    Proposals(workspace).propose(json.dumps({"schema": 1, "proposals": _PROPOSALS}), "An example agent")
