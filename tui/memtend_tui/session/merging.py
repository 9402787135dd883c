"""The steps of a merge that any view can start: the new description and hook, the text, and the review."""

from collections.abc import Sequence

from memtend_engine.features.overlaps import EditedMerge, Merge, summary_of
from memtend_engine.model import Role, Snapshot
from memtend_tui.dialogs.ask import EditText
from memtend_tui.dialogs.summaries import AskSummary
from memtend_tui.jobs import in_thread
from memtend_tui.session.external_editor import edited_outside
from memtend_tui.session.session import Session

_NEXT_STEPS = (
    ("Review the merge", "review"),
    ("Edit the merged text", "edit"),
    ("Edit it in $EDITOR", "outside"),
    ("Change the description or summary", "summary"),
)


async def merge_memories(shell: Session, keep: str, others: Sequence[str]) -> bool:
    """The whole of it, for a view with no merge screen of its own. Returns whether the merge was written."""
    snapshot = shell.snapshot
    merge = await with_summary(shell, snapshot, Merge(keep, tuple(others)))
    while merge:
        step = await shell.choose(merge.intent.title, _NEXT_STEPS)
        if step == "summary":
            merge = await with_summary(shell, snapshot, merge) or merge
        elif step in ("edit", "outside"):
            merge = await with_edit(shell, snapshot, merge, outside=step == "outside") or merge
        elif step and await shell.review(merge.intent):
            return True
        elif not step and await may_discard(shell, merge, "Nothing is merged, and your edit is not kept."):
            break
    return False


async def may_discard(shell: Session, merge: Merge, consequence: str) -> bool:
    message = f"You have edited the merged text by hand. {consequence}"
    return not merge.draft or await shell.confirm("Discard your edit?", message, "Discard it")


async def with_summary(shell: Session, snapshot: Snapshot, merge: Merge) -> Merge | None:
    """Ask for the description and the hook, so that no lesson drops out of the index. None if the user cancels."""
    keep = snapshot.require(merge.keep)
    text = merge.draft.text if merge.draft else await in_thread(merge.text, snapshot)
    old = [summary_of(snapshot, path) for path in (merge.keep, *merge.others)]
    if not any(summary.description or summary.hook for summary in old):
        return merge
    is_listed = keep.role is Role.MEMORY and any(summary.hook for summary in old)
    hook = (merge.hook or old[0].hook) if is_listed else None
    answer = await shell.ask(AskSummary(old, merge.description or keep.with_text(text).description, hook))
    if answer is None:
        return None
    description = "" if answer.description == keep.with_text(text).description else answer.description
    return merge._replace(description=description, hook="" if answer.hook == old[0].hook else answer.hook)


async def with_edit(shell: Session, snapshot: Snapshot, merge: Merge, *, outside: bool = False) -> Merge | None:
    """Hand the merged text to the editor, or to $EDITOR. None if the user cancels."""
    keep = snapshot.require(merge.keep)
    opened = await in_thread(merge.text, snapshot)
    start = keep.with_text(merge.described(merge.draft.text if merge.draft else opened))
    if outside:
        text: str | None = edited_outside(shell, keep.file_name, start.text, start.body_line)
    else:
        text = await shell.ask(EditText(f"{keep.file_name}, merged", start.text, start))
    if text is None or text == start.text:
        return None if text is None else merge
    # The description is in the text now, where the user may have changed it again.
    return merge._replace(draft=EditedMerge(merge.draft.opened if merge.draft else opened, text), description="")
