from datetime import date

import pytest

from agent_files import CLAUDE, OWNED, TAG, agent, agent_path, place, team
from memtend_engine.features.lifecycle.holdings import audit_status


def stages(box):
    return {p["text"]: p["stage"] for p in box.json("patterns")["patterns"]}


def test_promoting_writes_one_line_once_and_moving_is_a_second_step(box):
    dev = team(box)
    for path in (dev, agent_path("qa")):
        box.run("promote", place(box, path, TAG))
    assert sum(text.count(b"Source: dev, ops, qa") for text in box.contents().values()) == 1
    assert f"- {TAG}\n" in box.read(dev) and stages(box) == {TAG: "candidate"}
    box.run("promote", place(box, dev, TAG), "--move")
    assert [p["agents"] for p in box.json("patterns", "--all")["patterns"] if p["text"] == TAG] == [[]]


def test_elevating_retires_only_the_copies_that_it_says_in_full(box):
    dev = team(box)
    fuller = agent(box, "pm", f"{TAG}, even hotfixes")
    before = box.contents()
    said = box.run("elevate", place(box, dev, TAG), "--section", "convencoes git", "--retire").out
    assert f"- Rebase daily.\n- Habits: {TAG}\n" in box.read(CLAUDE) and OWNED in box.read(CLAUDE)
    assert f"~~{TAG}~~" in box.read(dev) and box.contents()[fuller] == before[fuller] and "Left active" in said
    box.run("undo")
    assert box.contents() == before


def test_what_is_already_there_is_not_written_again(box):
    dev = team(box)
    box.write(".claude/rules/tags.md", "# Habits\n\nReleases are cut on Fridays. Do not tag a release by hand.\n")
    before = box.contents()
    assert "already at .claude/rules/tags.md:3" in box.run("elevate", place(box, dev, TAG), "--rule", "git").out
    assert box.contents() == before and stages(box) == {TAG: "elevated"}


def test_the_opposite_instruction_is_no_elevation(box):
    team(box)
    box.append(CLAUDE, "- Always tag a release by hand\n")
    assert stages(box) == {TAG: "active"}


@pytest.mark.parametrize(
    ("line", "arguments", "cause"),
    [
        (TAG, ("elevate", "--section", "Articles"), "framework-owned"),
        (TAG, ("elevate", "--section", "Nowhere"), "“Convenções Git”"),
        (TAG, ("elevate", "--rule", "../../escape"), "not a rule's name"),
        (TAG, ("archive", "--reason", " "), "needs a reason"),
        (TAG, ("archive", "--restore"), "not under Archived"),
        (TAG, ("verify", "--session", ""), "session's id"),
        ("Format: - **", ("promote",), "not a pattern"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(box, line, arguments, cause):
    dev = team(box)
    before = box.contents()
    assert cause in box.run(arguments[0], place(box, dev, line), *arguments[1:], status=2).err
    assert box.contents() == before


def test_a_day_or_a_session_counts_once(box):
    path = agent(box, "dev", "Seed every generator <!-- verified: 2020-01-01, 2020-01-02 -->")
    at = place(box, path, "Seed")
    for _ in range(2):
        box.run("verify", at)
    assert box.json("patterns", "--all")["patterns"][0]["sessions"] == 3
    before = box.contents()
    for session in "aabc":
        box.run("verify", at, "--session", session)
    [pattern] = box.json("patterns")["patterns"]
    assert (pattern["sessions"], pattern["criteria"]) == (5, ["sessions"])
    assert box.contents() == before and len(box.json("log")["operations"]) == 1


def test_framework_impact_is_suggested_but_only_the_user_sets_it(box):
    path = agent(box, "dev", "Reload after editing core-config.yaml")
    [pattern] = box.json("patterns", "--all")["patterns"]
    assert (pattern["framework_hint"], pattern["criteria"]) == ("core-config.yaml", [])
    box.run("promote", place(box, path, "Reload"), "--framework")
    assert box.json("patterns")["patterns"][0]["criteria"] == ["framework"]


def test_three_subagents_share_a_lesson_which_elevates_and_can_come_back(box):
    body = "The staging database is rebuilt every night, so fixtures must be loaded again each morning."
    for name, description in (("a", "Staging is rebuilt nightly"), ("b", "Reload fixtures daily"), ("c", "Gone data")):
        path = box.memory("staging", description, body, folder=f".claude/agent-memory/{name}")
    before = box.contents()
    [finding] = box.findings("promotable")
    assert len(finding.related) == 2 and "elevate it directly" in box.run("promote", path, status=2).err
    box.run("elevate", box.path(".claude/agent-memory/a/staging.md"), "--rule", "staging", "--retire")
    assert "- Staging is rebuilt nightly" in box.read(".claude/rules/staging.md") and stages(box) == {}
    assert "staging" not in box.read(".claude/agent-memory/c/MEMORY.md")
    box.run("archive", box.path(".claude/agent-memory/c/archive/staging.md"), "--restore")
    assert box.contents()[".claude/agent-memory/c/staging.md"] == before[".claude/agent-memory/c/staging.md"]
    assert "(staging.md)" in box.read(".claude/agent-memory/c/MEMORY.md")


def test_each_report_lists_what_is_new_since_the_last(box):
    dev = team(box)
    assert "due" in audit_status(box.snapshot())
    box.run("promote", place(box, dev, TAG))
    box.run("patterns", "--report")
    box.run("archive", place(box, dev, "Seed every"), "--reason", "irrelevant")
    box.run("patterns", "--report")
    today = date.today()
    first, second = (box.read(f".claude/agent-audits/{today}{suffix}.md") for suffix in ("", "-2"))
    assert "4 active patterns across 3 agents" in first and f"candidates\n\n- {TAG} (dev, {today})" in first
    assert "candidates\n\nNone." in second and f"- Seed every random generator (dev, {today}, irrelevant)" in second
    assert "Elevate or archive the candidate" in second and audit_status(box.snapshot()) == "last audit today"


def test_a_shared_preamble_or_a_vague_description_joins_no_memories(box):
    preamble = "<!-- " + "Written by the subagent during its session, and kept for the next one. " * 12 + "-->\n"
    facts = ("Tax is rounded per line.", "The printer drops its first job.", "Probes drift while cold.")
    for name, fact in zip("abc", facts, strict=True):
        box.memory(f"note-{name}", "About the user", preamble + fact, folder=f".claude/agent-memory/{name}")
    assert stages(box) == {}
