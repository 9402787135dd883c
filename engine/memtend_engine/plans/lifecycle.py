"""A pattern's life inside one agent's file: captured, confirmed, archived, restored."""

import re

from memtend_engine.analysis.agents import agent_name, patterns_of
from memtend_engine.errors import Refusal
from memtend_engine.formats.lines import replace_lines
from memtend_engine.formats.patterns import (
    Stage,
    agent_template,
    archived_line,
    as_entry_text,
    parse_patterns,
    stage_of,
    with_note,
)
from memtend_engine.formats.words import first_sentence, fold, shorten, slug
from memtend_engine.model.document import Document, Role
from memtend_engine.model.paths import joined
from memtend_engine.model.store import INDEX_NAME, Store, StoreKind
from memtend_engine.plans.agent_file import add_entry, agent_file, find_entry, nested_lines, remove_entry
from memtend_engine.plans.edits import Edits, Intent

REASONS = ("superseded", "contradicted", "irrelevant")
USUAL_AGENTS_FOLDER = ".aiox-core/development/agents"
_KEPT_DAYS = 5


def quoted(text: str) -> str:
    return f"“{shorten(text, 44)}”"


def archive_pattern(
    edits: Edits, path: str, text: str, reason: str, *, stage: Stage | None = None, near: int = 0
) -> None:
    """Move the entry whose `Pattern.text` is `text` to Archived, with whatever is nested in it."""
    reason = as_entry_text(reason)
    if not reason:
        raise Refusal(f"Archiving needs a reason: {', '.join(REASONS)}, or your own words")
    if stage is Stage.ARCHIVED:
        raise Refusal(f"{quoted(text)} is archived already")
    pattern = find_entry(edits, path, text, *([stage] if stage else [Stage.ACTIVE, Stage.CANDIDATE]), near=near)
    document = edits.document(path)
    written = "\n".join(document.lines[pattern.line - 1 : pattern.text_end])
    comments = [c for c in re.findall(r"<!--.*?-->", written) if c not in text]
    lines = [" ".join([archived_line(text, edits.snapshot.today, reason), *comments]), *nested_lines(document, pattern)]
    remove_entry(edits, path, pattern)
    add_entry(edits, path, Stage.ARCHIVED, lines)


def archiving(path: str, text: str, reason: str, stage: Stage | None = None, near: int = 0) -> Intent:
    return Intent(
        f"Archive {quoted(text)}", lambda edits: archive_pattern(edits, path, text, reason, stage=stage, near=near)
    )


def restoring(path: str, text: str, category: str = "") -> Intent:
    def edit(edits: Edits) -> None:
        pattern = find_entry(edits, path, text, Stage.ARCHIVED)
        document = edits.document(path)
        remove_entry(edits, path, pattern)
        if not _holds(document, text):
            comments = [c for c in re.findall(r"<!--.*?-->", document.line(pattern.text_end)) if c not in text]
            lines = [" ".join(["-", text, *comments]), *nested_lines(document, pattern)]
            add_entry(edits, path, Stage.ACTIVE, lines, _category(category))

    return Intent(f"Restore {quoted(text)}", edit)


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


def gist(memory: Document) -> str:
    """A one-fact memory as a pattern."""
    return " ".join((memory.description or first_sentence(memory.body)).split())


def confirming(path: str, text: str, stage: Stage = Stage.ACTIVE) -> Intent:
    """Today's confirmation, in a comment on the bullet, so that it travels with the file."""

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
