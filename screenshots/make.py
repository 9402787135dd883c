"""Regenerate the pictures from the example workspace: `python screenshots/make.py [NAME...]`."""

import asyncio
import os
import sys
import tempfile
import textwrap
from collections.abc import Sequence
from pathlib import Path

from rich.segment import Segment
from rich.style import Style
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
    "editor": (SMALL, ["2", "g", "e", "end", *" See [[t"]),
    "dupes": (SMALL, ["3"]),
    "graph": (SMALL, ["2", "g", "4", "h", "enter", "l"]),
    "route": (SMALL, ["5", *FACT, "enter"]),
    "load": (SMALL, ["6"]),
    "agents": (SMALL, ["7"]),
    "ledger": (SMALL, ["8"]),
    "changes": (SMALL, ["C"]),
}
# The walk-through: what each frame is about, and the keys that lead to it.
TOUR = {
    "Git shows that a file has moved, so the fix is ready.": [*"/runbook", "enter"],
    "a applied it. The next finding is your call, and every choice has a key.": ["a", "escape", *"/winter", "enter"],
    "p shows that choice. Nothing is written until you press a.": ["p"],
    "A reviews all the mechanical fixes at once.": ["a", "escape", "A"],
    "Your agent proposes a change, and you see what it would then believe.": ["a", "g"],
    "Z lists the notes on finished work. space ticks them.": ["a", "Z", "space", "space", "space"],
    "X archives them, with their index lines.": ["X"],
    "$ sends sections of CLAUDE.md to where they load on need.": ["a", "$", *"jjjjj", "p"],
    "C shows what agents changed while you were away.": ["a", "a", "C"],
    "q says what the visit achieved.": ["escape"],
}


def frame_of(shell: Shell) -> Frame:
    return [list(strip) for strip in shell.screen._compositor.render_strips()]


def text_of(frame: Frame) -> str:
    return "".join(segment.text for row in frame for segment in row)


async def record(size: tuple[int, int], steps: Sequence[Sequence[str]]) -> tuple[list[Frame], str]:
    """The screen after each step, and the line that quitting prints."""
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
            shell.end_visit()
        return frames[1:], shell.visits[0]


def plain(rows: Sequence[str]) -> Frame:
    return [[Segment(row.ljust(SMALL[0]))] for row in rows]


async def tour() -> list[Frame]:
    frames, farewell = await record(SMALL, list(TOUR.values()))
    rows = ["$ memtend", *textwrap.wrap(farewell, SMALL[0]), "$"]
    frames[-1] = plain([*rows, *[""] * (SMALL[1] - len(rows))])
    captions = ([Segment(f" {words}".ljust(SMALL[0]), Style(color="yellow", bold=True))] for words in TOUR)
    return [[*frame, *plain([""]), caption] for frame, caption in zip(frames, captions, strict=True)]


async def main() -> None:
    os.environ.pop("NO_COLOR", None)
    os.environ["LC_ALL"] = "C.UTF-8"
    for name in sys.argv[1:] or [*STILLS, "tour"]:
        frames = await tour() if name == "tour" else (await record(STILLS[name][0], [STILLS[name][1]]))[0]
        Path(__file__).with_name(f"{name}.svg").write_text(picture(frames, 4.5), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
