"""Empty answers are kept between runs, and never change a result."""

import pytest

from memtend_engine.disk.state import empty_answers
from memtend_engine.features.staleness import open_work
from memtend_engine.workspace import Workspace
from memtend_tui.demo.write import write_demo
from support import MEMORY


@pytest.fixture
def demo(box, monkeypatch):
    monkeypatch.setattr(empty_answers, "FEWEST_DOCUMENTS", 0)
    write_demo(str(box.root), str(box.home))
    return box


def findings():
    return [(f.id, f.rule, f.line, f.message, f.proof) for f in Workspace.open().audit(strict=True).findings]


def test_a_second_run_asks_less_and_finds_the_same(demo, monkeypatch):
    asked, has_hint = [], open_work._has_hint
    monkeypatch.setattr(open_work, "_has_hint", lambda text: asked.append(text) or has_hint(text))
    first, times = findings(), len(asked)
    asked.clear()
    assert findings() == first
    assert len(asked) < times


def test_an_edited_memory_is_asked_again(demo):
    before = findings()
    with (demo.root / MEMORY / "frost-fans.md").open("a") as memory:
        memory.write("\nThe relay's password: " + "k7Qz" + "p2Lw9xV4\n")
    assert "secret" in {rule for _, rule, *_ in set(findings()) - set(before)}
