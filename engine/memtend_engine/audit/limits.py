"""Whether a change would push text past the point where a harness stops loading a file."""

from collections.abc import Iterable

from memtend_engine.instructions.load import index_load, loads
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Settings, Snapshot

_NEVER_CUT = (Role.MEMORY, Role.PAGE)


def pushed_past_limit(before: Snapshot, written: Iterable[Document]) -> str | None:
    """Why these new texts do not fit, as a clause. A file that was cut already may change, if no more of it is lost."""
    grown = [new for new in written if new.role not in _NEVER_CUT and _has_grown(before.documents.get(new.path), new)]
    paths = [
        new.path
        for new in grown
        if _lines_cut(new, before.settings) > _lines_cut(before.documents.get(new.path), before.settings)
    ]
    lost = _lines_lost(before) if any(new.role is not Role.INDEX for new in grown) else {}
    loaded = {path for _, path in lost}
    if others := {new.path: new for new in grown if new.path in loaded or new.role is Role.INSTRUCTIONS}:
        paths += [
            key[1] for key, lines in _lines_lost(before.with_documents(others)).items() if lines > lost.get(key, 0)
        ]
    return f"it would push {before.project.short(paths[0])} past its load limit" if paths else None


def _has_grown(old: Document | None, new: Document) -> bool:
    return old is None or len(new.raw) > len(old.raw) or len(new.lines) > len(old.lines)


def _lines_cut(index: Document | None, settings: Settings) -> int:
    if index is None or index.role is not Role.INDEX:
        return 0
    cut = index_load(index, settings).cut
    return len(index.lines) - cut + 1 if cut else 0


@remembered
def _lines_lost(snapshot: Snapshot) -> dict[tuple[str, str], int]:
    """By harness and path, for each loaded file other than an index."""
    lost: dict[tuple[str, str], int] = {}
    for harness, each in loads(snapshot).items():
        for item in (item for load in each for item in (*load.at_start, *load.later) if not item.is_index):
            lines = item.cut[1] - item.cut[0] + 1 if item.cut else 0
            lost[harness, item.path] = max(lines, lost.get((harness, item.path), 0))
    return lost
