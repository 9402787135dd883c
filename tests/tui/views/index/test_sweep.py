import asyncio
import threading

import pytest

from driving import User, drive
from memtend_engine.model import Document
from memtend_engine.workspace import Workspace
from memtend_tui.app.shell import Shell
from memtend_tui.session.scanner import Scanner
from support import INDEX, MEMORY

LESSON = "Lesson: never spray the rows while the bees are flying."


@pytest.fixture
def worn(store):
    """Seven index lines of the ten allowed: three notes on finished work, and the current frontier."""
    store.write(".memtend.toml", '[limits]\n"claude-code.index-lines" = 10\n')
    for n, work in enumerate(("netting", "spraying", "drainage"), 1):
        body = f"**DONE.** The {work} merged as PR #{n}, from branch feat/{work}.\n\n" + LESSON * (work == "spraying")
        store.memory(f"issue-{n}", f"The {work} is COMPLETE", body, kind="project", days_ago=100 - n)
    store.memory("next", "Planting is next", "Nothing is dug.", kind="project", star="⭐⭐ ACTIVE: ")
    return store


def names(user):
    return [row.stem for row in user.shell.pane.rows.items if isinstance(row, Document)]


def operations(box):
    return len(box.json("log")["operations"])


def test_the_command_ranks_and_writes_nothing(worn):
    before = worn.contents()
    found = worn.json("sweep")["candidates"]
    assert [c["likely"] for c in found] == [True] * 3 + [False] * 3 and f"{MEMORY}/next.md" not in str(found)
    assert found[0]["saves"] == len("- [issue-1](issue-1.md) — The netting is COMPLETE\n")
    assert "may hold a lesson" in found[1]["reasons"]
    assert "index 70% → 40%" in worn.run("sweep").out and "frost-fans" in worn.run("sweep", "--all").out
    assert worn.contents() == before


def test_what_the_user_chose_to_keep_is_no_longer_among_the_likely(worn):
    kept = worn.findings("finished-work")[0]
    worn.run("dismiss", kept.id)
    [found] = [c for c in worn.json("sweep")["candidates"] if kept.path.endswith(c["path"])]
    assert not found["likely"] and found["reasons"][0] == "you chose to keep it"


def test_the_command_in_an_empty_project(box):
    assert "No memory looks like finished work" in box.run("sweep").out


def test_a_range_is_archived_as_one_operation_and_one_key_brings_one_back(worn):
    async def script(user):
        await user.press("Z")
        await user.sees("Likeliest to retire · index 70%")
        assert "[x]" not in user.screen() and "says COMPLETE" in user.screen() and "next" not in names(user)
        await user.press("space", "]", "V")
        await user.sees("3 ticked · index 70% → 40%")
        await user.press("X")
        await user.sees("issue-2 may hold a lesson")
        await user.press("a")
        await user.until(lambda: "issue-1" not in names(user))
        assert "issue-" not in worn.read(INDEX) and operations(worn) == 1
        await user.settled()
        await user.press("escape", "/")
        await user.type("is:archived netting")
        await user.press("enter", "X")
        assert "- [issue-1](issue-1.md) — The netting is COMPLETE\n" in worn.read(INDEX)

    drive(worn, script)


def test_the_jump_never_leads_past_the_likely_ones(worn):
    async def script(user):
        await user.press("Z", "space", "space", "space", "]", "V")
        await user.sees("3 ticked")

    drive(worn, script)


def test_a_full_index_is_fitted_from_its_row(worn):
    worn.append(INDEX, "\n## Notes\n" + "".join(f"Row {n} drains badly.\n" for n in range(12)))

    async def script(user):
        await user.sees("Fit the index into 60%")
        await user.press("enter")
        await user.sees("Move 1 block of text into a memory")
        await user.press("minus")
        await user.sees("target 50%")
        await user.sees("After: ")
        await user.press("a")
        await user.sees("Applied #1: Fit the index into 50%")
        assert worn.json("slim")["indexes"][0]["percent"] <= 50

    drive(worn, script)


def test_each_subagent_has_its_own_heading_and_meter(box):
    box.write(".memtend.toml", '[limits]\n"claude-code.index-lines" = 10\n')
    for agent, works in (("picker", ("netting",)), ("presser", ("spraying", "drainage"))):
        for n, work in enumerate(works):
            body = f"**DONE.** The {work} merged as PR #{n + 1}, from branch feat/{work}."
            folder = f".claude/agent-memory/{agent}"
            box.memory(work, f"The {work} is COMPLETE", body, kind="project", days_ago=99, folder=folder)

    async def script(user):
        user.shell.select(box.path(".claude/agent-memory/picker/netting.md"))
        await user.press("Z")
        await user.sees("presser · index 20% full")
        assert "picker · index 10% full" in user.screen() and names(user)[0] == "netting"
        assert "%" not in user.screen().splitlines()[1]
        await user.press("space")
        await user.sees("1 ticked · picker's index 10% → 0% full")

    drive(box, script)


def test_the_title_promises_nothing_where_nothing_is_finished(store):
    async def script(user):
        await user.press("Z")
        await user.sees("Nothing looks finished")
        assert "Likeliest" not in user.screen() and "less likely" not in user.screen()

    drive(store, script)


def test_a_lesson_is_filed_and_its_note_archived_in_one_undo(worn):
    before = worn.contents()

    async def script(user):
        await user.press("Z", "j", "b", "enter")
        await user.sees("and archive issue-2.md")
        await user.press("a")
        if not operations(worn):  # a change that does not fit its box opens in full first
            await user.press("a")
        await user.sees("Likeliest to retire")
        await user.until(lambda: "issue-2" not in names(user))
        assert user.shell.pane.listed

    drive(worn, script)
    holders = [name for name, raw in worn.contents().items() if b"bees are flying" in raw and "archive/" not in name]
    assert holders and f"{MEMORY}/archive/issue-2.md" in worn.contents() and "issue-2" not in worn.read(INDEX)
    worn.run("undo")
    assert worn.contents() == before


def test_what_is_ticked_is_starred_verified_or_deleted_at_once(worn):
    worn.write("CLAUDE.md", "# Orchard\n")

    async def script(user):
        for keys in (("*", "enter", "a"), ("v", "a")):
            await user.press("2", "g", "space", "space", *keys)
            await user.settled()
        assert worn.read(INDEX).count("READ FIRST") == 2
        assert sum(b"verified:" in raw for raw in worn.contents().values()) == 2
        await user.press("%", "d")
        await user.sees("alone")
        await user.press("a")

    drive(worn, script)
    assert set(worn.contents()) == {INDEX, "CLAUDE.md", ".memtend.toml"} and ".md" not in worn.read(INDEX)
    assert operations(worn) == 3


@pytest.mark.parametrize(("steps", "first"), [(2, "issue-2"), (3, "frost-fans"), (4, "issue-1"), (5, "bin-labels")])
def test_sorting(worn, steps, first):
    async def script(user):
        await user.press("2", "O", *"j" * steps, "enter")
        assert names(user)[0] == first
        await user.press("escape")
        await user.sees("In load order")

    drive(worn, script)


def test_a_topic_is_merged(store):
    facts = ("Give each picker a ladder.", "Chain a ladder up at night.", "A ladder needs a third leg on slopes.")
    for n, fact in enumerate(facts):
        store.memory(f"ladder-{n}", fact, fact)

    async def script(user):
        await user.press("t")
        await user.sees("ladder · 3 memories")
        await user.press("M", "enter", "enter", "ctrl+u")
        await user.type("All on ladders")
        await user.press("enter", "enter", "a")
        await user.until(lambda: operations(store))

    drive(store, script)
    assert all(fact in store.read(f"{MEMORY}/ladder-0.md") for fact in facts)
    assert store.read(INDEX).count("ladder-") == 2 and "— All on ladders" in store.read(INDEX)


def test_summaries_are_reworded_with_a_live_count_and_outlast_a_declined_review(store):
    store.write(".memtend.toml", '[limits]\n"claude-code.index-characters" = 220\n')
    before, size = store.read(INDEX), len(store.read(INDEX)) - 1
    old = "Fans start when the low field nears freezing"

    async def script(user):
        await user.press("Y")
        await user.sees(f"{size}/220 characters")
        await user.press("ctrl+u")
        await user.type("Frost")
        await user.sees(f"{size - len(old) + 5}/220 characters")
        await user.press("enter", "down", "ctrl+s", "escape")
        await user.sees("5 characters, from 44")
        await user.press("ctrl+s", "a")
        await user.until(lambda: operations(store))

    drive(store, script)
    assert store.read(INDEX) == before.replace(old, "Frost")


def test_a_file_outside_the_sweep_opens_in_load_order(worn):
    async def script(user):
        await user.press("Z")
        await user.shell.edit(worn.path(INDEX))
        await user.until(lambda: user.shell.pane.editing.document)
        assert user.shell.pane.editing.document.path == worn.path(INDEX)
        await user.press("escape")
        await user.sees("In load order")

    drive(worn, script)


def test_a_search_typed_before_the_first_scan_is_kept(worn, monkeypatch):
    scan = Scanner.request
    monkeypatch.setattr(Scanner, "request", lambda _: None)

    async def run():
        async with Shell(worn.workspace()).run_test() as pilot:
            user = User(pilot)
            await user.press("2", "/", *"netting", "enter")
            scan(user.shell.scanner)
            await user.settled()
            assert names(user) == ["issue-1", "MEMORY"]

    asyncio.run(run())


def test_a_lesson_in_your_own_words_is_typed_above_its_note(worn):
    async def script(user):
        await user.press("Z", "b")
        await user.sees("> Type it in your own words")
        await user.press("enter")
        await user.sees("The netting merged as PR #1")
        await user.press("enter")
        await user.sees("The fact is empty")
        await user.type("Net")
        await user.until(lambda: "The fact is empty" not in user.screen())

    drive(worn, script)


def test_a_draft_shows_what_was_typed_and_its_keys(worn):
    worn.append(f"{MEMORY}/issue-1.md", "\nA row was netted.\n" * 30)

    async def script(user):
        await user.press("Z", "e")
        area = user.shell.pane.editing.area
        area.move_cursor(area.document.end)
        await user.type("Wasps")
        await user.press("escape")
        await user.sees("+ Wasps")
        assert "a save the draft  e go on editing  x drop it" in user.screen()

    drive(worn, script)


def test_the_sweep_says_that_git_has_not_been_read_yet(worn, monkeypatch):
    go_on, gather = threading.Event(), Workspace.gather
    monkeypatch.setattr(Workspace, "gather", lambda *arguments: go_on.wait(30) and gather(*arguments))

    async def run():
        async with Shell(worn.workspace()).run_test() as pilot:
            user = User(pilot)
            await user.until(lambda: user.shell.ready)
            await user.press("Z")
            await user.sees("Likeliest to retire")
            is_said = "still checking…" in user.screen()
            go_on.set()
            assert is_said
            await user.until(lambda: "still checking…" not in user.screen())

    asyncio.run(run())
