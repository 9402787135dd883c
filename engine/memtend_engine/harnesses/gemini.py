from collections.abc import Iterator
from functools import partial
from typing import Any

from memtend_engine.harnesses.imports import Dialect, Importer, gemini_syntax, importing
from memtend_engine.harnesses.loading import UNTRUSTED, below, once, whole
from memtend_engine.harnesses.names import AGENTS_MD, CLAUDE_MD, GEMINI_MD, SHARED_SKILLS
from memtend_engine.harnesses.settings_files import commented_json_settings, dig, file_names, json_settings, last_set
from memtend_engine.harnesses.skills import SkillReader, skills_in
from memtend_engine.model import INDEX_NAME, StoreKind, is_within
from memtend_engine.model.harness import Harness, Start, UserStore
from memtend_engine.model.load import LoadStep

IMPORT_HOPS = 5
_SETTINGS = ".gemini/settings.json"
_SKILLS = (SHARED_SKILLS, ".gemini/skills")
_READER = SkillReader()


def _home(start: Start) -> str:
    return start.project.folder_from("GEMINI_CLI_HOME", ".")


def is_distrusted(start: Start, config: str, user: dict[str, Any], *, by_default: bool) -> bool:
    """By the verdict on the nearest folder. With none, the user is asked at the start, and we assume a yes."""
    is_asked = dig(user, "security", "folderTrust", "enabled")
    if not (by_default if is_asked is None else is_asked):
        return False
    verdicts = commented_json_settings(start, f"{config}/trustedFolders.json")
    covering = (
        folder
        for folder, verdict in verdicts.items()
        if is_within(start.folder, folder.rpartition("/")[0] if verdict == "TRUST_PARENT" else folder)
    )
    return verdicts.get(max(covering, key=len, default="")) == "DO_NOT_TRUST"


def load(start: Start) -> Iterator[LoadStep]:
    home = _home(start)
    config, user = f"{home}/.gemini", commented_json_settings(start, f"{home}/{_SETTINGS}")
    is_barred = is_distrusted(start, config, user, by_default=True)
    # A project's settings and skills count only in the folder where the agent starts.
    layers = [user] if is_barred else [user, commented_json_settings(start, f"{start.folder}/{_SETTINGS}")]
    names = list(dict.fromkeys([*file_names(last_set(layers, "context", "fileName")), GEMINI_MD]))
    skills = skills_in(start, [home] if is_barred else [home, start.folder], _SKILLS[::-1])
    is_off = last_set(layers, "skills", "enabled") is False
    yield from _READER.load_by_name(skills, "never: skills are switched off" if is_off else None)

    memory = own_memory(start)
    private = (start.present(memory, INDEX_NAME) or start.present(memory, *names)) if memory else []
    own = sorted((d for folder in start.folders_down() for d in start.present(folder, *names)), key=lambda d: d.path)
    importer = Importer(start, Dialect(gemini_syntax, start.limit("gemini.import-hops", IMPORT_HOPS), repeats=True))
    for document in once([*start.present(config, *names), *private, *([] if is_barred else own)]):
        yield from importer.follow(document)
    if is_barred:
        yield from (whole(document, UNTRUSTED) for document in own)
        return
    for document, when in below(start, names):
        yield from importer.follow(document, when)


def own_memory(start: Start) -> str | None:
    config = f"{_home(start)}/.gemini"
    names = file_names(dig(json_settings(start, f"{config}/projects.json"), "projects", start.folder))
    return f"{config}/tmp/{names[0]}/memory" if names else None


HARNESS = Harness(
    "gemini",
    "Gemini CLI",
    load,
    instructions=(GEMINI_MD,),
    skills=_SKILLS,
    prompts=(".gemini/agents/*.md",),
    user_stores=(UserStore("GEMINI_CLI_HOME", ".", ".gemini/tmp/*/memory", StoreKind.FACTS),),
    settings=(("hook", _SETTINGS), ("mcp", _SETTINGS)),
    nested=(GEMINI_MD, AGENTS_MD, CLAUDE_MD),
    # Google's code review keeps its own files in `.gemini` too.
    marks=(_SETTINGS, ".gemini/skills", ".gemini/commands", ".gemini/agents"),
    mistakes=((".gemini/GEMINI.md", GEMINI_MD),),
    own_memory=own_memory,
    connect=partial(importing, names=(GEMINI_MD,)),
    personal=lambda project: (f"{project.folder_from('GEMINI_CLI_HOME', '.')}/.gemini/{GEMINI_MD}",),
)
