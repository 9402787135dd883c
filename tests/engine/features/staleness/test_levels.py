"""What git proves is still only a note where it costs the reader nothing."""

from memtend_engine.audit import stale_at
from memtend_engine.findings import Severity

CITES = "The counting is in `barn/crates.py`."


def level_after(box, change):
    box.write("barn/crates.py", "def count_crates():\n    return 12\n")
    box.write("barn/doors.py", "OPEN = True\n")
    box.commit(days_ago=9)
    change()
    box.commit()
    [finding] = box.findings("stale-path")
    return finding.severity


def test_a_retired_subagent_may_name_what_is_gone(box):
    box.write(".claude/agents/counter.md", f"---\nname: counter\ndescription: RETIRED, do not use.\n---\n{CITES}\n")
    assert level_after(box, (box.root / "barn/crates.py").unlink) is Severity.NOTE


def test_a_repeated_name_can_be_called_still_true_on_any_of_its_lines(box):
    path = box.memory("counting", "Counting", f"{CITES}\n\nRead `barn/crates.py` first.")
    level_after(box, (box.root / "barn/crates.py").unlink)
    report = box.workspace().audit()
    assert [f.rule for f in stale_at(report, report.snapshot.documents[path], 10)] == ["stale-path"]


def test_an_import_that_git_leaves_out_is_a_note(box):
    box.write("CLAUDE.md", "@mine.md\n\n@lost.md\n"), box.write(".gitignore", "mine.md\n")
    box.commit()
    assert {f.subject: f.severity for f in box.findings("import-broken")} == {"@mine.md": "note", "@lost.md": "error"}
