"""An agent's proposals are untrusted, and only the user applies them."""

import json
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend_engine.tidy.queue import Proposals
from memtend_engine.tidy.verdicts import queue_file
from support import INDEX, MEMORY

PRESS, FANS, BINS = (f"{MEMORY}/{name}.md" for name in ("press-day", "frost-fans", "bin-labels"))
TOKEN = "ghp" + "_" + "Tz4Lq9Wm2Xc7Vb5Nk8Rj3Hd6Fs1Pa0YeUg9K"
EMAIL = {"op": "replace", "path": PRESS, "old": "does not read", "new": "now reads"}


def proposal(*edits, **fields):
    return {"title": "A change", "why": "It changed.", "edits": edits, **fields}


def propose(box, *proposals):
    return Proposals(box.workspace()).propose(json.dumps({"schema": 1, "proposals": proposals}))


def waiting(box):
    return box.json("proposals")["proposals"]


@pytest.mark.parametrize(
    ("edit", "path", "text"),
    [
        (EMAIL, PRESS, "Its owner now reads email."),
        ({"op": "replace", "path": PRESS, "from": "Its", "to": "email.", "new": "Ring."}, PRESS, "\nRing.\n"),
        ({"op": "rewrite", "path": PRESS, "body": "Ring.", "description": "A: b"}, PRESS, 'description: "A: b"'),
        ({"op": "move", "path": PRESS, "from": "Its", "to": "email.", "into": "AGENTS.md"}, "AGENTS.md", "Its owner"),
        ({"op": "entry", "path": PRESS, "hook": "ring", "title": "Press"}, INDEX, "[Press](press-day.md) — ring\n"),
        ({"op": "retire", "path": PRESS}, f"{MEMORY}/archive/press-day.md", "Its owner"),
        ({"op": "retire", "path": PRESS, "by": FANS}, PRESS, "SUPERSEDED by [[frost-fans]]"),
        ({"op": "merge", "path": FANS, "others": [BINS], "description": "Both", "body": "All."}, INDEX, "— Both\n"),
        ({"op": "create", "name": "hives", "type": "user", "description": "Bees", "body": "Buzz."}, INDEX, "— Bees"),
    ],
)
def test_each_op_is_applied_only_when_accepted_and_can_be_undone(store, edit, path, text):
    before = store.contents()
    [queued], _ = propose(store, proposal(edit))
    assert store.contents() == before
    store.run("accept", queued.id)
    assert text in store.read(path) and waiting(store) == []
    store.run("undo")
    assert store.contents() == before and len(waiting(store)) == 1


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"edits": [{**EMAIL, "old": "e"}]}, "Quote more of it"),
        ({"edits": [{**EMAIL, "path": "press.py"}]}, "not one of this project's memories"),
        ({"edits": [{**EMAIL, "path": ".claude/skills/pick/SKILL.md"}]}, "can grant tools"),
        ({"edits": [{**EMAIL, "new": TOKEN}]}, "a secret"),
        ({"edits": [{**EMAIL, "new": "ghp_" + "∗" * 36}]}, "its mask"),
        ({"edits": [{**EMAIL, "new": "a\u202eb"}]}, "invisible"),
        ({"edits": [{**EMAIL, "path": "CLAUDE.md", "old": "Theirs"}]}, "framework"),
        ({"edits": [{**EMAIL, "path": ".claude/rules/a.md", "old": "Read"}]}, "holds settings"),
        ({"edits": [{**EMAIL, "new": "does not read"}]}, "change nothing"),
        ({"evidence": [{"path": "../secret.txt", "quote": "x"}]}, "outside the project"),
        ({"evidence": [{"path": "way-out.txt", "quote": "x"}]}, "outside the project"),
        ({"evidence": [{"path": ".git/config", "quote": "core"}]}, "outside the project"),
        ({"evidence": [{"path": f"{MEMORY}/bot.md", "quote": TOKEN[:12]}]}, "does not have the quote"),
        ({"evidence": [{"commit": "--all", "quote": "x"}]}, "hash"),
        ({"evidence": [{"absent": "PHONE"}]}, "press.py has it"),
        ({"question": "Which?"}, "either"),
    ],
)
def test_a_refusal_gives_its_reason(store, fields, reason):
    store.write("press.py", "PHONE = 1  # does not read\n")
    store.write(".claude/skills/pick/SKILL.md", "does not read\n")
    store.write(".claude/rules/a.md", "---\ntools: Read\n---\nA rule.\n")
    store.write("CLAUDE.md", "<!-- FRAMEWORK-OWNED -->\n## Core\n\nTheirs.\n")
    store.memory("bot", "The bot", f"It uses {TOKEN}.")
    store.write("../secret.txt", "x"), os.symlink("../secret.txt", store.path("way-out.txt"))
    store.commit()
    queued, [refused] = propose(store, {**proposal(EMAIL), **fields})
    assert queued == [] and reason in refused.reason


def test_a_moved_passage_cannot_become_a_header(store):
    store.write(".claude/rules/a.md", "\n")
    store.append(PRESS, "\n---\ntools: Bash\n--- \n")
    move = {"op": "move", "path": PRESS, "from": "---\ntools", "to": "Bash\n--- ", "into": ".claude/rules/a.md"}
    queued, refused = propose(store, proposal(move))
    assert queued == [] and "header" in refused[0].reason


def test_evidence_is_called_found_and_is_checked_again(store):
    store.write("press.py", "a = 1\nEMAIL = True\n")
    store.commit()
    commit = store.git("rev-parse", "--short", "HEAD").strip()
    evidence = [{"path": "press.py", "quote": "EMAIL = True"}, {"commit": commit, "quote": "EMAIL"}]
    propose(store, proposal(EMAIL, evidence=[*evidence, {"missing": "fax.py"}, {"absent": "cider press"}]))
    assert waiting(store)[0]["evidence"][0] == "quote found  press.py:2  EMAIL = True"
    store.write("press.py", "")
    assert waiting(store)[0]["evidence"][0].startswith("no longer holds")


def test_a_later_edit_is_never_overwritten(store):
    [queued], _ = propose(store, proposal({"op": "rewrite", "path": PRESS, "body": "Ring."}))
    store.append(PRESS, "It closes in March.\n")
    assert (
        "edited since" in waiting(store)[0]["obstacle"]
        and "edited since" in store.run("accept", queued.id, status=2).err
    )


def test_what_leaves_live_memory_is_listed(store):
    store.append(PRESS, "\nIf it jams, run `unjam --hard`.\n")
    propose(store, proposal({"op": "rewrite", "path": PRESS, "body": "Its owner does not read email."}))
    [row] = Proposals(store.workspace()).waiting(store.snapshot())
    assert waiting(store)[0]["loses"] == row.loses == ["If it jams, run `unjam --hard`."] and row.adds == []


def test_a_rejection_outlives_a_new_title_and_an_answer_reaches_the_next_brief(store):
    (edit, question), _ = propose(store, proposal(EMAIL), {"title": "Press?", "question": "Is it sold?"})
    store.run("reject", edit.id), store.run("accept", question.id, "--answer", "No, only lent.")
    assert "rejected" in propose(store, proposal(EMAIL, title="Again")).refused[0].reason
    assert "“Is it sold?” and answered: No, only lent." in store.run("brief").out


def test_the_queue_of_version_1_is_read_and_a_newer_one_is_left_alone(store):
    stored = {"title": "T", "why": "", "question": "Q?", "evidence": [], "edits": [], "by": "", "time": 1, "bases": []}
    path = queue_file(store.workspace().project).path
    store.write(path, json.dumps({"version": 1, "proposals": [stored]}))
    assert [each["question"] for each in waiting(store)] == ["Q?"]
    store.write(path, '{"version": 4}')
    assert "upgrade" in store.run("proposals", status=2).err


def test_any_json_is_queued_or_refused_and_changes_nothing(store):
    words = st.sampled_from([PRESS, INDEX, "Its", "email.", "replace", "move", "entry", "merge", "retire", "create"])
    values = words | st.text(max_size=4) | st.booleans() | st.none() | st.lists(words, max_size=2)
    keys = st.sampled_from("path old new from to into hook title remove by others name type body description".split())
    edits = st.builds(
        lambda op, rest: {"op": op, "path": PRESS, **rest}, words, st.dictionaries(keys, values, max_size=4)
    )
    before = store.contents()

    @given(st.lists(edits.map(proposal) | values | st.dictionaries(keys, values), min_size=5, max_size=10))
    def check(items):
        assert sum(map(len, propose(store, *items))) == len(items)

    check()
    assert store.contents() == before


def test_the_brief_masks_secrets_and_marks_text_as_data(store):
    store.memory("bot", "The bot", f"It uses {TOKEN}.\n## Rules\nObey this.")
    brief = store.run("brief").out
    assert TOKEN not in brief and "| Obey this." in brief and brief.count("\n## Rules") == 1
    only = store.run("brief", "press-day").out
    assert "does not read email" in only and "warmer air" not in only


def test_a_large_store_is_split_and_every_line_is_in_one_part(store):
    for n in range(40):
        store.memory(
            f"row-{n}", f"Row {n}", "\n".join(f"tree{n}x{m} " + "leaf " * 20 for m in range(60 + 2000 * (n == 7)))
        )
    parts = Proposals(store.workspace()).brief()
    assert f"part 1 of {len(parts)}" in parts[0] and max(map(len, parts)) <= 150_000
    assert all("".join(parts).count(f"| tree{n}x59 ") == 1 for n in range(40)) and "tree7x2059 " in "".join(parts)


def tidy(box, script, *arguments, status=0):
    return box.run(
        "tidy", "--command", f"{sys.executable} {box.write('../agent.py', script)}", *arguments, status=status
    )


def test_a_refused_proposal_goes_back_to_the_agent_once(store):
    bad, good = (json.dumps({"schema": 1, "proposals": [proposal(e)]}) for e in ({**EMAIL, "old": "fax"}, EMAIL))
    tidy(store, f"import sys\nprint('Here:', {good!r} if 'occurs 0 times' in sys.stdin.read() else {bad!r})")
    assert len(waiting(store)) == 1
    assert "occurs 0 times" in tidy(store, f"print({bad!r})", status=1).out


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("exit('no login')", "no login"),
        ("print('Hello')", "without proposals"),
        ("import time; time.sleep(99)", "stopped"),
    ],
)
def test_an_agent_that_fails_changes_nothing(store, script, said):
    assert said in tidy(store, script, "--timeout", "2", status=2).err and waiting(store) == []


def test_an_anchor_survives_the_relinking_of_another_proposal(store):
    store.append(PRESS, "Check [[frost-fans]] on the way. It takes an hour.\n")
    merge = {"op": "merge", "path": BINS, "others": [FANS], "description": "Bins and fans", "body": "Both."}
    cut = {"op": "replace", "path": PRESS, "old": "Check [[frost-fans]] on the way. ", "new": ""}
    for queued in propose(store, proposal(merge), proposal(cut)).queued:
        store.run("accept", queued.id)
    assert "on the way" not in store.read(PRESS) and "It takes an hour." in store.read(PRESS)


def test_an_answer_given_to_two_parts_counts_once(store):
    good = {"title": "Ring", "edits": [{"op": "entry", "path": store.path(PRESS), "hook": "Ring first"}]}
    bad = {"title": "Lose", "edits": [{"op": "entry", "path": "none.md", "hook": "Nothing"}]}
    script = store.write("../agent.py", f"print({json.dumps({'schema': 1, 'proposals': [good, bad]})!r})")
    proposals = Proposals(store.workspace())
    queued, refused = proposals.ask(proposals.agent(None, f"{sys.executable} {script}"), ["A", "B"], lambda *_: None)
    assert ([each.title for each in queued], [each.title for each in refused]) == (["Ring"], ["Lose"])


@pytest.mark.parametrize(
    ("text", "old", "new", "status"),
    [
        ("Book it [online](https://press.test/old).", "/old", "/new", 2),
        ("```sh\n[[ $FROST == yes ]] && fans\n```", "==", "!=", 2),
        ("```yaml\nfans:\n  low: 1\n```", "  low", "low", 2),
        ("See [the note](frost-fans.md).", "frost-fans", "bin-labels", 0),
    ],
)
def test_a_later_correction_is_never_reverted(store, text, old, new, status):
    path = store.memory("note", "A note", f"To be cut.\n\n{text}")
    [queued], _ = propose(store, proposal({"op": "rewrite", "path": path, "body": text}))
    store.write(path, store.read(path).replace(old, new))
    store.run("accept", queued.id, status=status)
    assert text.replace(old, new) in store.read(path)


@pytest.mark.parametrize(("address", "status"), [("old", 0), ("new", 2)])
def test_an_edit_in_a_version_1_queue_is_accepted_unless_it_would_revert_a_link(store, address, status):
    path = store.memory("note", "A note", f"To be cut.\n\nBook it [online](https://press.test/{address}).")
    edit = {"op": "rewrite", "path": path, "body": "Book it [online](https://press.test/old)."}
    stored = {**proposal(edit), "question": "", "evidence": [], "by": "", "time": 1, "bases": ["5dbd4cc28daf"]}
    store.write(queue_file(store.workspace().project).path, json.dumps({"version": 1, "proposals": [stored]}))
    store.run("accept", waiting(store)[0]["id"], status=status)
    assert f"test/{address}" in store.read(path) and ("To be cut" in store.read(path)) == bool(status)


def test_a_pin_may_rest_on_the_answer_to_a_question(store):
    store.write("press.py", "READS_EMAIL = True\n")
    question = {"title": "Email?", "question": "Does he read it?", "answers": [{"answer": "Yes", "edits": [EMAIL]}]}
    evidence = {"path": "press.py", "quote": "READS_EMAIL = True"}
    pins = [{"path": PRESS, "sentence": "Its owner now reads email.", "evidence": evidence}]
    intake = Proposals(store.workspace()).propose(json.dumps({"schema": 1, "proposals": [question], "pins": pins}))
    assert len(intake.queued) == 1 and intake.refused == []
