import pytest

from memtend_engine.features.links.rename import renaming
from memtend_engine.features.overlaps.merge import merging
from memtend_engine.matching.losses import losses
from memtend_engine.model import Intent
from memtend_engine.store.archive import archiving, unarchiving
from memtend_engine.store.memory_edits import deletion
from support import INDEX, MEMORY


def lost(box, intent):
    snapshot = box.snapshot()
    return losses(snapshot, intent.plan(snapshot))


def lost_by_writing(box, old, new):
    path = box.memory("yard", "The yard", old)
    return lost(box, Intent("Write", lambda edits: edits.write(path, edits.text(path).replace(old, new))))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Oil the saw. Sweep up.", "Sweep up.\n\n- **Oil** the\n  saw"),
        ("See [[saws]] and [it](a.md).", "See [[tools]] and [it](../b.md)."),
        ("See [[saws]] and [it](a.md).", "See [[saws]] and it."),
        ("Run `bin/old.sh` first:\n\n- Oil it", "Run `tools/new.sh` first:\n\n- Oil it"),
        ("Oil the saw.", "SUPERSEDED by [[x]]\n\nOil the saw."),
        ("Oil the saw.\n\nOil the saw.", "Oil the saw."),
    ],
)
def test_what_is_no_loss(box, old, new):
    assert lost_by_writing(box, old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "text", "part", "now_under"),
    [
        ("Oil the saw. Sweep up.", "Sweep up.", "Oil the saw.", "", ""),
        ("Oil the saw.", "Never oil the saw.", "Oil the saw.", "", ""),
        ("Keep 4 saws sharp.", "Keep 8 saws sharp.", "Keep 4 saws sharp.", "4", ""),
        ("Keep 4 of these:\n- saws", "Keep 8 of these:\n- saws", "Keep 4 of these:", "4", ""),
        ("- Oil it\n\nNever:\n- Burn it", "Never:\n- Burn it\n- Oil it", "Oil it", "", "Never:"),
        ("## A\nOil it.\n## B\nOil it.\nRest.", "## A\nOil it.\n## B\nRest.", "Oil it.", "", ""),
        ("## A\nOil it.\n## B\nRest.", "## A\n## B\nRest.\nOil it.", "Oil it.", "", "B"),
        ("Hi.\n\n```\nrm -r cache\n```", "Hi.", "``` rm -r cache ```", "", ""),
    ],
)
def test_what_is_lost(box, old, new, text, part, now_under):
    [loss] = lost_by_writing(box, old, new)
    assert (loss.text, loss.part, loss.now_under) == (text, part, now_under)


def test_a_deleted_memory_loses_only_what_no_other_file_says(box):
    box.write("CLAUDE.md", "Close the gate at dusk.\n\n## Winter\n\nDrain the long hose.\n")
    path = box.memory("yard", "Chores", "Close the gate at dusk. Drain the long hose.", indexed=False)
    box.write(INDEX, "- [Yard](yard.md) — evening rounds\n")
    found = {(loss.kind, loss.text) for loss in lost(box, deletion(path))}
    assert found == {("description", "Chores"), ("hook", "evening rounds"), ("sentence", "Drain the long hose.")}


def test_a_renamed_file_loses_nothing(store):
    store.memory("hub", "Start at [[press-day]]", "See [Press day](press-day.md):\n\n- Ring first")
    assert lost(store, renaming(store.path(f"{MEMORY}/press-day.md"), "cider")) == []


def test_archiving_and_restoring_lose_nothing(box):
    path = box.memory("yard", "Chores", "Sweep.", indexed=False)
    box.write(INDEX, "- [⭐ PREF: What to do each evening](yard.md) — gates > hoses. Then the café.\n")
    assert lost(box, archiving([path])) == []
    box.do(archiving([path]))
    assert lost(box, unarchiving([box.path(f"{MEMORY}/archive/yard.md")])) == []


def test_secrets_stay_masked(box):
    body = "A1b2C3d4" * 8
    key = f"-----BEGIN RSA PRIVATE KEY-----\n{body}\n{body[::-1]}\n-----END RSA PRIVATE KEY-----"
    path = box.memory("keys", "password: Qu1nce" + "-Jelly!", key)
    shown = repr(lost(box, deletion(path)))
    assert "Jelly" not in shown and body[8:40] not in shown and body[::-1][8:40] not in shown and "***" in shown


def test_a_file_that_cannot_be_read_is_named_whole(box):
    box.memory("yard", "The yard")
    [loss] = lost(box, deletion(box.write(f"{MEMORY}/junk.md", bytes(range(256)))))
    assert loss.kind == "file" and "256 bytes" in loss.text


def test_a_merge_of_memories_that_cite_each_other_loses_only_a_summary(box):
    keep = box.memory("saws", "Saws", "Oil them.\n\n**Why:** rust.\n\nSee [[never-burn]].")
    other = box.memory("never-burn", "Fires", "Stack the cuttings, as [[saws]] says.\n\nRelated: [[saws]], [[x]]")
    assert [loss.text for loss in lost(box, merging(keep, other))] == ["Fires"]
