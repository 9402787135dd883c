from collections.abc import Iterator

from memtend_engine.harnesses.imports import Dialect, Importer, copilot_syntax
from memtend_engine.harnesses.loading import below, scoped, whole
from memtend_engine.harnesses.names import (
    AGENTS_MD,
    CLAUDE_FILES,
    CLAUDE_MD,
    COPILOT_FILE,
    GEMINI_MD,
    SHARED_SKILLS,
    SKILLS_FOLDER,
)
from memtend_engine.harnesses.skills import SkillReader, skills_in
from memtend_engine.model import joined
from memtend_engine.model.harness import Harness, ScopedRule, Start
from memtend_engine.model.load import LoadStep
from memtend_engine.text.frontmatter import yaml_scalar

_NAMES = (COPILOT_FILE, AGENTS_MD, *CLAUDE_FILES, GEMINI_MD)
_RULES, _RULE_NAME = ".github/instructions", "**/*.instructions.md"
_SKILLS = (".github/skills", SHARED_SKILLS, SKILLS_FOLDER)
_IMPORT_HOPS = 10  # Its documents name no limit.


def load(start: Start) -> Iterator[LoadStep]:
    project = start.project
    config = project.folder_from("COPILOT_HOME", ".copilot")
    more = [
        joined(start.folder, f) for f in project.environment.get("COPILOT_CUSTOM_INSTRUCTIONS_DIRS", "").split(",") if f
    ]
    documents = start.present(config, "copilot-instructions.md")
    documents += (document for folder in start.folders_down() for document in start.present(folder, *_NAMES))
    documents += (document for folder in more for document in start.present(folder, AGENTS_MD))
    importer, sent = Importer(start, Dialect(copilot_syntax, _IMPORT_HOPS)), set()
    for document, when in (*((document, None) for document in documents), *below(start, _NAMES)):
        if importer.has_loaded(document):
            continue
        if document.raw in sent:
            yield whole(document, "never: a file with the same text takes its place")
        else:
            yield from [whole(document, when)] if document.file_name == GEMINI_MD else importer.follow(document, when)
        sent.add(document.raw)
    bases = dict.fromkeys([project.root, start.folder])
    places = {f"{config}/instructions": project.root, **{joined(base, _RULES): base for base in bases}}
    for folder, base in (places | dict.fromkeys(more, project.root)).items():
        for rule in start.matching(folder, _RULE_NAME):
            yield scoped(rule, "applyTo", base, None if rule.header.get("applyTo") else "when you attach it")
    personal = skills_in(start, [project.home], [SHARED_SKILLS, f"{config}/skills"])
    yield from SkillReader(needs=("description",)).load_by_name(
        [*personal, *skills_in(start, [project.root], _SKILLS[::-1])]
    )


HARNESS = Harness(
    "copilot",
    "GitHub Copilot",
    load,
    instructions=(COPILOT_FILE, f"{_RULES}/{_RULE_NAME}"),
    skills=_SKILLS,
    prompts=(".github/agents/*.md", ".github/prompts/*.prompt.md"),
    nested=(AGENTS_MD, CLAUDE_MD, GEMINI_MD),
    scoped_rule=ScopedRule(_RULES, ".instructions.md", lambda globs: f"applyTo: {yaml_scalar(','.join(globs))}"),
    marks=(".github/skills", ".github/agents", ".github/prompts/*.prompt.md"),
    mistakes=(
        *((name, COPILOT_FILE) for name in ("copilot-instructions.md", ".github/copilot_instructions.md")),
        (f"{_RULES}/**/*.md", f"{_RULES}/*.instructions.md"),
    ),
    personal=lambda project: (f"{project.folder_from('COPILOT_HOME', '.copilot')}/copilot-instructions.md",),
)
