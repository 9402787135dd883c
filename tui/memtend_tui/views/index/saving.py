"""Saving a draft. It writes at once, unless there is something that the user must know first."""

from collections.abc import Callable

from memtend_engine.features.links import new_duplicate
from memtend_engine.model import Document, Draft, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.store import ChangedOutside, hook_refresh, saving, saving_new
from memtend_engine.text import merge_text, shorten
from memtend_tui.session.session import Session


def draft_document(snapshot: Snapshot, draft: Draft) -> Document:
    """The draft as the file that it would become."""
    return (snapshot.find(draft.path) or snapshot.new_document(draft.path, b"")).with_text(draft.text)


async def save_draft(shell: Session, draft: Draft, saved: Callable[[str], None]) -> None:
    """`saved` gets the text now on disk."""
    before, typed = shell.snapshot.find(draft.path), draft_document(shell.snapshot, draft)
    if before and before.unmasked == draft.text:
        saved(draft.text)
        return
    if not await _despite_duplicate(shell, before, typed):
        return
    if before is None:
        gone = f"{typed.file_name} was deleted or moved after you opened it. Esc keeps your draft and writes nothing."
        if draft.opened is not None and not await shell.confirm("Gone from disk", gone, "Write it again"):
            return
        intent = saving_new(draft.path, draft.text, typed.role, typed.store)
    else:
        intent = saving(draft.path, draft.opened or "", draft.text)
    try:
        done = await shell.carry_out(intent, review=False, typed_by_user=True)
    except ChangedOutside:
        done = await _reconcile(shell, draft)
    if done:
        after = shell.snapshot.require(draft.path)
        saved(after.unmasked)
        if before and (offer := hook_refresh(shell.report.snapshot, before, after)):
            await shell.review(offer)


async def _despite_duplicate(shell: Session, before: Document | None, typed: Document) -> bool:
    match = new_duplicate(shell.report.snapshot, before, typed)
    if match is None:
        return True
    name = match.path.rpartition("/")[2]
    choices = [(f"Update {name} instead\tthis draft is kept", "update"), ("Save it all the same", "save")]
    answer = await shell.choose("Already written down?", choices, f"{name} says: {shorten(match.text, 200)}")
    if answer == "update":
        await shell.edit(match.path, match.line)
    return answer == "save"


async def _reconcile(shell: Session, draft: Draft) -> bool:
    """The file changed under the draft. Each way on ends in a diff against what is there now."""
    await shell.catch_up()
    current = shell.snapshot.require(draft.path)
    choices: list[tuple[str, Intent]] = []
    if merge_text(draft.opened or "", draft.text, current.unmasked) is not None:
        choices.append(
            ("Keep both\tthe edits do not overlap", saving(draft.path, draft.opened or "", draft.text, merge=True))
        )
    choices.append(
        ("Replace it with mine\ttheirs stays in the history", saving(draft.path, current.unmasked, draft.text))
    )
    message = f"Something else has written to {current.file_name}. Esc keeps your draft and writes nothing."
    intent = await shell.choose("Changed on disk", choices, message)
    return intent is not None and await shell.carry_out(intent, review=True, typed_by_user=True)
