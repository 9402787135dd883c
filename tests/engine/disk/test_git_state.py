"""How git is set up changes no answer, or else ends what was cached."""

import shutil

import pytest

from memtend_engine.disk.git.checkout import Checkout


@pytest.fixture
def pruned(store):
    store.write("src/trees.py", "def prune_trees():\n    pass\n\n\ndef pick():\n    pass\n")
    store.memory("pruning", "Winter work", "Call `prune_trees()` in January.")
    store.commit(days_ago=9)
    store.write("src/trees.py", "def pick():\n    pass\n")
    store.commit()
    return store


def warm_and_cold(box):
    warm = [finding.message for finding in box.findings("stale-symbol")]
    shutil.rmtree(box.workspace().project.cache_folder)
    return warm, [finding.message for finding in box.findings("stale-symbol")]


@pytest.mark.parametrize("place", [".gitattributes", "src/.gitattributes", ".git/info/attributes"])
def test_attributes_hide_no_removal(pruned, place):
    found, _ = warm_and_cold(pruned)
    pruned.write(place, "*.py binary\n")
    assert found and warm_and_cold(pruned) == (found, found)


def test_a_graft_ends_the_cached_log(pruned):
    project = pruned.workspace().project
    assert len(Checkout(project).log.commits) == 2
    pruned.write(".git/info/grafts", f"{Checkout(project).head.commit}\n")
    assert len(Checkout(project).log.commits) == 1
