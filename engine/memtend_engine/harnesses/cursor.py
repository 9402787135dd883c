from collections.abc import Iterator

from memtend_engine.harnesses.loading import below, once, scoped, whole, with_files_in
from memtend_engine.harnesses.names import AGENTS_MD, CLAUDE_MD, SHARED_SKILLS, SKILLS_FOLDER
from memtend_engine.harnesses.skills import SkillReader, skills_in
from memtend_engine.model import Document, joined
from memtend_engine.model.harness import Harness, ScopedRule, Start
from memtend_engine.model.load import Loaded

_RULES = ".cursor/rules"
_SKILLS = (SHARED_SKILLS, ".cursor/skills", SKILLS_FOLDER, ".codex/skills")


def load(start: Start) -> Iterator[Loaded]:
    root, folders = start.project.root, start.folders_down()
    shared = [document for folder in folders for document in start.present(folder, AGENTS_MD)]
    yield from map(whole, once([*start.present(root, ".cursorrules"), *shared, *start.present(root, CLAUDE_MD)]))
    for folder in (*folders, *start.folders_below(".cursor")):
        rules, always = joined(folder, _RULES), None if folder in folders else with_files_in(start, folder)
        yield from (_rule(rule, folder, always)._replace(text=rule.body) for rule in start.matching(rules, "**/*.mdc"))
        yield from (whole(plain, "never: a rule's name must end in .mdc") for plain in start.matching(rules, "**/*.md"))
    yield from (whole(document, when) for document, when in below(start, (AGENTS_MD,)))
    yield from SkillReader(needs=("description",)).load(skills_in(start, [root, start.project.home], _SKILLS))


def _rule(rule: Document, base: str, always: str | None) -> Loaded:
    if rule.header.get("alwaysApply").lower() == "true":
        return whole(rule, always)
    if rule.header.get("globs").strip(", "):
        return scoped(rule, "globs", base, "with any file")
    return whole(rule, "when its description fits the task" if rule.description else "when you mention it")


HARNESS = Harness(
    "cursor",
    "Cursor",
    load,
    instructions=(f"{_RULES}/**/*.mdc", ".cursorrules"),
    skills=_SKILLS,
    prompts=(".cursor/agents/*.md", ".cursor/commands/*.md"),
    settings=(("hook", ".cursor/hooks.json"), ("mcp", ".cursor/mcp.json")),
    nested=(AGENTS_MD, ".cursor"),
    scoped_rule=ScopedRule(_RULES, ".mdc", lambda globs: f"globs: {','.join(globs)}\nalwaysApply: false"),
    marks=(".cursor/*",),
    mistakes=((f"{_RULES}/**/*.md", f"{_RULES}/*.mdc"), (".cursorrules.md", ".cursorrules")),
)
