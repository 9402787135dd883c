"""Filing a fact as a typed memory."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.fact_text import fact_body, fact_summary, fact_title, reasons_of
from memtend_engine.features.routing.filing import Filing
from memtend_engine.features.routing.titles import whole_phrase
from memtend_engine.features.routing.wiki import add_paragraph, name_clash
from memtend_engine.features.routing.withdraw import whole_fact
from memtend_engine.model import Store
from memtend_engine.plans import Edits
from memtend_engine.store.customs import auto_memory_store, habits, main_store
from memtend_engine.store.index_edits import set_priority
from memtend_engine.store.memory_edits import NEEDS_WHY, create_memory
from memtend_engine.text.header_edit import set_field
from memtend_engine.text.words import fold, listed, slug


def write_memory(edits: Edits, filing: Filing) -> str:
    store, title = _memory_store(edits), fact_title(filing)
    name = whole_phrase(slug(title, 99))
    if filing.title and (taken := [d for d in edits.snapshot.members(store) if fold(d.stem) == fold(name)]):
        raise name_clash(edits, taken[0].path)
    needs_why = filing.type in NEEDS_WHY
    stated = re.search(r"\b(?:because|since|so that) ([^\n]{3,200}?)[.!]?$", filing.text)
    if needs_why and stated and not filing.why and "**Why" not in filing.text:
        filing = filing._replace(why=f"{stated[1]}.")
    body = fact_body(filing, store.path)
    if needs_why and (missing := [label for label in ("Why", "How to apply") if f"**{label}" not in body]):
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
