import json
from collections.abc import Iterator
from typing import Any

from memtend_engine.harnesses.imports import unexpanded
from memtend_engine.harnesses.loading import ONCE_TRUSTED, UNTRUSTED, displaced, head_only, whole, without_middle
from memtend_engine.harnesses.names import AGENTS_MD, AGENTS_OVERRIDE, SHARED_SKILLS, SKILL_MD
from memtend_engine.harnesses.settings_files import dig, file_names, last_set, toml_settings
from memtend_engine.harnesses.skills import SkillReader, skill_name, skills_in
from memtend_engine.model import Document, StoreKind, joined
from memtend_engine.model.harness import Connection, Harness, Start, UserStore
from memtend_engine.model.load import Loaded, LoadStep

_NAMES = (AGENTS_OVERRIDE, AGENTS_MD)
_SKILLS = (SHARED_SKILLS, ".codex/skills")
_SETTINGS, _FALLBACKS = ".codex/config.toml", "project_doc_fallback_filenames"
_PROJECT_BYTES, _SUMMARY_BYTES = 32_768, 10_000


def _name_and_place(skill: Document) -> str:
    return f"{skill_name(skill)}: {skill.folder.rpartition('/')[2]}/{SKILL_MD}"


_READER = SkillReader(needs=("description",), accepts_mark=False, listing=_name_and_place, is_strict=True)


def load(start: Start) -> Iterator[LoadStep]:
    home = start.project.folder_from("CODEX_HOME", ".codex")
    user = toml_settings(start, f"{home}/config.toml")
    folders = _folders(start, user)
    places = (start.folder, start.project.root, start.project.main_root)
    trust = next(filter(None, (dig(user, "projects", place, "trust_level") for place in places)), None)
    own = [joined(folder, _SETTINGS) for folder in folders]
    paths = [f"{home}/config.toml", *(own if trust == "trusted" else ())]
    layers = [toml_settings(start, path) for path in paths]

    yield from _developer_instructions(start, paths)
    yield from _summary(start, home, layers)
    for skills in (
        skills_in(start, folders, _SKILLS, grouped=True),
        skills_in(start, [start.project.home], [SHARED_SKILLS, f"{home}/skills"], grouped=True),
    ):
        yield from _READER.load(sorted(skills, key=skill_name))
    yield from map(whole, [document for document in start.present(home, *_NAMES) if _is_filled(document)][:1])
    if trust == "untrusted":
        yield from (whole(document, UNTRUSTED) for folder in folders for document in start.present(folder, *_NAMES))
        return
    waiting = [] if trust else [toml_settings(start, path) for path in own]
    yield from unexpanded(start, list(_project_files(start, folders, layers, waiting)))


def _folders(start: Start, user: dict[str, Any]) -> list[str]:
    """From the nearest folder that has one of the user's root markers, down to the working folder."""
    if "project_root_markers" not in user:
        return start.folders_down()
    folders, markers = start.folders_down(from_root=False), file_names(user["project_root_markers"])
    tops = [n for n, folder in enumerate(folders) if any(start.files.glob(folder, marker) for marker in markers)]
    return folders[tops[-1] if tops else -1 :]


def _project_files(
    start: Start, folders: list[str], layers: list[dict[str, Any]], waiting: list[dict[str, Any]]
) -> Iterator[Loaded]:
    """`waiting` are the project's settings that would apply if it were trusted."""
    most = last_set(layers, "project_doc_max_bytes")
    room = start.limit("codex.bytes", max(0, most) if isinstance(most, int) else _PROJECT_BYTES)
    names = dict.fromkeys([*_NAMES, *file_names(last_set(layers, _FALLBACKS))])
    note = f"the limit in {_SETTINGS} counts only {ONCE_TRUSTED}" if last_set(waiting, "project_doc_max_bytes") else ""
    for folder in folders:
        documents = start.present(folder, *names)
        if not documents:
            later = start.present(folder, *file_names(last_set(waiting, _FALLBACKS)))
            yield from (whole(document, ONCE_TRUSTED) for document in later[:1])
            continue
        if _is_filled(documents[0]):
            loaded = head_only(documents[0], room)
            yield loaded._replace(note=loaded.note or note)
            room = max(0, room - documents[0].size)
        yield from displaced(documents[1:], documents[0])


def _is_filled(document: Document) -> bool:
    return bool(document.problem or document.text.strip())


def _developer_instructions(start: Start, paths: list[str]) -> Iterator[Loaded]:
    for path in reversed(paths):
        text = toml_settings(start, path).get("developer_instructions")
        if isinstance(text, str) and (document := start.files.read(path)):
            yield Loaded(document, text, len(text), "characters", note="developer_instructions", is_excerpt=True)
            return


def _summary(start: Start, home: str, layers: list[dict[str, Any]]) -> Iterator[Loaded]:
    for summary in start.present(home, "memories/memory_summary.md"):
        if (
            last_set(layers, "features", "memories") is not True
            or last_set(layers, "memories", "use_memories") is False
        ):
            yield whole(summary, "never: memories are switched off")
            continue
        raw, room = summary.text.strip().encode(), start.limit("codex.summary-bytes", _SUMMARY_BYTES)
        loaded = Loaded(summary, raw.decode(), len(raw), limit=room)
        if len(raw) > room:
            head, tail = (len(part.decode(errors="ignore")) for part in (raw[: room // 2], raw[len(raw) - room // 2 :]))
            loaded = without_middle(loaded, head, len(loaded.text) - tail)._replace(lost=len(raw) - room)
        yield loaded


def connect(start: Start, shared: Document) -> Connection | None:
    root = start.project.root
    path = joined(root, _SETTINGS)
    old, values = start.files.read(path), toml_settings(start, path)
    if shared.folder != root or start.present(root, *_NAMES) or _FALLBACKS in values or (old and old.problem):
        return None
    # The project's list replaces the user's, whose names should keep working. A key must come before every table.
    user = toml_settings(start, start.project.folder_from("CODEX_HOME", ".codex") + "/config.toml")
    names = dict.fromkeys([shared.file_name, *file_names(user.get(_FALLBACKS))])
    text = old.text if old else ""
    directive = text.partition("\n")[0] + "\n" if text.startswith("#:schema") else ""
    return Connection(path, f"{directive}{_FALLBACKS} = {json.dumps([*names])}\n{text[len(directive) :]}", True)


HARNESS = Harness(
    "codex",
    "Codex",
    load,
    instructions=(AGENTS_MD, AGENTS_OVERRIDE),
    skills=_SKILLS,
    user_stores=(UserStore("CODEX_HOME", ".codex", "memories", StoreKind.NOTES, read_only=True),),
    settings=(("mcp", "~/.codex/config.toml"),),
    nested=(*_NAMES, ".agents", ".codex"),
    marks=(".codex/*", AGENTS_OVERRIDE),
    mistakes=(
        *((name, AGENTS_MD) for name in ("AGENT.md", ".agents.md", "CODEX.md", ".codex/AGENTS.md")),
        (f"{SHARED_SKILLS}/*.md", f"{SHARED_SKILLS}/*/{SKILL_MD}"),
    ),
    connect=connect,
    personal=lambda project: tuple(joined(project.folder_from("CODEX_HOME", ".codex"), n) for n in _NAMES[::-1]),
)
