"""A pattern's life inside one agent's file: captured, confirmed, archived, restored."""

from collections.abc import Sequence

from memtend_engine.errors import Refusal
from memtend_engine.features.patterns.holdings import ARCHIVE_FOLDER, Entry, agent_name, patterns_of
from memtend_engine.model.document import Document, Role
from memtend_engine.model.edits import Edits, Intent
from memtend_engine.model.paths import joined
from memtend_engine.model.store import INDEX_NAME, Store, StoreKind
from memtend_engine.store import index_edits as index
from memtend_engine.store.agent_files import add_entry, agent_file, find_entry, nested_lines, remove_entry
from memtend_engine.store.relink import retarget_links
from memtend_engine.store.verify import verifying
from memtend_engine.text.code import code_spans
from memtend_engine.text.lines import append_block, replace_lines
from memtend_engine.text.patterns import (
    Pattern,
    Stage,
    agent_template,
    archived_line,
    as_entry_text,
    parse_patterns,
    stage_of,
    with_note,
)
from memtend_engine.text.words import fold, shorten, slug

REASONS = ("superseded", "contradicted", "irrelevant")
USUAL_AGENTS_FOLDER = ".aiox-core/development/agents"
_KEPT_DAYS = 5
_ARCHIVE_NOTE = "Archived: "


def quoted(text: str) -> str:
    return f"“{shorten(text, 44)}”"


def archive_pattern(
    edits: Edits, path: str, text: str, reason: str, *, stage: Stage | None = None, near: int = 0
) -> None:
    """Move the entry whose `Pattern.text` is `text` to Archived, with whatever is nested in it."""
    reason = _reason(reason)
    pattern = find_entry(edits, path, text, *([stage] if stage else [Stage.ACTIVE, Stage.CANDIDATE]), near=near)
    document = edits.document(path)
    comments = bullet_comments(document, pattern)
    lines = [" ".join([archived_line(text, edits.snapshot.today, reason), *comments]), *nested_lines(document, pattern)]
    remove_entry(edits, path, pattern)
    add_entry(edits, path, Stage.ARCHIVED, lines)


def archiving(path: str, text: str, reason: str) -> Intent:
    return Intent(f"Archive {quoted(text)}", lambda edits: archive_pattern(edits, path, text, reason))


def archive_entry(edits: Edits, entry: Entry, reason: str) -> None:
    """A subagent's memory has no Archived section, so it leaves its index for the store's archive folder."""
    document, pattern = entry.document, entry.pattern
    if pattern.stage is Stage.ARCHIVED:
        raise Refusal(f"{quoted(pattern.text)} is archived already")
    if not entry.is_memory:
        archive_pattern(edits, document.path, pattern.text, reason, stage=pattern.stage, near=pattern.line)
        return
    note = f"{_ARCHIVE_NOTE}{edits.snapshot.today} | Reason: {_reason(reason)}"
    index.remove_entries(edits, document.path)
    edits.write(document.path, append_block(edits.text(document.path), note), keep_age=True)
    _move(edits, document, joined(document.store.path, ARCHIVE_FOLDER))


def _move(edits: Edits, memory: Document, folder: str) -> str:
    path = edits.free_path(folder, memory.stem)
    edits.move(memory.path, path)
    retarget_links(edits, memory.path, path)
    return path


def archiving_entries(entries: Sequence[Entry], reason: str) -> Intent:
    def edit(edits: Edits) -> None:
        for entry in entries:
            archive_entry(edits, entry, reason)

    return Intent(f"Archive {quoted(entries[0].pattern.text)}", edit)


def restoring(entry: Entry, category: str = "") -> Intent:
    path, text = entry.document.path, entry.pattern.text

    def restore_pattern(edits: Edits) -> None:
        pattern = find_entry(edits, path, text, Stage.ARCHIVED, near=entry.pattern.line)
        document = edits.document(path)
        nested = nested_lines(document, pattern)
        remove_entry(edits, path, pattern)
        if nested or not _holds(document, text):
            lines = [" ".join(["-", text, *bullet_comments(document, pattern)]), *nested]
            add_entry(edits, path, Stage.ACTIVE, lines, _category(category))

    def restore_memory(edits: Edits) -> None:
        memory = edits.document(path)
        if entry.pattern.stage is not Stage.ARCHIVED or memory.folder == memory.store.path:
            raise Refusal(f"{edits.short(path)} is not in an archive folder")
        if memory.lines[-1].startswith(_ARCHIVE_NOTE):
            edits.write(path, "\n".join(memory.lines[:-1]).rstrip("\n") + "\n", keep_age=True)
        restored = _move(edits, memory, memory.store.path)
        if not index.has_entry(edits, restored):
            index.add_entry(edits, restored)

    return Intent(f"Restore {quoted(text)}", restore_memory if entry.is_memory else restore_pattern)


def _reason(typed: str) -> str:
    if not typed.strip():
        raise Refusal(f"Archiving needs a reason: {', '.join(REASONS)}, or your own words")
    return as_entry_text(typed)


def bullet_comments(document: Document, pattern: Pattern) -> list[str]:
    """Those inside the bullet, which its text leaves out."""
    written = "\n".join(document.lines[pattern.line - 1 :])
    end = len("\n".join(document.lines[pattern.line - 1 : pattern.text_end]))
    spans = [span for span in code_spans(written) if span.kind == "comment" and span.start < end]
    if spans and spans[-1].end > end:
        raise Refusal(f"{quoted(pattern.text)} ends in a comment of several lines; move that comment first")
    return [" ".join(written[span.start : span.end].split()) for span in spans]


def _holds(document: Document, text: str) -> bool:
    return any(p.stage is Stage.ACTIVE and p.text.casefold() == text.casefold() for p in patterns_of(document))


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
            raise Refusal(f"{agent_name(document.store)} already holds {quoted(text)}")
        add_entry(edits, path, Stage.ACTIVE, [f"- {text}"], _category(category))

    return Intent(f"Capture {quoted(text)}", edit)


def confirming_entry(entry: Entry) -> Intent:
    """Today's confirmation, in a comment on the bullet, so that it travels with the file."""
    path, text, stage = entry.document.path, entry.pattern.text, entry.pattern.stage
    if entry.is_memory:
        return verifying(path)

    def edit(edits: Edits) -> None:
        if stage is Stage.ARCHIVED:
            raise Refusal(f"{quoted(text)} is archived; restore it first")
        days = {*find_entry(edits, path, text, stage).verified, edits.snapshot.today.isoformat()}
        set_note(edits, path, text, stage, "verified", ", ".join(sorted(days)[-_KEPT_DAYS:]))

    return Intent(f"Verify {quoted(text)}", edit)


def set_note(edits: Edits, path: str, text: str, stage: Stage, name: str, value: str) -> None:
    number = find_entry(edits, path, text, stage).text_end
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
        if any(fold(agent_name(store)) == fold(slug(name)) for store in stores):
            raise Refusal(f"There is already an agent named {slug(name)}")
        homes = [store.path.rpartition("/")[0] for store in stores if store.path != snapshot.project.root]
        home = max(homes, key=homes.count, default=joined(snapshot.project.root, USUAL_AGENTS_FOLDER))
        folder = joined(home, slug(name))
        title = as_entry_text(name)
        text = agent_template(title[:1].upper() + title[1:], as_entry_text(persona))
        store = Store(folder, StoreKind.AGENT, snapshot.project.short(folder))
        edits.create(joined(folder, INDEX_NAME), text, Role.AGENT, store)

    return Intent(f"Add the agent {slug(name)}", edit)
