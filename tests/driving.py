"""Driving the app by keys, without a terminal."""

import asyncio
import time

from memtend_tui.app.shell import Shell


class User:
    def __init__(self, pilot):
        self.pilot, self.shell = pilot, pilot.app

    def screen(self):
        return "\n".join(strip.text for strip in self.shell.screen._compositor.render_strips())

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.pilot.pause()
            await self.shell._until_ready_for_keys()
            await self.until(lambda: self.shell.is_waiting or not self.shell.is_busy)
            await self.pilot.pause()

    async def type(self, text):
        await self.pilot.press(*text)

    async def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            await asyncio.sleep(0.02)

    async def sees(self, text):
        await self.until(lambda: text in self.screen())

    async def settled(self):
        await self.until(lambda: self.shell.ready and self.shell.report.complete and not self.shell._snapshot)
        await self.pilot.pause()


def drive(box, script, size=(80, 24)):
    """Run `async def script(user)` once the first full scan is in."""

    async def run():
        async with Shell(box.workspace()).run_test(size=size) as pilot:
            user = User(pilot)
            await user.settled()
            await script(user)

    asyncio.run(run())
