"""The app on a pseudo-terminal at 80x24: how soon it answers, and with how many bytes. Linux only."""

import json
import os
import pty
import re
import select
import subprocess
import sys
import termios
import time
from pathlib import Path
from statistics import median

from site_under_test import MEMTEND

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("Ready")

Empty().run()
"""
FINDING = rb"ERR |WARN|NOTE"
DOWN, RIGHT = "\x1b[B", "\x1b[C"
REVERSED = rb"\[1;7;"
PROGRESS = rb"\w \d[\d,]*/[\d,]+"


class Session:
    def __init__(self, site, command=MEMTEND):
        self._near, far = pty.openpty()
        termios.tcsetwinsize(far, (24, 80))
        self.received, self._since = b"", time.perf_counter()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), far)
        self._process = subprocess.Popen(
            command, cwd=site.repo, env=site.environment, start_new_session=True, **streams
        )
        os.close(far)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._near)

    def _read(self, seconds):
        if ready := bool(select.select([self._near], [], [], seconds)[0]):
            self.received += os.read(self._near, 1 << 16)
        return ready

    def _elapsed(self):
        return (time.perf_counter() - self._since) * 1000

    def press(self, keys):
        self.received, self._since = b"", time.perf_counter()
        os.write(self._near, keys.encode())
        return self

    def wait_for(self, pattern):
        """Milliseconds from the last key, or the launch, to this output."""
        while not re.search(pattern, self.received):
            if not self._read(40):
                sys.exit(f"The app never showed {pattern}: {self.received[-2000:]}")
        return self._elapsed()

    def quiet(self, seconds=0.4):
        """Milliseconds to the last output before a silence."""
        last = self._elapsed()
        while self._read(seconds):
            last = self._elapsed()
        return last

    def settle(self):
        """Until the background scan is over."""

        def ticks():
            return sum(map(int, Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]))

        calm = 0
        while calm < 2:
            before = ticks()
            self.quiet(0.5)
            calm = calm + 1 if ticks() - before < 5 else 0


def measure_launches(site, runs):
    """Medians. The empty app and ours take turns."""
    rows = []
    for _ in range(runs):
        with Session(site, [sys.executable, "-c", EMPTY_APP]) as empty:
            baseline = empty.wait_for(b"Ready")
        site.forget_caches()
        with Session(site) as app:
            rows.append((baseline, app.wait_for(b"Triage"), app.wait_for(FINDING)))
    medians = dict(zip(("empty", "frame", "queue"), map(median, zip(*rows, strict=True)), strict=True))
    return {**medians, "progress": bool(re.search(PROGRESS, re.split(FINDING, app.received)[0]))}


def measure_proposals(site, runs):
    """Medians of the launch to the first rows, with a rewrite of each of 100 memories waiting, and with none."""
    paths = sorted(path for path in site.store.glob("*.md") if path.name != "MEMORY.md")[:100]
    edits = (
        {"op": "rewrite", "path": f"~/{p.relative_to(site.home)}", "body": f"Only {p.stem} is left."} for p in paths
    )
    answer = json.dumps({"schema": 1, "proposals": [{"title": "Shorten it", "edits": [edit]} for edit in edits]})
    queued = site.home / "state-with-proposals"
    environments = {rb"PROP": site.environment | {"XDG_STATE_HOME": str(queued)}, FINDING: site.environment}
    options = {"cwd": site.repo, "env": environments[rb"PROP"], "stdout": subprocess.DEVNULL}
    subprocess.run([*MEMTEND, "propose", "-"], input=answer.encode(), check=True, **options)
    times = {first_row: [] for first_row in environments}
    for first_row in [*environments] * runs:
        site.environment = environments[first_row]
        site.forget_caches()
        with Session(site) as app:
            times[first_row].append(app.wait_for(first_row))
    return map(median, times.values())


def _moves(app, keys, cursor=rb"> "):
    """The median time to the frame that moves the cursor, and the most bytes for a move with its preview."""
    times, sizes = [], []
    for key in keys:
        times.append(app.press(key).wait_for(cursor))
        app.settle() if len(sizes) < 3 else app.quiet()
        sizes.append(len(app.received))
    return median(times), max(sizes)


def _apply(app):
    """From the key that writes, after any review, to the queue on its next finding."""
    elapsed = app.press("a").wait_for(rb"Applied #|cancel|your call")
    if b"your call" in app.received:
        app.press("]]").settle()  # the second fix on offer removes the line
        elapsed = app.press("a").wait_for(rb"Applied #|cancel")
    if b"Applied #" not in app.received:
        app.settle()
        elapsed = app.press("a").wait_for(rb"Applied #")
    app.settle()
    return elapsed


def measure_keys(site, applies):
    """This changes the store, so it comes last."""
    with Session(site) as app:
        app.wait_for(FINDING)
        app.settle()
        app.press("").quiet(3)
        measured = {"idle bytes": len(app.received)}
        measured["triage move"], measured["triage bytes"] = _moves(app, "jk" * 6)
        app.press("3").settle()
        measured["dupes move"], measured["dupes bytes"] = _moves(app, "jjkk" * 3)
        app.press("4").settle()
        measured["graph move"], measured["graph bytes"] = _moves(app, "j" + "jk" * 6, REVERSED)
        app.press("2g").settle()
        measured["index move"], measured["index bytes"] = _moves(app, "j" * 24)
        app.press("e").settle()
        _, measured["editor bytes"] = _moves(app, [DOWN] * 20 + [RIGHT] * 4, rb".")
        app.press("\x1b").settle()
        app.press("/").settle()
        measured["filter key"] = median(app.press(key).quiet() for key in "sta\x7f\x7f\x7fre\x7f\x7f")
        if applies:
            for keys in ("\x1b", "1", "/", "index-dead-link", "\r", "\r"):
                app.press(keys).settle()
            measured["apply"] = median(_apply(app) for _ in range(applies))
    return measured
