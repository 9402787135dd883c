from driving import drive
from support import INDEX, MEMORY

FANS = f"{MEMORY}/frost-fans.md"


def test_the_cut_is_drawn_where_it_falls(store):
    store.write(".memtend.toml", '[limits]\n"claude-code.index-lines" = 2\n')

    async def script(user):
        await user.press("2")
        left = "\n".join(row[:36] for row in user.screen().split("\n"))
        assert "3/2 lines" in left
        assert left.index("bin-labels") < left.index("not loaded below") < left.index("press-day")

    drive(store, script)


def test_search_finds_body_text_and_slips(store):
    async def script(user):
        for query, found in (("chalk", "bin-labels"), ("frost-fns", "frost-fans")):
            await user.press("2", "/")
            await user.type(query)
            await user.press("enter")
            assert [document.stem for document in user.shell.pane.rows.items] == [found]
            await user.press("escape")

    drive(store, script)


def test_star_move_and_delete(store):
    def order():
        return [line.split("(")[1][:3] for line in store.read(INDEX).splitlines()]

    async def script(user):
        await user.press("2", "J")
        assert order() == ["bin", "fro", "pre"]
        await user.press("*", "j", "enter", "a")
        assert store.read(INDEX).startswith("- [⭐⭐ ACTIVE: frost-fans]")
        await user.press("d", "a")
        assert order() == ["bin", "pre"] and FANS not in store.contents()

    drive(store, script)


def test_saving_changes_only_what_was_typed(store):
    original = "\ufeff" + store.read(FANS).replace("\n", "\r\n", 3).rstrip("\n")
    store.write(FANS, original)

    async def script(user):
        await user.press("2", "e")
        await user.type("q?1 ")
        await user.press("ctrl+s")
        assert store.read(FANS) == original.replace("They mix", "q?1 They mix")

    drive(store, script)


def test_a_draft_outlives_the_app(store):
    before = store.contents()

    async def first(user):
        await user.press("2", "e")
        await user.type("Unsaved ")

    async def second(user):
        await user.sees("Unsaved draft of frost-fans.md")
        assert store.contents() == before
        await user.press("2", "a")
        assert "Unsaved They mix" in store.read(FANS)
        await user.until(lambda: store.workspace().drafts.load() == {})

    drive(store, first)
    drive(store, second)


def test_an_outside_change_is_shown_and_kept(store):
    async def script(user):
        await user.press("2", "e")
        await user.type("Mine ")
        store.append(FANS, "\nAn agent wrote this.\n")
        await user.sees("Changed on disk")
        await user.press("ctrl+s")
        assert "Mine" not in store.read(FANS)
        await user.press("enter", "a")
        assert store.read(FANS).endswith("Mine They mix warmer air down.\n\nAn agent wrote this.\n")

    drive(store, script)


def test_links_are_completed_and_followed(store):
    async def script(user):
        await user.press("2", "e")
        await user.type("[[pre")
        await user.press("tab", "ctrl+s")
        assert "[[press-day]]They" in store.read(FANS)
        await user.press("ctrl+o")
        assert user.shell.selected.endswith("press-day.md")

    drive(store, script)


def test_findings_follow_the_typing_and_an_outdated_hook_is_offered(store):
    async def script(user):
        await user.press("2", "e", *["up"] * 6, "end")
        user.shell.pane.editing.area.move_cursor((2, 999))
        await user.type(" at gate #4")
        await user.sees("loses “#4”")
        await user.press("ctrl+s")
        await user.sees("Refresh the summary")
        await user.press("a")
        assert "freezing at gate #4" in store.read(INDEX)

    drive(store, script)


def test_a_template_becomes_an_indexed_memory(store):
    async def script(user):
        await user.press("N", "j", "j", "enter")
        await user.type("Short replies")
        await user.press("enter")
        await user.type("Keep it brief")
        await user.press("ctrl+s")
        text = store.read(f"{MEMORY}/short-replies.md")
        assert "type: feedback" in text and "**Why:**" in text and "**How to apply:**" in text
        assert store.read(INDEX).startswith("- [Short replies](short-replies.md) — Keep it brief\n")

    drive(store, script)


def test_a_new_duplicate_offers_the_existing_memory(store):
    async def script(user):
        await user.press("N", "enter")
        await user.type("Wind machines")
        await user.press("enter")
        await user.type("Fans start when the low field nears freezing")
        await user.press("ctrl+s")
        await user.sees("Update frost-fans.md instead")
        await user.press("enter")
        await user.sees("frost-fans.md · editing")
        assert f"{MEMORY}/wind-machines.md" not in store.contents()

    drive(store, script)


def test_a_framework_section_asks_before_it_is_saved(box):
    box.write("CLAUDE.md", "<!-- FRAMEWORK-OWNED -->\n## Constitution\n\nCommands first.\n")
    box.commit()

    async def script(user):
        await user.press("2", "e", "down", "down", "down")
        await user.type("No ")
        await user.press("ctrl+s")
        await user.sees("Write it all the same")
        assert "No " not in box.read("CLAUDE.md")
        await user.press("j", "enter")
        assert "No Commands first." in box.read("CLAUDE.md")

    drive(box, script)


def test_find_counts_wraps_around_and_ignores_case(box):
    box.write("CLAUDE.md", "Prune in March.\n" + "Mow the rows.\n" * 80 + "Never PRUNE (or graft) in frost.\n")

    async def script(user):
        await user.press("2", "e", "down", "ctrl+f", *"prune")
        area = user.shell.pane.editing.area
        assert "2 of 2" in user.screen() and "Never PRUNE" in user.screen()
        await user.press("enter")
        assert "1 of 2" in user.screen() and area.cursor_location == (0, 0)
        await user.press("up", *" (x")
        assert "not found" in user.screen()
        await user.press("escape", "X")
        assert "Never XPRUNE" in area.text and not area.matches and "Find" not in user.screen()

    drive(box, script)


def test_find_and_the_outline_keep_a_secret_masked(box):
    token = "ghp_" + "Zq81LmXw04RtYb73KcVn56HdJs29PfGa1e7U"
    box.write("CLAUDE.md", f"# Key {token}\n")

    async def script(user):
        await user.press("2", "e", "ctrl+f", *"zq81")
        assert "not found" in user.screen()
        await user.press("ctrl+t")
        assert "Go to a heading" in user.screen() and "Zq81" not in user.screen()

    drive(box, script)


def test_a_line_a_heading_and_a_finding_are_jumped_to(box):
    rows = "".join(f"Row {n} is mown.\n" for n in range(60))
    box.memory(
        "rows", "How the rows are kept", f"# Rows\n```\n# no heading\n```\n{rows}## Frost\nSee [[no-such-note]]."
    )
    lines = box.read(f"{MEMORY}/rows.md").split("\n")

    async def script(user):
        await user.press("2", "e", "ctrl+g", "x", "enter")
        area = user.shell.pane.editing.area
        assert "Type the number of a line" in user.screen()
        await user.press("backspace", "4", "0", "enter")
        assert area.cursor_location == (39, 0)
        await user.press("ctrl+t", "down", "enter")
        assert lines[area.cursor_location[0]] == "## Frost" and "▌ See [[no-such-note]]" in user.screen()
        await user.press("ctrl+n")
        assert lines[area.cursor_location[0]].startswith("See") and user.screen().count("no-such-note") == 2

    drive(box, script)


def test_the_editor_fills_the_screen_counts_tokens_and_returns_where_it_came_from(store):
    store.append(FANS, "See [[no-such-note]].\n")

    async def script(user):
        await user.press("e", *"12345678")
        assert "tokens (+2)" in user.screen().split("\n")[0] and "bin-labels" not in user.screen()
        await user.press("escape")
        assert user.shell.view == "triage" and "1 Triage" in user.screen()
        await user.press("2", "e", "escape")
        assert user.shell.view == "index"
        await user.press("e", "ctrl+p", *"go to load", "enter")
        await user.sees("1 Triage")
        await user.press("2", "e")
        await user.shell.open_workspace(store.workspace())
        await user.settled()
        await user.sees("1 Triage")

    drive(store, script)


def test_a_says_why_nothing_is_applied_and_every_menu_row_is_answered(store):
    async def script(user):
        for keys in (["2"], ["space"], ["escape", "Z"], ["t"]):
            await user.press(*keys, "a")
            assert "No change is showing" in user.screen() and len(user.shell.pane.hints()) <= 6
            assert all(user.shell.answers(action) for action, _ in user.shell.pane.menu())

    drive(store, script)


def test_a_finding_from_git_follows_its_line_until_it_is_mended(box):
    box.write("docs/spraying.md", "Spray at dusk.\n")
    box.write("CLAUDE.md", "The plan is in `docs/spraying.md`.\n")
    box.commit()
    box.git("mv", "docs/spraying.md", "docs/care.md")
    box.commit()

    async def script(user):
        await user.press("2", "e", "enter", "X")
        area = user.shell.pane.editing.area
        await user.until(lambda: list(area.marks) == [2])
        await user.sees("moved to docs/care.md")
        await user.press("ctrl+k")
        await user.sees("No findings")

    drive(box, script)


def test_a_search_shows_and_opens_the_line_that_matches(store):
    store.memory("rows", "The rows", "".join(f"Row {n} is pears.\n" for n in range(60)) + "The heron nests here.")

    async def script(user):
        await user.press("2", "/", *"heron", "enter")
        await user.sees("The heron nests")
        await user.press("e", "Z")
        await user.sees("ZThe heron")

    drive(store, script)
