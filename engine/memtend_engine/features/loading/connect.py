"""Giving a harness the project's shared instructions, by an import or a setting and never by a copy."""

import re
from dataclasses import replace
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.harnesses import all_harnesses, harness_named
from memtend_engine.harnesses.imports import as_import, end_of, import_path, imports_in
from memtend_engine.harnesses.names import AGENTS_MD, CLAUDE_FILES
from memtend_engine.instructions.audience import (
    Gap,
    first_present,
    gaps,
    harnesses_in_use,
    instruction_store,
    own_words,
    rules_in,
    subfolder_instructions,
)
from memtend_engine.instructions.load import is_ours, load_at_root, start_at_root
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot, joined, path_from
from memtend_engine.model.harness import Connection, Harness
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.relink import retarget_links
from memtend_engine.text.lines import splice
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import counted, listed

_OPENING_LINES = 2
_ADDRESSES = lazy_pattern(
    r"(?i)\b(?:guidance|guidelines|guide|instructions|rules|this file)\b.*\b(?:for|to)\b|^you are"
)
_ANY_AGENT = lazy_pattern(r"(?i)\b(?:agents(?!\.md)|assistants|tools|other|others|etc)\b")
_COMMON_IN_TITLES = frozenset({"Code", "CLI", "GitHub"})


def connection_for(snapshot: Snapshot, gap: Gap) -> Intent:
    """Refuses, with the reason, where no import or setting can close the gap without repeating a rule."""
    harness, shared, short = gap.harness, gap.shared, snapshot.project.short
    name = short(shared.path)
    way = _way(snapshot, harness, shared)
    if gap.repeated:
        if way and (copy := _mere_copy(gap, way)):
            edit = partial(_connect, harness=harness.name, path=shared.path)
            return Intent(f"Replace the copy in {short(copy.path)} by an import of {name}", edit, kind="connect")
        holders = listed([short(document.path) for document in gap.own if rules_in(document) & gap.repeated])
        lines = counted(len(gap.repeated), "line")
        raise Refusal(f"{harness.title} would get {lines} of {name} twice. Take them out of {holders} first.")
    if way:
        # AGENTS.md is written for every agent, while another file may hold what suits only its own.
        is_sure = (
            shared.file_name == AGENTS_MD and bool(gap.stub or not gap.own) and not is_for_another(shared, harness)
        )
        return connecting(snapshot, harness, shared).graded(recommended=is_sure)
    if name in CLAUDE_FILES and not first_present(snapshot, AGENTS_MD) and not shared.link:
        return Intent(f"Move {name} to {AGENTS_MD} and import it", partial(_share, path=shared.path), kind="share")
    raise Refusal(f"{harness.title} has no import or setting that would bring it {name} here.")


def is_for_another(document: Document, harness: Harness) -> bool:
    """Its title or its opening words address some harnesses by name, and this is not among them."""
    title = next((section.title for section in document.sections[:1] if section.level == 1), "")
    opening = first_sentence("\n".join(own_words(document)[:_OPENING_LINES]))
    addressed = f"{title} {opening if _ADDRESSES.search(opening) and not _ANY_AGENT.search(opening) else ''}"
    words = set(re.findall(r"\w+(?!\w|\.md)", addressed))
    named = {other.name for other in all_harnesses() if words & (set(other.title.split()) - _COMMON_IN_TITLES)}
    return bool(named) and harness.name not in named


def connecting(snapshot: Snapshot, harness: Harness, shared: Document) -> Intent:
    way, short = _way(snapshot, harness, shared), snapshot.project.short
    if way is None:
        raise Refusal(f"{harness.title} has no import or setting that would bring it {short(shared.path)} here.")
    title = f"{'Name' if way.is_setting else 'Import'} {short(shared.path)} in {short(way.path)}"
    return Intent(title, partial(_connect, harness=harness.name, path=shared.path), kind="connect")


def _way(snapshot: Snapshot, harness: Harness, shared: Document) -> Connection | None:
    start = start_at_root(snapshot)
    if shared in subfolder_instructions(snapshot):
        start = replace(start, folder=shared.folder)
    return harness.connect(start, shared) if harness.connect else None


def _mere_copy(gap: Gap, way: Connection) -> Document | None:
    """The file that would take the import, if it alone repeats the shared one and says nothing else."""
    holders = [document for document in gap.own if rules_in(document) & gap.repeated]
    is_copy = [document.path for document in holders] == [way.path] and own_words(holders[0]) == own_words(gap.shared)
    return holders[0] if is_copy and "@" not in holders[0].text.replace(gap.shared.text, "") else None


def _connect(edits: Edits, harness: str, path: str) -> None:
    before, shared, reader = edits.snapshot, edits.document(path), harness_named(harness)
    if _arrives(before, harness, shared):
        return
    if (way := _way(before, reader, shared)) is None:
        raise Refusal(f"{reader.title}'s files have changed, and {edits.short(path)} can no longer be connected to it")
    gap = next((gap for gap in gaps(before) if gap.harness is reader and gap.shared.path == path), None)
    replaces_copy = gap and _mere_copy(gap, way)
    text = _import_line(way.path, path) if replaces_copy else way.text
    if old := start_at_root(before).files.read(way.path):
        edits.adopt(old)
        edits.write(way.path, text)
    else:
        edits.create(way.path, text, Role.INSTRUCTIONS, instruction_store(before))
    after = edits.result()
    if not _arrives(after, harness, shared):
        raise Refusal(f"{reader.title} would still not get {edits.short(path)}, because of its own settings")
    _require_no_repeats(before, after)
    for item in load_at_root(after, harness).later:
        if item.document.real == shared.real and not item.never_loads:
            edits.note(f"{reader.title} gets it {item.when}.")


def _share(edits: Edits, path: str) -> None:
    before = edits.snapshot
    shared, files = joined(before.project.root, AGENTS_MD), start_at_root(before).files
    own = edits.document(path)
    # An import is relative to the file that holds it, which now lies in another folder.
    targets = {i: import_path(before.project, own, i) for i in imports_in(own) if i.target[0] not in "/~"}
    changes = [(i.start, end_of(i), _import_line(shared, t).rstrip()) for i, t in targets.items() if files.read(t)]
    edits.write(path, splice(own.text, changes), keep_age=True)
    edits.move(path, shared)
    retarget_links(edits, path, shared)
    edits.create(path, _import_line(path, shared), Role.INSTRUCTIONS, instruction_store(before))
    _require_no_repeats(before, edits.result())


def _import_line(source: str, target: str) -> str:
    return f"@{as_import(path_from(source.rpartition('/')[0], target))}\n"


def _arrives(snapshot: Snapshot, harness: str, shared: Document) -> bool:
    return any(
        i.document.real == shared.real and not (i.never_loads or i.is_index)
        for i in load_at_root(snapshot, harness).files
    )


def _require_no_repeats(before: Snapshot, after: Snapshot) -> None:
    """Harnesses read each other's files, so a change for one can repeat a rule to another."""
    for name in harnesses_in_use(before):
        if _repeats(after, name) > _repeats(before, name):
            raise Refusal(f"{harness_named(name).title} would get some rules twice, so nothing was connected")


def _repeats(snapshot: Snapshot, harness: str) -> int:
    sent = [item.document for item in load_at_root(snapshot, harness).at_start if is_ours(snapshot, item.path)]
    rules = [rule for document in sent for rule in rules_in(document)]
    return len(rules) - len(set(rules))
