"""Each guard on the write path by itself, so that no other can hide its absence."""

import errno
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from memtend_engine.disk.write import apply, files, journal
from memtend_engine.disk.write.apply import ChangedSince, invert, invert_all
from memtend_engine.disk.write.guards import objections
from memtend_engine.errors import Refusal, StalePlan
from memtend_engine.model import Store, StoreKind
from memtend_engine.plans import Change, Plan
from memtend_engine.plans.plan import Guard, Guarded
from support import MEMORY

FANS = f"{MEMORY}/frost-fans.md"


def guards_against(snapshot, change):
    return [objection.guard for objection in objections(snapshot, Plan("Test", (change,)))]


@pytest.mark.parametrize("folder", [".git", ".GIT", "vendor/.git", "linked"])
def test_no_consent_opens_gits_folder(store, folder):
    (store.root / ".git").mkdir()
    (store.root / "linked").symlink_to(".git")
    plan = Plan("Test", (Change(store.path(f"{folder}/config.md"), None, b"x"),))
    with pytest.raises(Guarded, match="git's own folder"):
        store.workspace().apply(store.snapshot(), plan, lambda _: True)
    assert not (store.root / folder / "config.md").exists()


def test_a_store_that_its_harness_generates_is_forbidden(store):
    snapshot = store.snapshot()
    generated = Store(store.path("made"), StoreKind.NOTES, "made", read_only=True)
    change = Change(store.path("made/new.md"), None, b"x")
    assert guards_against(replace(snapshot, stores=(*snapshot.stores, generated)), change) == [Guard.FORBIDDEN]


def test_instructions_that_other_projects_load_are_forbidden(store):
    path = store.write(store.home / ".claude/CLAUDE.md", "Be brief.\n")
    snapshot = store.snapshot()
    own = replace(snapshot, stores=tuple(other for other in snapshot.stores if not other.is_inherited))
    assert guards_against(own, Change(path, b"Be brief.\n", b"x")) == [Guard.FORBIDDEN]


def test_a_store_elsewhere_that_nobody_named_is_outside(store):
    snapshot = store.snapshot()
    far = Store(str(store.home / "far"), StoreKind.NOTES, "far")
    change = Change(f"{far.path}/new.md", None, b"x")
    assert guards_against(replace(snapshot, stores=(*snapshot.stores, far)), change) == [Guard.OUTSIDE]


def test_a_file_that_only_others_may_write_is_forbidden(store, monkeypatch):
    snapshot = store.snapshot()
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert guards_against(snapshot, Change(store.path(FANS), b"", b"x")) == [Guard.FORBIDDEN]


def test_what_cannot_be_read_is_not_taken_for_missing(tmp_path):
    with pytest.raises(Refusal, match="cannot be read"):
        files.current_bytes(str(tmp_path))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/a.md").write_bytes(b"old\n")
    return tmp_path / "notes/a.md"


def commit(file, before, after):
    change, temporary = Change(str(file), before, after), f"{file}.tmp"
    files.stage(change, temporary)
    files.commit(change, temporary)


@pytest.mark.parametrize(("before", "after"), [(b"older\n", b"new\n"), (b"older\n", None), (None, b"new\n")])
def test_a_file_is_compared_just_before_it_is_replaced(file, before, after):
    with pytest.raises(StalePlan):
        commit(file, before, after)
    assert file.read_bytes() == b"old\n"


def test_a_file_that_has_gone_is_not_brought_back(file):
    file.unlink()
    with pytest.raises(StalePlan):
        commit(file, b"old\n", b"new\n")
    assert not file.exists()


def test_a_file_that_was_replaced_while_we_waited_is_left(file, monkeypatch):
    file.with_name("copy").write_bytes(b"theirs\n")
    monkeypatch.setattr(files, "lasting_writer", lambda _: os.replace(file.with_name("copy"), file))
    monkeypatch.setattr(files, "exchange", lambda *_: pytest.fail("it was swapped"))
    with pytest.raises(StalePlan):
        commit(file, b"old\n", b"new\n")
    assert file.read_bytes() == b"theirs\n"


def test_a_hard_linked_file_is_compared_again_once_others_are_kept_out(file, monkeypatch):
    os.link(file, file.with_name("twin"))
    monkeypatch.setattr(files, "keep_others_out", lambda _: file.write_bytes(b"theirs\n"))
    with pytest.raises(StalePlan):
        commit(file, b"old\n", b"new\n")
    assert file.read_bytes() == b"theirs\n"


def test_a_taken_name_is_refused_where_there_are_no_hard_links(file, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", refuse)
    with pytest.raises(StalePlan):
        commit(file, None, b"new\n")
    commit(file.with_name("b.md"), None, b"new\n")
    assert (file.read_bytes(), file.with_name("b.md").read_bytes()) == (b"old\n", b"new\n")


def test_a_symlink_that_was_repointed_since_the_plan_is_left(store):
    (link := store.root / "link.md").symlink_to("theirs.md")
    with pytest.raises(StalePlan):
        store.workspace().history.write(Plan("Test", (Change(str(link), b"old.md", b"new.md", link="new.md"),)))
    assert os.readlink(link) == "theirs.md"


def test_creations_come_first_and_deletions_last(store, file, monkeypatch):
    order = []
    monkeypatch.setattr(apply, "commit", lambda change, _: order.append(change.after))
    changes = (Change(str(file), b"old\n", None), Change(str(file.with_name("b.md")), None, b"old\n"))
    store.workspace().history.write(Plan("Test", changes))
    assert order == [b"old\n", None]


def test_a_roll_back_leaves_a_file_that_was_never_swapped(store, file, monkeypatch):
    def agent_gets_there_first(change, temporary):
        file.write_bytes(change.after)
        raise files.stale(change)

    monkeypatch.setattr(apply, "commit", agent_gets_there_first)
    with pytest.raises(StalePlan):
        store.workspace().history.write(Plan("Test", (Change(str(file), b"old\n", b"new\n"),)))
    assert (file.read_bytes(), store.workspace().history.cut_short()) == (b"new\n", None)


@pytest.mark.parametrize(
    ("change", "now", "why"),
    [
        (Change("/a", b"old", b"new", link="new"), b"other", "leads somewhere else"),
        (Change("/a", None, b"folder", link="folder"), b"other", "leads somewhere else"),
        (Change("/a", b"old\n", b"new\n"), None, "deleted since"),
        (Change("/a", b"old\n", None), b"other\n", "created again"),
        (Change("/a", b"old\n", b"new\n"), b"other\n", "same lines"),
        (Change("/a", None, b"---\nname: a\n---\n"), b"---\nname: a\n---\nMore.\n", "same lines"),
    ],
)
def test_undo_does_not_overwrite_later_work(change, now, why):
    with pytest.raises(ChangedSince, match=why):
        invert(change, now)


def test_undo_does_not_move_a_file_back_onto_a_new_one():
    move = [Change("/b", None, b"old", moved_from="/a"), Change("/a", b"old", None)]
    with pytest.raises(ChangedSince, match="created again"):
        invert_all(move, {"/a": b"other", "/b": b"old"})


def test_only_an_operation_in_force_can_be_undone(store):
    history = store.workspace().history
    with pytest.raises(Refusal, match="Nothing to undo"):
        history.undo()
    store.run("delete", FANS)
    with pytest.raises(Refusal, match="no operation #7"):
        history.undo(7)


def test_another_memtend_waits_while_we_write(store):
    with store.workspace().history.writing():
        other = subprocess.Popen(
            [sys.executable, "-m", "memtend_tui", "delete", FANS], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL
        )
        said, is_untouched = other.stderr.readline(), os.path.exists(store.path(FANS))
    other.communicate()
    assert (b"waiting" in said.lower(), is_untouched, other.returncode) == (True, True, 0)


@pytest.fixture
def kept(store):
    """A history of one operation."""
    store.run("delete", FANS)
    return journal.Journal(store.workspace().project)


@pytest.mark.parametrize("damage", [{"path": "a.md"}, {"link": "a\0"}, {"moved_from": 1}, {"mode": "rw"}])
def test_a_change_that_we_cannot_have_stored_is_refused(kept, damage):
    kept.save_changes(1, [kept.changes(1)[0]._replace(**damage)])
    with pytest.raises(Refusal, match="damaged"):
        kept.changes(1)


@pytest.mark.parametrize("damage", [{"status": "odd"}, {"undoes": "1"}, {"attributes": {"/a": {"user.a": 1}}}])
def test_a_record_that_we_cannot_have_stored_is_left_out(kept, damage):
    record = Path(kept.folder, "000001.json")
    record.write_text(json.dumps({**json.loads(record.read_text()), **damage}))
    assert kept.record(1) is None
