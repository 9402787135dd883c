from collections.abc import Iterator
from functools import partial

from memtend_engine.errors import Refusal
from memtend_engine.model import Document, Edits, Finding, Intent, Place, Rule, Severity, Snapshot
from memtend_engine.store.entries import Pointer, pointers
from memtend_engine.store.index_edits import own_entries, remove_links
from memtend_engine.store.index_placement import block_end
from memtend_engine.text.lines import replace_lines


def check(snapshot: Snapshot) -> Iterator[Finding]:
    seen: dict[tuple[str, str, str], Pointer] = {}
    for pointer in pointers(snapshot):
        if pointer.target is None or pointer.target not in snapshot.documents:
            continue
        if not pointer.is_own_entry or len(pointer.line.links) > 1:
            continue
        # Lines for different sections of one file are different entries.
        first = seen.setdefault((pointer.index_path, pointer.target, pointer.link.anchor), pointer)
        if first is pointer:
            continue
        index = snapshot.documents[pointer.index_path]
        earlier, later = _whole(index, first.number - 1), _whole(index, pointer.number - 1)
        drop = partial(_drop, index_path=pointer.index_path, path=pointer.target)
        fixes = [Intent("Remove the later line", partial(drop, entry=later), safe=earlier == later)]
        if earlier != later:
            fixes.append(Intent("Remove the earlier line", partial(drop, entry=earlier)))
        yield Finding(
            pointer.index_path,
            pointer.number,
            pointer.link.target,
            f"{pointer.link.target} is already listed at line {first.number}",
            tuple(fixes),
            (Place(pointer.index_path, first.number),),
            cause="lines appear twice" if earlier == later else None,
        )


def _whole(index: Document, n: int) -> list[str]:
    """With what is nested under it: two lines are the same only if that is too."""
    lines = index.index_lines
    return [line.text.strip() for line in lines[n : block_end(lines, n)]]


def _drop(edits: Edits, index_path: str, path: str, entry: list[str]) -> None:
    index = edits.document(index_path)
    positions = own_entries(edits, index, path)
    matching = [n for n in positions if _whole(index, n) == entry]
    if len(positions) < 2 or not matching:
        raise Refusal("That line is no longer repeated")
    n = matching[-1]
    if len(matching) > 1:
        edits.write(index_path, replace_lines(index.text, n + 1, n + len(entry), []))
    else:
        remove_links(edits, index_path, lambda _: True, only=n)


RULE = Rule(
    "index-repeat",
    Severity.WARNING,
    harm=30,
    summary="One memory has two index entries",
    why="Each line costs a place in the part that loads, and two hooks for one file drift apart.",
    check=check,
)
