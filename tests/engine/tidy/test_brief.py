"""A brief is little longer than its text, and holds only what no agent has checked."""

import json
import sys

from memtend_engine.disk.headless import Agent
from memtend_engine.harnesses.headless import Headless
from memtend_engine.tidy.queue import Proposals
from support import MEMORY

PRESS = f"{MEMORY}/press-day.md"


def answer(**fields):
    return json.dumps({"schema": 1, "proposals": [], **fields})


def check_all(box, **fields):
    checked = [line[9:] for line in box.run("brief").out.splitlines() if line.startswith("### FILE ")]
    assert not Proposals(box.workspace()).propose(answer(checked=checked, **fields)).refused


def test_leads_give_way_so_that_a_brief_stays_near_its_text(store):
    for n in range(50):
        names = ", ".join(f"`rows/row{n}/tree_{m}.py`" for m in range(12))
        store.memory(f"row-{n}", f"Row {n}", f"See {names}.\n" + "Every tree here gets water and a stake. " * 8)
    store.commit()
    text = sum(len(document.text) for document in store.snapshot().documents.values())
    [brief] = Proposals(store.workspace()).brief()
    assert len(brief) <= 1.5 * text and "- It names rows/" in brief


def test_the_goal_and_the_cost_of_sections_are_given(store):
    store.write("CLAUDE.md", "# Orchard\n\n## Grafting\n\n" + "Cut the scion at a long slant. " * 40 + "\n")
    brief = store.run("brief", "--goal", "Load less").out
    assert brief.index("Load less") < brief.index("## The data") and "“Grafting” (line 3) loads " in brief
    assert "the limit is" in store.run("brief", "--goal", "more " * 500, status=2).err


def test_no_agent_runs_while_all_is_checked(store):
    check_all(store)
    assert "no agent need run" in store.run("brief").out
    assert "no agent need run" in store.run("tidy", "--command", "false").out
    assert store.json("tidy", "--command", "false")["queued"] == []
    assert all("read email" in store.run("brief", more).out for more in ("--all", "--baseline", "press-day"))


def test_a_broken_pin_brings_back_its_sentence_alone(store):
    path = store.memory("valve", "The valve", "It opens at four bar. It was painted green.")
    store.write("valve.py", "OPENS_AT = 4\n")
    store.commit()
    evidence = {"path": "valve.py", "quote": "OPENS_AT = 4"}
    check_all(store, pins=[{"path": path, "sentence": "It opens at four bar.", "evidence": evidence}])
    store.write("valve.py", "OPENS_AT = 6\n")
    store.append(PRESS, "Bring crates.\n")
    brief = store.run("brief").out
    assert all(words in brief for words in ("It opens at four bar.", "OPENS_AT = 4", "Bring crates."))
    assert "painted green" not in brief and "warmer air" not in brief


def test_an_answer_brings_its_file_back_until_that_is_checked_again(store):
    question = {"title": "Email", "question": "Still?", "evidence": [{"path": PRESS, "quote": "read email"}]}
    check_all(store, proposals=[question])
    store.run("accept", store.json("proposals")["proposals"][0]["id"], "--answer", "Only on Sundays")
    brief = store.run("brief").out
    assert "Only on Sundays" in brief and "read email" in brief and "warmer air" not in brief
    check_all(store)
    assert "no agent need run" in store.run("brief").out


def test_an_agent_that_cannot_read_the_code_checks_nothing(store):
    proposals, command = Proposals(store.workspace()), (sys.executable, "-c", f"print({answer(checked=[PRESS])!r})")
    for reads in (False, True):
        proposals.ask(Agent("model", command, Headless(command, {}, reads_project=reads)), ["A"], lambda *_: None)
        assert ("read email" in store.run("brief").out) != reads


def test_what_is_written_while_the_agent_works_is_not_checked(store):
    script = f"open({store.path(PRESS)!r}, 'a').write('Bring crates.')\nprint({answer(checked=[PRESS])!r})"
    store.run("tidy", "--command", f"{sys.executable} {store.write('../agent.py', script)}")
    assert "Bring crates." in store.run("brief").out


def test_what_loads_at_every_start_comes_first_or_alone(store):
    store.write("CLAUDE.md", f"Stake every tree.\n\n@{MEMORY}/MEMORY.md\n")
    for at_start in (False, True):
        [brief] = Proposals(store.workspace()).brief(at_start=at_start)
        files = [line[9:] for line in brief.splitlines() if line.startswith("### FILE ")]
        assert files[:2] == ["CLAUDE.md", f"{MEMORY}/MEMORY.md"] and (PRESS in files) != at_start
