"""A cache never changes a result."""

import random
import shutil

from memtend_engine.disk.git import removed_names, search
from memtend_engine.disk.state.files import project_cache
from memtend_engine.model.repository import Repository

NAMES = [f"sort_bin_{n}" for n in range(5)]
FILES = ["a/one.py", "a/two.py", "b/one.py", "b/three.py"]


def facts(box):
    repository = box.snapshot().evidence(Repository)
    return repository.paths, repository.symbols, repository.lost, repository.tasks, repository.limits


def test_a_warm_scan_agrees_with_a_cold_one_as_history_grows_and_rewinds(store, monkeypatch):
    monkeypatch.setattr(removed_names, "_MOST_STRETCHES", 3)
    chance = random.Random(1)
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


def test_a_common_name_is_searched_again_only_when_few_of_its_holders_are_left(tmp_path, monkeypatch):
    files = [f"f{n:03}.py" for n in range(120)]
    for name in files:
        (tmp_path / name).write_text("sort_bin()")
    read, read_code = [], search.read_code
    monkeypatch.setattr(search, "_CLOCK_SLACK", -(10**12))
    monkeypatch.setattr(search, "read_code", lambda root, path: read.append(path) or read_code(root, path))

    def holders(among):
        read.clear()
        return search.holders(str(tmp_path), among, ["sort_bin"], str(tmp_path / "cache"))["sort_bin"]

    assert len(holders(files)) == search.MOST_HOLDERS
    assert len(holders(files[3:])) == search.MOST_HOLDERS and read == []
    assert holders(files[110:]) == files[110:]
