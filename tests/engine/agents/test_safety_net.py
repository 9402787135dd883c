from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hooking import after_write, answer_to, told
from support import INDEX, MEMORY

FANS, BINS = f"{MEMORY}/frost-fans.md", f"{MEMORY}/bin-labels.md"
WATERING = f"{MEMORY}/watering.md"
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


def rewrite(box, word):
    path = box.memory("bees", "Hives", " ".join(f"{word}{n}" for n in range(30)), indexed=False)
    after_write(box, path)
    return box.read(path)


def test_the_copy_is_kept_while_another_memtend_writes(watched):
    with watched.workspace().locked(lambda: None), ThreadPoolExecutor() as other:
        text = other.submit(rewrite, watched, "queen").result(60)
    (watched.root / MEMORY / "bees.md").unlink()
    watched.run("restore", "bees")
    assert watched.read(f"{MEMORY}/bees.md") == text


def test_each_restore_brings_back_one_overwritten_text(watched):
    texts = [rewrite(watched, word) for word in ("queen", "drone", "swarm")]
    (watched.root / MEMORY / "bees.md").unlink()
    for text in reversed(texts):
        watched.run("restore", "bees")
        assert watched.read(f"{MEMORY}/bees.md") == text
    assert kinds(watched) == {}


def test_an_overwritten_text_follows_a_rename_and_ends_with_a_review(watched):
    first, _ = rewrite(watched, "queen"), rewrite(watched, "drone")
    watched.run("rename", "bees", "hives")
    [change] = watched.workspace().review.changes(watched.snapshot())
    assert change.path.endswith("hives.md") and change.before == first.encode()
    watched.run("changes", "--reviewed")
    assert kinds(watched) == {}


def kinds(box):
    return {c.path.rpartition("/")[2]: c.kind for c in box.workspace().review.changes(box.snapshot())}


@pytest.fixture
def branched(store):
    """The branch `bare` lacks a long memory, which the hook has a copy of."""
    store.commit()
    store.git("checkout", "-qb", "full")
    store.git("branch", "bare")
    store.memory("watering", "Watering times", LONG * 3)
    store.commit()
    told(store, "SessionStart")
    return store


@pytest.mark.parametrize("move", ["checkout -q bare", "reset -q --hard bare", "revert --no-edit HEAD"])
def test_what_git_took_away_is_no_loss(branched, move):
    branched.git(*move.split())
    assert shrunk(branched) == [] and kinds(branched) == {} and told(branched, "Stop") == ""


def test_a_cut_that_was_pulled_is_no_loss(branched):
    elsewhere = str(branched.home / "elsewhere")
    branched.git("clone", "-q", ".", elsewhere)
    branched.git("-C", elsewhere, "rm", "-q", f"{MEMORY}/watering.md")
    branched.git("-C", elsewhere, "commit", "-qm", "Drop")
    branched.git("pull", "-q", "--ff-only", elsewhere)
    assert kinds(branched) == {}


@pytest.mark.parametrize(("move", "is_lost"), [("stash -qu", False), ("reset -q --hard", True)])
def test_uncommitted_text_is_lost_unless_it_was_stashed(branched, move, is_lost):
    path = branched.append(f"{MEMORY}/watering.md", LONG.replace("Block", "Terrace") * 3)
    after_write(branched, path)
    branched.git(*move.split())
    assert shrunk(branched) == [WATERING] * is_lost


def test_a_committed_cut_stays_a_loss_across_branches(branched):
    branched.memory("watering", "Watering times", "See above.", indexed=False)
    branched.commit()
    assert shrunk(branched) == [WATERING]
    branched.git("checkout", "-q", "bare")
    branched.git("merge", "-q", "full")
    assert shrunk(branched) == [WATERING]


def test_work_on_the_other_branch_is_compared_with_that_branch(branched):
    branched.git("checkout", "-q", "bare")
    before = branched.read(INDEX)
    branched.append(INDEX, "- The gate sticks.\n")
    [change] = branched.workspace().review.changes(branched.snapshot())
    assert change.before == before.encode()


def test_a_stopped_turn_is_not_restarted_and_its_news_waits(watched):
    watched.memory("bees", "Hives", indexed=False)
    assert answer_to(watched, "stop", status="aborted") == answer_to(watched, "stop", status="error") == {}
    assert "bees.md" in answer_to(watched, "stop", status="completed")["followup_message"]


def test_the_hook_warns_without_a_place_for_its_state(store):
    state = Path(store.workspace().project.state_folder)
    state.parent.mkdir(parents=True, exist_ok=True)
    state.write_text("")
    assert "bees.md" in after_write(store, store.memory("bees", "Hives", indexed=False))
