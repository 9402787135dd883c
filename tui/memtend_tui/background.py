"""Engine work for the screen, done one piece at a time and dropped when nobody waits for it."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from memtend_engine.model.snapshot import Progress

Value = TypeVar("Value")
_turn = threading.Lock()


class _Unwanted(Exception):
    pass


async def computed(work: Callable[[Progress], Value]) -> Value:
    """`work` gets a progress callback, which stops it once the caller has been cancelled.

    The thread is a daemon, so that quitting never waits for it.
    """
    loop = asyncio.get_running_loop()
    future: asyncio.Future[Value] = loop.create_future()

    def check(*_: object) -> None:
        if future.cancelled():
            raise _Unwanted

    def settle(how: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lambda: future.cancelled() or how())

    def run() -> None:
        try:
            with _turn:
                check()
                value = work(check)
        except Exception as error:
            failure = error
            settle(lambda: future.set_exception(failure))
        else:
            settle(lambda: future.set_result(value))

    threading.Thread(target=run, daemon=True).start()
    return await future
