import asyncio
import os

from driving import drive
from support import INDEX, MEMORY


def stray(box, stem="ladder-store", description="Ladders hang in the north barn"):
    return box.memory(stem, description, f"See the {stem} sign.", indexed=False)


def test_a_fix_is_applied_undone_and_redone(store):
    stray(store, description="Ladders [/x] hang [bold] in the barn")
    before = store.contents()

    async def script(user):
        await user.sees("[/x]")
        await user.press("a")
        await user.sees("Nothing to mend")
        after = store.contents()
        assert "ladder-store.md" in store.read(INDEX)
        await user.press("u")
        assert store.contents() == before
        await user.press("U")
        assert store.contents() == after

    drive(store, script)


def test_one_cause_is_one_row_that_opens(store):
    for stem, description in {"wasps": "Traps go up in June", "gate": "The chain sticks", "well": "Pump hums"}.items():
        stray(store, stem, description)

    async def script(user):
        await user.sees("3 files")
        assert len(user.shell.pane.rows.items) == 1
        await user.press("enter", "space", "space", "a")
        await user.sees("Fix 2 findings")
        await user.press("a")
        assert [stem in store.read(INDEX) for stem in ("gate", "wasps", "well")] == [True, True, False]

    drive(store, script)


def test_another_fix_can_be_chosen(store):
    path = stray(store)

    async def script(user):
        await user.sees("a add to the index   X archive   d delete")
        await user.press("d")
        await user.sees("Nothing is written until you press a")
        await user.press("a")
        await user.until(lambda: not os.path.exists(path))

    drive(store, script)


def test_a_diff_that_does_not_fit_opens_before_anything_is_written(store):
    store.append(INDEX, "\n## Pruning\n" + "".join(f"- Cut spur {n} back to two buds.\n" for n in range(30)))
    before = store.contents()

    async def script(user):
        await user.press("]", "a")
        await user.sees("esc cancel")
        await user.press("escape")
        assert store.contents() == before

    drive(store, script)


def test_a_file_changed_since_the_preview_is_planned_again(store):
    stray(store)

    async def script(user):
        user.shell.scanner.stop()
        store.append(INDEX, "- [Web](https://example.invalid) — written by an agent\n")
        await user.press("a")
        assert "ladder-store.md" in store.read(INDEX) and "written by an agent" in store.read(INDEX)

    drive(store, script)


def test_a_fix_that_brings_a_warning_says_so(store):
    store.write(".memtend.toml", '[limits]\n"claude-code.index-lines" = 3\n')
    stray(store)

    async def script(user):
        await user.sees("Your call")
        await user.press("]")
        await user.sees("Adds index-overflow")

    drive(store, script)


def test_a_review_opens_with_its_warnings_already_on_screen(store, monkeypatch):
    async def never(_):
        await asyncio.Event().wait()

    monkeypatch.setattr("memtend_tui.dialogs.computed", never)
    store.write(".memtend.toml", '[limits]\n"claude-code.index-lines" = 3\n')
    stray(store)

    async def script(user):
        await user.press("]", "a")
        await user.sees("esc cancel")
        assert "Adds index-overflow" in user.screen()

    drive(store, script)


def test_skip_dismiss_and_bring_back(store):
    stray(store)
    store.append(INDEX, "- [Gone](gone.md) — nothing there\n")

    async def script(user):
        await user.press("s")
        assert [group.first.rule for group in user.shell.pane.rows.items] == ["not-indexed", "index-dead-link"]
        await user.press("x", "z")
        await user.settled()
        assert store.findings() == []
        await user.press("D", "G", "enter")
        assert len(store.findings()) == 2

    drive(store, script)


def test_all_safe_fixes_leave_the_rest(store):
    stray(store)
    store.memory("hives", "Hives: moved in May", "Toward the clover.")

    async def script(user):
        await user.press("A", "a")
        assert [finding.rule for finding in store.findings()] == ["not-indexed"]

    drive(store, script)


def test_outside_changes_appear_by_themselves(store):
    async def script(user):
        await user.sees("Nothing to mend")
        stray(store)
        await user.sees("ladder-store")

    drive(store, script)


def test_no_escape_or_secret_reaches_the_screen(store):
    token = "ghp" + "_" + "Zr8Lk2Vx9Kc4Mw8Tb3Zn6Hf1Gs5Jp0Ya2UeE"
    store.memory("scales", "Weigh \x1b[2J bins", f"Log in with {token} first.", indexed=False)

    async def script(user):
        for keys in ([], ["j"], ["2"], ["e"]):
            await user.press(*keys)
            assert "\x1b" not in user.screen() and token[4:20] not in user.screen()
        assert token in user.shell.pane.editing.area.text

    drive(store, script, (160, 40))


def test_a_key_that_does_not_apply_says_where_it_does(store):
    async def script(user):
        await user.press("w")
        await user.sees("in Dupes (3)")

    drive(store, script)


def test_the_palette_runs_any_action_and_help_lists_the_keys(store):
    store.memory("mowing", "Mow before the drop", "It eases picking.", kind="chore")

    async def script(user):
        await user.press("?")
        await user.sees("Snooze for a week")
        await user.press("escape", ":")
        await user.type("convention")
        await user.press("enter")
        await user.sees("type-unknown")

    drive(store, script)


def test_history_undoes_an_earlier_operation_alone(store):
    store.run("delete", f"{MEMORY}/frost-fans.md")
    store.run("delete", f"{MEMORY}/press-day.md")

    async def script(user):
        await user.press("H", "j")
        await user.sees("frost-fans.md  deleted")
        await user.press("u")
        assert "frost-fans" in store.read(INDEX) and "press-day" not in store.read(INDEX)

    drive(store, script)


def test_without_memory_it_says_where_it_looked_and_starts_a_store(box):
    box.commit()

    async def script(user):
        await user.sees("Looked in")
        await user.press("N", "j", "enter", "a")
        assert box.read(INDEX) == "# Memory index\n"

    drive(box, script)
