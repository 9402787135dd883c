from collections.abc import Iterator

from memtend_engine.harnesses.loading import below, whole
from memtend_engine.harnesses.names import SHARED_SKILLS, SKILLS_FOLDER
from memtend_engine.model import Document, joined
from memtend_engine.model.harness import Harness, Start
from memtend_engine.model.load import Loaded


def load(start: Start) -> Iterator[Loaded]:
    root = start.project.root
    paths = (joined(root, ".cursorrules"), *(joined(folder, "AGENTS.md") for folder in start.folders_down()))
    yield from map(whole, filter(None, map(start.files.read, paths)))
    rules = joined(root, ".cursor/rules")
    yield from (whole(rule, _condition(rule))._replace(text=rule.body) for rule in start.matching(rules, "**/*.mdc"))
    yield from (whole(plain, "never: a rule's name must end in .mdc") for plain in start.matching(rules, "**/*.md"))
    yield from (whole(document, when) for document, when in below(start, ("AGENTS.md",)))


def _condition(rule: Document) -> str | None:
    if rule.header.get("alwaysApply").lower() == "true":
        return None
    if globs := rule.header.get("globs") or ", ".join(filter(None, rule.header.get_list("globs"))):
        return f"with files like {globs}"
    return "when its description fits the task" if rule.description else "when you mention it"


HARNESS = Harness(
    "cursor",
    "Cursor",
    load,
    instructions=(".cursor/rules/**/*.mdc", ".cursorrules"),
    skills=(SHARED_SKILLS, ".cursor/skills", SKILLS_FOLDER, ".codex/skills"),
    prompts=(".cursor/agents/*.md", ".cursor/commands/*.md"),
    settings=(("hook", ".cursor/hooks.json"), ("mcp", ".cursor/mcp.json")),
    nested=("AGENTS.md", ".cursor"),
)
