from collections.abc import Iterator
from functools import partial

from memtend_engine.matching.scores import in_series
from memtend_engine.model import Edits, Finding, Intent, Rule, Severity, Snapshot, joined, path_from
from memtend_engine.store.entries import Pointer, indexed, pointers
from memtend_engine.store.index_edits import remove_links
from memtend_engine.store.memory_edits import create_memory
from memtend_engine.text.index import LineKind
from memtend_engine.text.lines import join_like
from memtend_engine.text.links import quote_target, unquote_target
from memtend_engine.text.words import fold

_NEAR = 88


def check(snapshot: Snapshot) -> Iterator[Finding]:
    # A [[link]] in passing may be a wish, and a bare file name may mean a file of the project.
    dead = [
        pointer
        for pointer in pointers(snapshot)
        if pointer.target is None
        and (pointer.link.kind == "markdown" or pointer.is_own_entry)
        and pointer.line.text[pointer.link.start] == "["
    ]
    unlisted: dict[str, dict[str, str]] = {}
    for pointer in dead:
        if pointer.index_path not in unlisted:
            store = snapshot.documents[pointer.index_path].store
            memories = (m for m in snapshot.memories(store) if m.path not in indexed(snapshot))
            unlisted[pointer.index_path] = {memory.path: fold(memory.stem) for memory in memories}
        target = pointer.link.target
        meant = _meant(target, unlisted[pointer.index_path])
        hint = f"; {path_from(pointer.index_path.rpartition('/')[0], meant)} looks like it" if meant else ""
        yield Finding(
            pointer.index_path,
            pointer.number,
            target,
            f"{target} does not exist{hint}",
            tuple(_fixes(pointer, meant)),
            cause=None if meant else "links to files that do not exist",
            weight=pointer.line.priority.stars if pointer.line.priority else 0,
        )


def _meant(target: str, unlisted: dict[str, str]) -> str | None:
    if not unlisted:
        return None
    from rapidfuzz import fuzz, process

    stem = fold(unquote_target(target).rpartition("/")[2].removesuffix(".md"))
    match = process.extractOne(stem, unlisted, scorer=fuzz.ratio, score_cutoff=_NEAR)
    return match[2] if match and (match[0] == stem or not in_series(match[0], stem)) else None


def _fixes(pointer: Pointer, meant: str | None) -> Iterator[Intent]:
    index, target = pointer.index_path, pointer.link.target
    if meant and pointer.link.kind == "markdown":
        edit = partial(_repoint, index_path=index, target=target, path=meant)
        yield Intent(f"Point the link at {meant.rpartition('/')[2]}", edit)
    whole_line = pointer.line.kind is LineKind.ENTRY and len(pointer.line.links) == 1
    yield Intent(
        f"Remove the line for {target}" if whole_line else f"Unlink {target}, keeping its text",
        partial(remove_links, index_path=index, unwanted=lambda link: link.target == target),
    )
    if whole_line and pointer.line.hook and target.endswith(".md") and "/" not in target.removeprefix("./"):
        yield Intent(f"Write {target} from the hook", partial(_write, pointer=pointer))


def _repoint(edits: Edits, index_path: str, target: str, path: str) -> None:
    index = edits.document(index_path)
    new, lines = quote_target(path_from(index.folder, path)), list(index.lines)
    for n, line in enumerate(index.index_lines):
        for link in reversed(line.links):
            if link.target == target:
                lines[n] = lines[n][: link.target_start] + new + lines[n][link.target_end :]
    edits.write(index_path, join_like(index.text, lines))


def _write(edits: Edits, pointer: Pointer) -> None:
    index, line = edits.document(pointer.index_path), pointer.line
    stem = unquote_target(pointer.link.target).removeprefix("./").removesuffix(".md")
    kind = next((kind for kind in ("user", "feedback", "project") if stem.startswith(kind)), "reference")
    path = create_memory(edits, index.store, line.title, line.hook, kind, stem=stem, indexed=False)
    if path != joined(index.folder, f"{stem}.md"):
        _repoint(edits, index.path, pointer.link.target, path)


RULE = Rule(
    "index-dead-link",
    Severity.ERROR,
    harm=70,
    summary="An index link leads to no file",
    why="The agent trusts the hook, goes to read the rest, and finds nothing.",
    check=check,
)
