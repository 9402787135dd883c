"""Scanning in the background: on request, and whenever the disk changes."""

import time
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from memtend_engine import Refusal
from memtend_engine.audit import Report, with_earlier, without_settled
from memtend_engine.findings import Finding
from memtend_engine.model import Snapshot
from memtend_engine.workspace import Workspace
from memtend_tui.jobs import Cancelled, Job

_POLL_SECONDS = 1.0
_DRAWING_SECONDS = 0.08
_IDLE_SHARE = 25
_REFRESH_SECONDS = 3_600


class News(NamedTuple):
    """How many files others have changed since the last review."""

    files: int


Result = Report | News | str | Exception


class Scanner:
    """`deliver` gets the request's number and a report, news, a line of progress, or a failure."""

    def __init__(self, workspace: Workspace, deliver: Callable[[int, Result], object]) -> None:
        self.workspace = workspace
        self.strict: bool | None = None
        self.latest = 0
        self._deliver = deliver
        self._reviewed = False
        self._report: Report | None = None
        self._job: Job | None = None

    def request(self, settled: Collection[str] = ()) -> None:
        """A new scan, in place of any that is running. `settled` are the ids of findings that were just mended."""
        self.stop()
        if settled and self._report:
            self._report = without_settled(self._report, set(settled))
        self.latest += 1
        self._job = Job(partial(self._watch, partial(self._deliver, self.latest)), after=self._job)

    def stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _watch(self, deliver: Callable[[Result], object], job: Job) -> None:
        while True:
            job.check()
            try:
                self._scan(deliver, job)
            except Cancelled:
                raise
            except Refusal as refusal:
                deliver(refusal)
            except Exception as error:  # the app must outlive a rule that fails
                deliver(Refusal(f"The scan failed: {error!r}"))
            self._until_changed(job)

    def _until_changed(self, job: Job) -> None:
        pause, deadline = _POLL_SECONDS, time.monotonic() + _REFRESH_SECONDS
        while time.monotonic() < deadline:
            job.sleep(pause)
            started = time.thread_time()
            if self.workspace.has_changed():
                return
            # Polling a huge store stays a small share of one core.
            pause = max(_POLL_SECONDS, (time.thread_time() - started) * _IDLE_SHARE)

    def _scan(self, deliver: Callable[[Result], object], job: Job) -> None:
        workspace, told = self.workspace, time.monotonic()

        def progress(doing: str, done: int, total: int) -> None:
            nonlocal told
            job.check()
            if total and time.monotonic() - told > 0.25:
                told = time.monotonic()
                deliver(f"{doing} {done:,}/{total:,}")

        scanned = workspace.scan(evidence=False, progress=progress)
        informed = workspace.for_quick_rules(scanned, self._report.snapshot if self._report else None)
        quick = workspace.audit(informed, strict=self.strict, quick=True, progress=progress)
        proposed = self._proposed(informed, deliver)
        deliver(_grouped(replace(with_earlier(quick, self._report), proposed=proposed)))
        # The slow rules would compete with drawing what has just been delivered.
        job.sleep(_DRAWING_SECONDS)
        snapshot = workspace.gather(scanned, progress)
        report = workspace.audit(snapshot, strict=self.strict, count_hidden=True, progress=progress)
        job.check()
        self._report = report
        deliver(_grouped(replace(report, proposed=proposed)))
        if not self._reviewed:
            workspace.begin_reviews(report)
            self._reviewed = True
            deliver(News(workspace.review.news(snapshot) or 0))

    def _proposed(self, snapshot: Snapshot, deliver: Callable[[Result], object]) -> tuple[Finding, ...]:
        if not self.workspace.has_proposals():
            return ()
        from memtend_engine.tidy import Proposals

        try:
            return Proposals(self.workspace).rows(snapshot)
        except Refusal as refusal:  # a damaged queue must not hide the findings
            deliver(refusal)
            return ()


def _grouped(report: Report) -> Report:
    """Do here what the screen would otherwise wait for."""
    from memtend_engine.audit import at_a_glance

    _ = report.groups, report.by_path, report.counts, at_a_glance(report.snapshot)
    return report
