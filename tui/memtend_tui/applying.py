"""From an intent to a written change: review, consent, and planning again if a file has moved on."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from memtend_engine.errors import Refusal, StalePlan
from memtend_engine.model.edits import Intent
from memtend_engine.model.plan import Guard, Guarded, Objection, Plan
from memtend_engine.model.plan_diff import plan_diff
from memtend_tui.screens.review import PlanReview

if TYPE_CHECKING:
    from memtend_tui.app import Shell
    from memtend_tui.panes.index import IndexPane

_ATTEMPTS = 5


async def carry_out(
    shell: "Shell", intent: Intent, settles: Collection[str], *, review: bool, typed_by_user: bool = False
) -> bool:
    """Only what the user typed in the editor may, once they confirm it, change a framework's section."""
    snapshot = shell.snapshot
    plan = intent.plan(snapshot)
    accepted: list[Objection] = []
    for _ in range(_ATTEMPTS):
        if not plan.changes:
            shell.say(" ".join(plan.notes) or "Nothing to change.")
            return False
        objections = [o for o in shell.workspace.preview(intent, snapshot).objections if o not in accepted]
        if any(o.guard is Guard.FORBIDDEN or (o.guard is Guard.FRAMEWORK and not typed_by_user) for o in objections):
            raise Guarded(objections)
        if review and not await shell.ask(PlanReview(snapshot, plan)):
            return False
        if objections and not await shell.confirm("Write it?", str(Guarded(objections)), "Write it all the same"):
            return False
        accepted += objections
        try:
            operation = shell.workspace.apply(snapshot, plan, accepted.__contains__)
        except StalePlan:
            snapshot = shell.catch_up()
            seen, plan = plan, intent.plan(snapshot)
            review = _changed_lines(seen) != _changed_lines(plan)
            if review:
                plan = replace(plan, notes=("A file changed since the preview; this is the new plan.", *plan.notes))
            continue
        shell.say(f"Applied #{operation.id if operation else 0}: {plan.title}", then="u undoes it.")
        _move_drafts(shell, plan)
        shell.applied(plan, snapshot, settles)
        return True
    raise Refusal("The files keep changing, so nothing was written. Try again when the agent is done.")


def _move_drafts(shell: "Shell", plan: Plan) -> None:
    """A draft left under the old name would bring that file back when it was saved."""
    moves = [(change.moved_from, change.path) for change in plan.changes if change.moved_from]
    if not moves:
        return
    pane = cast("IndexPane | None", shell.panes.get("index"))
    stored = shell.workspace.drafts
    drafts = pane.editing.drafts if pane else {}
    waiting = stored.load()
    for old_path, path in moves:
        if old_path in waiting and path not in waiting:
            drafts[path] = waiting[old_path]._replace(path=path)
            stored.save(drafts[path])
            stored.discard(old_path)
            drafts.pop(old_path, None)


def _changed_lines(plan: Plan) -> list[tuple[str, str, str]]:
    return [(diff.path, row.sign, row.text) for diff in plan_diff(plan, 0) for hunk in diff.hunks for row in hunk]
