"""A kill or a failure at every step of a write. A step is any call that changes the disk."""

import errno
import io
import itertools
import os
import signal
import stat
import sys

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.model import Role
from memtend_engine.plans import Intent
from support import INDEX, MEMORY

CALLS = (os.open, os.replace, os.link, os.symlink, os.unlink, os.mkdir, os.rmdir, os.fsync, os.fchmod, os.utime)


def at_step(number, fault):
    steps = itertools.count()

    def watch(frame, event, function):
        if event != "c_call" or frame.f_code.co_name in ("read_file", "sync_folder"):
            return
        writes = isinstance(function.__self__, io.BufferedIOBase) and function.__name__ in ("write", "truncate")
        if (writes or function in CALLS) and next(steps) == number:
            fault()

    sys.setprofile(watch)


def signalled_at(step, action, how=signal.SIGKILL):
    """Run `action` in a child. False if it had no such step."""
    if (child := os.fork()) == 0:
        try:
            signal.signal(signal.SIGHUP, signal.SIG_DFL)
            at_step(step, lambda: os.kill(os.getpid(), how))
            action()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -how)
    return status != 0


def tree(box):
    """Names, bytes, modes, link targets and hard link counts."""

    def describe(path):
        status = path.lstat()
        if path.is_symlink():
            return os.readlink(path)
        return None if path.is_dir() else (path.read_bytes(), stat.S_IMODE(status.st_mode), status.st_nlink)

    return {str(path.relative_to(box.root)): describe(path) for path in box.root.rglob("*")}


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """A killed process loses no written page, so `fsync` need only be a step. `fstat` stands in for it."""
    monkeypatch.setattr(os, "fsync", os.fstat)
    monkeypatch.setitem(globals(), "CALLS", (*CALLS, os.fstat))


@pytest.fixture
def apply(store):
    """Applies one plan with every kind of change."""
    os.link(store.path(f"{MEMORY}/bin-labels.md"), store.home / "second-name.md")
    os.chmod(store.path(f"{MEMORY}/press-day.md"), 0o640)
    store.memory("old-ladder", "The ladder is rotten")
    os.symlink(store.write("docs/pests.md", "Moths.\n"), store.path(f"{MEMORY}/pests.md"))

    def edit(edits):
        def at(name):
            return store.path(f"{MEMORY}/{name}")

        edits.write(at("MEMORY.md"), "# Orchard\n" + edits.text(at("MEMORY.md")))
        edits.write(at("bin-labels.md"), "Shorter.\n")
        edits.move(at("press-day.md"), at("cider/press.md"))
        edits.move(at("pests.md"), at("moths.md"))
        edits.delete(at("old-ladder.md"))
        edits.create(at("new.md"), "New.\n", Role.MEMORY, edits.document(at("MEMORY.md")).store)

    workspace = store.workspace()
    snapshot = workspace.scan(evidence=False)
    plan = Intent("Everything", edit).plan(snapshot)
    return lambda: workspace.apply(snapshot, plan)


def settle(history):
    with history.writing():
        pass


def test_killed_at_every_step_of_an_apply(store, apply):
    before, history = tree(store), store.workspace().history
    for step in itertools.count():
        killed = signalled_at(step, apply)
        if history.cut_short() or tree(store) != before:
            history.undo()
        assert tree(store) == before, step
        if not killed:
            break
    assert step > 40


def test_killed_at_every_step_of_an_undo(store, apply):
    before, history = tree(store), store.workspace().history
    apply()
    after = tree(store)
    for step in itertools.count():
        killed = signalled_at(step, history.undo)
        settle(history)
        if tree(store) != after:
            # An undo killed at its very end may leave a folder that it had emptied.
            assert {**tree(store), f"{MEMORY}/cider": None} == {**before, f"{MEMORY}/cider": None}, step
            history.redo()
        assert tree(store) == after, step
        if not killed:
            break
    assert step > 40


def test_killed_at_every_step_of_a_roll_back(store, apply, monkeypatch):
    before, history = tree(store), store.workspace().history

    def apply_all_but_the_last_mark():
        from memtend_engine.disk.write.journal import Journal

        mark = Journal.mark
        Journal.mark = lambda self, record, status: os._exit(0) if status == "done" else mark(self, record, status)
        apply()

    for step in itertools.count():
        signalled_at(-1, apply_all_but_the_last_mark)
        assert history.cut_short()
        killed = signalled_at(step, history.undo)
        settle(history)
        assert tree(store) == before, step
        if not killed:
            break
    assert step > 30


def test_a_hang_up_at_any_step_leaves_nothing_half_done(store, apply):
    before, history = tree(store), store.workspace().history
    for step in itertools.count():
        hung_up = signalled_at(step, apply, signal.SIGHUP)
        assert not history.cut_short(), step
        if tree(store) != before:
            history.undo()
        assert tree(store) == before, step
        if not hung_up:
            break


def test_a_failure_at_any_step_changes_nothing(store, apply):
    before, history = tree(store), store.workspace().history
    failed = []

    def fail():
        failed.append(step)
        raise OSError(errno.EIO, "Input/output error")

    for step in itertools.count():
        at_step(step, fail)
        try:
            apply()
        except Refusal as refusal:
            assert "Input/output error" in str(refusal), step
            assert not history.cut_short(), step
        else:
            sys.setprofile(None)
            history.undo()
        finally:
            sys.setprofile(None)
        assert tree(store) == before, step
        if step not in failed:
            break
    assert step > 40


def test_a_disk_that_fills_and_stays_full(store, apply, monkeypatch):
    before, history = tree(store), store.workspace().history
    for room in itertools.count():
        writes = itertools.count()

        def sync(descriptor, room=room, writes=writes):
            if stat.S_ISREG(os.fstat(descriptor).st_mode) and next(writes) >= room:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as full:
            full.setattr(os, "fsync", sync)
            try:
                apply()
                break
            except Refusal as refusal:
                message = str(refusal)
        assert "No space left" in message
        if "Nothing was changed" not in message:
            assert "memtend undo" in message
            history.undo()
        assert tree(store) == before, room
    assert room > 6


def test_an_agents_line_written_after_a_crash_survives_the_roll_back(store, apply):
    index, history = store.read(INDEX), store.workspace().history
    for step in itertools.count():
        killed = signalled_at(step, apply)
        unfinished = history.cut_short() or store.read(INDEX) != index
        store.append(INDEX, "- From the agent\n")
        if unfinished:
            history.undo()
        assert store.read(INDEX) == index + "- From the agent\n", step
        store.write(INDEX, index)
        if not killed:
            break
