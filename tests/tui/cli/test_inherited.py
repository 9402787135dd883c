"""The user's own instructions are compared with a project's memory, and otherwise left alone."""

import pytest

RULE = "Always run the formatter before every commit."
MINE = f"{RULE}\n\nKeep functions under 40 lines.\n\nSee [gone](gone.md), [[unwritten]] and @docs/gone.md.\n"


@pytest.fixture
def mine(box):
    box.memory("format", RULE, RULE, kind="feedback")
    box.memory("length", "Function length", "Keep functions under 60 lines.", kind="feedback")
    return box.write(box.home / ".claude/CLAUDE.md", MINE)


def test_a_memory_is_compared_with_them(box, mine):
    found = {f.rule: [place.path for place in f.related] for f in box.findings()}
    assert found == {"conflict": [mine], "repeats-instructions": [mine]}


def test_they_are_never_written_from_a_project(box, mine):
    for finding in box.findings():
        box.run("fix", "--id", finding.id, status=None)
    box.run("delete", "CLAUDE.md", status=2)
    assert "other projects" in box.run("delete", mine, status=2).err
    assert box.read(mine) == MINE


def test_they_are_not_listed_drawn_or_news(box, mine):
    box.run("changes", "--reviewed")
    box.append(mine, "More.\n")
    assert box.json("changes")["changes"] == box.json("graph")["edges"] == []
    assert mine not in [memory["path"] for memory in box.json("list")["memories"]]
    assert mine not in box.json("context")["read_order"]


def test_opened_by_name_they_are_audited(box, mine):
    assert "import-broken" in {finding["rule"] for finding in box.json("audit", mine)["findings"]}
