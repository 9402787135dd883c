"""Per-agent files and an annotated CLAUDE.md for tests."""

from memtend_engine.text.patterns import agent_template

CLAUDE = ".claude/CLAUDE.md"
OWNED = "<!-- FRAMEWORK-OWNED: installer -->\n## Constitution\n\nStories first.\n\n### Articles\n\n- Be brief.\n\n"
OURS = "<!-- PROJECT-CUSTOMIZED: ours -->\n## Convenções Git\n\n- Rebase daily.\n\n"
TAG = "Never tag a release by hand"


def agent_path(name):
    return f".aiox-core/development/agents/{name}/MEMORY.md"


def agent(box, name, *patterns):
    bullets = "".join(f"- {pattern}\n" for pattern in patterns)
    text = agent_template(name).replace("\n## Promotion", f"\n### Habits\n{bullets}\n## Promotion")
    box.write(agent_path(name), text)
    return agent_path(name)


def team(box):
    """Three agents that share one pattern. Returns the first one's file."""
    box.write(CLAUDE, f"# Project\n\n{OWNED}{OURS}")
    agent(box, "qa", TAG)
    agent(box, "ops", "Do not tag releases by hand")
    return agent(box, "dev", TAG, "Seed every random generator")


def place(box, path, text):
    return f"{box.path(path)}:{next(n for n, line in enumerate(box.read(path).splitlines(), 1) if text in line)}"
