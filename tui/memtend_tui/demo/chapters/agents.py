"""Four agents that have learnt some of the same lessons, and a CLAUDE.md that an installer partly owns."""

from memtend_engine.text import ANNOTATIONS, Owner, Stage, empty_section
from memtend_tui.demo.story import Story

_FOLDER = ".aiox-core/development/agents"


def _agent(story: Story, name: str, active: dict[str, list[str]], **later: list[str]) -> None:
    """An agent has only the later sections that are named."""
    blocks = [[f"# {name.capitalize()} Agent Memory"], empty_section(Stage.ACTIVE)]
    blocks += [[f"### {category}", *(f"- {text}" for text in texts)] for category, texts in active.items()]
    blocks += [[*empty_section(Stage(stage)), *lines] for stage, lines in later.items()]
    story.file(f"{_FOLDER}/{name}/MEMORY.md", "\n\n".join("\n".join(block) for block in blocks) + "\n", 15)


def tell(story: Story) -> None:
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
