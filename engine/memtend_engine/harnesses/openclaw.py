from collections.abc import Iterator

from memtend_engine.harnesses.loading import head_and_tail, whole
from memtend_engine.harnesses.names import AGENTS_MD, SHARED_SKILLS
from memtend_engine.harnesses.settings_files import number_setting, settings
from memtend_engine.harnesses.skills import SkillReader, skills_in
from memtend_engine.model import Document, joined
from memtend_engine.model.harness import Harness, Start
from memtend_engine.model.load import Loaded

_FILES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md")
_FORMER_FILES = ("TOOLS.md", "HEARTBEAT.md")
_FILE_CHARACTERS, _TOTAL_CHARACTERS, _USER_CHARACTERS = 20_000, 60_000, 4_000
_SHARES, _AGENTS_SHARES = (0.75, 0.25), (0.45, 0.15)
_LEAST_ROOM = 64
_SKILLS = ("skills", SHARED_SKILLS)
_DAYS_EXCERPTED = 2


def _state_folder(start: Start) -> str:
    profile = start.project.environment.get("OPENCLAW_PROFILE") or "default"
    usual = ".openclaw" if profile == "default" else f".openclaw-{profile}"
    return start.project.folder_from("OPENCLAW_STATE_DIR", usual)


def _config(start: Start) -> str:
    return f"{_state_folder(start)}/openclaw.json"


def _named_workspaces(start: Start) -> list[str]:
    """The default one first, then each that the settings give an agent."""
    named = settings(start, _config(start), "workspace", r"""["']([^"'\n]+)""")
    first = start.project.folder_from("OPENCLAW_WORKSPACE_DIR", next(iter(named), f"{_state_folder(start)}/workspace"))
    return [first, *(joined(start.project.home, folder.removeprefix("~/")) for folder in named)]


def workspaces(start: Start) -> list[str]:
    """Also those that other agents and profiles get by default."""
    named, glob = _named_workspaces(start), start.files.glob
    agents = [path.rpartition("/")[0] for path in glob(named[0], "*/SOUL.md")]
    return [
        *named,
        *agents,
        *glob(_state_folder(start), "workspace*"),
        *glob(start.project.home, ".openclaw*/workspace*"),
    ]


def load(start: Start) -> Iterator[Loaded]:
    read, config = start.files.read, _config(start)
    marked = (f for f in reversed(start.folders_down()) if read(f"{f}/SOUL.md") or read(f"{f}/IDENTITY.md"))
    folder = next(marked, None) or _named_workspaces(start)[0]
    each = start.limit("openclaw.file-characters", number_setting(start, config, "bootstrapMaxChars", _FILE_CHARACTERS))
    user = start.limit("openclaw.user-characters", min(each, _USER_CHARACTERS))
    total = number_setting(start, config, "bootstrapTotalMaxChars", _TOTAL_CHARACTERS)
    room = start.limit("openclaw.total-characters", total)
    for name in _FILES:
        if document := read(joined(folder, name)):
            loaded = _fitted(document, min(room, user if name == "USER.md" else each) if room >= _LEAST_ROOM else 0)
            room -= min(loaded.size, loaded.limit or 0)
            yield loaded._replace(note="private sessions only") if name == "MEMORY.md" else loaded
    for document in filter(None, (read(joined(folder, name)) for name in _FORMER_FILES)):
        yield whole(document, "only in older releases")
    for path in start.files.glob(f"{folder}/memory", "[0-9][0-9][0-9][0-9]-*.md")[-_DAYS_EXCERPTED:]:
        if document := read(path):
            yield whole(document, "in part, on its day and the next")
    personal = [f"{_state_folder(start)}/skills", joined(start.project.home, SHARED_SKILLS)]
    if start.present(folder, *_FILES):
        yield from SkillReader(needs=("description",)).load_by_name(
            skills_in(start, [folder], [*personal, *_SKILLS[::-1]])
        )


def _fitted(document: Document, room: int) -> Loaded:
    if document.file_name != AGENTS_MD:
        return head_and_tail(document, room, *_SHARES)
    loaded = head_and_tail(document, room, *_AGENTS_SHARES)
    digest = "up to 35% of the room holds a digest of its headings and rules, which is not shown here"
    return loaded._replace(note=digest) if loaded.cut and room else loaded


HARNESS = Harness(
    "openclaw",
    "OpenClaw",
    load,
    instructions=("SOUL.md", "IDENTITY.md", "USER.md"),
    skills=_SKILLS,
    workspaces=workspaces,
)
