"""Work off the screen's thread. These are the app's only threads, and they all stop in one way."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar

from memtend_engine.model import Progress

Value = TypeVar("Value")
Arguments = ParamSpec("Arguments")
_heavy_work = threading.Lock()


class Cancelled(Exception):
    """Nobody waits for this job any more."""


class Job:
    """Runs `work(job)` once `after` has ended. Its thread is a daemon, so quitting does not wait unless asked to."""

    def __init__(self, work: Callable[["Job"], object], *, after: "Job | None" = None) -> None:
        self._work, self._after = work, after
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        if self._after:
            self._after.join()
            self._after = None
        with suppress(Cancelled):
            self._work(self)

    def cancel(self) -> None:
        """The work ends at its next `check` or `sleep`."""
        self._cancelled.set()

    def join(self) -> None:
        self._thread.join()

    def check(self, *_: object) -> None:
        """Also serves as the engine's progress callback."""
        self.sleep(0)

    def sleep(self, seconds: float) -> None:
        if self._cancelled.wait(seconds):
            raise Cancelled


def started(work: Callable[[Job], Value]) -> tuple[Job, "asyncio.Future[Value]"]:
    """A job, and its result to await. Cancelling the wait cancels the job."""
    loop = asyncio.get_running_loop()
    future: asyncio.Future[Value] = loop.create_future()

    def settle(how: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lambda: future.cancelled() or how())

    def run(job: Job) -> None:
        try:
            value = work(job)
        except Exception as error:
            failure = error
            settle(lambda: future.set_exception(failure))
        else:
            settle(lambda: future.set_result(value))

    job = Job(run)
    future.add_done_callback(lambda _: job.cancel())
    return job, future


async def computed(work: Callable[[Progress], Value]) -> Value:
    """For heavy work, which is done one piece at a time so that the screen keeps its share."""

    def in_turn(job: Job) -> Value:
        with _heavy_work:
            job.check()
            return work(job.check)

    return await started(in_turn)[1]


async def in_thread(work: Callable[Arguments, Value], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Value:
    """For short work, which must not queue behind the heavy kind."""
    return await started(lambda _: work(*args, **kwargs))[1]
