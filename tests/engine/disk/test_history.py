"""The history is private, bounded, purgeable and readable by later versions."""

import json
import os
import stat
import zlib
from pathlib import Path

import pytest

from memtend_engine.disk.cache import save_cached
from memtend_engine.disk.sessions import read_confirmations
from memtend_engine.disk.state.files import project_cache, project_state
from memtend_engine.disk.write import journal
from memtend_engine.text.words import digest
from support import INDEX, MEMORY

FANS = f"{MEMORY}/frost-fans.md"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0" * 2
STORED = Path(__file__).parent / "stored"


def state(box):
    return Path(project_state(box.workspace().project))


def add_line(box, line):
    box.do(lambda edits: edits.write(box.path(FANS), edits.text(box.path(FANS)) + line + "\n"))


def logged(box):
    return sorted(operation["id"] for operation in box.json("log")["operations"])


def everything_kept(box):
    kept = b""
    for file in (file for top in ("state", "cache") for file in (box.home / top).rglob("*") if file.is_file()):
        try:
            kept += zlib.decompress(file.read_bytes())
        except zlib.error:
            kept += file.read_bytes()
    return kept


def test_all_that_we_keep_is_private(store):
    store.memory("loose", "In no index", indexed=False)
    usual = os.umask(0)
    try:
        store.run("dismiss", store.json("audit")["findings"][0]["id"])
        store.run("delete", FANS)
    finally:
        os.umask(usual)
    kept = [path for top in ("state", "cache") for path in (store.home / top).rglob("*")]
    assert len(kept) > 6
    assert [path for path in kept if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


@pytest.mark.parametrize(("bound", "value", "left"), [("MOST_OPERATIONS", 3, [3, 4, 5]), ("MOST_BYTES", 1, [5])])
def test_the_oldest_operations_are_forgotten(store, monkeypatch, bound, value, left):
    monkeypatch.setattr(journal, bound, value)
    for n in range(5):
        add_line(store, f"Line {n}")
    assert logged(store) == left
    assert len(list((state(store) / "history").iterdir())) == 2 * len(left)
    store.run("undo")
    assert store.read(FANS).endswith("Line 3\n")


@pytest.mark.parametrize("tail", [b"", b"\0\1\2"])
def test_purge_leaves_no_trace_of_a_secret(store, tail):
    add_line(store, "Harmless")
    store.run("delete", store.write(f"{MEMORY}/key.md", f"Use {TOKEN}\n".encode() + tail))
    history = state(store) / "history"
    for leftover in ("000003.data", "000003.data.0a0a0a0a.tmp"):
        (history / leftover).write_bytes((history / "000002.data").read_bytes())
    save_cached(project_cache(store.workspace().project), "any", "key", TOKEN)
    store.run("purge")
    assert TOKEN.encode() not in everything_kept(store)
    assert logged(store) == [1]


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff{", b"[" * 100_000, {"title": 5}, {"time": "x"}, {"paths": [1]}])
def test_a_damaged_record_costs_only_itself(store, damage):
    add_line(store, "One")
    add_line(store, "Two")
    record = state(store) / "history/000001.json"
    if isinstance(damage, dict):
        damage = json.dumps({**json.loads(record.read_text()), **damage}).encode()
    record.write_bytes(damage)
    assert logged(store) == [2]
    store.run("undo")
    assert store.read(FANS).endswith("One\n")


def test_damaged_contents_are_refused_by_name(store):
    add_line(store, "One")
    (state(store) / "history/000001.data").write_bytes(b"damaged")
    assert "000001.data" in store.run("undo", status=2).err
    assert store.read(FANS).endswith("One\n")


def test_a_crash_whose_history_is_lost_is_reported_once(store):
    add_line(store, "One")
    record = state(store) / "history/000001.json"
    record.write_text(record.read_text().replace('"done"', '"writing"'))
    record.with_suffix(".data").unlink()
    assert "frost-fans.md" in store.run("delete", "press-day", status=2).err
    store.run("delete", "press-day")


def test_a_newer_history_is_left_alone(store):
    add_line(store, "One")
    record = state(store) / "history/000001.json"
    record.write_text(record.read_text().replace('"version": 1', '"version": 2'))
    assert "newer memtend" in store.run("delete", FANS, status=2).err


def install(box, name, target, pack=bytes):
    """A file as version 1 wrote it. These fixtures are never to be regenerated."""
    box.write(state(box) / target, pack((STORED / name).read_text().replace("ROOT", str(box.root)).encode()))


def test_a_version_1_history_can_be_undone(box):
    box.write(INDEX, "New\n")
    install(box, "history-1.json", "history/000007.json")
    install(box, "history-1.data", "history/000007.data", zlib.compress)
    box.run("undo")
    assert box.contents() == {INDEX: b"Old\n", f"{MEMORY}/gone.md": b"Gone\n"}
    assert os.stat(box.path(f"{MEMORY}/gone.md")).st_mtime == 1_700_000_000


def test_version_1_drafts_and_dismissals_are_read(box):
    install(box, "draft-1.json", "drafts/any.json")
    install(box, "dismissals-1.jsonl", "dismissals.jsonl")
    assert box.workspace().drafts.load()[box.path(INDEX)].text == "Unsaved\n"
    assert box.snapshot().dismissals.hides("0123456789ab", "ba9876543210", 0)


def test_version_1_reviews_and_confirmations_are_read(box):
    box.write(INDEX, "New\n")
    install(box, "review-1.json", "review.json")
    install(box, "review-files-1", "review-files", zlib.compress)
    install(box, "confirmations-1.json", "confirmations.json")
    review = box.workspace().review
    assert review.last == (1_700_000_000, {"0123456789ab"}, False)
    assert [(change.before, change.after) for change in review.changes(box.snapshot())] == [(b"Old\n", b"New\n")]
    assert read_confirmations(box.workspace().project) == {digest("0a1b2c3d4e5f"): {"first": "2026-01-05"}}
