import re
import unicodedata
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from memtend_engine.harnesses.imports import Importer
from memtend_engine.harnesses.loading import below, dig, json_settings, scope_of, strings, whole
from memtend_engine.harnesses.names import AGENTS_FILES, CLAUDE_FILES, CLAUDE_LOCAL, SKILLS_FOLDER
from memtend_engine.memo import remembered
from memtend_engine.model import INDEX_NAME, Document, Project, StoreKind, joined
from memtend_engine.model.harness import Harness, Start, UserStore
from memtend_engine.model.load import Loaded, LoadStep
from memtend_engine.text.lines import splice
from memtend_engine.text.words import utf16_length

SLUG_LIMIT = 200
AUTO_MEMORY = "auto memory"
SHARED_SETTINGS, LOCAL_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"
_FILE_BYTES = 4 << 20
_IMPORT_HOPS = 4
_MANAGED = ("etc/claude-code/CLAUDE.md", "Library/Application Support/ClaudeCode/CLAUDE.md")
_OWN_NAMES = (*CLAUDE_FILES, CLAUDE_LOCAL)


def config_folder(project: Project) -> str:
    return project.folder_from("CLAUDE_CONFIG_DIR", ".claude")


def project_slugs(path: str) -> list[str]:
    """The folder names that a project may have. Runtimes disagree on whether an emoji is one dash or two."""
    path = unicodedata.normalize("NFC", path)
    by_unit = re.sub("[^a-zA-Z0-9]", lambda match: "-" * utf16_length(match[0]), path)
    return list(dict.fromkeys([by_unit, re.sub("[^a-zA-Z0-9]", "-", path)]))


def chosen_memory_folder(project: Project, settings: dict[str, Any]) -> str | None:
    folder = settings.get("autoMemoryDirectory")
    if not isinstance(folder, str) or not folder.startswith(("/", "~/")) or not folder.isprintable():
        return None
    return joined(project.home, folder.removeprefix("~/"))


def load(start: Start) -> Iterator[LoadStep]:
    root, config = start.project.root, config_folder(start.project)
    paths = (f"{config}/settings.json", f"{root}/{SHARED_SETTINGS}", f"{root}/{LOCAL_SETTINGS}")
    layers = [json_settings(start, path) for path in paths]
    excluded = [glob for layer in layers for glob in strings(layer.get("claudeMdExcludes"))]
    most_bytes = start.limit("claude-code.file-bytes", _FILE_BYTES)
    importer = Importer(
        start, start.limit("claude-code.import-hops", _IMPORT_HOPS), lambda d, when: _prepared(d, when, most_bytes)
    )
    for name in _MANAGED:
        yield from importer.follow(start.files.read(joined(start.files.system_root, name)))
    mode = dig(layers[0], "pluginConfigs", "agents-md@builtin", "options", "instructionFiles")
    # Files that load at the start go first, so that what they import is not taken for conditional.
    for document, when in sorted(_instructions(start, config, mode), key=lambda pair: pair[1] is not None):
        if any(fnmatchcase(document.path, glob) for glob in excluded):
            yield whole(document, "never: claudeMdExcludes names it")
        elif not when or not when.startswith("never"):
            yield from importer.follow(document, when)
        elif not importer.has_loaded(document):
            yield whole(document, when)
    yield from _indexes(start, {key: value for layer in layers for key, value in layer.items()}, importer)
    skills = (*start.matching(root, ".claude/skills/*/SKILL.md"), *start.matching(config, "skills/*/SKILL.md"))
    for skill in dict.fromkeys(skills):
        yield whole(skill, "when the skill is used")


def _instructions(start: Start, config: str, mode: object) -> Iterator[tuple[Document, str | None]]:
    if mode == "managed-only":
        return
    read, folders = start.files.read, start.folders_down(from_root=False)
    if personal := read(f"{config}/CLAUDE.md"):
        yield personal, None
    yield from ((rule, scope_of(rule, "paths")) for rule in start.matching(f"{config}/rules", "**/*.md"))
    own = [read(joined(folder, name)) for folder in folders for name in _OWN_NAMES]
    has_own = any(document and not (personal and document.real == personal.real) for document in own)
    shared_when = None
    if mode == "claude-md" or (has_own and mode != "claude-md-and-agents-md"):
        shared_when = "never: CLAUDE.md takes its place" if has_own else "never: the settings turn it off"
    for folder in folders:
        for name in (*_OWN_NAMES, *AGENTS_FILES):
            if document := read(joined(folder, name)):
                yield document, shared_when if name in AGENTS_FILES else None
        rules = joined(folder, ".claude/rules")
        yield from ((rule, scope_of(rule, "paths")) for rule in start.matching(rules, "**/*.md"))
    yield from below(start, _OWN_NAMES)


def _prepared(document: Document, when: str | None, most_bytes: int) -> Loaded:
    loaded = whole(document, when)
    if document.size > most_bytes:
        return loaded._replace(text="", limit=most_bytes, lost=document.size, cut=(1, max(1, len(document.lines))))
    return loaded._replace(text=_without_comments(document))


@remembered
def _without_comments(document: Document) -> str:
    text = document.text
    comments = (span for span in document.code if span.kind == "comment") if "<!--" in text else ()
    blocks = [(start, end, "") for start, end, _ in comments if not start or text[start - 1] == "\n"]
    return splice(text, blocks)[document.header.end if document.header.line == 1 else 0 :]


def _indexes(start: Start, settings: dict[str, Any], importer: Importer) -> Iterator[Loaded]:
    project = start.project
    switched_off = project.environment.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1"
    chosen = chosen_memory_folder(project, settings)
    is_opened = any(store.path == chosen for store in start.stores)
    if chosen and not is_opened and (index := start.files.read(f"{chosen}/{INDEX_NAME}")):
        note = "the project's settings lead outside it, so this store is not opened here"
        yield whole(index, "once you trust the project")._replace(note=note)
    for store in start.stores:
        index = start.files.read(store.index_path)
        if not index or importer.has_loaded(index) or store.kind not in (StoreKind.FACTS, StoreKind.AGENT):
            continue
        when: str | None = "only if the agent is told to read it"
        if store.path == chosen if chosen else store.label.startswith(AUTO_MEMORY):
            when = "never: auto memory is off" if switched_off or settings.get("autoMemoryEnabled") is False else None
        elif store.is_subagent or (store.agent and store.harness):
            when = f"when subagent {store.agent} starts"
        yield whole(index, when)._replace(is_index=store.kind is StoreKind.FACTS or store.harness is not None)


HARNESS = Harness(
    "claude-code",
    "Claude Code",
    load,
    instructions=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/AGENTS.md", ".claude/rules/**/*.md"),
    skills=(SKILLS_FOLDER,),
    prompts=(".claude/agents/**/*.md", ".claude/commands/**/*.md"),
    stores=(
        (".claude/memory", StoreKind.FACTS),
        (".claude/auto-memory", StoreKind.FACTS),
        (".claude/agent-memory/*", StoreKind.FACTS),
        (".claude/agent-memory-local/*", StoreKind.FACTS),
    ),
    user_stores=(UserStore("CLAUDE_CONFIG_DIR", ".claude", "agent-memory/*", StoreKind.FACTS),),
    settings=(("hook", SHARED_SETTINGS), ("mcp", ".mcp.json")),
    nested=("CLAUDE.md", "CLAUDE.local.md", ".claude"),
)
