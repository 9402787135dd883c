import re
from collections.abc import Iterator

from memtend_engine.harnesses.loading import head_only, number_setting, setting, whole
from memtend_engine.harnesses.names import SHARED_SKILLS
from memtend_engine.model import Document, StoreKind, joined
from memtend_engine.model.harness import Harness, Start, UserStore
from memtend_engine.model.load import Loaded

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_PROJECT_BYTES = 32_768


def load(start: Start) -> Iterator[Loaded]:
    home = start.project.folder_from("CODEX_HOME", ".codex")
    config = f"{home}/config.toml"
    room = start.limit("codex.bytes", number_setting(start, config, "project_doc_max_bytes", _PROJECT_BYTES))
    fallbacks = setting(start, config, "project_doc_fallback_filenames", r"\[([^\]]*)") or ""
    names = (*_NAMES, *re.findall(r"""["']([^"'/]+)["']""", fallbacks))
    yield from map(whole, _filled(start, home, _NAMES)[:1])
    for folder in start.folders_down():
        documents = _filled(start, folder, names)
        for document in documents[:1]:
            yield head_only(document, room)
            room = max(0, room - document.size)
        yield from (whole(other, f"never: {documents[0].file_name} takes its place") for other in documents[1:])
    if summary := start.files.read(f"{home}/memories/memory_summary.md"):
        is_on = setting(start, config, "memories", "(true)")
        yield whole(summary, None if is_on else "never: the memories feature is off")


def _filled(start: Start, folder: str, names: tuple[str, ...]) -> list[Document]:
    documents = (start.files.read(joined(folder, name)) for name in names)
    return [document for document in documents if document and (document.problem or document.text.strip())]


HARNESS = Harness(
    "codex",
    "Codex",
    load,
    instructions=("AGENTS.md", "AGENTS.override.md"),
    skills=(SHARED_SKILLS, ".codex/skills"),
    user_stores=(UserStore("CODEX_HOME", ".codex", "memories", StoreKind.NOTES, read_only=True),),
    settings=(("mcp", "~/.codex/config.toml"),),
    nested=(*_NAMES, ".agents", ".codex"),
)
