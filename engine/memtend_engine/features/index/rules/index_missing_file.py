import re
from collections.abc import Iterator

from memtend_engine.findings import Finding, Need, Rule, Severity, Tag
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Snapshot
from memtend_engine.model.evidence import MissingFiles
from memtend_engine.reading.origin import is_own_text
from memtend_engine.reading.status import retired_lines
from memtend_engine.store.index_entries import Pointer, pointers, unlinked_names
from memtend_engine.store.repairs import is_ignored, namesakes, removal_of, told
from memtend_engine.text.index import LineKind

# Names in capitals, such as CLAUDE.md, are kinds of file; the rest are patterns and examples.
_NO_ONE_FILE = lazy_pattern(r"^[^a-z]*\.md$|YYYY|NNN|XXX|^[._-]|[_-]\.md$|^(?:foo|name|file|example|x)\.md$")
_EXAMPLES = r"(?i)\((?:(?:e\.g\.|for example|such as)[^()]*|[^()]*(?:\betc\.?|…|\.\.\.))\)"


def check(snapshot: Snapshot) -> Iterator[Finding]:
    if not snapshot.evidence(MissingFiles):
        return
    bare = [p for p in pointers(snapshot) if p.link.kind == "markdown" and p.line.text[p.link.start] != "["]
    for pointer in (*bare, *unlinked_names(snapshot)):
        index, link = snapshot.documents[pointer.index_path], pointer.link
        if pointer.target or not _names_a_memory(pointer) or namesakes(snapshot, link):
            continue
        if (
            is_ignored(snapshot, index, link)
            or pointer.number in retired_lines(index)
            or not is_own_text(snapshot, index)
        ):
            continue
        removal = removal_of(snapshot, index, link)
        yield Finding(
            index.path,
            pointer.number,
            link.target,
            f"names {link.target}, which {'is gone' if removal else 'does not exist'}",
            about=link.target,
            cause="The index names files that do not exist",
            proof=(told(snapshot, removal) if removal else "No file in the store or the project has that name.",),
        )


def _names_a_memory(pointer: Pointer) -> bool:
    """A path into the project is for the rules on stale paths, and a hook may speak of any file anywhere."""
    text, link = pointer.line.text, pointer.link
    if "/" in link.target.removeprefix("./") or _NO_ONE_FILE.search(link.target):
        return False
    if any(aside.start() <= link.start < aside.end() for aside in re.finditer(_EXAMPLES, text)):
        return False
    is_in_hook = pointer.line.kind is LineKind.WRAPPED or (pointer.line.entries and not pointer.is_own_entry)
    return not is_in_hook and text[link.start - 1 : link.start] not in ("*", ">", "}", "\\")


RULE = Rule(
    "index-missing-file",
    Severity.NOTE,
    harm=55,
    summary="The index names a file that does not exist, without linking to it",
    why="The agent follows a file name as it would a link, and finds nothing.",
    check=check,
    needs=(Need.MISSING_FILES,),
    tags=Tag.SLOW,
)
