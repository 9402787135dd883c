"""Filing one fact: every file that its case and place call for, as one operation."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.destinations import placements
from memtend_engine.features.routing.filing import Case, Filing, Origin
from memtend_engine.features.routing.layout import (
    page_called,
    page_title,
    setting_files,
    setting_in,
    wiki_of,
)
from memtend_engine.features.routing.privacy import note_if_published
from memtend_engine.features.routing.projection import project
from memtend_engine.features.routing.schedule import without_schedule
from memtend_engine.features.routing.skills_and_automations import create_automation, create_skill
from memtend_engine.features.routing.titles import short_stem, stem_for, subject_of, title_for, whole_phrase
from memtend_engine.features.routing.wiki import (
    add_paragraph,
    add_timeline,
    create_page,
    list_on,
    name_clash,
    page_link,
    unused_path,
)
from memtend_engine.features.routing.wiki_folders import case_of_page, folder_for
from memtend_engine.features.routing.withdraw import carry_fields, remove_file, remove_passage, whole_fact
from memtend_engine.harnesses.names import USER_MD
from memtend_engine.instructions.additions import PREFERENCES, RULES, add_block
from memtend_engine.instructions.audience import first_present, project_instructions, rule_files
from memtend_engine.model import Edits, Intent, Role, Snapshot, Store, is_within, joined, path_from
from memtend_engine.store.archive import archive_memory
from memtend_engine.store.habits import auto_memory_store, habits, main_store
from memtend_engine.store.index_edits import set_priority
from memtend_engine.store.memory_edits import NEEDS_WHY, create_memory
from memtend_engine.store.projections import RULE_HEADING, holders_of, rebased, refresh_unedited, rule_span
from memtend_engine.text.header_edit import set_field
from memtend_engine.text.index import format_link
from memtend_engine.text.lines import insert_lines
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.prose import bullet, contained, inert, summary
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import fold, listed, shorten, slug

LONGEST_FACT = 100_000
_TOOL_LISTINGS = (("capability-routing-map", "capability-map"), ("skill-resolver",))


def checked(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    if not any(character.isalnum() for character in text):
        raise Refusal("The fact is empty. Write it as a sentence.")
    if len(text) > LONGEST_FACT:
        raise Refusal(f"The fact has {len(text):,} characters; the limit is {LONGEST_FACT:,}.")
    return text


def fact_title(filing: Filing) -> str:
    if filing.title:
        return " ".join(mask_secrets(filing.title).split())
    if filing.case in (Case.WORLD, Case.TOOL) and not filing.type:
        return subject_of(filing.text) or "Note"
    return title_for(without_schedule(filing.text) if filing.case is Case.SCHEDULE else filing.text) or "Note"


def placed(snapshot: Snapshot, filing: Filing) -> Filing:
    """With the workspace's best place, unless it has one."""
    if filing.type or filing.into or filing.folder:
        return filing
    return placements(snapshot, filing)[0].filing


def filing_intent(filing: Filing) -> Intent:
    verb = "Move" if filing.origin else "File"
    where = f"a {filing.type} memory" if filing.type else filing.case
    title = f"{verb} “{shorten(fact_title(filing), 24 if filing.lesson_of else 40)}” as {where.replace('-', ' ')}"
    if filing.lesson_of:
        title += f", and archive {filing.lesson_of.rpartition('/')[2]}"
    return Intent(title, lambda edits: file_fact(edits, filing), kind="route")


def file_fact(edits: Edits, filing: Filing) -> str:
    """Returns the file that holds the fact."""
    filing = placed(edits.snapshot, filing._replace(text=checked(filing.text)))
    for path in filter(None, (filing.into, filing.folder)):
        if not is_within(path, edits.snapshot.project.root) and not edits.find(path):
            raise Refusal(f"{path} is outside the workspace")
    if filing.folder and edits.find(filing.folder):
        raise Refusal(f"{edits.short(filing.folder)} is a file, not a folder")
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
        return _retype(edits, old.path, filing)
    if filing.into == old.path or filing.folder == old.folder:
        raise Refusal(f"{old.label} is there already")
    path = _write(edits, filing)
    carry_fields(edits, old, path)
    remove_file(edits, old.path, path)
    return path


def _retype(edits: Edits, path: str, filing: Filing) -> str:
    before = whole_fact(edits.snapshot, edits.document(path))
    if before.text != filing.text:
        raise Refusal(f"{edits.short(path)} is a memory already; change its text in the editor")
    edits.write(path, set_field(edits.text(path), "type", filing.type, nested=True), keep_age=True)
    if reasons := _body(filing._replace(text=""), ""):
        add_paragraph(edits, path, reasons)
    if filing.priority != before.priority:
        set_priority(edits, path, filing.priority)
    return path


def _body(filing: Filing, folder: str) -> str:
    """The fact with its reasons, as a file in `folder` must spell it."""
    old_folder = filing.taken_from.rpartition("/")[0] if filing.taken_from and folder else folder
    reasons = [f"**{label}:** {value}" for label, value in (("Why", filing.why), ("How to apply", filing.how)) if value]
    return "\n\n".join(filter(None, (contained(rebased(filing.text, old_folder, folder)), *reasons)))


def _write(edits: Edits, filing: Filing) -> str:
    if filing.type:
        return _memory(edits, filing)
    if filing.into:
        path = _add(edits, filing)
    elif filing.case is Case.WORKFLOW:
        body = _body(filing, joined(filing.folder, "skill"))
        return create_skill(edits, filing.folder, fact_title(filing), filing._replace(text=body))
    elif filing.case is Case.SCHEDULE:
        body = _body(filing, filing.folder)
        return create_automation(edits, filing.folder, fact_title(filing), filing._replace(text=body))
    elif filing.folder:
        path = _page(edits, unused_path(edits, filing.folder, fact_title(filing), in_full=bool(filing.title)), filing)
    else:
        return _plain_rule(edits, filing)
    _companions(edits, path, filing)
    if edits.document(path).role is Role.PAGE and filing.case is not Case.RULE:
        _point_to_wiki(edits, edits.document(path).store, is_new=filing.start_wiki)
    return path


def _point_to_wiki(edits: Edits, wiki: Store, *, is_new: bool) -> None:
    """No harness loads a wiki, so an agent looks there only if its instructions say so."""
    name = edits.short(wiki.path)
    if not any(f"{name}/" in document.text for document in edits.snapshot.with_role(Role.INSTRUCTIONS)):
        if is_new:
            add_block(edits, project_instructions(edits.snapshot), [f"- Look in `{name}/` for lasting knowledge."])
        else:
            edits.note(f"No instruction file mentions {name}/, so agents may not look there.")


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


def _memory(edits: Edits, filing: Filing) -> str:
    store, title = _memory_store(edits), fact_title(filing)
    name = whole_phrase(slug(title, 99))
    if filing.title and (taken := [d for d in edits.snapshot.members(store) if fold(d.stem) == fold(name)]):
        raise name_clash(edits, taken[0].path)
    if filing.type in NEEDS_WHY:
        stated = re.search(r"\b(?:because|since|so that) ([^\n]{3,200}?)[.!]?$", filing.text)
        filing = filing._replace(why=filing.why or (f"{stated[1]}." if stated and "**Why" not in filing.text else ""))
    body = _body(filing, store.path)
    if filing.type in NEEDS_WHY and (
        missing := [label for label in ("Why", "How to apply") if f"**{label}" not in body]
    ):
        edits.note(f"A {filing.type} memory should also say {listed(missing)}.")
    description = summary(filing.text, 200)
    stem = habits(edits.snapshot, store).stem_for(name, filing.type)
    return create_memory(
        edits, store, title, body, filing.type, description=description, priority=filing.priority, stem=stem
    )


def _setting(filing: Filing) -> str | None:
    return setting_in(filing.text[:600]) if filing.case is Case.RULE else None


def _pointer(edits: Edits, setting: str) -> str:
    files = setting_files(edits.snapshot, setting)
    edits.note(f"memtend never writes a harness's settings. Make the change in {listed(files)}.")
    return f"It takes effect in {listed([f'`{name}`' for name in files])}."


def _page(edits: Edits, path: str, filing: Filing) -> str:
    folder = path.rpartition("/")[0]
    body = _body(filing, folder)
    if filing.case is Case.RULE:
        reasons = _body(filing._replace(text=""), folder)
        rule = inert(_body(filing._replace(why="", how=""), folder))
        body = f"## {RULE_HEADING}\n\n{rule}" + (f"\n\n## Background\n\n{reasons}" if reasons else "")
    elif body.startswith("---"):
        body = inert(body)
    create_page(edits, path, fact_title(filing), body, filing.source, summary(filing.text, 200))
    return path


def _add(edits: Edits, filing: Filing) -> str:
    document, folder = edits.find(filing.into), filing.into.rpartition("/")[0]
    is_instruction = filing.case in (Case.PREFERENCE, Case.PROJECT, Case.WORKFLOW, Case.SCHEDULE)
    if document is None and not is_instruction:
        return _page(edits, filing.into, filing._replace(title=filing.into.rpartition("/")[2][:-3].capitalize()))
    body = _body(filing, folder)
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


def _companions(edits: Edits, path: str, filing: Filing) -> None:
    """The listings, projections and references that go with the fact's own file."""
    snapshot, home = edits.snapshot, edits.document(path)
    if home.role is not Role.PAGE:
        if filing.also and filing.case is Case.PROJECT:
            _wiki_reference(edits, path, filing)
    elif setting := _setting(filing):
        add_paragraph(edits, path, f"## Where it is set\n\n{_pointer(edits, setting)}")
    elif filing.case is Case.RULE or (filing.also and filing.case is Case.TOOL):
        project(edits, path)
    elif filing.also and filing.case is Case.BELIEF and (user := first_present(snapshot, USER_MD)):
        add_block(edits, user.path, [f"- Believes: {page_link(user.folder, home)}"], PREFERENCES)
    if home.role is Role.PAGE and Case.TOOL in (filing.case, case_of_page(home)):
        for listing in filter(None, (page_called(snapshot, *names) for names in _TOOL_LISTINGS)):
            if listing.path != path:
                list_on(edits, listing, path, fact_title(filing), summary(filing.text), filing.source)


def _wiki_reference(edits: Edits, path: str, filing: Filing) -> None:
    """The project's page points at the instruction rather than repeating it."""
    snapshot, wiki = edits.snapshot, wiki_of(edits.snapshot)
    if wiki is None:
        raise Refusal("There is no wiki to hold a reference")
    name = snapshot.project.name
    page = page_called(snapshot, fold(name), fold(page_title(edits.document(path))))
    folder = folder_for(snapshot, wiki.path, "projects")
    home = page.path if page else joined(folder, f"{slug(name) or 'project'}.md")
    link = format_link(edits.short(path), path_from(home.rpartition("/")[0], path))
    reference = f"See {link} for the instruction “{as_inert_text(fact_title(filing))}”."
    if edits.find(home):
        add_paragraph(edits, home, reference)
        add_timeline(edits, home, "Referred to a new project instruction", filing.source)
    else:
        create_page(edits, home, name, reference, filing.source, f"The {name} project")


def _plain_rule(edits: Edits, filing: Filing) -> str:
    """Without a wiki there is no source to project from."""
    if setting := _setting(filing):
        _pointer(edits, setting)
    paths = rule_files(edits.snapshot, stem_for(filing.title) if filing.title else short_stem(fact_title(filing)))
    for path in paths:
        add_block(edits, path, bullet(_body(filing, path.rpartition("/")[0])))
    return paths[0]
