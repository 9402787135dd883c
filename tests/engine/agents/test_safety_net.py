from concurrent.futures import ThreadPoolExecutor

import pytest

from hooking import after_write, told
from support import INDEX, MEMORY

FANS, BINS = f"{MEMORY}/frost-fans.md", f"{MEMORY}/bin-labels.md"
LONG = "\n".join(f"Block {n} is watered for {n + 20} minutes." for n in range(12))


@pytest.fixture
def watched(store):
    store.memory("watering", "Watering times", LONG)
    told(store, "SessionStart")
    return store


def shrunk(box):
    return [finding.subject for finding in box.findings("shrank")]


def test_what_was_written_and_deleted_between_reviews_comes_back_with_its_entry(watched):
    path = watched.memory("bees", "Hives arrive at first blossom")
    told(watched, "Stop")
    text = watched.read(path)
    (watched.root / path).unlink()
    watched.write(INDEX, watched.read(INDEX).partition("- [bees]")[0])
    told(watched, "Stop")
    watched.run("restore", "bees")
    assert watched.read(path) == text and "(bees.md) — Hives arrive" in watched.read(INDEX)


def test_a_gutted_file_comes_back_as_it_last_was_whole(watched):
    path = watched.append(f"{MEMORY}/watering.md", "The pump rests on Sundays.\n")
    after_write(watched, path)
    whole = watched.read(path)
    watched.memory("watering", "Watering times", "See above.", indexed=False)
    after_write(watched, path)
    [finding] = watched.findings("shrank")
    assert finding.path == path and not finding.fixes[0].recommended
    watched.do(finding.fixes[0])
    assert watched.read(path) == whole and shrunk(watched) == []


def test_a_store_that_lost_a_quarter_is_one_finding_and_is_restored_whole(watched):
    before = watched.contents()
    for name in (FANS, BINS):
        (watched.root / name).unlink()
    watched.write(INDEX, "".join(watched.read(INDEX).splitlines(True)[2:]))
    [finding] = watched.findings("shrank")
    assert finding.subject == MEMORY
    watched.do(finding.fixes[0])
    assert watched.contents() == before


def test_a_store_that_has_gone_altogether_is_a_finding(watched):
    watched.write("CLAUDE.md", "# Orchard\n")
    for file in (watched.root / MEMORY).iterdir():
        file.unlink()
    assert shrunk(watched) == [MEMORY]


def test_small_losses_moves_and_our_own_cuts_are_no_finding(watched):
    (watched.root / FANS).unlink()
    watched.memory("watering", "Watering times", "See [[times]].", indexed=False)
    watched.memory("times", "The minutes for each block", LONG)
    told(watched, "Stop")
    assert shrunk(watched) == []
    watched.run("delete", "times")
    assert f"{MEMORY}/times.md" not in [change["path"] for change in watched.json("changes")["changes"]]


def test_our_cut_is_not_the_agents_even_where_both_changed_the_same_lines(watched):
    path = watched.write(f"{MEMORY}/watering.md", watched.read(f"{MEMORY}/watering.md").replace("Block 5", "Plot 5"))
    watched.do(lambda edits: edits.write(path, edits.text(path).partition("Block 2")[0]))
    assert shrunk(watched) == []


def test_a_review_ends_the_finding_and_drops_the_copies(watched):
    path = watched.memory("frost-fans", "Fans", LONG.replace("watered", "fanned"), indexed=False)
    after_write(watched, path)
    watched.memory("frost-fans", "Fans", indexed=False)
    assert shrunk(watched) == [FANS]
    watched.run("changes", "--reviewed")
    assert shrunk(watched) == [] and watched.json("changes")["changes"] == []


def test_the_hook_neither_waits_for_a_writer_nor_minds_damaged_copies(watched):
    path = watched.memory("bees", "Hives", indexed=False)
    with watched.workspace().locked(lambda: None), ThreadPoolExecutor() as other:
        assert "bees.md" in other.submit(after_write, watched, path).result(60)
    after_write(watched, path)
    for copy in [*watched.home.rglob("hook-files"), *watched.home.rglob("review-files")]:
        copy.write_bytes(b"junk")
    assert "bees.md" in after_write(watched, path, session="two") and shrunk(watched) == []
