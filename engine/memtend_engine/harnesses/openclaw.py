from memtend_engine.model.harness import Harness

HARNESS = Harness(
    "openclaw", "OpenClaw", instructions=("SOUL.md", "IDENTITY.md", "USER.md"), skills=("skills/*/SKILL.md",)
)
