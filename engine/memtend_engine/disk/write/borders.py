"""Where we may write, and whether a plan would bring in text from beyond there."""

import os
from collections.abc import Iterator, Sequence

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Snapshot, is_within
from memtend_engine.plans import Change, Plan
from memtend_engine.text.encoding import NotText, decode
from memtend_engine.text.sentences import first_sentence

_NOT_A_LETTER = lazy_pattern(r"[\W_]+")
# So many letters in a row are a copy rather than a coincidence. A file's opening words count even if they are fewer.
_RUN, _SHORTEST_OPENING, _STEP = 32, 6, 8


def open_folders(snapshot: Snapshot, plan: Plan) -> list[str]:
    """The project, its own auto memory, and what the user named, with symlinks resolved.

    A store inside the project adds nothing, since its folder may be a link that came with a clone.
    """
    project = snapshot.project
    elsewhere = (
        store.path
        for store in snapshot.stores
        if not is_within(store.path, project.root) and (store.harness or is_within(project.focus or "", store.path))
    )
    return [os.path.realpath(path) for path in (project.root, *snapshot.searched[:1], *elsewhere, *plan.opens)]


def is_open(path: str, folders: Sequence[str]) -> bool:
    return any(is_within(path, folder) for folder in folders)


def copied_in(snapshot: Snapshot, change: Change, folders: Sequence[str]) -> Iterator[Document]:
    """The files beyond a symlink whose words `change` adds, where no file of the project has those words already."""
    outside = [document for document in _behind_links(snapshot) if not is_open(document.real, folders)]
    if not outside or change.after is None or change.link:
        return
    had = set(_lines(change.before))
    added = [_letters(line) for line in _lines(change.after) if line not in had]
    runs = {line[at : at + _RUN] for line in added for at in range(0, len(line) - _RUN + 1, _STEP)}
    own = [d for d in snapshot.documents.values() if d.real == d.path or is_open(d.real, folders)]
    for document in outside:
        taken = [run for run in runs if run in _all_letters(document)]
        taken += [opening for opening in _openings(document) if any(opening in line for line in added)]
        if any(all(run not in _all_letters(other) for other in own) for run in taken):
            yield document


@remembered
def _behind_links(snapshot: Snapshot) -> list[Document]:
    return [d for d in snapshot.documents.values() if d.real != d.path and not d.store.is_inherited]


@remembered
def _all_letters(document: Document) -> str:
    return _letters(document.text)


@remembered
def _openings(document: Document) -> list[str]:
    """What an index line or a description would be made from. The file's name is the project's own."""
    openings = (_letters(text)[:_RUN] for text in (document.description, first_sentence(document.body)))
    return [text for text in openings if len(text) >= _SHORTEST_OPENING and text not in _letters(document.path)]


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.casefold())


def _lines(raw: bytes | None) -> list[str]:
    try:
        return decode(raw or b"").split("\n")
    except NotText:
        return []
