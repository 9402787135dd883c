"""Filing one fact: every file that its case and place call for, as one operation."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.companions import add_companions, setting_of, where_it_is_set
from memtend_engine.features.routing.destinations import placements
from memtend_engine.features.routing.fact_text import checked, fact_body, fact_title
from memtend_engine.features.routing.filing import Case, Filing, Origin
from memtend_engine.features.routing.pages_and_additions import add_to_file, write_page
from memtend_engine.features.routing.privacy import note_if_published
from memtend_engine.features.routing.skills_and_automations import create_automation, create_skill
from memtend_engine.features.routing.titles import short_stem, stem_for
from memtend_engine.features.routing.typed_memories import retype, write_memory
from memtend_engine.features.routing.wiki import unused_path
from memtend_engine.features.routing.withdraw import carry_fields, remove_file, remove_passage
from memtend_engine.instructions.additions import add_block
from memtend_engine.instructions.audience import rule_files
from memtend_engine.model import Role, is_within, joined
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive import archive_memory
from memtend_engine.store.customs import main_store
from memtend_engine.store.projections import holders_of
from memtend_engine.text.context import carried
from memtend_engine.text.prose import bullet
from memtend_engine.text.words import listed, shorten, slug


def filing_intent(filing: Filing) -> Intent:
    verb = "Move" if filing.origin else "File"
    where = f"a {filing.type} memory" if filing.type else filing.case
    title = f"{verb} “{shorten(fact_title(filing), 24 if filing.lesson_of else 40)}” as {where.replace('-', ' ')}"
    if filing.lesson_of:
        title += f", and archive {filing.lesson_of.rpartition('/')[2]}"
    return Intent(title, lambda edits: file_fact(edits, filing), kind="route")


def file_fact(edits: Edits, filing: Filing) -> str:
    """Returns the file that holds the fact."""
    filing = filing._replace(text=checked(filing.text))
    if not (filing.type or filing.into or filing.folder):
        filing = placements(edits.snapshot, filing)[0].filing
    for path in filter(None, (filing.into, filing.folder)):
        if not is_within(path, edits.snapshot.project.root) and not edits.find(path):
            raise Refusal(f"{path} is outside the workspace")
    if filing.folder and edits.find(filing.folder):
        raise Refusal(f"{edits.short(filing.folder)} is a file, not a folder")
    if re.search("[\ud800-\udfff]", filing.text + filing.title):  # bytes that a terminal sent in another encoding
        raise Refusal("The fact or its title is not valid Unicode")
    if filing.title and not slug(filing.title):
        raise Refusal("A title needs a letter or a digit.")
    if filing.lesson_of:
        path = _keep_lesson(edits, filing)
    else:
        path = _move(edits, filing, filing.origin) if filing.origin else _write(edits, filing)
    note_if_published(edits, filing.taken_from, path)
    return path


def _keep_lesson(edits: Edits, filing: Filing) -> str:
    note = edits.document(filing.lesson_of)
    if filing.into == note.path:
        raise Refusal(f"{note.label} is about to be archived, so its lesson needs another place")
    path = _write(edits, filing._replace(source=filing.source or f"kept from {note.file_name}"))
    archive_memory(edits, note.path)
    return path


def _move(edits: Edits, filing: Filing, origin: Origin) -> str:
    old = edits.document(origin.path)
    filing = filing._replace(source=filing.source or f"moved from {old.file_name}")
    if origin.lines:
        remove_passage(edits, origin)
        return _write(edits, filing)
    if holders := holders_of(edits, old.path):
        raise Refusal(
            f"{old.label} is the source of a rule in {listed([*map(edits.short, holders)])}; remove that first"
        )
    if filing.type and old.role is Role.MEMORY and old.store == main_store(edits.snapshot):
        return retype(edits, old.path, filing)
    if filing.into == old.path or filing.folder == old.folder:
        raise Refusal(f"{old.label} is there already")
    keeps_title = (filing.folder or filing.type) and not filing.into and filing.title == origin.context
    if not keeps_title:
        filing = filing._replace(text=carried(filing.text, origin.context))
    path = _write(edits, filing)
    carry_fields(edits, old, path)
    remove_file(edits, old.path, path)
    return path


def _write(edits: Edits, filing: Filing) -> str:
    if filing.type:
        return write_memory(edits, filing)
    if filing.into:
        path = add_to_file(edits, filing)
    elif filing.case is Case.WORKFLOW:
        body = fact_body(filing, joined(filing.folder, "skill"))
        return create_skill(edits, filing.folder, fact_title(filing), filing._replace(text=body))
    elif filing.case is Case.SCHEDULE:
        body = fact_body(filing, filing.folder)
        return create_automation(edits, filing.folder, fact_title(filing), filing._replace(text=body))
    elif filing.folder:
        path = unused_path(edits, filing.folder, fact_title(filing), in_full=bool(filing.title))
        write_page(edits, path, filing)
    else:
        return _plain_rule(edits, filing)
    add_companions(edits, path, filing)
    return path


def _plain_rule(edits: Edits, filing: Filing) -> str:
    """Without a wiki there is no source to project from."""
    if setting := setting_of(filing):
        where_it_is_set(edits, setting)
    paths = rule_files(edits.snapshot, stem_for(filing.title) if filing.title else short_stem(fact_title(filing)))
    for path in paths:
        add_block(edits, path, bullet(fact_body(filing, path.rpartition("/")[0])))
    return paths[0]
