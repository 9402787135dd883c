"""Putting the example workspace on disk, with its git history."""

import os
import shutil
import subprocess
import time
from datetime import date
from itertools import groupby
from pathlib import Path

from memtend_engine import Refusal
from memtend_tui.demo import handbook, memories, surroundings
from memtend_tui.demo.memories import Story

_DAY = 86_400
_CHAPTERS = (
    surroundings.tell_agents,
    memories.tell_basics,
    surroundings.tell_machine,
    memories.tell_duplicates,
    memories.tell_finished_work,
    memories.tell_links,
    surroundings.tell_bicycles,
    memories.tell_stale_notes,
    surroundings.tell_wiki,
    handbook.tell_handbook,
)
_ELSEWHERE = (
    "CLAUDE_",
    "CODEX_",
    "HERMES_",
    "OPENCLAW_",
    "COPILOT_",
    "GEMINI_",
    "XDG_STATE",
    "XDG_CACHE",
    "GIT_",
)


def scratch_environment(home: str) -> dict[str, str]:
    """The environment with nothing in it that leads to the user's own agent folders."""
    return {**{k: v for k, v in os.environ.items() if not k.startswith(_ELSEWHERE)}, "HOME": home}


def write_demo(root: str, home: str | None = None) -> None:
    folder = Path(root)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{root} already exists and is not an empty folder")
    story = Story(root, home, date.today())
    for tell in _CHAPTERS:
        tell(story)
    events = story.all_events()
    now = int(time.time())
    for path, (days_ago, text) in {path: (days_ago, text) for days_ago, path, text in events}.items():
        if text is not None:
            _write(folder / path, text, now - days_ago * _DAY)
    if shutil.which("git"):
        _commit(root, events, now)
    for path, text in story.uncommitted.items():
        _write(folder / path, text, now)
    for path, text in story.home_files.items() if home else ():
        _write(Path(home or "") / path, text, now - _DAY)
    if home:
        surroundings.change_after_a_review(root, scratch_environment(home))
        surroundings.propose_examples(root, scratch_environment(home))


def _write(file: Path, text: str, when: int) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode())
    os.utime(file, (when, when))


def _commit(root: str, events: list[tuple[int, str, str | None]], now: int) -> None:
    """One fast-import for the whole history: a commit at a time would keep the user waiting."""
    stream = []
    for days_ago, day in groupby(events, key=lambda event: event[0]):
        stream.append(
            f"commit refs/heads/main\ncommitter memtend demo <> {now - days_ago * _DAY} +0000\ndata 6\nUpdate\n"
        )
        for _, path, text in day:
            stream.append(
                f"D {path}\n" if text is None else f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n"
            )
    environment = {**scratch_environment(root), "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    steps = (
        ["init", "-q"],
        ["symbolic-ref", "HEAD", "refs/heads/main"],
        ["fast-import", "--quiet"],
        ["reset", "-q"],
    )
    for step in steps:
        data = "".join(stream).encode() if step[0] == "fast-import" else b""
        done = subprocess.run(["git", *step], cwd=root, env=environment, input=data, capture_output=True, check=False)
        if done.returncode:
            raise Refusal(f"git could not make the example's history: {done.stderr.decode(errors='replace').strip()}")
