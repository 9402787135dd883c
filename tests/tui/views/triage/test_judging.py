"""What Triage shows of a finding, and that a key does what is shown and no more."""

import asyncio
import os
from dataclasses import replace

from textual.events import Key

from driving import drive
from memtend_engine.audit.report import Group
from memtend_engine.findings import Finding, Severity
from memtend_engine.plans import Intent
from memtend_engine.store.labels import short_name
from memtend_engine.workspace import Workspace
from memtend_tui.views.triage.offer import Offer
from memtend_tui.views.triage.queue import detail_title
from support import INDEX, MEMORY

LATE = Finding("/late.md", 1, "", "came late", severity=Severity.WARNING, rule="conflict", id="late")
STRAYS = {"wasps": "Traps go up in June", "gate": "The chain sticks", "well": "Pump hums", "mulch": "Straw, not bark"}


def strays(box, count):
    return [box.memory(stem, text, f"{text}.", indexed=False) for stem, text in list(STRAYS.items())[:count]]


def late_warning(monkeypatch, module):
    """The module's background work gives one warning, once the returned event is set."""
    arrived = asyncio.Event()

    async def late(_):
        await arrived.wait()
        return [LATE]

    monkeypatch.setattr(f"memtend_tui.{module}.computed", late)
    return arrived


def test_a_does_nothing_until_a_fix_is_chosen_and_e_opens_at_the_sentence(store):
    store.memory("grafts", "Grafts are tied with tape", "Cut at a slant. Then read [[scion-care]] twice.")
    before = store.contents()

    async def script(user):
        await user.sees("Your call")
        assert "▌Then read [[scion-care]] twice." in user.screen() and "f write a stub" in user.screen()
        await user.press("a", "a")
        assert store.contents() == before
        await user.press("p")
        await user.sees("a unlink")
        await user.press("e")
        await user.type("Z")
        await user.sees("slant. ZThen read")

    drive(store, script)


def test_a_fix_that_a_guard_stops_is_not_the_thing_to_press(store):
    strays(store, 1)
    os.chmod(store.path(INDEX), 0o444)

    async def script(user):
        await user.sees("is read-only")
        assert "Your call" in user.screen() and "a apply" not in user.screen()

    drive(store, script)


def test_a_deletion_shows_its_losses_first(store):
    strays(store, 1)

    async def script(user):
        await user.press("[")
        await user.sees("Delete wasps.md")
        assert "Removes, and kept nowhere else" in user.screen().partition("Delete wasps.md")[2].split("\n")[1]

    drive(store, script)


def test_the_plan_on_screen_is_the_one_written(store, monkeypatch):
    strays(store, 1)
    written, commit = [], Workspace.commit
    monkeypatch.setattr(Workspace, "commit", lambda *given: (written.append(given[1]), commit(*given))[1])

    async def script(user):
        shown = user.shell.pane.preview._showing.planned.preview
        await user.press("a")
        assert len(written) == 1 and written[0] is shown

    drive(store, script)


def test_a_key_waits_for_the_warnings_and_stops_at_one(store, monkeypatch):
    strays(store, 1)
    before, arrived = store.contents(), late_warning(monkeypatch, "views.triage.fixes")

    async def script(user):
        user.shell.post_message(Key("a", "a"))
        await user.until(lambda: user.shell.is_busy)
        arrived.set()
        await user.sees("esc cancel")
        assert "came late" in user.screen() and store.contents() == before

    drive(store, script)


def test_a_review_asks_again_after_a_late_warning(store, monkeypatch):
    strays(store, 1)
    before, arrived = store.contents(), late_warning(monkeypatch, "dialogs")

    async def script(user):
        await user.press("2", "/", *"wasps", "enter", "X")
        user.shell.post_message(Key("a", "a"))
        await user.sees("Checking whether")
        arrived.set()
        await user.sees("Press a again")
        assert "came late" in user.screen() and store.contents() == before
        await user.press("a")
        assert f"{MEMORY}/archive/wasps.md" in store.contents()

    drive(store, script)


def test_ticks_get_one_kind_of_fix_and_the_rest_are_counted(store):
    strays(store, 2)
    store.memory("hives", "Hives: moved in May", "Toward the clover.")

    async def script(user):
        await user.press("%")
        await user.sees("for 2 of 3")
        await user.press("a")
        await user.sees("Left 1 finding alone")
        await user.press("a")
        assert [finding.rule for finding in store.findings()] == ["frontmatter-invalid"]

    drive(store, script)


def test_a_range_is_ticked_and_archived_and_x_works_in_another_view(store):
    strays(store, 4)

    def archived():
        return sorted(os.listdir(store.path(f"{MEMORY}/archive")))

    async def script(user):
        await user.press("enter", "space", "j", "V", "X", "a")
        assert archived() == ["gate.md", "mulch.md", "wasps.md"]
        await user.settled()
        await user.press("2", "g", "X", "a")
        assert len(archived()) == 4
        await user.settled()
        await user.press("/", *"hums", "enter", "%", "X", "a")
        assert "well.md" in archived() and len(archived()) == 5

    drive(store, script)


def test_a_habit_is_accepted_for_new_files_too_and_undone(store):
    store.write(".memtend.toml", "strict = true\n")
    for stem, text in {**STRAYS, "hose": "Drain it before frost"}.items():
        store.memory(stem, text, kind=stem)

    async def script(user):
        await user.sees("i accepts it")
        await user.press("i")
        store.memory("later", "Written afterwards", kind="errand")
        assert store.findings("type-unknown") == []
        await user.press("u")
        assert len(store.findings("type-unknown")) == 6

    drive(store, script)


def test_row_one_names_the_project_and_only_the_views_that_it_has(store):
    async def script(user):
        top = user.screen().split("\n")[0]
        assert "orchard · index 2%" in top and "Agents" not in top and "Ledger" not in top
        store.write("agents/picker/MEMORY.md", "# Picker\n\n## Active Patterns\n- Lift, then twist.\n")
        await user.sees("7 Agents")
        await user.press("8")
        await user.sees("8 Ledger")

    drive(store, script)


def test_a_project_that_is_being_checked_does_not_look_clean(store):
    async def script(user):
        user.shell._show_report(replace(user.shell.report, complete=False))
        await user.sees("Still checking")
        assert "✓" not in user.screen()

    drive(store, script)


def test_a_wide_window_shows_the_memory_around_the_sentence(store):
    filler = "".join(f"Row {n} is pruned.\n\n" for n in range(60))
    store.memory("grafts", "Grafts are tied with tape", f"{filler}Read [[scion-care]].\n\nSeal with wax.")

    async def script(user):
        await user.sees("Seal with wax.")
        assert "Row 59 is pruned." in user.screen()

    drive(store, script, (160, 48))


def test_a_path_is_as_short_as_still_tells_it_from_its_namesakes(store):
    copy = store.memory("frost-fans", "Fans", folder=f"starter/{MEMORY}")
    paths = [copy, store.path(f"{MEMORY}/frost-fans.md"), store.path(f"{MEMORY}/press-day.md")]
    snapshot = store.snapshot()
    assert [short_name(snapshot, path) for path in paths] == [
        "starter/…/frost-fans.md",
        "frost-fans.md",
        "press-day.md",
    ]


def test_a_stale_path_is_told_once_and_its_fixes_name_the_memory(store):
    store.write("yard/pump.py", "FLOW = 1\n")
    store.memory("pump", "How the pump is primed", "The flow is set in `yard/pump.py`.", days_ago=30)
    store.commit(days_ago=30)
    (store.root / "yard/pump.py").unlink()
    store.write("yard/gate.py", "OPEN = True\n")
    store.commit(days_ago=2)

    async def script(user):
        await user.press("d")
        await user.sees("Delete pump.md as wrong")
        assert "yard/pump.py was deleted" in user.screen() and "Git shows" not in user.screen()

    drive(store, script, (120, 40))


def test_no_age_is_told_from_a_checkout_before_git_has_been_read(store):
    path = store.memory("grafts", "Grafts are tied with tape", "Cut at a slant.", indexed=False)
    store.commit(days_ago=200)
    workspace = store.workspace()

    def aside(snapshot):
        finding = Finding(path, 1, "", "has no line", rule="not-indexed", id="one")
        return detail_title(snapshot, Group("one", (finding,)))[1]

    assert aside(workspace.scan(evidence=False)) == " · not-indexed"
    assert "days old" in aside(workspace.scan())


def test_a_fix_for_several_findings_says_how_many_memories_it_takes(store):
    paths = strays(store, 2)
    fix = Intent("Delete it as wrong", lambda edits: None, kind="delete")
    found = [Finding(path, n, "", "is stale", (fix,), rule="stale-path") for n, path in enumerate([*paths, paths[0]])]
    for findings, words in ((found, "for all 3: Delete 2 memories as wrong"), (found[::2], "Delete wasps.md as wrong")):
        offer = Offer(store.snapshot(), findings)
        offer.step(1, from_none=True)
        assert offer.heading.endswith(words)
