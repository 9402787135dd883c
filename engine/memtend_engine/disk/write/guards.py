"""What may not be written, or only on an explicit choice. Every plan passes here before it is applied."""

import os
from collections.abc import Iterator, Sequence

from memtend_engine.disk.write.files import target_of
from memtend_engine.instructions.ownership import changed_regions, framework_lines
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Snapshot, is_within
from memtend_engine.plans import Change, Plan
from memtend_engine.plans.plan import Guard, Objection
from memtend_engine.text.encoding import NotText, decode
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import listed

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
    outside = [d for d in snapshot.behind_links if not d.store.is_inherited and not is_open(d.real, folders)]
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


def objections(snapshot: Snapshot, plan: Plan) -> list[Objection]:
    opened = open_folders(snapshot, plan)
    changes = [change for change in plan.changes if change.path != snapshot.dismissals.path]
    moved = {change.moved_from: change.after for change in changes if change.moved_from}
    return [
        objection
        for change in changes
        for objection in (
            *_against(snapshot, change, opened, change.path in plan.opens),
            *_for_the_framework(snapshot, change, moved.get(change.path, change.after)),
        )
    ]


def _for_the_framework(snapshot: Snapshot, change: Change, after: bytes | None) -> Iterator[Objection]:
    path = change.path
    document = snapshot.find(path)
    if document is None or change.repoints or not framework_lines(snapshot, document):
        return
    try:
        text = decode(after or b"")
    except NotText:
        text = ""
    regions, name = changed_regions(snapshot, document, text), snapshot.project.short(path)
    if regions and regions[-1].is_file:
        message = f"{name} is generated (it says “{regions[-1].name}”), so changes there are overwritten"
        yield Objection(Guard.FRAMEWORK, path, f"{message}. Change its source instead")
    elif regions:
        parts = listed([f"“{region.name}”" for region in regions])
        message = f"{parts} in {name} {'are' if regions[1:] else 'is'} framework-owned"
        yield Objection(Guard.FRAMEWORK, path, f"{message}: the tool that generated the text overwrites changes there")


def _against(snapshot: Snapshot, change: Change, opened: list[str], is_named: bool) -> Iterator[Objection]:
    path, target = change.path, target_of(change)
    name = snapshot.project.short(path)
    if ".git" in target.lower().split("/"):
        yield Objection(Guard.FORBIDDEN, path, f"{name} is inside git's own folder")
    elif any(store.read_only and is_within(path, store.path) for store in snapshot.stores):
        yield Objection(Guard.FORBIDDEN, path, f"{name} is generated by its harness, so it is read-only here")
    elif (document := snapshot.documents.get(path)) and document.store.is_inherited and not is_named:
        yield Objection(Guard.FORBIDDEN, path, f"{name} loads in other projects too; `memtend {name}` opens it")
    elif change.before is not None and not change.link and _is_read_only(target):
        yield Objection(Guard.FORBIDDEN, path, f"{name} is read-only")
    elif change.before is None and not change.link and os.path.islink(path) and not os.path.exists(path):
        missing = snapshot.project.short(os.path.realpath(path))
        yield Objection(Guard.FORBIDDEN, path, f"{name} is a symlink to {missing}, which does not exist")
    elif not is_open(target, opened):
        where = "is outside" if target == path else f"leads to {target}, outside"
        yield Objection(Guard.OUTSIDE, path, f"{name} {where} the project and its stores")
    elif source := next(copied_in(snapshot, change, opened), None):
        link = f"{snapshot.project.short(source.path)}, which leads to {source.real}, outside the project"
        yield Objection(Guard.OUTSIDE, path, f"{name} would get text from {link}")


def _is_read_only(path: str) -> bool:
    """Replacing would succeed whatever the file's mode, and root may write anything, so look at both."""
    try:
        return not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK)
    except OSError:
        return False
