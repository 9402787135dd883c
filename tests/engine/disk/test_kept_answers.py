"""Answers about documents are kept between runs, and never change a result."""

import os
import pickle

import pytest

from memtend_engine.disk import cache
from memtend_engine.features.staleness import open_work
from memtend_engine.matching import candidates as vocabulary
from memtend_engine.workspace import Workspace
from memtend_tui.demo.write import write_demo
from support import MEMORY

PASSWORD = "k7Qz" + "p2Lw9xV4"


@pytest.fixture
def demo(box, monkeypatch):
    monkeypatch.setattr(cache, "FEWEST_BYTES", 0)
    write_demo(str(box.root), str(box.home))
    return box


def findings():
    report = Workspace.open().audit(strict=True)
    return [(f.id, f.rule, f.line, f.message, f.proof, *(fix.title for fix in f.fixes)) for f in report.findings]


def kept_files(box):
    return list(box.home.parent.rglob(cache.FILE_NAME))


def afresh(box):
    for path in kept_files(box):
        path.unlink()
    return findings()


def append(box, name, text):
    with (box.root / MEMORY / name).open("a") as memory:
        memory.write(text)


def test_a_second_run_asks_less_and_finds_the_same(demo, monkeypatch):
    asked, open_words = [], open_work.open_words
    monkeypatch.setattr(open_work, "open_words", lambda text: asked.append(text) or open_words(text))
    first, times = findings(), len(asked)
    asked.clear()
    assert findings() == first
    assert len(asked) < times / 10


def test_after_an_edit_only_that_memory_is_split_into_words(demo, monkeypatch):
    findings()
    read, split = [], vocabulary.terms_by_line
    monkeypatch.setattr(vocabulary, "terms_by_line", lambda text: read.append(text) or split(text))
    findings()
    unchanged = set(read)
    append(demo, "frost-fans.md", "\nThe quillworts overwinter.\n")
    edited = findings()
    assert ["quillworts" in text for text in set(read) - unchanged] == [True]
    assert edited == afresh(demo)


def test_an_edited_index_line_is_read_against_its_unchanged_memory(demo):
    (demo.root / MEMORY / "drip-lines.md").write_text("The drip lines are flushed every 14 days.\n")
    append(demo, "MEMORY.md", "- [Drip lines](drip-lines.md) — The drip lines are flushed every 14 days\n")
    before = findings()
    index = demo.root / MEMORY / "MEMORY.md"
    index.write_text(index.read_text().replace("flushed every 14", "flushed every 30"))
    after = findings()
    assert "hook-outdated" in {rule for _, rule, *_ in set(after) - set(before)}
    assert after == afresh(demo)


def test_nothing_is_kept_of_a_memory_with_a_secret(demo):
    append(demo, "frost-fans.md", f"\nThe quillworts password: {PASSWORD}\n")
    assert "secret" in {rule for _, rule, *_ in findings()}
    kept = b"".join(path.read_bytes() for path in kept_files(demo)).lower()
    assert kept and PASSWORD.lower().encode() not in kept and b"quillwo" not in kept


def test_a_secret_in_an_index_line_is_not_kept_with_its_memory(demo):
    workspace, index = Workspace.open(), demo.root / MEMORY / "MEMORY.md"
    (demo.root / MEMORY / "drip-lines.md").write_text("The drip lines are flushed every 14 days.\n" * 100)
    clean = index.read_text()
    for summary in ("Flushed often", f"The valve's password: {PASSWORD.lower()}", "Flushed now and then"):
        index.write_text(f"{clean}- [Drip lines](drip-lines.md) — {summary}\n")
        findings = workspace.audit(select=["secret", "conflict"]).by_path.get(str(index), ())
        assert ("secret" in {finding.rule for finding in findings}) == ("password" in summary)
        kept = b"".join(path.read_bytes() for path in kept_files(demo))
        assert kept and PASSWORD.lower().encode() not in kept


@pytest.mark.parametrize("damage", [lambda raw: raw[:-9], lambda raw: raw[:-9] + b"\xff" + raw[-8:], lambda raw: b""])
def test_a_damaged_cache_is_a_miss(demo, damage):
    first = findings()
    for path in kept_files(demo):
        path.write_bytes(damage(path.read_bytes()))
    assert findings() == first


def test_a_cache_can_name_no_code():
    data = pickle.dumps({b"digest": os.getcwd})
    assert cache.unpickled(data) == {}
