from collections.abc import Iterator

from memtend_engine.harnesses.loading import number_setting, settings, whole
from memtend_engine.harnesses.names import SHARED_SKILLS
from memtend_engine.model import Document, joined
from memtend_engine.model.harness import Harness, Start
from memtend_engine.model.load import Loaded
from memtend_engine.text.lines import line_at
from memtend_engine.text.words import utf16_length

_FILES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "BOOTSTRAP.md", "MEMORY.md")
_FORMER_FILES = ("TOOLS.md", "HEARTBEAT.md")
_FILE_CHARACTERS, _TOTAL_CHARACTERS, _USER_CHARACTERS = 20_000, 60_000, 4_000
_HEAD_SHARE = 0.75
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
            loaded = _head_and_tail(document, min(room, user if name == "USER.md" else each))
            room -= loaded.size - loaded.lost
            yield loaded._replace(note="private sessions only") if name == "MEMORY.md" else loaded
    for document in filter(None, (read(joined(folder, name)) for name in _FORMER_FILES)):
        yield whole(document, "only in older releases")
    for path in start.files.glob(f"{folder}/memory", "[0-9][0-9][0-9][0-9]-*.md")[-_DAYS_EXCERPTED:]:
        if document := read(path):
            yield whole(document, "in part, on its day and the next")


def _head_and_tail(document: Document, room: int) -> Loaded:
    text = document.text.rstrip()
    loaded = Loaded(document, text, utf16_length(text), "characters", room)
    if loaded.size <= room:
        return loaded
    kept = len(text) * room // loaded.size
    head = int(kept * _HEAD_SHARE)
    tail = len(text) - (kept - head)
    cut = (line_at(text, head), line_at(text, tail - 1))
    return loaded._replace(text=f"{text[:head]}\n…\n{text[tail:]}" if room else "", lost=loaded.size - room, cut=cut)


HARNESS = Harness(
    "openclaw",
    "OpenClaw",
    load,
    instructions=("SOUL.md", "IDENTITY.md", "USER.md"),
    skills=("skills", SHARED_SKILLS),
    workspaces=workspaces,
)
