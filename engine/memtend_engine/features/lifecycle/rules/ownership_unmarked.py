from collections.abc import Iterator

from memtend_engine.features.lifecycle.annotate import annotating
from memtend_engine.findings import Finding, Rule, Severity, Tag
from memtend_engine.instructions.ownership import main_instructions, outline
from memtend_engine.model import Role, Snapshot
from memtend_engine.text.ownership import Basis, Owner


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for n, document in enumerate(main_instructions(snapshot)):
        sections = outline(snapshot, document)
        # Without a framework there is nobody to tell the project's sections from.
        if not any(section.owner for section in sections) and (n or not snapshot.with_role(Role.AGENT)):
            continue
        # An installer that uses managed blocks leaves the rest to the project.
        if any(s.basis is Basis.BLOCK for s in sections) and not any(s.basis is Basis.ANNOTATION for s in sections):
            continue
        for section in sections:
            if section.basis not in (None, Basis.TABLE):
                continue
            owners = [section.owner] if section.owner else [Owner.PROJECT, Owner.FRAMEWORK]
            known = f"; by its heading it is the {section.owner}'s ({section.layer})" if section.owner else ""
            yield Finding(
                document.path,
                section.line,
                section.heading,
                f"does not say who owns the section “{section.heading}”{known}",
                tuple(annotating(document.path, section.heading, owner, safe=bool(known)) for owner in owners),
                cause="Sections do not say whether the framework or the project owns them",
                quote=document.line(section.line),
                view="lifecycle",
            )


RULE = Rule(
    "ownership-unmarked",
    Severity.NOTE,
    harm=15,
    summary="A section of CLAUDE.md has no ownership annotation",
    why="Without one, nobody can tell whether an edit there will survive the framework's next install.",
    check=check,
    convention=True,
    tags=Tag.OWNERSHIP,
)
