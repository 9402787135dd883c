from collections.abc import Iterator

from memtend_engine.harnesses.loading import once, scoped, whole
from memtend_engine.harnesses.names import AGENTS_MD, SKILLS_FOLDER
from memtend_engine.harnesses.skills import SkillReader, skills_in
from memtend_engine.model import Document, StoreKind, joined, relative
from memtend_engine.model.harness import Harness, Start
from memtend_engine.model.load import Loaded

_RULES = ".clinerules"
_SKILLS = (".cline/skills", f"{_RULES}/skills", SKILLS_FOLDER)
_NOT_RULES = ("skills/", "workflows/", "hooks/")


def load(start: Start) -> Iterator[Loaded]:
    root, home = start.project.root, start.project.home
    personal = _rules_in(start, f"{home}/Documents/Cline/Rules") or _rules_in(start, f"{home}/Cline/Rules")
    own = start.present(root, _RULES) or _rules_in(start, joined(root, _RULES))
    borrowed = once(start.present(root, ".cursorrules", ".windsurfrules", AGENTS_MD))
    yield from (scoped(rule, "paths", root) for rule in (*personal, *own))
    yield from map(whole, borrowed)
    is_asked_for = any("memory bank" in rule.text.lower().replace("-", " ") for rule in (*personal, *own, *borrowed))
    for page in start.matching(joined(root, "memory-bank"), "*.md"):
        yield whole(
            page, "when the agent follows the rule that asks for it" if is_asked_for else "never: no rule asks for it"
        )
    yield from SkillReader(needs=("description",)).load_by_name(
        [*skills_in(start, [root], _SKILLS), *skills_in(start, [home], _SKILLS[:1])]
    )


def _rules_in(start: Start, folder: str) -> list[Document]:
    rules = (*start.matching(folder, "**/*.md"), *start.matching(folder, "**/*.txt"))
    return sorted((r for r in rules if not relative(r.path, folder).startswith(_NOT_RULES)), key=lambda r: r.path)


HARNESS = Harness(
    "cline",
    "Cline",
    load,
    instructions=(_RULES, f"{_RULES}/**/*.md", f"{_RULES}/**/*.txt"),
    skills=_SKILLS,
    prompts=(f"{_RULES}/workflows/*.md",),
    stores=(("memory-bank", StoreKind.NOTES),),
    marks=(".cline/*",),
)
