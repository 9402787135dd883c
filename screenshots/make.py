"""Regenerate the pictures from the example workspace: `python screenshots/make.py [NAME...]`."""

import asyncio
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from svg import Frame, picture

from memtend_engine.workspace import Workspace
from memtend_tui.app.shell import Shell
from memtend_tui.demo.write import scratch_environment, write_demo

SMALL, LARGE = (80, 24), (140, 36)
FACT = "Always run the timetable checks before deploying."
MOVED_FILE = [*"/moved", "enter", "j", "k", "escape"]
# Each picture: the window, and the keys that lead to it.
STILLS = {
    "triage": (SMALL, MOVED_FILE),
    "triage-wide": (LARGE, MOVED_FILE),
    "proposal": (SMALL, []),
    "sweep": (SMALL, ["Z"]),
    "slim": (SMALL, ["<", *"-" * 5]),
    "sections": (SMALL, ["$"]),
    "index": (SMALL, ["2", "g"]),
    "editor": (SMALL, ["2", "g", "e", "end", *" See [[t"]),
    "dupes": (SMALL, ["3"]),
    "merge": (SMALL, ["3", "j"]),
    "graph": (SMALL, ["2", "g", "4", "h", "enter", "l"]),
    "route": (SMALL, ["5", *FACT, "enter"]),
    "load": (SMALL, ["6"]),
    "agents": (SMALL, ["7"]),
    "ledger": (SMALL, ["8"]),
    "stores": (SMALL, ["o"]),
    "changes": (SMALL, ["C"]),
}
TOUR = [
    [],
    MOVED_FILE,
    ["Z"],
    ["space", "space", "space", "X"],
    ["a", "3"],
    ["2", "g", "4"],
    ["5", *FACT],
    ["escape", "6"],
]


def frame_of(shell: Shell) -> Frame:
    return [list(strip) for strip in shell.screen._compositor.render_strips()]


def text_of(frame: Frame) -> str:
    return "".join(segment.text for row in frame for segment in row)


async def record(size: tuple[int, int], steps: Sequence[Sequence[str]]) -> list[Frame]:
    with tempfile.TemporaryDirectory() as scratch:
        home = os.path.realpath(scratch)
        root = f"{home}/code/ferryline"
        write_demo(root, home)
        shell = Shell(Workspace.open(cwd=root, environment=scratch_environment(home)))
        frames: list[Frame] = []
        async with shell.run_test(size=size) as pilot:
            for keys in [[], *steps]:
                for key in keys:
                    await pilot.press(key)
                    await pilot.pause(0.05 if key.isalpha() and len(key) == 1 else 0.5)
                await pilot.pause(0.5)
                while not (shell.ready and shell.report.complete) or "checking" in text_of(frame_of(shell)):
                    await pilot.pause(0.1)
                await pilot.pause(0.6)
                frames.append(frame_of(shell))
        return frames[1:]


async def main() -> None:
    os.environ.pop("NO_COLOR", None)
    os.environ["LC_ALL"] = "C.UTF-8"
    scenes = {name: (size, [keys]) for name, (size, keys) in STILLS.items()} | {"tour": (SMALL, TOUR)}
    for name in sys.argv[1:] or scenes:
        Path(__file__).with_name(f"{name}.svg").write_text(picture(await record(*scenes[name])), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
