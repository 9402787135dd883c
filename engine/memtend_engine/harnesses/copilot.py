from memtend_engine.model.harness import Harness

HARNESS = Harness(
    "copilot",
    "GitHub Copilot",
    instructions=(".github/copilot-instructions.md", ".github/instructions/**/*.instructions.md"),
)
