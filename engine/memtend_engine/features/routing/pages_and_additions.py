"""Filing a fact as a new wiki page, or by adding it to a file."""

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.fact_text import fact_body, fact_summary, fact_title, reasons_of
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.wiki import add_paragraph, add_timeline, create_page
from memtend_engine.instructions.additions import PREFERENCES, RULES, add_block
from memtend_engine.model import Role
from memtend_engine.plans import Edits
from memtend_engine.store.projections import RULE_HEADING, refresh_unedited, rule_span
from memtend_engine.text.lines import insert_lines
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.prose import bullet, inert
from memtend_engine.text.words import shorten


def write_page(edits: Edits, path: str, filing: Filing) -> str:
    folder = path.rpartition("/")[0]
    body = fact_body(filing, folder)
    if filing.case is Case.RULE:
        reasons = reasons_of(filing)
        rule = inert(fact_body(filing._replace(why="", how=""), folder))
        body = f"## {RULE_HEADING}\n\n{rule}" + (f"\n\n## Background\n\n{reasons}" if reasons else "")
    elif body.startswith("---"):
        body = inert(body)
    create_page(edits, path, fact_title(filing), body, filing.source, fact_summary(filing, 200))
    return path


def add_to_file(edits: Edits, filing: Filing) -> str:
    document, folder = edits.find(filing.into), filing.into.rpartition("/")[0]
    is_instruction = filing.case in (Case.PREFERENCE, Case.PROJECT, Case.WORKFLOW, Case.SCHEDULE)
    if document is None and not is_instruction:
        return write_page(edits, filing.into, filing._replace(title=filing.into.rpartition("/")[2][:-3].capitalize()))
    body = fact_body(filing, folder)
    if document and filing.replaces:
        if filing.replaces not in document.body:
            raise Refusal(f"“{shorten(filing.replaces, 40)}” is no longer in {edits.short(document.path)}")
        head = document.text[: document.header.end]
        edits.write(document.path, head + document.body.replace(filing.replaces, inert(body), 1))
    elif document is None or document.role is Role.INSTRUCTIONS:
        add_block(edits, filing.into, bullet(body), PREFERENCES if filing.case is Case.PREFERENCE else RULES)
    elif document.role in (Role.INDEX, Role.AGENT) or document.store.harness == "hermes":
        raise Refusal(f"{document.label} has a format of its own; change it in the editor")
    elif document.role is Role.PAGE and filing.case is Case.RULE:
        lines = ["", *inert(body).split("\n")]
        edits.write(document.path, insert_lines(document.text, rule_span(document)[1] + 1, lines))
    else:
        add_paragraph(edits, document.path, inert(body))
    if document and document.role is Role.PAGE:
        event = "Replaced" if filing.replaces else "Added"
        add_timeline(edits, document.path, f"{event} a note on {as_inert_text(fact_title(filing))}", filing.source)
        refresh_unedited(edits, document.path)
    return document.path if document else filing.into
