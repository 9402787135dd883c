from collections.abc import Iterator

from memtend_engine.findings import Finding, Rule, Severity, each_document
from memtend_engine.formats.words import slug
from memtend_engine.model.document import Document, Role


def check(memory: Document) -> Iterator[Finding]:
    field = memory.header.field("name")
    if field and field.value and not memory.name == memory.stem == slug(memory.stem, 99):
        yield Finding(
            memory.path,
            field.line,
            memory.name,
            f"the name “{memory.name}” is not its file name in kebab-case",
            cause="have a name that is not the kebab-case file name",
        )


RULE = Rule(
    "name-mismatch",
    Severity.NOTE,
    harm=15,
    summary="The name is not the kebab-case file name",
    why="A [[link]] may mean the name or the file. When they agree, it cannot go wrong.",
    check=each_document([Role.MEMORY], check),
    convention=True,
)
