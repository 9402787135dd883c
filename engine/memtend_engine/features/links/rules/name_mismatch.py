from collections.abc import Iterator
from functools import partial

from memtend_engine.findings import Finding, Rule, Severity, each_document
from memtend_engine.model import Document, Role
from memtend_engine.plans import Edits, Intent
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
    by_file, by_name = (partial(_rename, path=memory.path, stem=stem) for stem in (from_file, from_name))
    # A name that only respells the file's holds no words of its own to lose.
    is_respelling = fold(memory.name) == from_file
    if from_file == memory.stem:
        yield Intent(f"Set the name to {from_file}", by_file, safe=is_respelling, kind="rename")
    elif from_file:
        yield Intent(f"Rename the file and name to {from_file}", by_file, kind="rename", recommended=is_respelling)
    if from_name and from_name != from_file:
        yield Intent(f"Rename the file and name to {from_name}", by_name, kind="rename-to-name")


def _rename(edits: Edits, path: str, stem: str) -> None:
    from memtend_engine.features.links.rename import rename

    rename(edits, path, stem, keep_title=False)


RULE = Rule(
    "name-mismatch",
    Severity.NOTE,
    harm=15,
    summary="The name is not the kebab-case file name",
    why="A [[link]] may mean the name or the file. When they agree, it cannot go wrong.",
    check=each_document([Role.MEMORY], check),
    convention=True,
)
