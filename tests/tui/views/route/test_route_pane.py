import pytest

from driving import drive
from memtend_engine.errors import Refusal
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.withdraw import fact_at
from memtend_tui.views.route.boxes import file_lines
from support import INDEX, MEMORY


@pytest.fixture
def demo(box, tmp_path):
    box.root = tmp_path / "ferryline"
    box.run("demo", "--write", box.root)
    return box


async def enter_fact(user, text):
    await user.press("n")
    await user.until(lambda: user.shell.focused)
    user.shell.pane.fact.insert(text)
    await user.press("enter")
    await user.sees("Where does it apply?")


async def apply_review(user):
    await user.until(lambda: (user.shell.pane.preview.box.border_title or "").startswith(("File", "Move")))
    await user.press("a")
    await user.sees("Applied #")
    await user.settled()


def test_every_common_case_is_filed_in_the_demo_in_two_keys(demo):
    cases = {
        "I prefer distances in nautical miles.": {"USER.md"},
        "I believe punctuality is a kind of respect.": {"wiki/philosophies/"},
        "The OpenCPN plugin can draw currents.": {"wiki/tools/", "wiki/meta/capability", "wiki/meta/SKILL-RESOLVER"},
        "To swap a vessel, move the cars, tell the crew, then reprint.": {
            "CLAUDE.md",
            "skills/",
            "wiki/meta/skill-",
            "wiki/skills/",
        },
        "Every Friday at 4pm, total the fuel receipts.": {"automations/"},
        "In this repo, put new screens under features.": {"CLAUDE.md"},
        "Ask before repainting any funnel.": {"wiki/meta/", "CLAUDE.md"},
    }

    async def script(user):
        for text, places in cases.items():
            before = demo.contents()
            await enter_fact(user, text)
            await apply_review(user)
            changed = [name for name, content in demo.contents().items() if before.get(name) != content]
            assert len(changed) == len(places) and all(any(n.startswith(p) for n in changed) for p in places), changed
        before = demo.contents()
        await enter_fact(user, "Just this once, skip the linter.")
        await user.press("a")
        await user.sees("so nothing is written")
        await user.press("x")
        await user.sees("Nothing was written")
        assert demo.contents() == before

    drive(demo, script)


def test_an_unsure_fact_says_so_and_can_become_a_starred_memory(box):
    box.memory("tiles", "Map tiles come from a mirror")

    async def script(user):
        await enter_fact(user, "Checkout half done")
        await user.sees("Unsure")
        await user.press("y", "G", "k", "enter")
        await user.sees("Why?")
        await user.type("Tax")
        await user.press("enter")
        await user.sees("How to apply it?")
        await user.press("enter", "*", "j", "j", "j", "enter")
        await user.settled()
        await apply_review(user)

    drive(box, script)
    assert "**Why:** Tax" in box.read(f"{MEMORY}/checkout-half-done.md")
    assert box.read(INDEX).startswith("- [⭐ ACTIVE: Checkout half done]")


def test_a_repeat_updates_the_first_copy(box):
    box.memory("printer", "Warehouse quirk", "The label printer drops its first job after sleep.")

    async def script(user):
        await enter_fact(user, "The label printer drops its first job after a long sleep.")
        await user.press("enter", "enter", "enter")
        await user.sees("- The label")
        await apply_review(user)

    drive(box, script)
    assert box.read(f"{MEMORY}/printer.md").endswith("\n\nThe label printer drops its first job after a long sleep.\n")
    assert len(box.contents()) == 2


def test_m_moves_a_memory_into_the_instructions(box):
    box.write("CLAUDE.md", "# Shop\n")
    path = box.memory("branches", "Ask before deleting a branch", kind="feedback")

    async def script(user):
        await user.press("2")
        user.shell.select(path)
        await user.press("m")
        await user.sees("Moving from branches.md")
        await apply_review(user)

    drive(box, script)
    assert box.read("CLAUDE.md") == "# Shop\n\n- Ask before deleting a branch.\n" and box.read(INDEX) == ""


def test_a_sure_fact_can_still_go_elsewhere_and_gets_no_star(box):
    box.memory("tiles", "Map tiles come from a mirror")

    async def script(user):
        await enter_fact(user, "We chose leasing, to keep cash free.")
        await user.press("i")
        await user.sees("AGENTS.md")
        await user.press("escape", "enter")
        await user.sees("Suggested")
        await apply_review(user)

    drive(box, script)
    assert "leasing" in box.read(INDEX) and "⭐" not in box.read(INDEX)


def test_a_lesson_is_filed_and_its_note_archived_as_one_operation(box):
    box.write("CLAUDE.md", "# Shop\n")
    path = box.memory("launch", "The launch is over", "Lesson: never deploy the kiosk on a Friday.", kind="project")
    before = box.contents()

    async def script(user):
        await user.press("2")
        await user.until(lambda: user.shell.ready)
        pane = await user.shell.open_view("route")
        pane.begin(Filing("Never deploy the kiosk on a Friday.", Case.WORLD, lesson_of=path))
        await user.sees("A lesson from launch.md")
        await apply_review(user)

    drive(box, script)
    assert "Friday" in box.read("CLAUDE.md") and "Friday" in box.read(f"{MEMORY}/archive/launch.md")
    box.run("undo", "-C", box.root)
    assert box.contents() == before


def test_a_key_typed_ahead_does_not_apply_a_move_unread(box):
    box.write("CLAUDE.md", "# Shop\n")
    path = box.memory("branches", "Ask before deleting a branch", kind="feedback")
    before = box.contents()

    async def script(user):
        await user.until(lambda: user.shell.ready)
        pane = await user.shell.open_view("route")
        pane.begin(fact_at(user.shell.snapshot, path))
        with pytest.raises(Refusal, match="Read the change first"):
            await pane.do_apply()

    drive(box, script)
    assert box.contents() == before


def test_a_files_readers_are_never_split_across_lines():
    def drawn(name, readers):
        return [row.gutter.plain + row.text.plain for row in file_lines("create", name, readers, 60, 78)]

    assert [len(row) for row in drawn("wiki/meta/a.md", "Claude Code only")] == [77]
    assert drawn("x" * 60, "Codex and Cursor") == [" create " + "x" * 60, "        seen by Codex and Cursor"]


def test_the_next_views_number_is_not_offered_as_a_memory(store):
    async def script(user):
        await user.press("5", "6")
        await user.sees("If you meant the key 6")
        await user.press("escape", "6")
        assert user.shell.view == "load"
        await user.press("5")
        await user.type("6 rows are netted.")
        await user.sees("Would go to")
        assert user.shell.pane.fact.text == "6 rows are netted."

    drive(store, script)


def test_a_preview_that_arrives_while_the_app_closes_does_no_harm(store):
    panes = []

    async def script(user):
        await user.press("5")
        panes.append(user.shell.pane)

    drive(store, script)
    assert panes[0].boxes() == [panes[0].preview.box]


def test_each_reach_has_a_key_that_shows_its_change(box):
    box.write("CLAUDE.md", "# Shop\n"), box.write("db/1.sql", ""), box.write("web/a.ts", ""), box.commit()
    mine = box.write(box.home / ".claude/CLAUDE.md", "# Mine\n")
    before = box.contents()

    async def script(user):
        await user.settled()
        await enter_fact(user, "When editing db/*.sql, always add an index.")
        await user.sees("create .claude/rules/")
        await user.press("f")
        await user.type(" web/")
        await user.press("enter")
        await user.sees("web/**")
        await user.press("p")
        await user.sees("edit   CLAUDE.md")
        await user.press("m")
        await user.sees("edit   ~/.claude/CLAUDE.md")
        await apply_review(user)

    drive(box, script)
    assert "add an index" in box.read(mine) and box.contents() == before
