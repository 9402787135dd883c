import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from memtend_engine.harnesses.imports import Dialect, Importer, claude_syntax, importing
from memtend_engine.harnesses.loading import (
    ONCE_TRUSTED,
    UNCONNECTED,
    WHEN_TOLD,
    below,
    globs_in,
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
from memtend_engine.harnesses.skills import WHEN_USED, SkillReader, skill_name, skills_in
from memtend_engine.memo import remembered
from memtend_engine.model import (
    INDEX_NAME,
    Document,
    Project,
    Role,
    Store,
    StoreKind,
    is_within,
    joined,
    path_from,
    relative,
)
from memtend_engine.model.harness import Connection, Harness, ScopedRule, Start, UserStore
from memtend_engine.model.load import Fault, Loaded, LoadStep
from memtend_engine.text.frontmatter import NO_HEADER, Header, invalid_fields, with_second_try, yaml_scalar
from memtend_engine.text.index import LIST_ITEM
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
OTHER_SCOPE_KEYS = ("globs", "applyTo")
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
    yield from _texts(start)
    yield from _prompts(subagents(start), SkillReader(listing=_subagent_listing), "when the subagent is used")
    yield from _skills(start)
    commands = sorted(_defined(start, COMMANDS_FOLDER), key=lambda command: command.path.rpartition("/commands/")[2])
    yield from _prompts(commands, _READER, "when you run the command")


def uncut_indexes(start: Start) -> set[str]:
    """The real paths of the indexes to which no limit applies: an import or a read gets all, and some never load."""
    steps = (step for step in _texts(start) if isinstance(step, Loaded) and step.document.file_name == INDEX_NAME)
    return {step.document.real for step in steps if step.depth or step.never_loads or step.when == WHEN_TOLD}


def _texts(start: Start) -> Iterator[LoadStep]:
    project, config = start.project, config_folder(start.project)
    managed = [joined(start.files.system_root, folder) for folder in _MANAGED]
    user = json_settings(start, f"{config}/settings.json")
    policies = [json_settings(start, f"{folder}/managed-settings.json") for folder in managed]
    paths = (
        # Only the local settings count in a subfolder too.
        f"{start.folder}/{SHARED_SETTINGS}",
        *(f"{folder}/{LOCAL_SETTINGS}" for folder in (start.folder, project.root, project.main_root)),
    )
    layers = [user, *(json_settings(start, path) for path in paths), *policies]
    excluded = [glob for layer in layers for glob in strings(layer.get("claudeMdExcludes"))]
    most_bytes = start.limit("claude-code.file-bytes", _FILE_BYTES)
    dialect = Dialect(claude_syntax, start.limit("claude-code.import-hops", _IMPORT_HOPS), asks=True)
    importer = Importer(start, dialect, lambda document, when: _prepared(document, when, most_bytes))
    for folder in managed:
        yield from importer.follow(start.files.read(f"{folder}/{CLAUDE_MD}"))
    mode, rival = _agents_mode([user, *policies], layers), _rival_of_agents_md(start, config, excluded)
    found = _instructions(start, config, mode, rival)
    # Files that load at the start go first, so that what they import is not taken for conditional.
    for document, when in sorted(found, key=lambda pair: pair[1] is not None):
        if any(matches(glob, document.path) for glob in excluded):
            yield whole(document, "never: claudeMdExcludes names it")
        elif not when or not when.startswith("never"):
            yield from _with_early_imports(start, config, document, importer.follow(document, when))
        elif not importer.has_loaded(document):
            is_rule = f"/{RULES_FOLDER}/" in document.path
            step = whole(document, when)
            yield step._replace(fault=Fault.SCOPE) if is_rule else step._replace(displaced_by=rival)
    yield from _indexes(start, layers, importer)


def _with_early_imports(start: Start, config: str, rule: Document, steps: Iterator[LoadStep]) -> Iterator[LoadStep]:
    """A rule waits for its files, but what it imports does not."""
    folders = (f"{config}/rules", *(joined(folder, RULES_FOLDER) for folder in start.folders_down(from_root=False)))
    is_early = any(is_within(rule.path, folder) for folder in folders) and bool(_globs(rule))
    for step in steps:
        if is_early and isinstance(step, Loaded) and step.depth and step.when == with_files_like(_globs(rule)):
            yield step if _globs(step.document) else step._replace(when=None)
        else:
            yield step


def _agents_mode(trusted: list[dict[str, Any]], layers: list[dict[str, Any]]) -> object:
    """Which of CLAUDE.md and AGENTS.md are read. A project's settings can only switch the plugin off."""
    if any(last_set(layers, "enabledPlugins", plugin) is False for plugin in _AGENTS_PLUGINS):
        return "claude-md"
    modes = (last_set(trusted, "pluginConfigs", plugin, "options", "instructionFiles") for plugin in _AGENTS_PLUGINS)
    return next(filter(None, modes), None)


def _is_main_checkout(project: Project, folder: str) -> bool:
    """A worktree inside the main checkout gets only the CLAUDE.local.md of that."""
    return is_within(folder, project.main_root) and not is_within(folder, project.root)


def _rival_of_agents_md(start: Start, config: str, excluded: list[str]) -> Document | None:
    """The nearest of Claude Code's own files that sends something. The user's personal one does not count."""
    personal = [document.real for document in start.present(config, CLAUDE_MD)]
    for folder in reversed(start.folders_down(from_root=False)):
        for own in start.present(folder, *[CLAUDE_LOCAL] if _is_main_checkout(start.project, folder) else _OWN_NAMES):
            is_filled = own.problem or _without_comments(own).strip()
            if is_filled and own.real not in personal and not any(matches(glob, own.path) for glob in excluded):
                return own
    return None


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
    for folder in start.folders_down(from_root=False):
        is_shared = not _is_main_checkout(start.project, folder)
        if is_shared:
            yield from ((document, None) for document in start.present(folder, *CLAUDE_FILES))
            yield from _rules(start, joined(folder, RULES_FOLDER), None)
        yield from ((document, None) for document in start.present(folder, CLAUDE_LOCAL))
        if is_shared:
            yield from ((document, never) for document in start.present(folder, *AGENTS_FILES))
    yield from below(start, _OWN_NAMES)
    yield from ((document, never or when) for document, when in below(start, (AGENTS_MD,)))
    for folder in start.folders_below(".claude"):
        yield from _rules(start, joined(folder, RULES_FOLDER), with_files_in(start, folder))


def _rules(start: Start, folder: str, when: str | None) -> Iterator[tuple[Document, str | None]]:
    root = start.project.root
    for rule in start.matching(folder, "**/*.md"):
        if is_within(folder, root) and root != start.project.home and not is_within(rule.real, root):
            yield rule, "once you approve the link to it"
        elif _is_one_pattern(rule):
            yield rule, "never: its list of paths is taken for one pattern"
        else:
            yield rule, with_files_like(globs) if (globs := _globs(rule)) else when


def forgiven_header(document: Document) -> Header:
    """The faults that remain in it cost something. A skill with Windows line endings gets no second try."""
    if document.role is Role.SKILL and b"\r\n" in document.raw:
        return document.header
    return with_second_try(document.text, document.header)


@remembered
def _header(document: Document) -> Header:
    header = forgiven_header(document)
    fields = (f._replace(value=f" {f.value}".partition(" #")[0].strip()) if f.fault else f for f in header.fields)
    if not invalid_fields(document.header):  # with no second try, `[text]` stays a list
        fields = (f for f in fields if not re.match(r"description: *\[", document.line(f.line)))
    return header._replace(fields=tuple(fields)) if header.line == 1 and not invalid_fields(header) else NO_HEADER


@remembered
def _globs(rule: Document) -> tuple[str, ...]:
    globs = tuple(glob for value in _header(rule).get_list("paths") for glob in globs_in(value))
    return () if "**" in globs else globs


def _is_one_pattern(rule: Document) -> bool:
    """The second try puts quotes around the whole of `[**/*.ts]`, and then it matches nothing."""
    field = _header(rule).field("paths")
    return field is not None and isinstance(field.value, str) and field.value[:1] + field.value[-1:] == "[]"


@remembered
def _scope_fault(rule: Document) -> Fault | None:
    """What makes a rule load with every file, though it was meant for some."""
    if f"/{RULES_FOLDER}/" not in rule.path or _globs(rule):
        return None
    if not rule.header.present:
        return Fault.SCOPE if rule.text.startswith("---\npaths:") else None
    if rule.header.field("paths"):
        return Fault.SCOPE if globs_of(rule, "paths") else None
    is_for_all = rule.header.get("alwaysApply").lower() == "true"
    return Fault.KEY if not is_for_all and any(globs_of(rule, key) for key in OTHER_SCOPE_KEYS) else None


def _skills(start: Start) -> Iterator[Loaded]:
    personal = skills_in(start, [config_folder(start.project)], ["skills"])
    skills = once([*skills_in(start, start.folders_down(), [SKILLS_FOLDER]), *personal])
    yield from sorted(_READER.load_by_name(skills), key=lambda step: step.document not in personal)
    for folder in start.folders_below(".claude"):
        yield from _READER.load(skills_in(start, [folder], [SKILLS_FOLDER]), with_files_in(start, folder))


def _defined(start: Start, name: str) -> list[Document]:
    """The files in the user's folder of subagents or of commands, and then in the project's."""
    personal = name.replace(".claude", config_folder(start.project), 1)
    folders = (personal, *(joined(folder, name) for folder in start.folders_down()))
    return once(document for folder in folders for document in start.matching(folder, "**/*.md"))


def subagents(start: Start) -> list[Document]:
    """A file with no header at all is a page about the subagents."""
    return sorted((d for d in _defined(start, AGENTS_FOLDER) if d.header.present), key=lambda d: d.name)


def _prompts(prompts: list[Document], reader: SkillReader, when: str) -> Iterator[Loaded]:
    return (step._replace(when=when) if step.when == WHEN_USED else step for step in reader.load(prompts))


@remembered
def _listing(skill: Document) -> str:
    """Of a skill or a command."""
    header = _header(skill)
    if header.get("disable-model-invocation").lower() == "true":
        return ""
    about = f"{header.get('description') or skill.body.strip().partition(chr(10))[0]} {header.get('when_to_use')}"
    return f"{skill_name(skill) if skill.file_name == SKILL_MD else skill.stem}: {about.strip()[:_LISTED_CHARACTERS]}"


def _subagent_listing(agent: Document) -> str:
    return f"{agent.name}: {about}" if (about := _header(agent).get("description")) else ""


_READER = SkillReader(needs=(), listing=_listing)


def _prepared(document: Document, when: str | None, most_bytes: int) -> Loaded:
    loaded = whole(document, when)
    if document.size > most_bytes:
        return loaded._replace(text="", limit=most_bytes, lost=document.size, cut=(1, max(1, len(document.lines))))
    if fault := _scope_fault(document):
        why = "only `paths` limits a rule" if fault is Fault.KEY else "its header cannot be read"
        loaded = loaded._replace(fault=fault, note=f"{why}, so it loads with every file")
    elif f"/{RULES_FOLDER}/" in document.path:
        loaded = loaded._replace(globs=_globs(document), base=document.path.rpartition(f"/{RULES_FOLDER}/")[0])
    return loaded._replace(text=_without_comments(document))


@remembered
def _without_comments(document: Document) -> str:
    text = document.text
    blocks: list[tuple[int, int, str]] = []
    for start, end, kind in document.code if "<!--" in text else ():
        if kind == "comment":
            line_start = text.rfind("\n", 0, start) + 1
            # One that opens a line starts a block, which takes in the others on that line.
            opens = not text[line_start:start].strip() and (start == line_start or not _follows_item(text, line_start))
            if opens or (blocks and blocks[-1][1] > line_start):
                blocks.append((start, end, ""))
    return splice(text, blocks)[document.header.end if document.header.line == 1 else 0 :]


def _follows_item(text: str, line_start: int) -> bool:
    return bool(LIST_ITEM.match(text[:line_start].rstrip().rpartition("\n")[2]))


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
        is_auto = store.path == chosen if chosen else store.label.startswith(AUTO_MEMORY)
        if not index and is_auto and not _memory_is_off(project, layers):
            yield from _new_index(start, store)
        if not index or importer.has_loaded(index) or store.kind not in (StoreKind.FACTS, StoreKind.AGENT):
            continue
        when: str | None = WHEN_TOLD
        if is_auto:
            when = "never: auto memory is off" if _memory_is_off(project, layers) else None
        elif store.is_subagent or (store.agent and store.harness):
            when = _for_subagent(start, store, importer.loaded)
        elif store.kind is StoreKind.FACTS and not (is_within(store.path, project.root) and _has_run_here(start)):
            # A clone does not show whether its owner has linked the folder into their auto memory.
            when = "only if it is linked as auto memory"
        elif store.kind is StoreKind.FACTS and not any(_names(start, d, store) for d in importer.loaded):
            when = UNCONNECTED
        yield whole(index, when)._replace(is_index=store.kind is StoreKind.FACTS or store.harness is not None)


def _new_index(start: Start, store: Store) -> Iterator[Loaded]:
    """Where auto memory has no index, Claude Code writes one from the headers, the newest file first."""
    if memories := sorted(start.matching(store.path, "**/*.md"), key=lambda memory: -memory.mtime):
        lines = (f"- [{m.name}]({relative(m.path, store.path)}) — {_header(m).get('description')}" for m in memories)
        text, note = "\n".join(lines), "a new index, made of headers like that"
        yield Loaded(memories[0], text, len(text), "characters", note=note, is_excerpt=True)


def _has_run_here(start: Start) -> bool:
    project = start.project
    slugs = {slug for folder in (project.main_root, project.root) for slug in project_slugs(folder)}
    return any(start.files.glob(f"{config_folder(project)}/projects/{slug}", "*.jsonl") for slug in sorted(slugs))


def _names(start: Start, instructions: Document, store: Store) -> bool:
    """Whether they may tell the agent to read the store."""
    short = start.project.short(store.path)
    return any(name in instructions.text for name in (f"{store.name}/{INDEX_NAME}", short + "/" * short.isalpha()))


def memory_scope(project: Project, store: Store) -> str:
    """What a subagent's header must give as `memory` to have this store."""
    if "/agent-memory-local/" in store.path:
        return "local"
    return "user" if is_within(store.path, config_folder(project)) else "project"


def _for_subagent(start: Start, store: Store, instructions: list[Document]) -> str:
    """One that is not defined here may come from a plugin, or from its owner's own folder."""
    scope, agents = memory_scope(start.project, store), [d for d in subagents(start) if d.name == store.name]
    is_nested = scope != "user" and store.path.rpartition("/.claude/")[0] not in start.folders_down()
    if not agents or is_nested or any(agent.header.get("memory") == scope for agent in agents):
        return f"when subagent {store.agent} starts"
    names_index = any(INDEX_NAME in agent.body for agent in agents)
    if names_index or any("agent-memory/" in d.body for d in agents + instructions):
        return WHEN_TOLD
    return f"never: the header of subagent {store.agent} lacks `memory: {scope}`"


def connect(start: Start, shared: Document) -> Connection | None:
    way = importing(start, shared, CLAUDE_FILES)
    # A first line in CLAUDE.md switches AGENTS.md off, so that must be imported too.
    if way and shared.file_name != AGENTS_MD and not _rival_of_agents_md(start, config_folder(start.project), []):
        folder = way.path.rpartition("/")[0]
        kept = "".join(f"@{path_from(folder, d.path)}\n" for d in start.present(start.folder, *AGENTS_FILES))
        return way._replace(text=kept + way.text)
    return way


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
    personal=lambda project: (f"{config_folder(project)}/{CLAUDE_MD}",),
    scoped_rule=ScopedRule(
        RULES_FOLDER, ".md", lambda globs: "paths:" + "".join(f"\n  - {yaml_scalar(g)}" for g in globs)
    ),
)
