"""Keeping a rule's page and its generated copies the same. Only lines between the markers are rewritten."""

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.wiki import add_timeline
from memtend_engine.instructions.additions import add_block
from memtend_engine.instructions.audience import rule_files
from memtend_engine.plans import Edits
from memtend_engine.store.projections import (
    checksum,
    copies_in,
    holders_of,
    projection_lines,
    rebased,
    refresh_unedited,
    rule_span,
    rule_text,
)
from memtend_engine.text.lines import replace_lines


def project(edits: Edits, source: str) -> None:
    """Give each harness in use a copy, unless the page is projected already."""
    page = edits.document(source)
    if holders_of(edits, source):
        refresh_unedited(edits, source)
        return
    for path in rule_files(edits.snapshot, page.stem):
        add_block(edits, path, projection_lines(page, path.rpartition("/")[0]))


def carry_back(edits: Edits, path: str, source: str, text: str) -> None:
    """Make the copy that reads `text` the page's rule, and pass it on to the other copies."""
    if not any(copy.text == text for copy in copies_in(edits, path, source)):
        raise Refusal(f"The generated rule in {edits.short(path)} has changed since it was found")
    page = edits.document(source)
    lines = rebased(text, edits.document(path).folder, page.folder).split("\n")
    edits.write(source, replace_lines(page.text, *rule_span(page), lines))
    if checksum(rule_text(edits.document(source), page.folder)) != checksum(text):
        raise Refusal(f"The edit in {edits.short(path)} adds a heading, so make it in {edits.short(source)} itself")
    add_timeline(edits, source, "Rule changed", f"an edit in {edits.short(path)}")
    refresh_unedited(edits, source)
