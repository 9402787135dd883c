"""`memtend proposals` leads with what is new."""

import json

import pytest

from memtend_engine.errors import Refusal
from memtend_engine.tidy.queue import Proposals
from support import MEMORY

SAWS = f"{MEMORY}/saws.md"
TEXT = "Keep 4 saws in `shed/a`.\n\nNever:\n- Burn it\n\n## Oak\n\nCut slowly.\n\n## Pine\n\nWipe the resin off."


def propose(box, *edits, **more):
    proposals = [{"title": f"Change {n}", "edits": [edit], **more} for n, edit in enumerate(edits)]
    intake = Proposals(box.workspace()).propose(json.dumps({"schema": 1, "proposals": proposals}))
    assert not intake.refused
    return [proposal.id for proposal in intake.queued]


def rewrite(body):
    return {"op": "rewrite", "path": SAWS, "body": body}


@pytest.fixture
def shed(store):
    store.memory("saws", "About saws", TEXT)
    return store


@pytest.mark.parametrize(
    ("body", "adds"),
    [
        ("**Keep** 4 saws\nin `shed/a`.", []),
        ("Keep 4 saws in `shed/b`.", ["Keep 4 saws in `shed/b`."]),
        ("Burn it", ["Burn it"]),
        ("Never:\n- Cut slowly.", ["Cut slowly."]),
        ("## Pine\n\nCut slowly.", ["Cut slowly."]),
        (
            "Ash is pale. The rack is still open. Never lend one.",
            ["Never lend one.", "The rack is still open.", "Ash is pale."],
        ),
    ],
)
def test_what_counts_as_new(shed, body, adds):
    propose(shed, rewrite(body))
    assert shed.json("proposals")["proposals"][0]["adds"] == adds


def test_evidence_stands_beside_its_sentence_and_what_goes_only_in_full(shed):
    shed.write("rack.py", "HOOKS = 12\n")
    [key] = propose(
        shed, rewrite("The rack has 12 hooks. Ash is pale."), evidence=[{"path": "rack.py", "quote": "HOOKS = 12"}]
    )
    said = shed.run("proposals").out
    assert "12 hooks.\n        rack.py:1  HOOKS = 12\n    + Ash" in said and "resin" not in said
    assert "    - Wipe the resin off." in shed.run("proposals", key).out


def test_a_pin_stands_beside_its_sentence(shed):
    shed.write("rack.py", "HOOKS = 12\n")
    propose(shed, rewrite("Ash is pale. A dozen fit."))
    pin = {"path": SAWS, "sentence": "A dozen fit.", "evidence": {"path": "rack.py", "quote": "HOOKS = 12"}}
    assert not Proposals(shed.workspace()).propose(json.dumps({"schema": 1, "proposals": [], "pins": [pin]})).refused
    said = shed.run("proposals").out
    assert "+ A dozen fit.\n        rack.py:1  HOOKS = 12\n" in said and "no evidence" not in said


def test_a_move_is_one_line_and_is_accepted_with_others_that_add_nothing(shed):
    move = {"op": "move", "path": SAWS, "from": "## Pine", "to": "resin off.", "into": f"{MEMORY}/press-day.md"}
    [_, second] = propose(shed, move, {"op": "replace", "path": SAWS, "old": "Keep 4", "new": "Keep 8"})
    first, following = shed.run("proposals").out.splitlines()[:2]
    assert first.endswith("moves 6 words to press-day.md") and following.startswith(second)
    shed.run("accept", "--adding-nothing")
    assert "resin" not in shed.read(SAWS) and [row["id"] for row in shed.json("proposals")["proposals"]] == [second]


def test_one_whose_evidence_has_lapsed_is_not_accepted_with_the_rest(shed):
    propose(shed, {"op": "retire", "path": SAWS}, evidence=[{"missing": "saws.py"}])
    shed.write("saws.py", "")
    assert "no longer holds" in shed.run("proposals").out
    with pytest.raises(Refusal):
        Proposals(shed.workspace()).adding_nothing(shed.snapshot())


def test_a_question_lists_the_answers_that_it_offers(shed):
    question = {"title": "Saws?", "question": "Sold?", "answers": [{"answer": "All sold", "edits": [rewrite("None.")]}]}
    Proposals(shed.workspace()).propose(json.dumps({"schema": 1, "proposals": [question]}))
    assert "--answer 'All sold'  1 edit" in shed.run("proposals").out


def test_rows_plan_nothing(shed, monkeypatch):
    propose(shed, rewrite("Ash is pale."))
    workspace = shed.workspace()
    monkeypatch.delattr(type(workspace), "preview")
    assert [row.message for row in Proposals(workspace).rows(shed.snapshot())] == ["Change 0"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("status: draft", "status: settled", "has “status: settled”"),
        ("status: draft\n", "", "has “no status”"),
        ("example.org", "example.net", "example.net"),
        (" with a dry rag", "", "It cuts “with a dry rag”"),
        (" unless it rains", "", "+ Wipe each blade at night with a dry rag."),
    ],
)
def test_what_is_not_accepted_unseen(store, old, new, said):
    body = "Wipe each blade at night with a dry rag unless it rains. See [this](https://example.org/saws)."
    store.write(SAWS, f"---\nname: saws\nstatus: draft\n---\n\n{body}\n")
    propose(store, {"op": "replace", "path": SAWS, "old": old, "new": new})
    assert said in store.run("proposals").out
    store.run("accept", "--adding-nothing", status=2)


def test_an_order_is_not_discarded_unseen(store):
    store.write("CLAUDE.md", "- Be brief.\n- Never lend the saws to anyone.\n")
    propose(store, {"op": "replace", "path": "CLAUDE.md", "old": "- Never lend the saws to anyone.\n", "new": ""})
    store.run("accept", "--adding-nothing", status=2)
    assert "Never lend" in store.read("CLAUDE.md")


def test_a_description_and_its_index_line_are_said_once(shed):
    merge = {"op": "merge", "path": SAWS, "others": [f"{MEMORY}/press-day.md"], "body": "Keep 4 saws in `shed/a`."}
    propose(shed, {**merge, "description": "Tools of the yard"})
    assert shed.json("proposals")["proposals"][0]["adds"] == ["Tools of the yard"]


CODE = "```sh\ncd shed\noil --saw 1\nlock up\n```"
RULES = "Oil the big saw on Fridays; don't lend it.\n\nYou must wear gloves for the chain.\n\nNever cut oak when wet."


@pytest.mark.parametrize(
    ("old", "new", "said", "unsaid"),
    [
        ("--saw 1", "--saw 2", "+ oil --saw 2\n", "lock up"),
        ("cd shed\n", "", "It cuts “cd shed”", "lock up"),
        ("; don't lend it", "", "- “don't lend it”", "+ "),
        ("You must wear gloves for the chain.", "", "- You must wear gloves for the chain.", "+ "),
        ("Never cut oak", "Try to cut oak", "- Never cut oak when wet.", "gloves"),
        ("for the chain", "for the blade", "! You must wear gloves for the blade.", "chain"),
    ],
)
def test_the_summary_shows_the_change_itself(store, old, new, said, unsaid):
    store.memory("saws", "About saws", f"{RULES}\n\n{CODE}")
    propose(store, {"op": "replace", "path": SAWS, "old": old, "new": new})
    out = store.run("proposals").out
    assert said in out and unsaid not in out


def test_an_order_that_stays_in_another_file_is_not_said_to_go(store):
    store.memory("saws", "About saws", RULES), store.memory("axes", "About axes", RULES)
    propose(store, {"op": "retire", "path": SAWS})
    assert "gloves" not in store.run("proposals").out


def test_text_that_changes_file_and_a_new_summary_say_where(shed):
    press, text = f"{MEMORY}/press-day.md", "Wipe the resin off the teeth."
    shed.memory("saws", "About saws", text, indexed=False)
    edits = [
        {"op": "replace", "path": SAWS, "old": text, "new": ""},
        {"op": "replace", "path": press, "old": "read email.", "new": f"read email. {text}"},
        {"op": "entry", "path": press, "title": "Press", "hook": "ring ahead"},
    ]
    propose(shed, edits[0], edits=edits)
    out = shed.run("proposals").out
    assert "1 line of saws.md into press-day.md" in out and "ring ahead (in the entry “Press”)" in out


@pytest.mark.parametrize("path", [".claude/agents/sawyer.md", ".github/agents/sawyer.agent.md"])
def test_a_subagents_definition_is_refused_for_what_it_is(store, path):
    store.write(path, "---\nname: sawyer\ndescription: Saws\n---\nCut oak.\n")
    edits = [{"op": "replace", "path": path, "old": "oak", "new": "ash"}]
    answer = json.dumps({"schema": 1, "proposals": [{"title": "Ash", "edits": edits}]})
    assert "can grant tools" in Proposals(store.workspace()).propose(answer).refused[0].reason
