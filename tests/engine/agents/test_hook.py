import fcntl
import json
import subprocess
import sys

import pytest

from hooking import after_read, after_write, answer_to, told
from memtend_engine.agents import evidence as ready_history
from support import INDEX, MEMORY

FANS = f"{MEMORY}/frost-fans.md"
ALWAYS, NEVER = (f"{word} prune the young trees before the sap rises" for word in ("Always", "Never"))
TOKEN = "ghp_" + "Zk3vQ8mT1xLw9RbN4cYe7HsJ2dUa6FgP0oVi"


@pytest.fixture
def searches(monkeypatch):
    """The background searches that the hook has asked for. None is started."""
    asked = []
    monkeypatch.setattr(ready_history, "_search_in_background", asked.append)
    monkeypatch.setattr(ready_history, "_PATIENCE_SECONDS", 60)
    return asked


@pytest.fixture
def moved(store, searches):
    store.write("docs/spraying.md", "Check the wind first.\n" * 5)
    path = store.memory("spray", "How to spray", "Follow `docs/spraying.md` every time.")
    store.commit(days_ago=9)
    store.git("mv", "docs/spraying.md", "docs/treatments.md")
    store.commit()
    return path


def contradict(store):
    store.memory("winter-cut", ALWAYS, f"{ALWAYS}.")
    return store.memory("late-cut", NEVER, f"{NEVER}.")


def test_it_is_silent_and_writes_nothing_when_all_is_well(store):
    before = store.contents()
    said = [told(store, "SessionStart"), after_read(store, FANS), after_write(store, FANS), told(store, "Stop")]
    assert said == [""] * 4 and store.contents() == before


def test_a_stale_claim_is_told_once_to_each_context(store, moved):
    store.findings()
    assert "docs/treatments.md" in after_read(store, moved)
    assert after_read(store, moved) == after_read(store, FANS) == ""
    assert after_read(store, moved, session="two") and after_read(store, moved, agent_id="sub")
    told(store, "SessionStart", source="compact")
    assert "docs/treatments.md" in told(store, "PostToolUse", "Bash", f"sed -n 1,9p '{moved}' | head")


def test_a_cold_history_is_left_to_the_background_and_told_later(store, moved, searches):
    assert after_read(store, moved) == "" and len(searches) == 1
    store.findings()
    assert "docs/treatments.md" in after_read(store, FANS)


def test_a_search_that_outlasts_its_time_caches_no_half_answer(store, moved, searches, monkeypatch):
    store.findings()
    store.git("mv", "docs/treatments.md", "docs/care.md")
    store.commit()
    monkeypatch.setattr(ready_history, "_PATIENCE_SECONDS", 0)
    assert after_read(store, moved) == "" and len(searches) == 1
    assert "docs/care.md" in store.findings("stale-path")[0].message


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_the_background_search_fills_the_caches(store, moved, monkeypatch):
    monkeypatch.setattr(ready_history, "_search_in_background", _REAL_SEARCH)
    store.write("memtend_engine/__init__.py", "raise SystemExit\n")
    told(store, "SessionStart")
    [lock] = store.home.rglob("history-search.lock")
    with open(lock) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
    assert "docs/treatments.md" in after_read(store, moved)


_REAL_SEARCH = ready_history._search_in_background


def test_a_dismissed_finding_is_not_told(store, moved):
    store.run("dismiss", store.findings("stale-path")[0].id)
    assert after_read(store, moved) == ""


def test_a_superseded_memory_names_the_one_that_holds(store):
    store.memory("old-crates", "Crates are wooden", "Superseded by [[new-crates]].")
    store.memory("new-crates", "Crates are folding plastic ones")
    assert f"superseded by {MEMORY}/new-crates.md" in after_read(store, f"{MEMORY}/old-crates.md")


def test_a_write_is_checked_for_conflicts_the_index_and_secrets(store):
    assert "winter-cut.md" in after_write(store, contradict(store))
    said = after_write(store, store.memory("deploy", "The deploy key", f"It is {TOKEN}.", indexed=False))
    assert "no line in the index" in said and "deploy.md:8" in said and TOKEN not in said


def test_a_repeat_is_found_among_many_memories(store):
    for n in range(80):
        store.memory(f"tree-{n}", f"Tree {n} of block {n % 7}", f"Variety v{n}x was grafted on stock s{n}y.")
    text = "The cold store's door must stay shut while the oxygen is lowered"
    store.memory("door", text, f"{text}.")
    assert "door.md" in after_write(store, store.memory("cold-store", text, f"{text}."))


def test_a_filling_index_is_told_once_and_its_old_faults_never(store):
    store.append(INDEX, "- [Gone](gone.md) — long gone\n")
    told(store, "SessionStart")
    for n in range(185):
        store.memory(f"n{n}", f"Row {n}")
    said = after_write(store, INDEX)
    assert "% full" in said and "gone.md" not in said
    store.append(INDEX, "- [Typo](frost-fan.md) — a slip\n")
    said = after_write(store, INDEX)
    assert "frost-fan.md" in said and "% full" not in said


def test_the_start_tells_what_was_cut_and_what_to_read_first(box):
    box.memory("state", "Where the harvest stands", star="⭐⭐⭐ READ FIRST — ")
    for n in range(300):
        box.memory(f"note-{n}", f"Row {n}")
    said = told(box, "SessionStart")
    assert "state.md is marked READ FIRST" in said and "note-199.md" in said and "note-198.md" not in said
    assert told(box, "SessionStart") == ""
    assert "cut" not in json.dumps(answer_to(box, "SessionStart", "--harness", "codex", session="two"))


def test_the_start_names_a_ledger_row_to_distrust_even_with_a_cold_history(store, searches):
    table = "| Subject | Status | Date |\n|---|---|---|\n| Grader | Done, see `out/grader.csv` | 2024-05-01 |\n"
    store.write("CLAUDE.md", f"## Status\n\n{table}")
    store.commit()
    assert "“Grader” cannot be trusted" in told(store, "SessionStart")


def test_shell_writes_and_deletions_are_caught_when_the_turn_ends(store):
    store.memory("earlier", "Mowing comes first", indexed=False, days_ago=3)
    told(store, "SessionStart")
    contradict(store)
    (store.root / FANS).unlink()
    assert told(store, "Stop", stop_hook_active=True) == ""
    said = told(store, "Stop")
    assert "winter-cut.md" in said and "frost-fans.md" in said and "earlier" not in said
    assert told(store, "Stop") == ""


def test_a_shell_command_that_names_the_file_is_checked_at_once(store):
    store.write("CLAUDE.md", "# Orchard\n")
    told(store, "SessionStart")
    store.append("CLAUDE.md", f"The token is {TOKEN}.\n")
    assert "CLAUDE.md:2" in told(store, "PostToolUse", "Bash", "echo $LINE >>CLAUDE.md")


def test_much_news_stays_short(store):
    told(store, "SessionStart")
    for n in range(60):
        store.memory(f"a-memory-with-a-long-name-{n}", f"Row {n}", indexed=False)
    said = told(store, "Stop")
    assert len(said) < 2_000 and said.endswith("more, which `memtend audit` lists.")


@pytest.mark.parametrize(
    ("harness", "end", "prompt"), [("codex", "Stop", "UserPromptSubmit"), ("gemini", "AfterAgent", "BeforeAgent")]
)
def test_where_the_end_cannot_reach_the_model_the_next_prompt_does(store, harness, end, prompt):
    answer_to(store, "SessionStart", "--harness", harness)
    contradict(store)
    shown = answer_to(store, end, "--harness", harness)
    assert list(shown) == ["systemMessage"]
    assert (told(store, prompt), told(store, prompt)) == (shown["systemMessage"], "")


def test_each_harness_gets_its_own_shape(store):
    contradict(store)
    name = f"{MEMORY}/late-cut.md"
    patch = f"*** Begin Patch\n*** Add File: {name}\n+text\n*** End Patch"
    codex = answer_to(store, "PostToolUse", session="c", tool_name="apply_patch", tool_input={"command": patch})
    gemini = answer_to(store, "AfterTool", session="g", tool_name="replace", tool_input={"file_path": name})
    cursor = answer_to(
        store, "postToolUse", cwd=None, workspace_roots=[str(store.root)], tool_name="Write", tool_input={"path": name}
    )
    text = cursor["additional_context"]
    assert "winter-cut.md" in text
    assert codex == {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": text}}
    assert gemini == {"hookSpecificOutput": {"hookEventName": "AfterTool", "additionalContext": text}}


def test_memory_that_a_harness_keeps_in_the_home_folder_is_checked(store):
    folder = f"{store.home}/.gemini/tmp/orchard/memory"
    store.memory("first", "Ladders hang in the barn", folder=folder)
    assert "no line in the index" in after_write(store, store.memory("bees", "Hives", folder=folder, indexed=False))


def run_hook(box, text, *python):
    command = [sys.executable, *python, "-m", "memtend_tui", "hook", "--no-such-flag"]
    return subprocess.run(command, input=text, capture_output=True, cwd=box.home)


@pytest.mark.parametrize("name", ["src/app.py", "docs/guide.md"])
def test_a_file_that_is_no_memory_loads_none_of_the_engine(store, name):
    told(store, "SessionStart")
    message = {"hook_event_name": "PostToolUse", "cwd": str(store.root), "tool_name": "Read"}
    ran = run_hook(store, json.dumps(message | {"tool_input": {"file_path": name}}).encode(), "-X", "importtime")
    assert b"text.tool_calls" in ran.stderr and b"memtend_engine.model" not in ran.stderr and ran.stdout == b""


@pytest.mark.parametrize("text", [b"\xff\xfe", b"[" * 2_000, b'{"hook_event_name": "Stop", "cwd": "."}'])
def test_it_exits_with_0_whatever_happens(store, text):
    store.write(store.home / ".memtend.toml", "not [toml")
    ran = run_hook(store, text)
    assert (ran.returncode, ran.stdout) == (0, b"")
