"""An agent's proposals are rows in Triage, and T asks for more."""

import json
import os
import sys

from driving import drive
from memtend_engine.tidy.queue import Proposals
from memtend_engine.tidy.verdicts import queue_file
from support import MEMORY

PRESS, FANS = f"{MEMORY}/press-day.md", f"{MEMORY}/frost-fans.md"
EMAIL = {
    "title": "Email [b]works",
    "why": "He answered one.",
    "evidence": [{"path": PRESS, "quote": "does not read"}],
    "edits": [{"op": "replace", "path": PRESS, "old": "does not read", "new": "now reads"}],
}
RETIRE = {"title": "The fans are sold", "edits": [{"op": "retire", "path": FANS}]}
QUESTION = {"title": "Which press?", "question": "Is it the one in town?"}


def answer_with(*proposals):
    return json.dumps({"schema": 1, "proposals": proposals})


def propose(box, *proposals):
    assert not Proposals(box.workspace()).propose(answer_with(*proposals)).refused


def waiting(box):
    return [row["title"] for row in box.json("proposals")["proposals"]]


async def accept(user, box, done):
    """A change that does not fit on screen goes through the review."""
    await user.press("a")
    await user.until(lambda: done() or type(user.shell.screen).__name__ == "PlanReview")
    if not done():
        await user.press("enter")
    await user.until(done)


def test_a_proposal_shows_its_case_and_is_accepted_and_undone(store):
    propose(store, EMAIL)

    async def script(user):
        for text in ("1 proposal", "PROP Email [b]works", "He answered one.", "press-day.md:", "now reads"):
            await user.sees(text)
        await accept(user, store, lambda: "now reads" in store.read(PRESS))
        await user.until(lambda: "PROP" not in user.screen())
        await user.press("u")
        await user.sees("PROP Email")

    drive(store, script)
    assert "does not read" in store.read(PRESS) and not store.json("audit")["findings"]


def test_one_queued_while_the_app_runs_appears_and_can_be_rejected(store):
    async def script(user):
        propose(store, EMAIL)
        await user.sees("PROP Email")
        await user.press("A", "j", "x")
        await user.sees("Reject")

    drive(store, script)
    assert "does not read" in store.read(PRESS)
    assert "rejected" in Proposals(store.workspace()).propose(answer_with(EMAIL)).refused[0].reason


def test_a_proposal_can_be_edited_first(store):
    propose(store, EMAIL)

    async def script(user):
        await user.sees("e edit first")
        await user.press("e")
        await user.sees("New text for press-day.md")
        await user.type("only ")
        await user.press("ctrl+s")
        await user.until(lambda: type(user.shell.screen).__name__ == "PlanReview")
        await user.press("enter")
        await user.sees("Applied")

    drive(store, script)
    assert "only now reads" in store.read(PRESS) and waiting(store) == []


def test_ticked_proposals_are_reviewed_together_by_what_they_add(store):
    propose(store, EMAIL, RETIRE)

    async def script(user):
        await user.sees("2 proposals")
        await user.press("space", "space", "a")
        await user.sees("Accept 2 proposals")
        assert "will now believe" in user.screen() and len(waiting(store)) == 2
        await user.press("enter")
        await user.sees("Applied")

    drive(store, script)
    assert waiting(store) == []


def test_what_goes_is_a_key_away_and_never_cut(store):
    path = store.memory("diary", "The harvest", "\n".join(f"- Row {n} gave crate k{n}." for n in range(60)))
    propose(store, {"title": "Shorten", "edits": [{"op": "rewrite", "path": path, "body": "Never pick wet."}]})

    async def script(user):
        await user.sees("! Never pick wet.")
        assert "360 → 3 words · 1 of 1" in user.screen() and "crate" not in user.screen()
        await user.press("enter")
        await user.sees("Row 0 gave crate k0.")
        await user.press(*["j"] * 50)
        await user.sees(" - Row 59 gave crate k59.")

    drive(store, script)


def test_the_cursor_meets_a_new_proposal_and_a_accepts_it_in_full_view(store):
    store.memory("hives", "Bees", indexed=False)

    async def script(user):
        await user.sees("hives")
        await user.press("j", "k", "s")
        propose(store, EMAIL)
        await user.sees("> PROP Email")
        await user.sees("now reads")
        await user.press("enter")
        await user.sees("will no longer read")
        await user.press("a")
        await user.until(lambda: "now reads" in store.read(PRESS))

    drive(store, script)


def test_those_that_add_nothing_are_accepted_together(store):
    propose(store, EMAIL, RETIRE)

    async def script(user):
        await user.sees("2 proposals")
        await user.press("&")
        await user.sees("It adds no sentence.")
        await user.press("enter")
        await user.sees("Applied")

    drive(store, script)
    assert waiting(store) == [EMAIL["title"]]


def test_an_answer_goes_into_the_next_brief(store):
    propose(store, QUESTION)

    async def script(user):
        await user.sees("Is it the one in town?")
        await user.press("a")
        await user.type("the farm one")
        await user.press("enter")
        await user.sees("Applied")

    drive(store, script)
    assert "the farm one" in Proposals(store.workspace()).brief()[0]


def test_a_question_stays_in_view_and_its_answer_is_summed_up(store):
    propose(store, {**QUESTION, "answers": [{"answer": "Yes", "edits": EMAIL["edits"]}]})

    async def script(user):
        await user.sees("Is it the one in town?")
        await user.press("a")
        await user.sees("Another answer")
        assert "Is it the one in town?" in user.screen().partition("─ Which press?")[2]
        await user.press("enter")
        await user.sees("will now believe")
        await user.press("enter")
        await user.sees("Applied")

    drive(store, script)
    assert "now reads" in store.read(PRESS)


def test_a_proposal_whose_text_has_moved_on_says_so(store):
    propose(store, EMAIL)
    store.write(PRESS, store.read(PRESS).replace("does not read", "hates"))

    async def script(user):
        await user.sees("It can no longer be accepted")
        await user.press("a")
        await user.until(lambda: "occurs 0 times" in user.shell.said)

    drive(store, script)


def test_a_damaged_queue_is_named_and_the_app_goes_on(store):
    propose(store, EMAIL)
    store.write(queue_file(store.workspace().project).path, "{")

    async def script(user):
        await user.sees("Nothing to mend")
        assert "proposals.json" in user.shell.said

    drive(store, script)


async def ask_up_to_consent(user, command):
    await user.press("T")
    await user.sees("The whole store")
    await user.press("enter")
    await user.sees("Which program?")
    await user.press(*["down"] * 3, "enter")
    await user.sees("standard input")
    await user.type(command)
    await user.press("enter")
    await user.sees("characters of memory")


def test_t_runs_a_program_only_after_consent(store, tmp_path):
    ran, agent = tmp_path / "ran", tmp_path / "agent.py"
    agent.write_text(f"open({str(ran)!r}, 'w')\nprint({answer_with(EMAIL)!r})\n")

    async def script(user):
        await ask_up_to_consent(user, f"{sys.executable} {agent}")
        assert not ran.exists()
        await user.press("down", "enter")
        await user.sees("PROP Email")

    drive(store, script)
    assert "does not read" in store.read(PRESS)


def test_t_passes_a_goal_on(store, tmp_path):
    given = tmp_path / "given"

    async def script(user):
        await user.press("T", "G", "up", "enter")
        await user.type("Halve it")
        await user.press("enter")
        await user.sees("Which program?")
        await user.press("G", "enter")
        await user.type(f"tee {given}")
        await user.press("enter")
        await user.sees("Run it")
        await user.press("down", "enter")
        await user.until(lambda: given.exists() and "Put this first: Halve it" in given.read_text())

    drive(store, script)


def test_t_starts_no_agent_when_all_is_checked(store):
    checked = [path for path in store.snapshot().documents if path.endswith(".md")]
    Proposals(store.workspace()).propose(json.dumps({"schema": 1, "proposals": [], "checked": checked}))

    async def script(user):
        await user.press("T", "G", "up", "up", "up", "up", "enter")
        await user.sees("no agent need run")

    drive(store, script)


def test_t_again_stops_the_agent(store, tmp_path):
    agent, record = tmp_path / "agent.sh", tmp_path / "pid"
    agent.write_text(f"echo $$ > {record}; exec sleep 600\n")

    async def script(user):
        await ask_up_to_consent(user, f"sh {agent}")
        await user.press("down", "enter")
        await user.sees("T stops it")
        await user.press("T")
        await user.sees("still working")
        await user.press("down", "enter")
        await user.sees("was stopped")

    drive(store, script)
    assert not os.path.exists(f"/proc/{record.read_text().strip()}")


def test_the_whole_reason_for_a_failed_run_can_be_read(store):
    store.write(store.home / "agent.sh", f"echo {'it went wrong and ' * 8}the key has expired >&2; exit 3\n")

    async def script(user):
        await ask_up_to_consent(user, "sh ~/agent.sh")
        await user.press("down", "enter")
        await user.sees("T shows all of it.")
        await user.press("T")
        await user.sees("expired")

    drive(store, script)


def test_a_typed_command_is_offered_again(store):
    async def script(user):
        await user.press("T", "enter")
        await user.sees("Which program?")
        await user.press("G", "enter")
        await user.type("cat -u")
        await user.press("enter")
        await user.sees("Run it")
        await user.press("escape", "T", "enter")
        await user.sees("as you typed it")
        assert "cat -u" in user.screen()

    drive(store, script)
