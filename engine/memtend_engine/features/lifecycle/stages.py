"""A pattern's life inside one agent's file: captured, confirmed, archived, restored."""

from collections.abc import Sequence

from memtend_engine.errors import Refusal
from memtend_engine.features.lifecycle.holdings import Holding, holding_at
from memtend_engine.model import INDEX_NAME, Document, Role, Snapshot, Store, StoreKind, joined
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.agent_files import (
    add_pattern,
    agent_file,
    archive_pattern,
    bullet_comments,
    checked_reason,
    find_pattern,
    nested_lines,
    patterns_of,
    remove_pattern,
)
from memtend_engine.store.archive import archive_memory, archiving, unarchive_memory, unarchiving
from memtend_engine.store.memory_edits import verifying
from memtend_engine.text.context import is_within_context
from memtend_engine.text.lines import append_block, replace_lines
from memtend_engine.text.patterns import Stage, agent_template, as_entry_text, parse_patterns, stage_of, with_note
from memtend_engine.text.words import counted, fold, quoted, slug

USUAL_AGENTS_FOLDER = ".aiox-core/development/agents"
_KEPT_DAYS = 5
_ARCHIVE_NOTE = "Archived: "


def archive_entry(edits: Edits, entry: Holding, reason: str) -> None:
    """A subagent's memory has no Archived section, so it leaves its index for the store's archive folder."""
    document, pattern = entry.document, entry.pattern
    if pattern.stage is Stage.ARCHIVED:
        raise Refusal(f"{quoted(pattern.text)} is archived already")
    if not entry.is_memory:
        archive_pattern(
            edits, document.path, pattern.text, reason, stage=pattern.stage, near=pattern.line, under=pattern.under
        )
        return
    note = f"{_ARCHIVE_NOTE}{edits.snapshot.today} | Reason: {checked_reason(reason)}"
    edits.write(document.path, append_block(edits.text(document.path), note), keep_age=True)
    archive_memory(edits, document.path)


def archiving_entries(entries: Sequence[Holding], reason: str) -> Intent:
    def edit(edits: Edits) -> None:
        for entry in entries:
            archive_entry(edits, entry, reason)

    return Intent(f"Archive {quoted(entries[0].pattern.text)}", edit, kind="archive")


def restoring(entry: Holding, category: str = "") -> Intent:
    path, text = entry.document.path, entry.pattern.text

    def restore_pattern(edits: Edits) -> None:
        pattern = find_pattern(edits, path, text, Stage.ARCHIVED, near=entry.pattern.line)
        document = edits.document(path)
        nested = nested_lines(document, pattern)
        remove_pattern(edits, path, pattern)
        home = _category(category or pattern.under)
        if nested or not _holds(document, text, home):
            lines = [" ".join(["-", text, *bullet_comments(document, pattern)]), *nested]
            add_pattern(edits, path, Stage.ACTIVE, lines, home)

    def restore_memory(edits: Edits) -> None:
        memory = edits.document(path)
        if memory.lines[-1].startswith(_ARCHIVE_NOTE):
            edits.write(path, "\n".join(memory.lines[:-1]).rstrip("\n") + "\n", keep_age=True)
        unarchive_memory(edits, path)

    return Intent(f"Restore {quoted(text)}", restore_memory if entry.is_memory else restore_pattern, kind="restore")


def _holds(document: Document, text: str, under: str = "") -> bool:
    active = (p for p in patterns_of(document) if p.stage is Stage.ACTIVE)
    return any(p.text.casefold() == text.casefold() and is_within_context(under, p.under) for p in active)


def _category(typed: str) -> str:
    category = as_entry_text(typed.strip().lstrip("#"))
    if stage_of(category):
        raise Refusal(f"“{category}” names a stage; choose another name for the category")
    return category


def capturing(path: str, typed: str, category: str = "") -> Intent:
    text = as_entry_text(typed)

    def edit(edits: Edits) -> None:
        document = agent_file(edits, path)
        if not parse_patterns(f"- {text}"):
            raise Refusal("There is no pattern to capture: give it some words")
        if _holds(document, text):
            raise Refusal(f"{document.store.name} already holds {quoted(text)}")
        add_pattern(edits, path, Stage.ACTIVE, [f"- {text}"], _category(category))

    return Intent(f"Capture {quoted(text)}", edit, kind="capture")


def confirming_entry(entry: Holding) -> Intent:
    """Today's confirmation, in a comment on the bullet, so that it travels with the file."""
    path, text, stage = entry.document.path, entry.pattern.text, entry.pattern.stage
    if entry.is_memory:
        return verifying(path)

    def edit(edits: Edits) -> None:
        if stage is Stage.ARCHIVED:
            raise Refusal(f"{quoted(text)} is archived; restore it first")
        days = {*find_pattern(edits, path, text, stage).verified, edits.snapshot.today.isoformat()}
        set_note(edits, path, text, stage, "verified", ", ".join(sorted(days)[-_KEPT_DAYS:]))

    return Intent(f"Verify {quoted(text)}", edit, kind="verify")


def set_note(edits: Edits, path: str, text: str, stage: Stage, name: str, value: str) -> None:
    number = find_pattern(edits, path, text, stage).text_end
    document = edits.document(path)
    line = with_note(document.line(number), name, value)
    edits.write(path, replace_lines(document.text, number, number, [line]), keep_age=True)


def new_agent(name: str, persona: str = "") -> Intent:
    """Beside the other agents' files."""

    def edit(edits: Edits) -> None:
        snapshot = edits.snapshot
        if not slug(name):
            raise Refusal("An agent's name needs a letter or a digit")
        stores = snapshot.stores_of(StoreKind.AGENT)
        if any(fold(store.name) == fold(slug(name)) for store in stores):
            raise Refusal(f"There is already an agent named {slug(name)}")
        homes = [store.path.rpartition("/")[0] for store in stores if store.path != snapshot.project.root]
        home = max(homes, key=homes.count, default=joined(snapshot.project.root, USUAL_AGENTS_FOLDER))
        folder = joined(home, slug(name))
        title = as_entry_text(name)
        text = agent_template(title[:1].upper() + title[1:], as_entry_text(persona))
        store = Store(folder, StoreKind.AGENT, snapshot.project.short(folder))
        edits.create(joined(folder, INDEX_NAME), text, Role.AGENT, store)

    return Intent(f"Add the agent {slug(name)}", edit, kind="create")


def filing_away(
    snapshot: Snapshot,
    places: Sequence[tuple[Document, int | None]],
    reason: str = "",
    *,
    restore: bool = False,
    category: str = "",
) -> Intent:
    """A subagent's memory is also one of its patterns, and keeps the reason that it is given."""

    def is_pattern(document: Document) -> bool:
        return document.role is Role.AGENT or (document.store.is_subagent and bool(reason or restore))

    patterns = [holding_at(snapshot, document, line) for document, line in places if is_pattern(document)]
    paths = [document.path for document, _ in places if not is_pattern(document)]
    if restore:
        intents = [restoring(entry, category) for entry in patterns] + ([unarchiving(paths)] if paths else [])
    else:
        intents = ([archiving_entries(patterns, reason)] if patterns else []) + ([archiving(paths)] if paths else [])
    if len(intents) == 1 and not (paths and reason):
        return intents[0]

    def edit(edits: Edits) -> None:
        for intent in intents:
            intent.edit(edits)

    verb = "Restore" if restore else "Archive"
    title = intents[0].title if len(intents) == 1 else f"{verb} {counted(len(places), 'entry')}"
    return Intent(f"{title} ({reason})" if reason else title, edit, kind=verb.lower())
