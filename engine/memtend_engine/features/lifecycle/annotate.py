"""Writing down who owns a section."""

from memtend_engine.errors import Refusal
from memtend_engine.instructions.ownership import is_framework, outline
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
