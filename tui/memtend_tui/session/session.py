"""From an intent to a written change: review, consent, the lock, and planning again if a file has moved on."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

from textual.widget import Widget

from memtend_engine import Refusal, StalePlan
from memtend_engine.findings import Finding
from memtend_engine.plans import Guard, Guarded, Intent, Objection
from memtend_engine.workspace import Preview, Workspace
from memtend_tui.jobs import Cancelled, Job, in_thread, started
from memtend_tui.session.watching import Watching
from memtend_tui.widgets.reader import Line
from memtend_tui.widgets.screens import Pane

Value = TypeVar("Value")
_ATTEMPTS = 5


class Session(Watching, inherit_bindings=False):
    _write: Job | None = None
    is_waiting = False
    """For another memtend to release the lock."""

    @property
    def is_writing(self) -> bool:
        return self._write is not None

    async def write(self, work: Callable[[], Value]) -> Value:
        """Every change to a user's files or history is made here, off the screen's thread."""
        if self._write:
            raise Refusal("The last change is not written yet. Try again when it is.")

        def under_lock(job: Job) -> Value:
            def waiting() -> None:
                job.check()
                if not self.is_waiting:
                    self.is_waiting = True
                    self.call_later(self.say, "Another memtend is writing, so this change waits. Esc gives it up.")

            with self.workspace.locked(waiting):
                self.is_waiting = False
                job.check()
                return work()

        job, result = started(under_lock)
        self._write = job
        try:
            return await result
        except Cancelled:
            raise Refusal("You gave up waiting, so nothing was written.") from None
        finally:
            self.is_waiting = False
            self._write = job if result.cancelled() else None  # the app is closing, and will wait for it

    def stop_writing(self, *, wait: bool = False) -> None:
        """A write that has begun is finished all the same; only one that waits for the lock is given up."""
        if job := self._write:
            job.cancel()
            if wait:
                job.join()
        if wait:
            self.wait_for_drafts()

    async def review(self, intent: Intent, settles: Collection[str] = ()) -> bool:
        """Show the diff, and apply it if the user agrees. `settles` are the ids of findings that it mends."""
        return await self.carry_out(intent, settles, review=True)

    async def apply(self, intent: Intent, settles: Collection[str] = ()) -> bool:
        """For a change that is already on screen."""
        return await self.carry_out(intent, settles, review=False)

    async def carry_out(
        self,
        intent: Intent,
        settles: Collection[str] = (),
        *,
        review: bool,
        typed_by_user: bool = False,
        elsewhere: Workspace | None = None,
        shown: Preview | None = None,
        warnings: Sequence[Finding] | None = None,
        lead: Callable[[Preview], Sequence[Line]] | None = None,
        why: str = "",
    ) -> bool:
        """Only what the user typed may, once they confirm it, change a framework's section.

        `elsewhere` is a workspace other than the one on screen. `shown` is the plan that the user has before them,
        with its new `warnings`: that one is written, and the intent is planned again only if a file has changed.
        `lead` gives what the review starts with, in place of the losses. `why` says what calls for a review.
        """
        from memtend_tui.dialogs import PlanReview

        workspace, bookmark = elsewhere or self.workspace, self.pane.bookmark()
        preview = shown or await in_thread(workspace.preview, intent, None if elsewhere else self.snapshot)
        accepted: list[Objection] = []
        for _ in range(_ATTEMPTS):
            snapshot, plan, objections = preview
            if not plan.changes:
                self.say(" ".join(plan.notes) or "Nothing to change.")
                return False
            objections = [o for o in objections if o not in accepted]
            if any(
                o.guard is Guard.FORBIDDEN or (o.guard is Guard.FRAMEWORK and not typed_by_user) for o in objections
            ):
                raise Guarded(objections)
            if review:
                lost, first = ((), await in_thread(lead, preview)) if lead else (await in_thread(preview.losses), ())
                if not await self.ask(PlanReview(snapshot, plan, lost, warnings, intent.kind, first, why)):
                    return False
            if objections and not await self.confirm("Write it?", str(Guarded(objections)), "Write it all the same"):
                return False
            accepted += objections
            try:
                operation = await self.write(partial(workspace.commit, preview, accepted.__contains__))
            except StalePlan:
                stale = preview
                preview = await in_thread(workspace.preview, intent, None if elsewhere else await self.catch_up())
                warnings = None
                if review := await in_thread(preview.differs_from, stale):
                    notes = ("A file changed since the preview; this is the new plan.", *preview.plan.notes)
                    preview = preview._replace(plan=replace(preview.plan, notes=notes))
                continue
            self.say(
                f"Applied #{operation.id if operation else 0}: {plan.title}",
                then="" if self.focused else "u undoes it.",
            )
            if not elsewhere:
                self.drafts.follow(plan)
                if operation:
                    self.bookmarks[operation.id] = bookmark
                self.applied(plan, self.snapshot if preview is shown else snapshot, settles)
            return True
        raise Refusal("The files keep changing, so nothing was written. Try again when the agent is done.")


class InSession:
    """For a pane or a dialog that works with the session."""

    @property
    def shell(self) -> Session:
        return cast(Session, cast(Widget, self).app)


class View(InSession, Pane):
    """The pane of one view."""
