"""Indexes and skills that lie in the project, and that a harness in use has no way to."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.features.loading.connect import connecting
from memtend_engine.findings import Finding, Place, Severity
from memtend_engine.harnesses import DEFAULT_HARNESS, harness_named
from memtend_engine.harnesses.claude_code import AUTO_MEMORY, LOCAL_SETTINGS, SHARED_SETTINGS, memory_scope, subagents
from memtend_engine.harnesses.loading import UNCONNECTED
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.instructions.audience import evident_harnesses, skills
from memtend_engine.instructions.load import index_load, is_ours, load_at_root, start_at_root
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.reading.origin import is_own_text
from memtend_engine.store.memory_edits import set_header_field


def unreached_indexes(snapshot: Snapshot) -> Iterator[Finding]:
    for item in load_at_root(snapshot, DEFAULT_HARNESS).later:
        index = item.document
        if item.is_index and item.never_loads and is_ours(snapshot, index.path) and is_own_text(snapshot, index):
            if item.when == UNCONNECTED and not _is_copy_of_auto_memory(snapshot, index):
                yield _unconnected(snapshot, index)
            elif index.store.agent:
                yield from _not_asked_for(snapshot, index)


def _is_copy_of_auto_memory(snapshot: Snapshot, index: Document) -> bool:
    own = {memory.file_name for memory in snapshot.memories(index.store)}
    auto = {m.file_name for store in snapshot.stores if store.label == AUTO_MEMORY for m in snapshot.memories(store)}
    return len(own & auto) * 2 > len(own)


def _unconnected(snapshot: Snapshot, index: Document) -> Finding:
    name, start = snapshot.project.short(index.path), start_at_root(snapshot)
    proof = [
        "Claude Code has run here. Its auto memory lies elsewhere, and no instructions import or name this folder."
    ]
    settings = start.present(start.folder, SHARED_SETTINGS, LOCAL_SETTINGS)
    has_hook = any(file.text.count("SessionStart") and index.store.name in file.text for file in settings)
    is_sure = "claude" in name and not has_hook
    fixes = []
    with suppress(Refusal):
        # An import has no limit, so a long index would cost every session dearly.
        is_short = index_load(index, snapshot.settings).share <= 1
        fixes = [connecting(snapshot, harness_named(DEFAULT_HARNESS), index).graded(recommended=is_sure and is_short)]
        proof.append("An import loads it. To let the agent write there too, name the folder in `autoMemoryDirectory`.")
    return Finding(
        index.path,
        1,
        f"{DEFAULT_HARNESS}: {name}",
        f"Claude Code never gets {name}",
        tuple(fixes),
        severity=Severity.ERROR if is_sure else Severity.NOTE,
        about=name,
        weight=3,
        view="load",
        proof=tuple(proof),
    )


def _not_asked_for(snapshot: Snapshot, index: Document) -> Iterator[Finding]:
    scope, name = memory_scope(snapshot.project, index.store), index.store.name
    for agent in [agent for agent in subagents(start_at_root(snapshot)) if agent.name == name][-1:]:
        other = agent.header.get("memory")
        edit = partial(set_header_field, path=agent.path, key="memory", value=scope)
        fix = Intent(f"Add `memory: {scope}` to {agent.label}", edit, kind="connect")
        has = f"`memory: {other}`, which is another folder" if other else "no `memory`"
        yield Finding(
            index.path,
            1,
            f"subagent: {name}",
            f"Subagent {name} never gets this memory",
            (fix,) if not other and agent.path in snapshot.documents else (),
            related=(Place(agent.path),),
            about=other,
            cause="Subagents never get their memory",
            proof=(f"The header of {snapshot.project.short(agent.path)} has {has}.",),
        )


_MIRRORED_PER_MISSING = 3


def unmirrored_skills(snapshot: Snapshot) -> Iterator[Finding]:
    """A harness gets most of a folder's skills through links or copies, but not this one."""
    folders: dict[str, list[Document]] = {}
    for skill in skills(snapshot):
        folders.setdefault(snapshot.project.short(skill.real).rsplit("/", 2)[0], []).append(skill)
    for load in (load_at_root(snapshot, name) for name in evident_harnesses(snapshot) if folders):
        found = {item.document for item in load.files if item.document.file_name == SKILL_MD}
        names, title = {skill.label for skill in found}, load.harness.title
        for folder, held in folders.items():
            missing = [skill for skill in held if skill.label not in names]
            if not load.harness.skills or folder in load.harness.skills or len(missing) * 2 > len(held):
                continue
            # A choice of a few may be meant, and so may copies that differ.
            is_sure = len(found.intersection(held)) >= _MIRRORED_PER_MISSING * len(missing)
            mirror = load.harness.skills[0]
            for skill in missing:
                name = skill.label.partition("/")[0]
                yield Finding(
                    skill.path,
                    1,
                    f"{load.harness.name}: {name}",
                    f"{title} never gets the skill {name}",
                    severity=Severity.WARNING if is_sure else Severity.NOTE,
                    about=name,
                    cause=f"{mirror} lacks skills that {folder} has",
                    quote=skill.description,
                    proof=(
                        f"It gets {len(held) - len(missing)} of the {len(held)} in {folder}, but {mirror} lacks this.",
                    ),
                )
