from collections.abc import Iterator

from memtend_engine.features.links.rename import renaming
from memtend_engine.model import Document, Finding, Intent, Role, Rule, Severity, each_document
from memtend_engine.text.words import fold, slug


def check(memory: Document) -> Iterator[Finding]:
    field = memory.header.field("name")
    if field and field.value and not memory.name == memory.stem == slug(memory.stem, 99):
        yield Finding(
            memory.path,
            field.line,
            memory.name,
            f"the name “{memory.name}” is not its file name in kebab-case",
            tuple(_fixes(memory)),
            cause="Memories have a name that is not their file name in kebab-case",
        )


def _fixes(memory: Document) -> Iterator[Intent]:
    """Each one carries every link along."""
    from_file, from_name = slug(memory.stem, 99), slug(memory.name)
    if from_file == memory.stem:
        # A name that only respells the file's holds no words of its own to lose.
        yield renaming(memory.path, from_file, f"Set the name to {from_file}", safe=fold(memory.name) == from_file)
    elif from_file:
        fix = renaming(memory.path, from_file, f"Rename the file and name to {from_file}")
        yield fix.graded(recommended=fold(memory.name) == from_file)
    if from_name and from_name != from_file:
        yield renaming(memory.path, from_name, f"Rename the file and name to {from_name}").graded("rename-to-name")


RULE = Rule(
    "name-mismatch",
    Severity.NOTE,
    harm=15,
    summary="The name is not the kebab-case file name",
    why="A [[link]] may mean the name or the file. When they agree, it cannot go wrong.",
    check=each_document([Role.MEMORY], check),
    convention=True,
)
