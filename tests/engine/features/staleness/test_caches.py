"""A cache never changes a result."""

import random
import shutil

import pytest

from memtend_engine.disk.git import removed_names
from memtend_engine.disk.state.files import project_cache
from memtend_engine.model.repository import Repository

NAMES = [f"sort_bin_{n}" for n in range(5)]
FILES = ["a/one.py", "a/two.py", "b/one.py", "b/three.py"]


def facts(box):
    repository = box.snapshot().evidence(Repository)
    return repository.paths, repository.symbols, repository.lost, repository.tasks, repository.limits


@pytest.mark.parametrize("seed", [1, 2])
def test_a_warm_scan_agrees_with_a_cold_one_as_history_grows_and_rewinds(store, monkeypatch, seed):
    monkeypatch.setattr(removed_names, "_MOST_STRETCHES", 3)
    chance = random.Random(seed)
    store.memory("note", "A note", " ".join(f"`{name}` `make {name}`" for name in NAMES) + " " + " ".join(FILES))
    store.commit()
    cache, aside = project_cache(store.snapshot().project), store.home / "aside"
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
        warm = facts(store)
        shutil.move(cache, aside)
        assert facts(store) == warm
        shutil.rmtree(cache)
        shutil.move(aside, cache)
    assert warm[2] or warm[3]
