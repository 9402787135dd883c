from collections.abc import Iterator
from functools import partial

from memtend_engine.features.index.content_blocks import content_blocks
from memtend_engine.features.index.trim import extract_block, shorten_hooks
from memtend_engine.instructions.index_load import IndexLoad, index_load
from memtend_engine.model import Document, Edits, Finding, Intent, Place, Role, Rule, Severity, Snapshot
from memtend_engine.model.evidence import reads
from memtend_engine.store.age import changed_at
from memtend_engine.store.entries import pointers
from memtend_engine.store.index_edits import reorder
from memtend_engine.store.resolver import resolver
from memtend_engine.text.index import HOOK_LIMIT, IndexLine, LineKind, rank
from memtend_engine.text.lines import join_like
from memtend_engine.text.words import counted, listed

_SHORTEST_HOOK = 60
_LASTING = ("user", "feedback")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for index in snapshot.with_role(Role.INDEX):
        load = index_load(index, snapshot.settings)
        if load.cut is None:
            continue
        own = [p for p in pointers(snapshot) if p.index_path == index.path and p.target in snapshot.documents]
        loaded = {p.target for p in own if p.number < load.cut}
        lost = list(dict.fromkeys(p.target for p in own if p.target and p.target not in loaded))
        names = listed([path.rpartition("/")[2] for path in lost[:4]] + lost[4:])
        what = f"{counted(len(lost), 'memory')} never loaded ({names})" if lost else "its end is never loaded"
        yield Finding(
            index.path,
            load.cut,
            index.file_name,
            f"is {load}: {what}",
            tuple(_fixes(index, load)),
            tuple(Place(path) for path in lost),
            about=" ".join(lost),
        )


def _fixes(index: Document, load: IndexLoad) -> Iterator[Intent]:
    path = index.path
    blanks = sum(line.kind is LineKind.BLANK for line in index.index_lines)
    if load.units <= load.unit_limit and load.lines - blanks // 2 <= load.line_limit:
        yield Intent("Close up blank lines between entries", partial(_close_up, path=path))
    if not load.by_lines:
        yield Intent("Shorten the longest hooks", partial(_shorten_to_fit, path=path))
    if content_blocks(index):
        yield Intent("Move its content into memories", partial(_extract_to_fit, path=path))
    yield Intent("Reorder, so that what matters least is cut", partial(_best_first, path=path))
    if load.by_lines and load.units > load.unit_limit:
        yield Intent("Shorten the longest hooks", partial(_shorten_to_fit, path=path))


def _load(edits: Edits, path: str) -> IndexLoad:
    return index_load(edits.document(path), edits.snapshot.settings)


def _report(edits: Edits, path: str) -> None:
    load = _load(edits, path)
    edits.note(f"The index will be {load}: {'still cut' if load.cut else 'all of it loads'}.")


def _close_up(edits: Edits, path: str) -> None:
    index = edits.document(path)
    lines = index.index_lines
    listy = (LineKind.ENTRY, LineKind.HEADING, LineKind.BLANK, LineKind.WRAPPED)
    kept = [
        line.text
        for n, line in enumerate(lines)
        if line.kind is not LineKind.BLANK
        or not all(other.kind in listy and "|" not in other.text[:1] for other in lines[max(n - 1, 0) : n + 2])
    ]
    edits.write(path, join_like(index.text, kept))
    _report(edits, path)


def _shorten_to_fit(edits: Edits, path: str) -> None:
    load = _load(edits, path)
    hooks = [len(line.hook) for line in edits.document(path).index_lines if len(line.links) == 1]
    excess = load.units - load.unit_limit * 0.95
    limits = range(HOOK_LIMIT * 2, _SHORTEST_HOOK, -10)
    enough = (limit for limit in limits if sum(max(0, length - limit) for length in hooks) >= excess)
    shorten_hooks(edits, path, next(enough, _SHORTEST_HOOK))
    _report(edits, path)


def _extract_to_fit(edits: Edits, path: str) -> None:
    # Standing rules go last: they are the content that most needs to load.
    for block in sorted(content_blocks(edits.document(path)), key=lambda b: (b.is_rules, -len(b.lines))):
        if _load(edits, path).cut:
            extract_block(edits, path, block)
    _report(edits, path)


def _best_first(edits: Edits, path: str) -> None:
    snapshot, index = edits.snapshot, edits.document(path)

    def worth(line: IndexLine) -> tuple[float, ...]:
        memory = snapshot.find(resolver(snapshot).resolve(index, line.links[0]) or "") if line.links else None
        if memory is None:
            return (4, 0, 0, 0)
        lasting = memory.type in _LASTING
        return (rank(line.priority), not lasting, -reads(snapshot, memory.path), -changed_at(snapshot, memory))

    reorder(edits, path, worth)
    edits.note("Under each heading: stars, then user and feedback memories, the most read, the newest.")
    _report(edits, path)


RULE = Rule(
    "index-overflow",
    Severity.ERROR,
    harm=90,
    summary="The index is cut when it is loaded",
    why="Only the first 200 lines or 25,000 characters load, so the agent never learns that the rest exists.",
    check=check,
)
