import pytest

from memtend_engine.features.changes.outside_changes import is_new
from support import INDEX, MEMORY

FANS, BINS = f"{MEMORY}/frost-fans.md", f"{MEMORY}/bin-labels.md"


@pytest.fixture
def reviewed(store):
    store.run("changes", "--reviewed")
    return store


def changes(box):
    return {change["path"]: change["kind"] for change in box.json("changes")["changes"]}


def test_before_a_review_there_is_nothing_to_restore(store):
    assert changes(store) == {}
    assert "not been reviewed" in store.run("restore", FANS, status=2).err


def test_our_own_edits_are_not_news_and_hide_none(reviewed):
    new = reviewed.memory("bees", "Hives arrive at first blossom")
    reviewed.run("delete", FANS)
    assert changes(reviewed) == {new.removeprefix(f"{reviewed.root}/"): "added", INDEX: "edited"}
    diff = reviewed.run("changes", "--diff").out
    assert "+- [bees]" in diff and "frost-fans" not in diff


def test_a_restored_memory_gets_its_own_index_line_back(reviewed):
    before = reviewed.contents()
    (reviewed.root / BINS).unlink()
    reviewed.write(INDEX, "".join(line for line in reviewed.read(INDEX).splitlines(True) if "bin-" not in line))
    reviewed.run("restore", "bin-labels")
    assert reviewed.contents() == before and changes(reviewed) == {}
    reviewed.run("undo")
    assert changes(reviewed) == {BINS: "deleted", INDEX: "edited"}


def test_restoring_takes_back_an_edit_or_an_addition(reviewed):
    before = reviewed.contents()
    reviewed.write(FANS, b"\xff\x00 not text"), reviewed.memory("bees", "Hives")
    reviewed.run("restore", FANS), reviewed.run("restore", "bees.md")
    assert reviewed.contents() == before


def test_a_whole_store_can_be_brought_back(reviewed):
    before = reviewed.contents()
    for name in before:
        (reviewed.root / name).unlink()
    (reviewed.root / MEMORY).rmdir()
    for name in sorted(before, reverse=True):
        reviewed.run("restore", name)
    assert reviewed.contents() == before


def test_only_later_findings_are_new(store):
    store.memory("old", "Mowing", indexed=False)
    store.run("changes", "--reviewed")
    store.memory("fresh", "Grafting", indexed=False)
    snapshot = store.snapshot()
    assert [f.path for f in store.findings("not-indexed") if is_new(snapshot, f.id)] == [
        store.path(f"{MEMORY}/fresh.md")
    ]


def test_our_own_edits_stay_ours_once_the_history_is_gone(reviewed):
    reviewed.run("delete", FANS)
    reviewed.workspace().review.absorb_history()
    reviewed.run("purge", "--all")
    assert changes(reviewed) == {}


def test_a_damaged_review_is_named_and_can_start_again(reviewed):
    [copy] = reviewed.home.rglob("review-files")
    assert copy.stat().st_mode & 0o077 == 0
    copy.write_bytes(b"junk")
    assert "damaged" in reviewed.run("changes", status=2).err
    reviewed.run("changes", "--reviewed")
    assert changes(reviewed) == {}
