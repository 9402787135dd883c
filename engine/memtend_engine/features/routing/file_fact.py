"""Filing one fact: every file that its case and place call for, as one operation."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.companions import add_companions, setting_of, where_it_is_set
from memtend_engine.features.routing.destinations import placements
from memtend_engine.features.routing.fact_text import (
    checked,
    fact_body,
    fact_summary,
    fact_title,
    reasons_of,
    stem_for,
    whole_phrase,
)
from memtend_engine.features.routing.filing import Case, Filing, Origin
from memtend_engine.features.routing.on_demand import condition, home_for, pointer_to, settle_in
from memtend_engine.features.routing.skills_and_automations import create_automation, create_skill
from memtend_engine.features.routing.wiki import add_paragraph, add_timeline, create_page, name_clash, unused_path
from memtend_engine.features.routing.withdraw import carry_fields, remove_file, remove_passage, whole_fact
from memtend_engine.instructions.audience import project_instructions, rule_files
from memtend_engine.instructions.ownership import PREFERENCES, RULES, add_block
from memtend_engine.instructions.personal import add_everywhere
from memtend_engine.matching.already_written import says
from memtend_engine.model import Role, Snapshot, Store, is_within, joined
from memtend_engine.model.repository import Repository
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.archive import archive_memory
from memtend_engine.store.customs import auto_memory_store, habits, main_store
from memtend_engine.store.index_edits import set_priority
from memtend_engine.store.memory_edits import NEEDS_WHY, create_memory
from memtend_engine.store.projections import RULE_HEADING, holders_of, refresh_unedited, rule_span
from memtend_engine.text.context import bullet, carried, inert
from memtend_engine.text.frontmatter import set_field
from memtend_engine.text.lines import insert_lines
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.words import fold, listed, shorten, slug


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


def write_memory(edits: Edits, filing: Filing) -> str:
    store, title = _memory_store(edits), fact_title(filing)
    name = whole_phrase(slug(title, 99))
    if filing.title and (taken := [d for d in edits.snapshot.members(store) if fold(d.stem) == fold(name)]):
        raise name_clash(edits, taken[0].path)
    body = fact_body(filing, store.path)
    if filing.type in NEEDS_WHY and (
        missing := [label for label in ("Why", "How to apply") if f"**{label}" not in body]
    ):
        edits.note(f"A {filing.type} memory should also say {listed(missing)}.")
    description = fact_summary(filing, 200)
    stem = habits(edits.snapshot, store).stem_for(name, filing.type)
    return create_memory(
        edits, store, title, body, filing.type, description=description, priority=filing.priority, stem=stem
    )


def retype(edits: Edits, path: str, filing: Filing) -> str:
    before = whole_fact(edits.snapshot, edits.document(path))
    if before.text != filing.text:
        raise Refusal(f"{edits.short(path)} is a memory already; change its text in the editor")
    edits.write(path, set_field(edits.text(path), "type", filing.type, nested=True), keep_age=True)
    if reasons := reasons_of(filing):
        add_paragraph(edits, path, reasons)
    if filing.priority != before.priority:
        set_priority(edits, path, filing.priority)
    return path


def _memory_store(edits: Edits) -> Store:
    snapshot = edits.snapshot
    store = main_store(snapshot)
    # One subagent's store is no place for a general fact, unless it is the store that was opened.
    if store and (not store.is_subagent or store.path == snapshot.project.focus):
        return store
    # Claude Code's own folder is the one store that it finds with no setting.
    store = auto_memory_store(snapshot)
    edits.open(store.path)
    edits.note(f"This starts a store in {edits.short(store.path)}.")
    return store


def _is_personal(snapshot: Snapshot, path: str) -> bool:
    """Outside the project, or under a name that harnesses keep for one person's own files."""
    name = snapshot.project.short(path)
    return not is_within(path, snapshot.project.root) or ".local." in name or "memory-local/" in name


def note_if_published(edits: Edits, origin: str, home: str) -> None:
    """Call it once the text that stood at `origin` has been written to `home`."""
    snapshot = edits.snapshot
    old = edits.original(origin)
    if old is None or not snapshot.project.in_git or _is_personal(snapshot, home):
        return
    repository = snapshot.evidence(Repository)
    committed = repository.written if repository else {}
    if _is_personal(snapshot, old.real):
        state = "private to you"
    elif committed and old.role is Role.MEMORY and old.path not in committed:
        state = "not in git as it stands"
    else:
        return
    shared = [
        edits.short(document.path)
        for document in edits.written()
        if document.store != old.store or old.role is Role.INSTRUCTIONS
        if not _is_personal(snapshot, document.real)
    ]
    if shared:
        edits.note(
            f"{old.file_name} is {state}. Its text goes into {listed(shared, 1)}, "
            "which everyone with the repository can read once you commit."
        )


def filing_intent(filing: Filing) -> Intent:
    verb = "Move" if filing.origin else "File"
    where = f"a {filing.type} memory" if filing.type else filing.case
    how = "for some files" if where is Case.SCOPED else f"as {where.replace('-', ' ')}"
    how = "for all your projects" if filing.everywhere else how
    title = f"{verb} “{shorten(fact_title(filing), 24 if filing.lesson_of else 40)}” {how}"
    if filing.lesson_of:
        title += f", and archive {filing.lesson_of.rpartition('/')[2]}"
    return Intent(title, lambda edits: file_fact(edits, filing), kind="route")


def file_fact(edits: Edits, filing: Filing) -> None:
    filing = filing._replace(text=checked(filing.text))
    if not (filing.type or filing.into or filing.folder or filing.everywhere):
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


def _keep_lesson(edits: Edits, filing: Filing) -> str:
    note = edits.document(filing.lesson_of)
    if filing.into == note.path:
        raise Refusal(f"{note.label} is about to be archived, so its lesson needs another place")
    path = _write(edits, filing._replace(source=filing.source or f"kept from {note.file_name}"))
    archive_memory(edits, note.path)
    return path


def _move(edits: Edits, filing: Filing, origin: Origin) -> str:
    old = edits.document(origin.path)
    if origin.heading:
        raise Refusal(f"Line {origin.line} of {old.label} is a heading, so its whole section has to move")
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
    if filing.everywhere:
        # Links to it must not lead into one person's home.
        archive_memory(edits, old.path)
    else:
        carry_fields(edits, old, path)
        remove_file(edits, old.path, path)
    return path


def _write(edits: Edits, filing: Filing) -> str:
    if filing.everywhere:
        return add_everywhere(edits, fact_body(filing, ""), says)
    if filing.type:
        return write_memory(edits, filing)
    if filing.into:
        path = add_to_file(edits, filing)
    elif filing.case in (Case.SCOPED, Case.DOC):
        return _on_demand(edits, filing._replace(title=fact_title(filing)))
    elif filing.case is Case.WORKFLOW:
        filing = filing._replace(title=fact_title(filing))
        body, when = fact_body(filing, joined(filing.folder, "skill")), condition(edits.snapshot, filing)
        path = create_skill(edits, filing.folder, filing.title, filing._replace(text=body), when)
        add_block(edits, project_instructions(edits.snapshot), bullet(pointer_to(edits, path, filing)))
    elif filing.case is Case.SCHEDULE:
        body = fact_body(filing, filing.folder)
        return create_automation(edits, filing.folder, fact_title(filing), filing._replace(text=body))
    elif filing.folder:
        path = unused_path(edits, filing.folder, fact_title(filing))
        write_page(edits, path, filing)
    else:
        return _plain_rule(edits, filing)
    add_companions(edits, path, filing)
    return path


def _on_demand(edits: Edits, filing: Filing) -> str:
    instructions = project_instructions(edits.snapshot)
    home = home_for(edits, filing, instructions)
    body = inert(fact_body(filing, home.path.rpartition("/")[0]))
    pointer = settle_in(edits, home, filing, body if home.header else f"# {as_inert_text(filing.title)}\n\n{body}")
    if home.needs_pointer:
        add_block(edits, instructions, bullet(pointer))
    return home.path


def _plain_rule(edits: Edits, filing: Filing) -> str:
    """Without a wiki there is no source to project from."""
    if setting := setting_of(filing):
        where_it_is_set(edits, setting)
    paths = rule_files(edits.snapshot, stem_for(fact_title(filing)))
    for path in paths:
        add_block(edits, path, bullet(fact_body(filing, path.rpartition("/")[0])))
    return paths[0]
