"""A cache never changes a result."""

import random
import shutil
from dataclasses import replace

from memtend_engine.disk.git import checkout, history, stretches
from memtend_engine.disk.state.files import project_cache
from memtend_engine.model.repository import Milestones, Repository
from memtend_engine.store.age import age_days

NAMES = [f"sort_bin_{n}" for n in range(5)]
FILES = ["a/one.py", "a/two.py", "b/one.py", "b/three.py"]


def facts(box):
    snapshot = box.snapshot()
    return vars(snapshot.evidence(Repository)), vars(snapshot.evidence(Milestones))


def agreed(box):
    """The facts of a warm scan, once a cold one has given the same. The warm caches stay."""
    cache, aside = project_cache(box.workspace().project), box.home / "aside"
    warm = facts(box)
    shutil.move(cache, aside)
    assert facts(box) == warm
    shutil.rmtree(cache)
    shutil.move(aside, cache)
    return warm


def test_a_warm_scan_agrees_with_a_cold_one_as_history_grows_and_rewinds(store, monkeypatch):
    monkeypatch.setattr(stretches, "_MOST_STRETCHES", 3)
    chance = random.Random(1)
    store.memory("note", "A note", " ".join(f"`{name}` `make {name}`" for name in NAMES) + " " + " ".join(FILES))
    store.commit()
    store.snapshot()
    for step in range(12):
        path, names = chance.choice(FILES), chance.sample(NAMES, 2)
        if step == 8:
            store.git("reset", "-q", "--hard", "HEAD~3")
        elif (store.root / path).exists() and chance.random() < 0.4:
            (store.root / path).rename(store.root / path.replace(".py", f"_{step}.py"))
        else:
            store.write(path, f"def {names[0]}():\n    return {step}\n")
        store.write("Makefile", f"{names[1]}:\n\techo {step}\n")
        store.commit()
        warm, _ = agreed(store)
    assert warm["lost"] or warm["tasks"]


def test_a_common_name_is_searched_again_only_when_few_of_its_holders_are_left(tmp_path, monkeypatch):
    files = [f"f{n:03}.py" for n in range(120)]
    for name in files:
        (tmp_path / name).write_text("sort_bin()")
    read, read_code = [], checkout.read_code
    monkeypatch.setattr(checkout, "_CLOCK_SLACK", -(10**12))
    monkeypatch.setattr(checkout, "read_code", lambda root, path: read.append(path) or read_code(root, path))

    def holders(among):
        read.clear()
        return checkout.holders(str(tmp_path), among, ["sort_bin"], str(tmp_path / "cache"))["sort_bin"]

    assert len(holders(files)) == checkout.MOST_HOLDERS
    assert len(holders(files[3:])) == checkout.MOST_HOLDERS and read == []
    assert holders(files[110:]) == files[110:]


def test_a_warm_scan_agrees_with_a_cold_one_after_merges_amends_and_switches(store, monkeypatch):
    """A merged branch's commits fall among the old ones by date, so they cannot simply be appended."""
    monkeypatch.setattr(history, "_BEHIND", 2)
    store.memory("note", "A note", "Call `sort_bin()` and `wash_bin()` from `a/one.py` and `a/two.py`.")

    def commit(days_ago, first, last="", amend=()):
        store.write("a/one.py", f"{first}\n" + "\n" * 9 + f"{last}\n")
        store.git("add", "-A")
        store.git("commit", "-qm", f"Work on #7, {days_ago} days ago", *amend, days_ago=days_ago)
        return agreed(store)

    store.write("a/two.py", "def wash_bin():\n")
    store.commit(days_ago=30)
    commit(29, "def sort_bin():")
    for start in (20, 10):
        store.git("checkout", "-qb", f"side-{start}")
        store.git("commit", "-qm", "Plan #7", "--allow-empty", days_ago=start + 1)
        first, *_, last = (store.root / "a/one.py").read_text().splitlines()
        commit(start, first, f"last = {start}")
        store.git("checkout", "-q", "-")
        agreed(store)
        commit(start - 1, f"first = {start}", last)
        store.git("merge", "-q", "--no-edit", f"side-{start}", days_ago=start - 2)
        assert f"{start - 1} days" in agreed(store)[1]["named"]["#7"].subject
    (store.root / "a/two.py").unlink()
    assert len(commit(3, "def sort_bin():")[0]["lost"]) == 1
    assert len(commit(2, "first = 2", amend=["--amend"])[0]["lost"]) == 2


def test_a_warm_scan_agrees_with_a_cold_one_as_a_shallow_clone_deepens(store):
    store.memory("note", "A note", "Call `sort_bin()` from `a/one.py`.")
    store.write("a/one.py", "def sort_bin():\n")
    store.commit()
    (store.root / "a/one.py").unlink()
    for _ in range(3):
        store.commit()
    clone = replace(store, root=store.home / "shallow")
    store.git("clone", "-q", "--depth=1", f"file://{store.root}", str(clone.root))
    for deepen in ("--deepen=1", "--unshallow"):
        assert not agreed(clone)[0]["lost"]
        clone.git("fetch", "-q", deepen)
    assert agreed(clone)[0]["lost"]


def test_a_history_longer_than_the_limit_is_still_only_extended(store, monkeypatch):
    monkeypatch.setattr(history, "MOST_COMMITS", 3)
    for _ in range(4):
        store.commit()
    store.snapshot()
    store.commit()
    spans, log = [], history.Span.log
    monkeypatch.setattr(history.Span, "log", lambda span, *rest: spans.append(span) or log(span, *rest))
    store.snapshot()
    assert {span.data.decode() for span in spans} == {store.git("rev-parse", "HEAD")}


def test_a_text_that_a_merge_made_is_as_old_as_its_later_edit(store):
    def commit(first, last, days_ago):
        store.write("CLAUDE.md", f"{first}\n" + "\n" * 9 + f"{last}\n")
        store.commit(days_ago=days_ago)

    commit("Prune in winter.", "Pick by hand.", 90)
    store.git("checkout", "-qb", "side")
    commit("Prune in winter.", "Pick with care.", 80)
    store.git("checkout", "-q", "-")
    commit("Prune in spring.", "Pick by hand.", 70)
    store.git("merge", "-q", "--no-edit", "side", days_ago=69)
    snapshot = store.snapshot()
    assert age_days(snapshot, snapshot.require(store.path("CLAUDE.md"))) == 70
    store.append("CLAUDE.md", "Thin in June.\n")
    snapshot = store.snapshot()
    assert age_days(snapshot, snapshot.require(store.path("CLAUDE.md"))) == 0
