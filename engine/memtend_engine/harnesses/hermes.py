from collections.abc import Iterator

from memtend_engine.harnesses.loading import number_setting, whole
from memtend_engine.model import StoreKind
from memtend_engine.model.harness import Harness, Start, UserStore
from memtend_engine.model.load import Loaded

_DELIMITER = "\n§\n"
_LIMITS = (("MEMORY.md", "memory", 2_200), ("USER.md", "user", 1_375))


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


HARNESS = Harness(
    "hermes",
    "Hermes",
    load,
    user_stores=(
        UserStore("HERMES_HOME", ".hermes", "memories", StoreKind.NOTES),
        UserStore("HERMES_HOME", ".hermes", "profiles/*/memories", StoreKind.NOTES),
    ),
)
