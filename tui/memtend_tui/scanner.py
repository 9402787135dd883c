"""Scanning in the background: on request, and whenever the disk changes."""

import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from memtend_engine.audit.report import Report
from memtend_engine.audit.run import audit, with_earlier
from memtend_engine.errors import Refusal
from memtend_engine.workspace import Workspace

_POLL_SECONDS = 1.0
_DRAWING_SECONDS = 0.08
_IDLE_SHARE = 25
_REFRESH_SECONDS = 3_600


class News(NamedTuple):
    """How many files others have changed since the last review."""

    files: int


Result = Report | News | str | Exception


class _Overtaken(Exception):
    """A newer scan has been asked for."""


class Scanner:
    """`deliver` gets the request's number and a report, news, a line of progress, or a failure."""

    def __init__(self, workspace: Workspace, deliver: Callable[[int, Result], object]) -> None:
        self.workspace = workspace
        self.strict: bool | None = None
        self.latest = 0
        self._deliver = deliver
        self._wanted = threading.Event()
        self._stopped = self._reviewed = False
        self._report: Report | None = None
        self._thread = threading.Thread(target=self._run, daemon=True)

    def request(self) -> None:
        self.latest += 1
        self._wanted.set()
        if self._thread.ident is None:
            self._thread.start()

    def stop(self) -> None:
        self._stopped = True
        self._wanted.set()

    def _run(self) -> None:
        pause, scanned = _POLL_SECONDS, time.monotonic()
        while not self._stopped:
            if not self._wanted.wait(pause):
                started = time.thread_time()
                changed = self.workspace.has_changed()
                # Polling a huge store stays a small share of one core.
                pause = max(_POLL_SECONDS, (time.thread_time() - started) * _IDLE_SHARE)
                if not changed and time.monotonic() - scanned < _REFRESH_SECONDS:
                    continue
            self._wanted.clear()
            number, scanned = self.latest, time.monotonic()
            try:
                self._scan(number)
            except _Overtaken:
                pass
            except Refusal as refusal:
                self._deliver(number, refusal)
            except Exception as error:  # the app must outlive a rule that fails
                self._deliver(number, Refusal(f"The scan failed: {error!r}"))

    def _scan(self, number: int) -> None:
        told = time.monotonic()

        def progress(doing: str, done: int, total: int) -> None:
            nonlocal told
            if self._wanted.is_set() or self._stopped:
                raise _Overtaken
            if total and time.monotonic() - told > 0.25:
                told = time.monotonic()
                self._deliver(number, f"{doing} {done:,}/{total:,}")

        snapshot = self.workspace.scan(evidence=False, progress=progress)
        quick = audit(snapshot, strict=self.strict, quick=True, progress=progress)
        self._deliver(number, _grouped(with_earlier(quick, self._report)))
        # The slow rules would compete with drawing what has just been delivered.
        self._wanted.wait(_DRAWING_SECONDS)
        progress("Checking", 0, 0)
        snapshot = self.workspace.gather(snapshot, progress)
        self._report = audit(snapshot, strict=self.strict, count_hidden=True, progress=progress)
        self._deliver(number, _grouped(self._report))
        if not self._reviewed:
            self._reviewed = True
            self._deliver(number, News(self._news(self._report)))

    def _news(self, report: Report) -> int:

        review = self.workspace.review
        review.begin(report)
        return review.news(report.snapshot) or 0


def _grouped(report: Report) -> Report:
    """Do here what the screen would otherwise wait for."""
    _ = report.groups, report.by_path, report.counts
    return report
