from collections.abc import Iterator

from memtend_engine.harnesses.loading import scope_of, whole
from memtend_engine.model import StoreKind, joined
from memtend_engine.model.harness import Harness, Start
from memtend_engine.model.load import Loaded


def load(start: Start) -> Iterator[Loaded]:
    folder = joined(start.project.root, ".clinerules")
    rules = [single] if (single := start.files.read(folder)) else start.matching(folder, "**/*.md")
    yield from (whole(rule, scope_of(rule, "paths")) for rule in rules)
    is_asked_for = any("memory bank" in rule.text.lower().replace("-", " ") for rule in rules)
    for page in start.matching(joined(start.project.root, "memory-bank"), "*.md"):
        yield whole(
            page, "when the agent follows the rule that asks for it" if is_asked_for else "never: no rule asks for it"
        )


HARNESS = Harness(
    "cline",
    "Cline",
    load,
    instructions=(".clinerules", ".clinerules/**/*.md"),
    stores=(("memory-bank", StoreKind.NOTES),),
)
