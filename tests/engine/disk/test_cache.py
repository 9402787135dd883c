"""The cache is private and bounded, and whatever happens to it is only a miss."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from memtend_engine.disk import cache
from memtend_engine.disk.cache import FILE_NAME, load_cached, save_cached


def test_a_value_comes_back_under_its_own_key_from_a_private_file(tmp_path):
    folder = tmp_path / "50% é?#"
    save_cached(str(folder), "slow", "key", [1, 2])
    assert [load_cached(str(folder), "slow", key) for key in ("key", "other")] == [[1, 2], None]
    assert [(file.name, file.stat().st_mode & 0o777) for file in folder.iterdir()] == [(FILE_NAME, 0o600)]


def test_damage_is_a_miss_and_heals(tmp_path):
    folder, file = str(tmp_path), tmp_path / FILE_NAME
    save_cached(folder, "slow", "key", [1, 2])
    whole = file.read_bytes()
    for at in (at for at, byte in enumerate(whole) if byte):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x81]) + whole[at + 1 :]):
            file.write_bytes(damaged)
            assert load_cached(folder, "slow", "key") in (None, [1, 2])
    file.write_bytes(b"No database" * 100)
    for _ in range(2):
        save_cached(folder, "slow", "key", [3])
    assert load_cached(folder, "slow", "key") == [3]


def test_an_unwritable_cache_is_a_miss(tmp_path):
    (tmp_path / "file").write_text("")
    save_cached(f"{tmp_path}/file/below", "slow", "key", 1)
    assert load_cached(f"{tmp_path}/file/below", "slow", "key") is None


def test_a_locked_cache_is_a_miss_and_stays_whole(tmp_path):
    folder = str(tmp_path)
    save_cached(folder, "slow", "key", 1)
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        save_cached(folder, "slow", "key", 2)
        assert load_cached(folder, "slow", "key") is None
    assert load_cached(folder, "slow", "key") == 1


def test_threads_get_their_own_value_or_a_miss(tmp_path):
    def there_and_back(number):
        save_cached(str(tmp_path), str(number), "key", number)
        return load_cached(str(tmp_path), str(number), "key")

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(there_and_back, range(40)))
    assert any(found) and all(value in (None, number) for number, value in enumerate(found))


def test_the_oldest_entries_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 250_000)
    for name in "abcdef":
        save_cached(str(tmp_path), name, "key", name * 100_000)
    assert [name for name in "abcdef" if load_cached(str(tmp_path), name, "key")] == ["e", "f"]
    assert (tmp_path / FILE_NAME).stat().st_size < 250_000
