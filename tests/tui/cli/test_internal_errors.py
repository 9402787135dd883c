import pytest

from memtend_engine.workspace import Workspace


def test_a_bug_is_one_masked_line_unless_debugging(box, monkeypatch):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    monkeypatch.setattr(Workspace, "scan", lambda *_, **__: {}[token])
    with pytest.raises(KeyError):
        box.run("audit")
    monkeypatch.delenv("MEMTEND_DEBUG")
    [line] = box.run("audit", status=2).err.splitlines()
    assert line.startswith("memtend: internal error: KeyError: 'ghp_∗∗∗∗")
