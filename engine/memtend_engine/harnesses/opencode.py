from collections.abc import Iterator

from memtend_engine.harnesses.imports import unexpanded
from memtend_engine.harnesses.loading import displaced, expanded, first_of, whole, with_files_in
from memtend_engine.harnesses.names import AGENTS_MD, CLAUDE_MD, SHARED_SKILLS, SKILLS_FOLDER
from memtend_engine.harnesses.settings_files import NotJson, appended, commented_json_settings, parse, strings
from memtend_engine.harnesses.skills import SkillReader, skill_name, skills_in
from memtend_engine.model import Document, is_within, joined, relative
from memtend_engine.model.harness import Connection, Harness, Start
from memtend_engine.model.load import Loaded, LoadStep

_NAMES = (AGENTS_MD, CLAUDE_MD, "CONTEXT.md")
_SETTINGS = ("opencode.json", "opencode.jsonc")
_SKILLS = (SHARED_SKILLS, ".opencode/skills", ".opencode/skill", SKILLS_FOLDER)


def _is_off(start: Start, part: str) -> bool:
    values = (start.project.environment.get(f"OPENCODE_DISABLE_CLAUDE_CODE{end}", "") for end in ("", f"_{part}"))
    return any(value.lower() in ("1", "true") for value in values)


def load(start: Start) -> Iterator[LoadStep]:
    project = start.project
    config, upward = project.folder_from("XDG_CONFIG_HOME", ".config") + "/opencode", start.folders_down()[::-1]
    names = [name for name in _NAMES if name != CLAUDE_MD or not _is_off(start, "PROMPT")]
    personal = start.present(config, AGENTS_MD)
    if CLAUDE_MD in names:
        personal += start.present(project.home, f".claude/{CLAUDE_MD}")
    # The first name that any folder has is the only one used, in all of them.
    found = [each for name in names if (each := [d for folder in upward for d in start.present(folder, name)])]
    steps = [*first_of(personal), *map(whole, found[0] if found else ()), *_listed(start, config, upward)]
    for folder in dict.fromkeys(folder for name in names for folder in start.folders_below(name)):
        steps += first_of(start.present(folder, *names), with_files_in(start, folder))
    steps += (step for each in found[1:] for step in displaced(each, found[0][0]))
    by_path: dict[str, Loaded] = {}
    for step in sorted(steps, key=lambda step: step.when is not None):
        by_path.setdefault(step.path, step)
    yield from unexpanded(start, list(by_path.values()))

    folders = [folder for folder in _SKILLS[::-1] if folder != SKILLS_FOLDER or not _is_off(start, "SKILLS")]
    skills = skills_in(start, [project.home, *upward], [*folders, f"{config}/skill", f"{config}/skills"], grouped=True)
    yield from SkillReader(is_strict=True).load_by_name(sorted(skills, key=skill_name))


def _listed(start: Start, config: str, upward: list[str]) -> Iterator[Loaded]:
    """The files that the `instructions` setting names. Those at a web address are not fetched."""
    for holder in (config, *upward[::-1], *(f"{folder}/.opencode" for folder in upward)):
        layers = (commented_json_settings(start, f"{holder}/{name}") for name in _SETTINGS)
        for glob in (glob for layer in layers for glob in strings(layer.get("instructions"))):
            for document in _matching(start, glob, upward):
                # As a condition, its text is not printed: a clone's settings could name any private file.
                is_foreign = holder != config and not is_within(document.real, start.project.root)
                yield whole(document, "from outside the project, by its settings" if is_foreign else None)


def _matching(start: Start, glob: str, folders: list[str]) -> Iterator[Document]:
    if "://" in glob or not glob.isprintable():
        return
    if glob.startswith(("/", "~/")):
        folder, _, name = joined(start.project.home, glob.removeprefix("~/")).rpartition("/")
        yield from start.matching(folder or "/", name)
        return
    for folder in folders:
        for each in expanded(glob):
            path = joined(folder, each)
            yield from start.matching(folder, relative(path, folder)) if "*" in each else start.present(folder, each)


def connect(start: Start, shared: Document) -> Connection | None:
    """The file's comments and layout stay."""
    root = start.project.root
    name, old = relative(shared.path, root), next(iter(start.present(root, *_SETTINGS)), None)
    text = old.text if old and old.text.strip() else "{}\n"
    try:
        top = parse(text)
    except NotJson:
        return None
    listed = top.member("instructions")
    if (old and old.problem) or not isinstance(top.value, dict) or (listed and not isinstance(listed.value, list)):
        return None
    text = appended(text, listed, None, name) if listed else appended(text, top, "instructions", [name])
    return Connection(old.path if old else joined(root, _SETTINGS[0]), text, True)


HARNESS = Harness(
    "opencode",
    "OpenCode",
    load,
    skills=_SKILLS,
    prompts=tuple(f".opencode/{kind}/**/*.md" for kind in ("agents", "agent", "commands", "command")),
    settings=(("mcp", _SETTINGS[0]),),
    nested=(AGENTS_MD, CLAUDE_MD, ".opencode"),
    marks=(*_SETTINGS, ".opencode/*"),
    connect=connect,
    personal=lambda project: (
        f"{project.folder_from('XDG_CONFIG_HOME', '.config')}/opencode/{AGENTS_MD}",
        f"{project.home}/.claude/{CLAUDE_MD}",
    ),
)
