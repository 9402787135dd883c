"""Which harnesses see a file, and so which files a rule has to be in."""

import re
from fnmatch import fnmatch

from memtend_engine.harnesses import all_harnesses
from memtend_engine.harnesses.names import (
    AGENTS_FILES,
    AGENTS_MD,
    AGENTS_OVERRIDE,
    CLAUDE_FILES,
    CLAUDE_LOCAL,
    CLAUDE_MD,
    COPILOT_FILE,
    GEMINI_MD,
    RULES_FOLDER,
    SKILL_MD,
)
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Edits, Role, Snapshot, Store, StoreKind, joined
from memtend_engine.text.words import listed

# Readers of a file that another harness owns.
_GUESTS = {AGENTS_MD: ("cursor", "copilot", "openclaw"), CLAUDE_MD: ("copilot",), GEMINI_MD: ("copilot",)}


def first_present(snapshot: Snapshot, *names: str) -> Document | None:
    return next(filter(None, (snapshot.find(joined(snapshot.project.root, name)) for name in names)), None)


def _owners(name: str) -> list[str]:
    return [
        harness.name
        for harness in all_harnesses()
        if any(fnmatch(name, pattern.replace("**/", "")) for pattern in harness.instructions)
        or (name.endswith(f"/{SKILL_MD}") and name.rsplit("/", 2)[0] in harness.skills)
        or any(fnmatch(name, pattern.replace("**/", "")) for pattern in harness.prompts)
    ]


@remembered
def harnesses_in_use(snapshot: Snapshot) -> list[str]:
    """Those that have a store or an instruction file of their own here."""
    paths = [*(document.path for document in snapshot.with_role(Role.INSTRUCTIONS)), *snapshot.aliases]
    used = {owner for path in paths for owner in _owners(snapshot.project.short(path))}
    used.update(store.harness for store in snapshot.stores if store.harness)
    return [harness.name for harness in all_harnesses() if harness.name in used]


def _leads_to_agents(snapshot: Snapshot, document: Document) -> bool:
    is_same = document is first_present(snapshot, AGENTS_MD)
    return is_same or bool(re.search(r"(?<!\S)@(?:\.\.?/)?AGENTS\.md\b", document.text))


def _claude_reads_agents(snapshot: Snapshot) -> bool:
    own = [d for name in (*CLAUDE_FILES, CLAUDE_LOCAL) if (d := first_present(snapshot, name))]
    return not own or any(_leads_to_agents(snapshot, document) for document in own)


def project_instructions(snapshot: Snapshot) -> str:
    """The one file that every command adds instructions to.

    A CLAUDE.md is created only where AGENTS.md is switched off already.
    """
    shared = first_present(snapshot, *AGENTS_FILES)
    own = first_present(snapshot, *CLAUDE_FILES)
    if own and not (shared and _claude_reads_agents(snapshot)):
        return own.path
    found = first_present(snapshot, AGENTS_OVERRIDE) or shared
    name = AGENTS_MD if _claude_reads_agents(snapshot) else CLAUDE_MD
    return found.path if found else joined(snapshot.project.root, name)


def rule_files(snapshot: Snapshot, name: str) -> list[str]:
    """The files in which the rule `name` reaches every harness in use."""
    root = snapshot.project.root
    written = [snapshot.project.short(document.path) for document in snapshot.with_role(Role.INSTRUCTIONS)]

    def in_folder(folder: str, suffix: str = ".md") -> str | None:
        return joined(root, f"{folder}/{name}{suffix}") if any(w.startswith(f"{folder}/") for w in written) else None

    def single(*names: str) -> str | None:
        document = first_present(snapshot, *names)
        return document.path if document and not (agents and _leads_to_agents(snapshot, document)) else None

    agents, override = first_present(snapshot, AGENTS_MD), first_present(snapshot, AGENTS_OVERRIDE)
    paths = [agents.path if agents else None, override.path if override else None]
    if not (agents and _claude_reads_agents(snapshot)):
        paths.append(in_folder(RULES_FOLDER) or single(*CLAUDE_FILES, AGENTS_FILES[1]))
        if not paths[-1] and "claude-code" in harnesses_in_use(snapshot):
            paths.append(joined(root, f"{RULES_FOLDER}/{name}.md"))
    paths += [
        in_folder(".cursor/rules", ".mdc") or single(".cursorrules"),
        in_folder(".clinerules") or single(".clinerules"),
        single(GEMINI_MD),
        None if agents else single(COPILOT_FILE),
    ]
    return list(dict.fromkeys(filter(None, paths))) or [project_instructions(snapshot)]


def readers_of(snapshot: Snapshot, document: Document) -> list[str]:
    """The titles of the harnesses that find the file by themselves."""
    names = [document.path, *(alias for alias, path in snapshot.aliases.items() if path == document.path)]
    readers = {document.store.harness}
    for name in map(snapshot.project.short, names):
        readers.update(_owners(name), _GUESTS.get(name, ()))
        if name == AGENTS_MD and _claude_reads_agents(snapshot):
            readers.add("claude-code")
        if name == AGENTS_MD and first_present(snapshot, AGENTS_OVERRIDE):
            readers.discard("codex")
    return [harness.title for harness in all_harnesses() if harness.name in readers]


def seen_by(snapshot: Snapshot, document: Document) -> str:
    readers = [] if document.role is Role.PAGE else readers_of(snapshot, document)
    if not readers:
        return "any harness"
    return f"{readers[0]} only" if len(readers) == 1 else listed(readers, 6)


def skills(snapshot: Snapshot) -> list[Document]:
    """The skills, without the subagent definitions and commands that share their role."""
    return [document for document in snapshot.with_role(Role.SKILL) if document.file_name == SKILL_MD]


def instruction_store(snapshot: Snapshot) -> Store:
    root = snapshot.project.root
    own = (store for store in snapshot.stores_of(StoreKind.INSTRUCTIONS) if store.path == root)
    return next(own, Store(root, StoreKind.INSTRUCTIONS, "instructions"))


def started_instructions(edits: Edits) -> str:
    """The path of `project_instructions`, created empty if the project has none."""
    path = project_instructions(edits.snapshot)
    if not edits.find(path):
        edits.create(path, "", Role.INSTRUCTIONS, instruction_store(edits.snapshot))
    return path
