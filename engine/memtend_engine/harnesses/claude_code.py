import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from memtend_engine.harnesses.imports import Dialect, Importer, claude_syntax, importing
from memtend_engine.harnesses.loading import (
    ONCE_TRUSTED,
    below,
    globs_of,
    matches,
    once,
    whole,
    with_files_in,
    with_files_like,
)
from memtend_engine.harnesses.names import (
    AGENTS_FILES,
    AGENTS_FOLDER,
    AGENTS_MD,
    CLAUDE_FILES,
    CLAUDE_LOCAL,
    CLAUDE_MD,
    COMMANDS_FOLDER,
    RULES_FOLDER,
    SKILL_MD,
    SKILLS_FOLDER,
)
from memtend_engine.harnesses.settings_files import json_settings, last_set, strings
from memtend_engine.harnesses.skills import SkillReader, has_mark, skill_name, skills_in
from memtend_engine.memo import remembered
from memtend_engine.model import INDEX_NAME, Document, Project, StoreKind, is_within, joined
from memtend_engine.model.harness import Connection, Harness, Start, UserStore
from memtend_engine.model.load import Fault, Loaded, LoadStep
from memtend_engine.text.frontmatter import FieldFault
from memtend_engine.text.lines import splice
from memtend_engine.text.words import utf16_length

SLUG_LIMIT = 200
AUTO_MEMORY = "auto memory"
SHARED_SETTINGS, LOCAL_SETTINGS = ".claude/settings.json", ".claude/settings.local.json"
_FILE_BYTES = 4 << 20
_IMPORT_HOPS = 4
_LISTED_CHARACTERS = 1_536
_MANAGED = ("etc/claude-code", "Library/Application Support/ClaudeCode")
_OWN_NAMES = (*CLAUDE_FILES, CLAUDE_LOCAL)
_AGENTS_PLUGINS = ("cc-plugin-agents-md@builtin", "agents-md@builtin")
_MEMORY_SWITCH = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"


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
    project, config = start.project, config_folder(start.project)
    managed = [joined(start.files.system_root, folder) for folder in _MANAGED]
    user = json_settings(start, f"{config}/settings.json")
    policies = [json_settings(start, f"{folder}/managed-settings.json") for folder in managed]
    paths = (
        f"{project.root}/{SHARED_SETTINGS}",
        *(f"{root}/{LOCAL_SETTINGS}" for root in (project.root, project.main_root)),
    )
    layers = [user, *(json_settings(start, path) for path in paths), *policies]
    excluded = [glob for layer in layers for glob in strings(layer.get("claudeMdExcludes"))]
    most_bytes = start.limit("claude-code.file-bytes", _FILE_BYTES)
    dialect = Dialect(claude_syntax, start.limit("claude-code.import-hops", _IMPORT_HOPS), asks=True)
    importer = Importer(start, dialect, lambda document, when: _prepared(document, when, most_bytes))
    for folder in managed:
        yield from importer.follow(start.files.read(f"{folder}/{CLAUDE_MD}"))
    mode, rival = _agents_mode([user, *policies], layers), _rival_of_agents_md(start, config)
    found = _instructions(start, config, mode, rival)
    # Files that load at the start go first, so that what they import is not taken for conditional.
    for document, when in sorted(found, key=lambda pair: pair[1] is not None):
        if any(matches(glob, document.path) for glob in excluded):
            yield whole(document, "never: claudeMdExcludes names it")
        elif not when or not when.startswith("never"):
            yield from importer.follow(document, when)
        elif not importer.has_loaded(document):
            yield whole(document, when)._replace(displaced_by=rival)
    yield from _indexes(start, layers, importer)
    yield from _skills(start, config)
    yield from _prompts(start)


def _agents_mode(trusted: list[dict[str, Any]], layers: list[dict[str, Any]]) -> object:
    """Which of CLAUDE.md and AGENTS.md are read. A project's settings can only switch the plugin off."""
    if any(last_set(layers, "enabledPlugins", plugin) is False for plugin in _AGENTS_PLUGINS):
        return "claude-md"
    modes = (last_set(trusted, "pluginConfigs", plugin, "options", "instructionFiles") for plugin in _AGENTS_PLUGINS)
    return next(filter(None, modes), None)


def _folders(start: Start) -> list[str]:
    """A worktree inside the main checkout does not get that checkout's files."""
    project = start.project
    folders = start.folders_down(from_root=False)
    return [f for f in folders if is_within(f, project.root) or not is_within(f, project.main_root)]


def _rival_of_agents_md(start: Start, config: str) -> Document | None:
    """The nearest of Claude Code's own files. The user's personal one does not count."""
    personal = [document.real for document in start.present(config, CLAUDE_MD)]
    own = (document for folder in reversed(_folders(start)) for document in start.present(folder, *_OWN_NAMES))
    return next((document for document in own if document.real not in personal), None)


def _instructions(
    start: Start, config: str, mode: object, rival: Document | None
) -> Iterator[tuple[Document, str | None]]:
    if mode == "managed-only":
        return
    yield from ((document, None) for document in start.present(config, CLAUDE_MD))
    yield from _rules(start, f"{config}/rules", None)
    never = None
    if mode == "claude-md" or (rival and mode != "claude-md-and-agents-md"):
        never = f"never: {rival.file_name} takes its place" if rival else "never: the settings turn it off"
    for folder in _folders(start):
        yield from ((document, None) for document in start.present(folder, *_OWN_NAMES))
        yield from ((document, never) for document in start.present(folder, *AGENTS_FILES))
        yield from _rules(start, joined(folder, RULES_FOLDER), None)
    yield from below(start, _OWN_NAMES)
    yield from ((document, never or when) for document, when in below(start, (AGENTS_MD,)))
    for folder in start.folders_below(".claude"):
        yield from _rules(start, joined(folder, RULES_FOLDER), with_files_in(start, folder))


def _rules(start: Start, folder: str, when: str | None) -> Iterator[tuple[Document, str | None]]:
    root = start.project.root
    for rule in start.matching(folder, "**/*.md"):
        if is_within(folder, root) and root != start.project.home and not is_within(rule.real, root):
            yield rule, "once you approve the link to it"
        else:
            yield rule, with_files_like(globs) if (globs := _globs(rule)) else when


@remembered
def _globs(rule: Document) -> tuple[str, ...]:
    return () if _scope_fault(rule) else globs_of(rule, "paths")


@remembered
def _scope_fault(rule: Document) -> Fault | None:
    """A header that cannot be read limits the rule to nothing, so that it always loads."""
    header = rule.header
    if f"/{RULES_FOLDER}/" not in rule.path:
        return None
    if not globs_of(rule, "paths"):
        return Fault.SCOPE if not header.present and rule.text.startswith("---\npaths:") else None
    has_tab = any(re.match(r" *\t", line) for line in rule.lines[header.line : header.last_line])
    if has_tab or any(field.fault is FieldFault.INVALID for field in header.fields):
        return Fault.SCOPE
    return Fault.MARK if has_mark(rule) else None


def _skills(start: Start, config: str) -> Iterator[Loaded]:
    reader = SkillReader(needs=(), accepts=(), listing=_listing)
    own = skills_in(start, start.folders_down(), [SKILLS_FOLDER])
    yield from reader.load_by_name(once([*own, *skills_in(start, [config], ["skills"])]))
    for folder in start.folders_below(".claude"):
        yield from reader.load(skills_in(start, [folder], [SKILLS_FOLDER]), with_files_in(start, folder))


def _prompts(start: Start) -> Iterator[Loaded]:
    for folder in start.folders_down():
        # A file with no header at all is a page about the subagents.
        agents = [d for d in start.matching(joined(folder, AGENTS_FOLDER), "**/*.md") if d.header.present]
        yield from SkillReader(accepts=()).load(agents, "when the subagent is used")
        commands = start.matching(joined(folder, COMMANDS_FOLDER), "**/*.md")
        yield from SkillReader(needs=(), accepts=()).load(commands, "when you run the command")


@remembered
def _listing(skill: Document) -> str:
    if skill.header.get("disable-model-invocation").lower() == "true":
        return ""
    about = f"{skill.description or skill.body.strip().partition(chr(10))[0]} {skill.header.get('when_to_use')}"
    return f"{skill_name(skill)}: {about.strip()[:_LISTED_CHARACTERS]}"


def _prepared(document: Document, when: str | None, most_bytes: int) -> Loaded:
    loaded = whole(document, when)
    if document.size > most_bytes:
        return loaded._replace(text="", limit=most_bytes, lost=document.size, cut=(1, max(1, len(document.lines))))
    if loaded.fault:
        return loaded
    if fault := _scope_fault(document):
        loaded = loaded._replace(fault=fault, note="its header cannot be read, so it loads with every file")
    elif f"/{RULES_FOLDER}/" in document.path:
        loaded = loaded._replace(globs=_globs(document), base=document.path.rpartition(f"/{RULES_FOLDER}/")[0])
    return loaded._replace(text=_without_comments(document))


@remembered
def _without_comments(document: Document) -> str:
    text = document.text
    comments = (span for span in document.code if span.kind == "comment") if "<!--" in text else ()
    blocks = [(start, end, "") for start, end, _ in comments if not start or text[start - 1] == "\n"]
    return splice(text, blocks)[document.header.end if document.header.line == 1 else 0 :]


def _memory_is_off(project: Project, layers: list[dict[str, Any]]) -> bool:
    """The variable outranks the setting either way."""
    switch = last_set(layers, "env", _MEMORY_SWITCH)
    switch = str(project.environment.get(_MEMORY_SWITCH) if switch is None else switch).lower()
    return switch in ("1", "true") or (switch not in ("0", "false") and last_set(layers, "autoMemoryEnabled") is False)


def _indexes(start: Start, layers: list[dict[str, Any]], importer: Importer) -> Iterator[Loaded]:
    project = start.project
    chosen = chosen_memory_folder(project, {key: value for layer in layers for key, value in layer.items()})
    is_opened = any(store.path == chosen for store in start.stores)
    if chosen and not is_opened and (index := start.files.read(f"{chosen}/{INDEX_NAME}")):
        note = "the project's settings lead outside it, so this store is not opened here"
        yield whole(index, ONCE_TRUSTED)._replace(note=note)
    for store in (store for store in start.stores if store.harness in (None, "claude-code")):
        index = start.files.read(store.index_path)
        if not index or importer.has_loaded(index) or store.kind not in (StoreKind.FACTS, StoreKind.AGENT):
            continue
        when: str | None = "only if the agent is told to read it"
        if store.path == chosen if chosen else store.label.startswith(AUTO_MEMORY):
            when = "never: auto memory is off" if _memory_is_off(project, layers) else None
        elif store.is_subagent or (store.agent and store.harness):
            when = f"when subagent {store.agent} starts"
        yield whole(index, when)._replace(is_index=store.kind is StoreKind.FACTS or store.harness is not None)


def connect(start: Start, shared: Document) -> Connection | None:
    return importing(start, shared, *CLAUDE_FILES)


HARNESS = Harness(
    "claude-code",
    "Claude Code",
    load,
    instructions=("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/AGENTS.md", ".claude/rules/**/*.md"),
    skills=(SKILLS_FOLDER,),
    prompts=(f"{AGENTS_FOLDER}/**/*.md", f"{COMMANDS_FOLDER}/**/*.md"),
    stores=(
        (".claude/memory", StoreKind.FACTS),
        (".claude/auto-memory", StoreKind.FACTS),
        (".claude/agent-memory/*", StoreKind.FACTS),
        (".claude/agent-memory-local/*", StoreKind.FACTS),
    ),
    user_stores=(UserStore("CLAUDE_CONFIG_DIR", ".claude", "agent-memory/*", StoreKind.FACTS),),
    settings=(("hook", SHARED_SETTINGS), ("mcp", ".mcp.json")),
    nested=("CLAUDE.md", "CLAUDE.local.md", AGENTS_MD, ".claude"),
    marks=(".claude/*",),
    mistakes=(
        *((name, CLAUDE_MD) for name in (".claude.md", "CLAUDE.txt", "CLAUDE.md.txt", ".claude/instructions.md")),
        *(
            (name, CLAUDE_LOCAL)
            for name in (".claude.local.md", "CLAUDE-local.md", "CLAUDE.md.local", ".claude/CLAUDE.local.md")
        ),
        (f"{RULES_FOLDER}/**/*.mdc", f"{RULES_FOLDER}/*.md"),
        (f"{SKILLS_FOLDER}/*.md", f"{SKILLS_FOLDER}/*/{SKILL_MD}"),
    ),
    connect=connect,
)
