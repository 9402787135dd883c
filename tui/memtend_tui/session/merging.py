"""The steps of a merge that any view can start: the new description and hook, the text, and the review."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend_engine.features.overlaps import EditedMerge, Merge, Summary, summary_of
from memtend_engine.model import Role, Snapshot
from memtend_engine.text import HOOK_LIMIT
from memtend_tui.dialogs import EditText
from memtend_tui.jobs import in_thread
from memtend_tui.session.drafts import edited_outside
from memtend_tui.session.session import Session
from memtend_tui.widgets.box import set_title
from memtend_tui.widgets.field import Field, typable
from memtend_tui.widgets.reader import Hanging, Line, Reader
from memtend_tui.widgets.screens import Dialog, Hints
from memtend_tui.widgets.text import QUIET, line

_UNCHANGED = "leave empty to keep the old one"


class NewSummary(NamedTuple):
    description: str
    hook: str


class AskSummary(Dialog[NewSummary]):
    """`old` begins with the survivor's. Without `hook`, none is asked for."""

    def __init__(self, old: Sequence[Summary], description: str, hook: str | None) -> None:
        super().__init__()
        self.reader = Reader("These are replaced by one description" + (" and one summary" if hook is not None else ""))
        self.reader.show(_old_lines(old))
        self._description = Field(typable(description), placeholder=_UNCHANGED)
        self._hook = Field(typable(hook or ""), placeholder=_UNCHANGED, changed=self._count)
        self._hook.display = hook is not None
        self._first_hook = self._hook.value
        set_title(self._description, "New description, for the file's header")
        self._count(self._hook.value)
        self.parts = (self.reader, self._description, self._hook)

    def _count(self, hook: str) -> None:
        set_title(self._hook, f"New summary, for the index · {len(hook)} of {HOOK_LIMIT} characters")

    def hints(self) -> Hints:
        word = "next field" if self._hook.display and self.focused is not self._hook else "go on"
        other = [("tab", "other field")] if self._hook.display else []
        return (("open", word), *other, ("^u", "clear"), ("↑↓", "scroll"), ("cancel", "cancel"))

    def on_descendant_focus(self) -> None:
        self.show_hints()

    def typing_keys(self) -> frozenset[str]:
        return super().typing_keys() | {"tab", "shift+tab"}

    def do_right(self) -> None:
        if self._hook.display:
            self.set_focus(self._description if self.focused is self._hook else self._hook)

    do_left = do_right

    def do_open(self) -> None:
        if self._hook.display and self.focused is not self._hook:
            self.set_focus(self._hook)
        else:
            self.do_save()

    def do_save(self) -> None:
        hook = self._hook.value.strip()
        if len(hook) > HOOK_LIMIT and self._hook.value != self._first_hook:
            self.say(f"The summary is {len(hook) - HOOK_LIMIT} characters too long for an index line.", error=True)
        else:
            self.dismiss(NewSummary(self._description.value.strip(), hook))


def _old_lines(old: Sequence[Summary]) -> Iterator[Line]:
    for n, (name, description, hook) in enumerate(old):
        yield line((name, "bold"), ("  stays" if not n else "", QUIET))
        said = {"both": hook} if hook == description else {"description": description, "summary": hook}
        for label, text in said.items():
            if text:
                yield Hanging(line((f"  {label:12}", QUIET)), line(text))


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
