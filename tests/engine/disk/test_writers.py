"""Writing beside agents and rivals, through links, and where writing is not allowed."""

import fcntl
import os
import resource
import shutil
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from memtend_engine.disk.write import files
from memtend_engine.disk.write.files import exchange
from memtend_engine.errors import Refusal, StalePlan
from memtend_engine.plans import Intent
from memtend_engine.plans.plan import Guarded
from support import INDEX, MEMORY

FANS = f"{MEMORY}/frost-fans.md"
MEMTEND = [sys.executable, "-m", "memtend_tui"]


def swap(box, name, old, new):
    return lambda edits: edits.write(box.path(name), edits.text(box.path(name)).replace(old, new))


def just_before_replacing(monkeypatch, path, action, can_exchange=True):
    waiting = [action]

    def racing(source, target):
        if target == path and waiting:
            waiting.pop()()
        return can_exchange and exchange(source, target)

    monkeypatch.setattr(files, "exchange", racing)


@pytest.fixture
def linux(tmp_path):
    one, other = tmp_path / "one", tmp_path / "other"
    other.touch()
    with open(one, "w"), open(one) as probe:
        if not files.may_have_writer(probe.fileno()) or not files.exchange(str(one), str(other)):
            pytest.skip("this file system has no leases, or cannot exchange two files")


def test_a_plan_for_a_file_that_has_changed_writes_nothing(store):
    workspace = store.workspace()
    snapshot = workspace.scan()
    plan = Intent("Edit", swap(store, FANS, "warmer", "milder")).plan(snapshot)
    store.append(FANS, "More.\n")
    before = store.contents()
    with pytest.raises(StalePlan, match="frost-fans"):
        workspace.apply(snapshot, plan)
    assert store.contents() == before


@pytest.mark.parametrize("change", [lambda text: text + "More.\n", lambda text: text.replace("low field", "hollow")])
@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_write_between_the_comparison_and_the_swap_is_merged(store, monkeypatch, change, can_exchange):
    text = store.read(FANS)
    just_before_replacing(monkeypatch, store.path(FANS), lambda: store.write(FANS, change(text)), can_exchange)
    store.do(swap(store, FANS, "warmer", "milder"))
    assert store.read(FANS) == change(text).replace("warmer", "milder")


def test_a_late_write_to_the_same_line_is_kept_beside_ours(store, monkeypatch):
    os.chmod(store.path(FANS), 0o600)
    theirs = store.read(FANS).replace("warmer", "drier")
    just_before_replacing(monkeypatch, store.path(FANS), lambda: store.write(FANS, theirs))
    store.do(swap(store, FANS, "warmer", "milder"))
    [kept] = (store.root / MEMORY).glob("frost-fans.conflict-*.md")
    assert "milder" in store.read(FANS)
    assert (kept.read_text(), stat.S_IMODE(kept.stat().st_mode)) == (theirs, 0o600)


def test_an_agent_that_has_the_file_open_is_awaited(store, monkeypatch, linux):
    with open(store.path(FANS), "a") as agent:
        monkeypatch.setattr(files.time, "sleep", lambda _: (agent.write("More.\n"), agent.close()))
        store.do(swap(store, FANS, "warmer", "milder"))
    assert store.read(FANS).endswith("They mix milder air down.\nMore.\n")


@pytest.mark.parametrize("name", [FANS, INDEX])
def test_a_file_that_stays_open_for_writing_is_left_alone(store, monkeypatch, linux, name):
    monkeypatch.setattr(files, "WRITER_WAIT_SECONDS", 0.01)
    before = store.contents()
    with open(store.path(name), "a") as agent:
        assert f"(process {os.getpid()})" in store.run("archive", "frost-fans", status=2).err
        agent.write("More.\n")
    assert store.contents() == {**before, name: before[name] + b"More.\n"}


def test_a_file_system_that_refuses_every_lease_is_still_written(store, monkeypatch):
    monkeypatch.setattr(files, "WRITER_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(files, "_is_lease_refused", lambda *_: True)
    store.run("delete", "frost-fans")
    assert sorted(os.listdir(store.path(MEMORY))) == ["MEMORY.md", "bin-labels.md", "press-day.md"]


def test_a_file_opened_at_the_last_moment_and_held_keeps_a_name(store, monkeypatch, linux):
    monkeypatch.setattr(files, "WRITER_WAIT_SECONDS", 0.01)
    held = []
    just_before_replacing(monkeypatch, store.path(FANS), lambda: held.append(Path(store.path(FANS)).open("a")))  # noqa: SIM115
    store.do(swap(store, FANS, "warmer", "milder"))
    with held[0] as agent:
        agent.write("More.\n")
    [kept] = (store.root / MEMORY).glob("frost-fans.conflict-*.md")
    assert kept.read_text().endswith("More.\n")


def test_a_copy_renamed_over_the_file_at_the_last_moment_is_merged(store, monkeypatch, linux):
    theirs = store.read(FANS).replace("low field", "hollow")
    copy = store.write("copy", theirs)
    just_before_replacing(monkeypatch, store.path(FANS), lambda: os.replace(copy, store.path(FANS)))
    store.do(swap(store, FANS, "warmer", "milder"))
    assert store.read(FANS) == theirs.replace("warmer", "milder")


@pytest.mark.parametrize("is_edited_since", [False, True])
def test_a_late_write_survives_a_kill_before_it_is_merged(store, monkeypatch, linux, is_edited_since):
    theirs = store.read(FANS) + "More.\n"
    if (child := os.fork()) == 0:
        try:
            just_before_replacing(monkeypatch, store.path(FANS), lambda: store.write(FANS, theirs))
            files._keep_late_write = lambda *_: os._exit(0)
            store.do(swap(store, FANS, "warmer", "milder"))
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    if is_edited_since:
        store.write(FANS, store.read(FANS).replace("milder", "drier"))
    store.run("undo")
    [kept] = (store.root / MEMORY).glob("frost-fans.conflict-*.md" if is_edited_since else "frost-fans*")
    assert kept.read_text() == theirs


def test_a_writer_waits_while_a_hard_linked_file_is_overwritten(store, monkeypatch, linux):
    os.link(store.path(FANS), store.home / "twin.md")
    keep_out = files.keep_others_out

    def try_to_get_in(descriptor):
        keep_out(descriptor)
        with pytest.raises(BlockingIOError):
            os.open(store.path(FANS), os.O_WRONLY | os.O_NONBLOCK)

    monkeypatch.setattr(files, "keep_others_out", try_to_get_in)
    store.do(swap(store, FANS, "warmer", "milder"))
    assert "milder" in store.read(FANS)


def test_extended_attributes_survive_an_edit_and_an_undone_deletion(store):
    try:
        os.setxattr(store.path(FANS), "user.colour", b"\xffred")
    except (OSError, AttributeError):
        pytest.skip("this file system has no extended attributes")
    store.do(swap(store, FANS, "warmer", "milder"))
    store.run("delete", FANS)
    store.run("undo")
    assert os.getxattr(store.path(FANS), "user.colour") == b"\xffred"


def test_undo_keeps_later_edits_and_refuses_where_they_overlap(store):
    text = store.read(FANS)
    store.do(swap(store, FANS, "warmer", "milder"))
    store.append(FANS, "More.\n")
    store.run("undo")
    assert store.read(FANS) == text + "More.\n"
    store.run("redo")
    store.write(FANS, store.read(FANS).replace("milder", "drier"))
    assert "frost-fans.md has been edited since" in store.run("undo", status=2).err
    assert "drier" in store.read(FANS)


def test_rivals_wait_their_turn(store):
    stems = ["frost-fans", "bin-labels", "press-day"]
    store.memory("kept", "This one stays")
    others = [subprocess.Popen([*MEMTEND, "delete", stem], stdout=subprocess.DEVNULL) for stem in stems]
    assert [rival.wait() for rival in others] == [0, 0, 0]
    assert store.read(INDEX) == "- [kept](kept.md) — This one stays\n"
    assert sorted(operation["id"] for operation in store.json("log")["operations"]) == [1, 2, 3]


def test_a_harness_lock_is_awaited_but_not_for_ever(store, monkeypatch):
    with open(store.write(f"{FANS}.lock", "")) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        before = store.contents()
        with monkeypatch.context() as hurried, pytest.raises(Refusal, match="locked by another program"):
            hurried.setattr(files, "LOCK_WAIT_SECONDS", 0.02)
            store.do(swap(store, FANS, "warmer", "milder"))
        assert store.contents() == before
        threading.Timer(0.1, fcntl.flock, (lock, fcntl.LOCK_UN)).start()
        store.do(swap(store, FANS, "warmer", "milder"))
    assert "milder" in store.read(FANS)


def test_an_edit_goes_through_a_symlink_and_a_deletion_does_not(store):
    real, link = store.write("docs/pests.md", "Moths.\n"), f"{MEMORY}/pests.md"
    os.symlink("../../docs/pests.md", store.path(link))
    store.do(swap(store, link, "Moths", "Wasps"))
    assert os.path.islink(store.path(link))
    store.run("delete", link)
    assert (os.path.lexists(store.path(link)), store.read(real)) == (False, "Wasps.\n")
    store.run("undo")
    assert os.readlink(store.path(link)) == "../../docs/pests.md"


def test_a_symlink_out_of_the_project_needs_consent(store):
    outside = store.write(store.home / "elsewhere.md", "Not ours.\n")
    os.symlink(outside, store.path(f"{MEMORY}/out.md"))
    with pytest.raises(Guarded, match="outside"):
        store.do(swap(store, f"{MEMORY}/out.md", "Not", "Now"))
    assert store.read(outside) == "Not ours.\n"


def test_undo_does_not_write_through_a_symlink_made_since(store):
    store.do(swap(store, FANS, "warmer", "milder"))
    outside = store.home / "elsewhere.md"
    os.rename(store.path(FANS), outside)
    os.symlink(outside, store.path(FANS))
    assert "now leads to" in store.run("undo", status=2).err
    assert "milder" in outside.read_text()


def test_hard_links_stay_one_file(store):
    twin = store.home / "twin.md"
    os.link(store.path(FANS), twin)
    store.do(swap(store, FANS, "warmer", "mild"))
    assert twin.samefile(store.path(FANS))
    assert twin.read_text().endswith("They mix mild air down.\n")


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_mode_and_age_survive_an_edit_a_deletion_and_their_undoing(store, mode):
    path = Path(store.write(FANS, store.read(FANS), days_ago=90))
    path.chmod(mode)
    written = path.stat().st_mtime
    store.do(swap(store, FANS, "warmer", "milder"))
    assert stat.S_IMODE(path.stat().st_mode) == mode
    store.run("delete", FANS)
    store.run("undo")
    store.run("undo")
    assert stat.S_IMODE(path.stat().st_mode) == mode
    assert path.stat().st_mtime == pytest.approx(written, abs=0.001)


def test_a_read_only_file_is_not_replaced_even_by_undo(store):
    store.do(swap(store, FANS, "warmer", "milder"))
    os.chmod(store.path(FANS), 0o444)
    assert "read-only" in store.run("delete", FANS, status=2).err
    assert "read-only" in store.run("undo", status=2).err
    assert "milder" in store.read(FANS)


def run_bound_by_modes(*arguments):
    """Root ignores modes until it gives up the right to."""
    prefix = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    if prefix and (not shutil.which("setpriv") or subprocess.run([*prefix, "true"]).returncode):
        pytest.skip("root cannot give up its rights here")
    return subprocess.run([*prefix, *MEMTEND, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("folder", [MEMORY, "../../state"])
def test_a_read_only_folder_changes_nothing(store, folder):
    (store.root / folder).mkdir(exist_ok=True)
    (store.root / folder).chmod(0o555)
    before = store.contents()
    ran = run_bound_by_modes("delete", "frost-fans")
    (store.root / folder).chmod(0o755)
    assert (ran.returncode, "Permission denied" in ran.stderr, "Nothing was" in ran.stderr) == (2, True, True)
    assert store.contents() == before


def test_a_file_that_does_not_fit_changes_nothing(store):
    store.append(INDEX, "<!-- " + "padding " * 20_000 + "-->\n")
    before = store.contents()
    ran = subprocess.run(
        [*MEMTEND, "delete", "frost-fans"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    assert (ran.returncode, "MEMORY.md cannot be written" in ran.stderr) == (2, True)
    assert store.contents() == before
