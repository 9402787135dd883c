import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from memtend_engine.harnesses.gemini import IMPORT_HOPS, is_distrusted
from memtend_engine.harnesses.imports import Dialect, Importer, gemini_syntax, importing
from memtend_engine.harnesses.loading import UNTRUSTED, once, scoped, whole
from memtend_engine.harnesses.names import AGENTS_MD, QWEN_MD, SHARED_SKILLS
from memtend_engine.harnesses.settings_files import commented_json_settings, file_names, last_set
from memtend_engine.harnesses.skills import SkillReader, skills_in
from memtend_engine.model import INDEX_NAME, StoreKind
from memtend_engine.model.harness import Harness, Start, UserStore
from memtend_engine.model.load import Loaded, LoadStep
from memtend_engine.text.words import utf16_length

_SETTINGS, _LOCAL, _RULES, _TEAM = ".qwen/settings.json", ".qwen/QWEN.local.md", ".qwen/rules", ".qwen/team-memory"
_SKILLS = (SHARED_SKILLS, ".qwen/skills")


def _config(start: Start) -> str:
    return start.project.folder_from("QWEN_HOME", ".qwen")


def _memory_base(start: Start) -> str:
    project = start.project
    return project.folder_from("QWEN_CODE_MEMORY_BASE_DIR", project.folder_from("QWEN_RUNTIME_DIR", _config(start)))


def own_memory(start: Start) -> str:
    """Unlike Claude Code's, each worktree has its own."""
    project = start.project
    if project.environment.get("QWEN_CODE_MEMORY_LOCAL") == "1":
        return f"{project.root}/.qwen/memory"
    slug = re.sub("[^a-zA-Z0-9]", lambda match: "-" * utf16_length(match[0]), project.root)
    return f"{_memory_base(start)}/projects/{slug}/memory"


def load(start: Start) -> Iterator[LoadStep]:
    config, root = _config(start), start.project.root
    user = commented_json_settings(start, f"{config}/settings.json")
    is_barred = is_distrusted(start, config, user, by_default=False)
    layers = [user] if is_barred else [user, commented_json_settings(start, f"{start.folder}/{_SETTINGS}")]
    names = file_names(last_set(layers, "context", "fileName")) or [QWEN_MD, AGENTS_MD]
    # Its search upward ends one folder above the repository.
    folders = [config, root.rpartition("/")[0] or "/", *start.folders_down()]
    documents = [document for name in names for folder in folders for document in start.present(folder, name)]
    importer = Importer(start, Dialect(gemini_syntax, start.limit("qwen.import-hops", IMPORT_HOPS), repeats=True))
    for document in once([*documents, *start.present(root, _LOCAL)]):
        is_sent = not is_barred or document.folder == config
        yield from importer.follow(document) if is_sent else [whole(document, UNTRUSTED)]
    for folder in dict.fromkeys([f"{config}/rules", *([] if is_barred else [f"{root}/{_RULES}"])]):
        yield from (scoped(rule, "paths", root)._replace(text=rule.body) for rule in start.matching(folder, "**/*.md"))
    yield from _indexes(start, layers)
    personal = skills_in(start, [start.project.home], [SHARED_SKILLS, f"{config}/skills"])
    yield from SkillReader().load_by_name(once([*personal, *skills_in(start, [start.folder], _SKILLS)]))


def _indexes(start: Start, layers: list[dict[str, Any]]) -> Iterator[Loaded]:
    is_on = last_set(layers, "memory", "enableManagedAutoMemory") is not False
    forced = start.project.environment.get("QWEN_CODE_MEMORY_TEAM")
    is_shared = forced == "1" or (forced != "0" and last_set(layers, "memory", "enableTeamMemory") is True)
    for folder, is_read in (
        (f"{_memory_base(start)}/memories", is_on),
        (own_memory(start), is_on),
        (f"{start.project.root}/{_TEAM}", is_on and is_shared),
    ):
        for index in start.present(folder, INDEX_NAME):
            yield whole(index, None if is_read else "never: this memory is switched off")._replace(is_index=True)


HARNESS = Harness(
    "qwen",
    "Qwen Code",
    load,
    instructions=(QWEN_MD, _LOCAL, f"{_RULES}/**/*.md"),
    skills=_SKILLS,
    prompts=(".qwen/agents/*.md", ".qwen/commands/**/*.md"),
    stores=((_TEAM, StoreKind.FACTS),),
    user_stores=(
        UserStore("QWEN_HOME", ".qwen", "projects/*/memory", StoreKind.FACTS),
        UserStore("QWEN_HOME", ".qwen", "memories", StoreKind.FACTS),
    ),
    settings=(("hook", _SETTINGS), ("mcp", _SETTINGS)),
    nested=(QWEN_MD, AGENTS_MD),
    marks=(".qwen/*",),
    mistakes=(("QWEN.local.md", _LOCAL),),
    own_memory=own_memory,
    connect=partial(importing, names=(QWEN_MD,)),
    personal=lambda project: (f"{project.folder_from('QWEN_HOME', '.qwen')}/{QWEN_MD}",),
)
