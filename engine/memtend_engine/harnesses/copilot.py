from collections.abc import Iterator

from memtend_engine.harnesses.loading import scope_of, whole
from memtend_engine.harnesses.names import SHARED_SKILLS, SKILLS_FOLDER
from memtend_engine.model import joined
from memtend_engine.model.harness import Harness, Start
from memtend_engine.model.load import Loaded


def load(start: Start) -> Iterator[Loaded]:
    root = start.project.root
    for folder in (start.project.folder_from("COPILOT_HOME", ".copilot"), joined(root, ".github")):
        if document := start.files.read(f"{folder}/copilot-instructions.md"):
            yield whole(document)
        for scoped in start.matching(f"{folder}/instructions", "**/*.instructions.md"):
            yield whole(scoped, scope_of(scoped, "applyTo") if scoped.header.get("applyTo") else "when you attach it")
    shared = (start.files.read(joined(root, name)) for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"))
    yield from map(whole, dict.fromkeys(filter(None, shared)))


HARNESS = Harness(
    "copilot",
    "GitHub Copilot",
    load,
    instructions=(".github/copilot-instructions.md", ".github/instructions/**/*.instructions.md"),
    skills=(".github/skills", SHARED_SKILLS, SKILLS_FOLDER),
    prompts=(".github/agents/*.md", ".github/prompts/*.prompt.md"),
)
