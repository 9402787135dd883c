import pytest

from memtend_engine.store.status import status_of
from support import MEMORY, Box


@pytest.mark.parametrize(
    ("name", "body", "status"),
    [
        ("pump", "It is primed by hand.", "live"),
        ("older-pump", "It is primed by hand.", "live"),
        ("old/pump", "It is primed by hand.", "archived"),
        ("archive/pump", "It is primed by hand.", "archived"),
        ("pump", "ARCHIVED: it was sold.", "archived"),
        ("pump", "SUPERSEDED by [[frost-fans]]", "superseded"),
        ("sessions/pump", "It is primed by hand.", "record"),
        ("pump-2026-03-01", "It is primed by hand.", "record"),
    ],
)
def test_status(store, name, body, status):
    path = store.write(f"{MEMORY}/{name}.md", body + "\n")
    snapshot = store.snapshot()
    assert status_of(snapshot, snapshot.require(path)) == status


@pytest.mark.parametrize(("folder", "conflicts"), [("archive", 0), ("old", 0), ("pumps", 1)])
def test_only_a_live_memory_conflicts(store, folder, conflicts):
    store.write("CLAUDE.md", "- Prime the river pump at most 2 times.\n")
    store.write(f"{MEMORY}/{folder}/pump.md", "Prime the river pump at most 5 times.\n")
    assert len(store.findings("conflict")) == conflicts


def test_a_projects_own_name_does_not_make_its_store_a_subagents(scratch_home):
    box = Box(scratch_home, scratch_home / "agent-memory-server")
    box.memory("pump", "The pump is primed by hand", "Twice.")
    box.write(".claude/agent-memory/tester/MEMORY.md", "- [x](x.md)\n")
    assert {store.label: store.agent for store in box.snapshot().stores} == {
        MEMORY: None,
        ".claude/agent-memory/tester": "tester",
    }
