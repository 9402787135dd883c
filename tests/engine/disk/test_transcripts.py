import tracemalloc

from machine import auto_memory, record
from memtend_engine.model.evidence import reading_sessions
from support import MEMORY

FANS = f"{MEMORY}/frost-fans.md"


def sessions(box):
    return reading_sessions(box.snapshot(), box.path(FANS))


def test_subagents_and_subfolders_count_once_for_each_session(store):
    folder, path = auto_memory(store, store.root).parent, store.path(FANS)
    store.write(folder / "a.jsonl", record(store.root, "a", path, path))
    store.write(folder / "a/subagents/agent-1.jsonl", record(store.root, "a", path))
    store.write(folder / "b/subagents/agent-1.jsonl", record(store.root, None, path))
    store.write(auto_memory(store, store.root / "api").parent / "c.jsonl", record(store.root, "c", FANS))
    assert sessions(store) == {"a", "b", "c"}


def test_a_record_cut_off_is_counted_once_it_is_whole(store):
    transcript, whole = auto_memory(store, store.root).parent / "a.jsonl", record(store.root, "a", store.path(FANS))
    store.write(transcript, '["Read", ".md"]\n{"message": {"content": ["Read", ".md"]}}\n' + whole[:-9])
    assert sessions(store) == set()
    store.append(transcript, whole[-9:])
    assert sessions(store) == {"a"}
    store.write(transcript, "{}\n")
    assert sessions(store) == set()


def test_a_huge_record_is_never_held_and_no_text_is_kept(store):
    text = '{"text": "' + "private " * 4_000_000 + '"}\n' + record(store.root, "a", store.path(FANS))
    store.write(auto_memory(store, store.root).parent / "a.jsonl", text)
    store.workspace().scan(evidence=False)
    tracemalloc.start()
    assert sessions(store) == {"a"}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16_000_000
    [cache] = store.home.rglob("cache.sqlite3")
    assert b"private" not in cache.read_bytes()
