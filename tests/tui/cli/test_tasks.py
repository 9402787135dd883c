"""`--help` sorts the commands by task."""

from memtend_tui.cli.registry import COMMANDS, TASKS


def test_every_command_stands_under_one_task(box):
    assert sorted(name for names in TASKS.values() for name in names) == list(COMMANDS)
    assert "Start here:\n  audit " in box.run("--help").out
