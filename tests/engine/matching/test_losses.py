import pytest

from memtend_engine.features.links.rename import renaming
from memtend_engine.features.overlaps.merge import merging
from memtend_engine.matching.lost_text import Fate
from memtend_engine.matching.plan_losses import losses
from memtend_engine.plans import Intent
from memtend_engine.store.archive import archiving, unarchiving
from memtend_engine.store.memory_edits import deletion
from memtend_tui.demo.write import write_demo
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
        ("## A\nRest.\n\n## B\nOil it.\n\n<!-- saws:start -->", "## A\nRest.\n\n<!-- saws:start -->\n\n## B\nOil it."),
        ("See [[a]] (it is not), [[b]] (the rest).", "See [[a]] (it is not), [[c]] (the rest)."),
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
        ("[[saws]] works well.", "[[saws]] never works well.", "[[saws]] works well.", "", ""),
        ("## Rest (30 days)\n\n- Oil it", "## Rest (90 days)\n\n- Oil it", "Rest (30 days)", "(30", ""),
        ("## Saws (2019)", "## Saws (2020)", "Saws (2019)", "", ""),
        ("Hi.\n\n```\nrm -r cache\n```", "Hi.", "``` rm -r cache ```", "", ""),
    ],
)
def test_what_is_lost(box, old, new, text, part, now_under):
    [loss] = lost_by_writing(box, old, new)
    assert (loss.text, loss.part, loss.now_under) == (text, part, now_under)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Keep 4 saws sharp.", "Keep 8 saws sharp.", "Changes: “4” to “8” in “Keep 4 saws sharp.”"),
        ("Oil the big saw.", "Oil the big red saw.", "Changes: “Oil the big saw.”, by adding “red”"),
        ("Oil the old saw.", "Oil the saw.", "Removes, and kept nowhere else: “old” from “Oil the old saw.”"),
        ("Never:\n- Burn it", "Never:\n- Rest\n\nBurn it", f"{Fate.MOVED}: Burn it (it would leave “Never:”)"),
    ],
)
def test_only_text_that_goes_is_said_to_be_removed(box, old, new, said):
    assert [f"{loss.fate}: {loss.in_words}" for loss in lost_by_writing(box, old, new)] == [said]


@pytest.mark.parametrize(
    "text",
    [
        "It pushes with ghp_" + "A1b2C3d4e" * 4 + " at night.",
        "password: Qu1nce" + "-Jelly!",
        "-----BEGIN RSA PRIVATE " + f"KEY-----\n{'A1b2C3d4' * 8}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_redacted_secret_is_named_as_that(box, text):
    box.memory("keys", "Keys", text)
    [finding] = box.findings("secret")
    assert {loss.fate for loss in lost(box, finding.fixes[0])} == {Fate.REDACTED}


def test_a_generated_copy_is_refreshed_unless_someone_has_edited_it(box):
    write_demo(str(box.root), str(box.home))
    [finding] = box.findings("projection-drift")
    assert [loss.fate for loss in lost(box, finding.fixes[0])] == [Fate.REFRESHED]
    box.write(finding.path, box.read(finding.path).replace("a sailing.", "a sailing. Ring the harbour first."))
    [finding] = box.findings("projection-drift")
    refresh = next(fix for fix in finding.fixes if fix.kind == "refresh")
    assert "Ring the harbour first." in [loss.text for loss in lost(box, refresh) if loss.is_grave]


def test_a_deleted_memory_loses_only_what_no_other_file_says(box):
    box.write("CLAUDE.md", "Close the gate at dusk.\n\n## Winter\n\nDrain the long hose.\n")
    path = box.memory("yard", "Chores", "Close the gate at dusk. Drain the long hose.", indexed=False)
    box.write(INDEX, "- [Yard](yard.md) — evening rounds\n")
    found = {(loss.kind, loss.text) for loss in lost(box, deletion(path))}
    assert found == {("description", "Chores"), ("hook", "evening rounds"), ("sentence", "Drain the long hose.")}


def test_a_new_count_in_a_heading_of_the_index_is_no_loss(box):
    index = box.write(INDEX, "# Yard\n\n## Saws (1)\n\nOil them.\n")
    assert lost(box, Intent("Count", lambda edits: edits.write(index, edits.text(index).replace("(1)", "(2)")))) == []


def test_a_renamed_file_loses_nothing(store):
    store.memory("hub", "Start at [[press-day]]", "See [Press day](press-day.md):\n\n- Ring first")
    assert lost(store, renaming(store.path(f"{MEMORY}/press-day.md"), "cider")) == []


def test_archiving_and_restoring_lose_nothing(box):
    path = box.memory("yard", "Chores", "Sweep.", indexed=False)
    box.write(INDEX, "- [⭐ PREF: What to do each evening](yard.md) — gates > hoses. Then the café.\n")
    assert lost(box, archiving([path])) == []
    box.do(archiving([path]))
    assert lost(box, unarchiving([box.path(f"{MEMORY}/archive/yard.md")])) == []


def test_archiving_loses_neither_a_summary_behind_a_negation_nor_text_under_a_title(box):
    path = box.write(f"{MEMORY}/yard.md", "# Rake instead of blowing\n\nStart at the gate.\n")
    box.write(INDEX, "- [Rake, do not](yard.md) — How the yard is cleared\n")
    assert lost(box, archiving([path])) == []


def test_secrets_stay_masked(box):
    body = "A1b2C3d4" * 8
    key = f"-----BEGIN RSA PRIVATE KEY-----\n{body}\n{body[::-1]}\n-----END RSA PRIVATE KEY-----"
    path = box.memory("keys", "password: Qu1nce" + "-Jelly!", key)
    shown = repr(lost(box, deletion(path)))
    assert "Jelly" not in shown and body[8:40] not in shown and body[::-1][8:40] not in shown and "∗∗∗" in shown


def test_a_file_that_cannot_be_read_is_named_whole(box):
    box.memory("yard", "The yard")
    [loss] = lost(box, deletion(box.write(f"{MEMORY}/junk.md", bytes(range(256)))))
    assert loss.kind == "file" and "256 bytes" in loss.text


def test_a_merge_of_memories_that_cite_each_other_loses_nothing(box):
    keep = box.memory("saws", "Saws", "Oil them.\n\n**Why:** rust.\n\nSee [[never-burn]].")
    other = box.memory("never-burn", "Fires", "Stack the cuttings, as [[saws]] says.\n\nRelated: [[saws]], [[x]]")
    assert lost(box, merging(keep, other)) == []
