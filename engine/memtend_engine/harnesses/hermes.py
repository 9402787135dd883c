from collections.abc import Iterator

from memtend_engine.harnesses.loading import displaced, head_and_tail, whole, with_files_in
from memtend_engine.harnesses.names import AGENTS_MD, AGENTS_OVERRIDE, CLAUDE_MD
from memtend_engine.harnesses.settings_files import number_setting
from memtend_engine.harnesses.skills import SkillReader, skills_in
from memtend_engine.model import Document, StoreKind
from memtend_engine.model.harness import Harness, Start, UserStore
from memtend_engine.model.load import Loaded

_DELIMITER = "\n§\n"
_LIMITS = (("MEMORY.md", "memory", 2_200), ("USER.md", "user", 1_375))
_OWN_NAMES, _SHARED_NAMES = (".hermes.md", "HERMES.md"), (AGENTS_OVERRIDE, AGENTS_MD)
_LEAST_CHARACTERS, _SUBFOLDER_CHARACTERS = 20_000, 32_000
_HEAD_SHARE, _TAIL_SHARE = 0.7, 0.2


def load(start: Start) -> Iterator[Loaded]:
    opened = [store.path for store in start.stores if store.harness == "hermes"]
    usual = start.project.folder_from("HERMES_HOME", ".hermes") + "/memories"
    folder = start.folder if start.folder in opened else next(iter(opened), usual)
    home = folder.rpartition("/")[0]
    if soul := start.files.read(f"{home}/SOUL.md"):
        yield whole(soul)
    for name, key, default in _LIMITS:
        if document := start.files.read(f"{folder}/{name}"):
            configured = number_setting(start, f"{home}/config.yaml", f"{key}_char_limit", default)
            limit = start.limit(f"hermes.{key}-characters", configured)
            text = _DELIMITER.join(filter(None, map(str.strip, document.text.split(_DELIMITER))))
            note = "it still loads, but Hermes refuses to add to it" if len(text) > limit else ""
            yield Loaded(document, text, len(text), "characters", limit, note=note)
    yield from SkillReader(needs=()).load(skills_in(start, [home], ["skills"], grouped=True))
    yield from _project_files(start, f"{home}/config.yaml")


def _project_files(start: Start, config: str) -> Iterator[Loaded]:
    """Of its own file, AGENTS.md, CLAUDE.md and Cursor's rules, only the first kind that the project has."""
    folders = start.folders_down()
    kinds = [
        [document for folder in reversed(folders) for document in start.present(folder, *_OWN_NAMES)][:1],
        [document for folder in folders for document in start.present(folder, *_SHARED_NAMES)[:1]],
        start.present(start.folder, CLAUDE_MD),
        start.present(start.folder, ".cursorrules") + start.matching(f"{start.folder}/.cursor/rules", "*.mdc"),
    ]
    chosen, *others = [kind for kind in kinds if kind] or [[]]
    room = start.limit("hermes.file-characters", number_setting(start, config, "context_file_max_chars", 0))
    yield from (_fitted(document, room) for document in chosen)
    yield from (step for kind in others for step in displaced(kind, chosen[0]))
    names = (*_OWN_NAMES, *_SHARED_NAMES, CLAUDE_MD)
    for folder in dict.fromkeys(folder for name in names for folder in start.folders_below(name)):
        for document in start.present(folder, *names)[:1]:
            loaded = head_and_tail(document, _SUBFOLDER_CHARACTERS, _HEAD_SHARE, _TAIL_SHARE)
            yield loaded._replace(when=with_files_in(start, folder))


def _fitted(document: Document, room: int) -> Loaded:
    """Unless it is set, the room depends on the model, which we do not know."""
    if room:
        return head_and_tail(document, room, _HEAD_SHARE, _TAIL_SHARE)
    if len(document.text) <= _LEAST_CHARACTERS:
        return whole(document)
    return whole(document)._replace(note=f"a model with a small context gets only {_LEAST_CHARACTERS:,} characters")


HARNESS = Harness(
    "hermes",
    "Hermes",
    load,
    instructions=_OWN_NAMES,
    nested=(*_OWN_NAMES, *_SHARED_NAMES, CLAUDE_MD),
    user_stores=(
        UserStore("HERMES_HOME", ".hermes", "memories", StoreKind.NOTES),
        UserStore("HERMES_HOME", ".hermes", "profiles/*/memories", StoreKind.NOTES),
    ),
)
