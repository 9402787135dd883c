from collections.abc import Iterator

from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding, Rule, Severity, Tag
from memtend_engine.instructions.ownership import is_framework, main_instructions, outline
from memtend_engine.model import Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.text.lines import insert_lines
from memtend_engine.text.ownership import ANNOTATIONS, Basis, Owner


def annotating(path: str, heading: str, owner: Owner, *, safe: bool = False) -> Intent:
    def edit(edits: Edits) -> None:
        document = edits.document(path)
        named = [section for section in outline(edits.snapshot, document) if section.heading == heading]
        section = next((s for s in named if s.basis not in (Basis.ANNOTATION, Basis.BLOCK)), None)
        if section is None:
            raise Refusal(f"{edits.short(path)} has no unmarked section “{heading}”")
        if is_framework(section) and owner is Owner.PROJECT:
            raise Refusal(f"“{heading}” is framework-owned; `[ownership]` in .memtend.toml can change that")
        # Directly under another heading, the comment would read as that heading's.
        gap = [""] if document.line(section.line - 1).startswith("#") else []
        edits.write(path, insert_lines(document.text, section.line, [*gap, ANNOTATIONS[owner]]), keep_age=True)

    return Intent(f"Mark “{heading}” as the {owner}'s", edit, safe, kind=f"mark-{owner}")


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
