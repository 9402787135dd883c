from memtend_engine.model.harness import Harness

HARNESS = Harness(
    "codex", "Codex", instructions=("AGENTS.md", "AGENTS.override.md"), skills=(".agents/skills/*/SKILL.md",)
)
