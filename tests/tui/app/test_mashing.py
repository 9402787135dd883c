"""Random keys, resizes and outside writes. MASH_SEEDS and MASH_STEPS make a longer run."""

import asyncio
import os
import random
import shutil
import subprocess
from contextlib import suppress

import pytest
from textual.events import Key

from driving import drive
from memtend_tui.demo.write import write_demo
from memtend_tui.dialogs import PlanReview
from memtend_tui.keymap import FIX_KEYS, SPARE_KEYS
from memtend_tui.views.load.sections import Sections
from memtend_tui.views.triage.fixes import FixPreview
from support import INDEX, MEMORY, Box

KEYS = [*"aaaa]][jjkxzsuUiXAVv%/?:HCDd11..fpc-J", "space", "enter", "enter", "escape", "escape", "backspace", "tab"]
KEYS_OF_OTHER_VIEWS = [*"2345678eNrmLS*o"]
SIZES = [(80, 24), (160, 48), (40, 12), (100, 45)]
STEPS = int(os.environ.get("MASH_STEPS", "70"))
SEEDS = int(os.environ.get("MASH_SEEDS", "0"))

TINY_SIZES = [(20, 6), (8, 3), (1, 1), (200, 2), (3, 60)]
ON_ANY_SCREEN = [*"aaajjkgGuU.?", "enter", "enter", "escape", "tab", "space", "pagedown", "backspace"]
FINDING = ["ctrl+f", "ctrl+g", "ctrl+t", "ctrl+n", "ctrl+o", "ctrl+s", "ctrl+s", "ctrl+z", "up", "down", *"e09-[#é圧"]
FACT = [*"Oil it", "enter"]
SCREENS = {
    # What answers the keys there: the way to it, and its own keys.
    "TriagePane": (["1"], [*"".join(FIX_KEYS.values()), *SPARE_KEYS, *"xzs]"]),
    "Menu": (["1", "j", "."], [*"jjjrXLSd"]),
    "Editing": (["2", "j", "e"], FINDING * 2),
    "DupesPane": (["3"], [*"fstmmFxeL"]),
    "Ticking": (["3", "G", "space"], [*"wwe", "space", "space", "ctrl+s"]),
    "GraphPane": (["4"], [*"wfhlhl/"]),
    "RoutePane": (["n", *FACT], [*"mmmmfpyxbte*"]),
    "ChangesScreen": (["C"], [*"bbfx]"]),
    "FitIndex": (["<"], [*"+---]Z"]),
    "Sections": (["$"], [*Sections.OWN_KEYS, "]"]),
}


@pytest.fixture(autouse=True)
def only_git(tmp_path, monkeypatch):
    """No agent or editor can be found, and an attempt to start one fails the test."""
    (programs := tmp_path / "bin").mkdir()
    (programs / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("VISUAL", "no-editor")
    others, start = [], subprocess.Popen.__init__

    def starting(process, command, *arguments, **options):
        others.extend([command] * (os.path.basename(command[0]) != "git"))
        assert not others
        start(process, command, *arguments, **options)

    monkeypatch.setattr(subprocess.Popen, "__init__", starting)
    yield
    assert not others


async def mash(user, chance, keys, steps, write_outside, sizes=SIZES):
    """The keys are sent without waiting for the screen."""
    for step in range(steps):
        roll = chance.random()
        if roll < 0.06:
            await user.pilot.resize_terminal(*chance.choice(sizes))
        elif roll < 0.12:
            write_outside(step)
            user.shell.scanner.request()
        else:
            for key in [chance.choice(keys)] * chance.choice([1, 1, 2, 3]):
                user.shell.post_message(Key(key, key if len(key) == 1 else " " if key == "space" else None))
        await asyncio.sleep(chance.choice([0, 0, 0.02]))
    await user.pilot.pause()


def untidy(store):
    for n in range(6):
        store.memory(f"row-{n}", f"Row {n}: notes", f"See [[plot-{n}]].", kind="project", indexed=n > 3, days_ago=90)
    store.append(INDEX, "- [Gone](gone.md) — nothing there\n")


@pytest.mark.parametrize("seed", range(SEEDS or 3))
def test_triage_writes_only_a_plan_that_it_has_drawn(store, seed, monkeypatch):
    untidy(store)
    chance, drawn, unseen = random.Random(seed), [], []
    keys = KEYS + KEYS_OF_OTHER_VIEWS * (seed % 3 == 2)
    draw, show = FixPreview._draw, PlanReview._show

    def drawing(preview, showing, planned, **options):
        draw(preview, showing, planned, **options)
        drawn.append(planned.preview and planned.preview.plan)

    monkeypatch.setattr(FixPreview, "_draw", drawing)
    monkeypatch.setattr(PlanReview, "_show", lambda review: (show(review), drawn.append(review._plan)))

    def add_entry(step):
        store.append(chance.choice([INDEX, f"{MEMORY}/row-1.md"]), f"- [Note {step}](note-{step}.md) — new\n")

    async def script(user):
        shell, carry_out = user.shell, user.shell.carry_out

        async def checking(intent, settles=(), *, shown=None, **options):
            unseen.extend([shown.plan] if shown and shown.plan not in drawn else [])
            return await carry_out(intent, settles, shown=shown, **options)

        shell.carry_out = checking
        await mash(user, chance, keys, STEPS, add_entry)
        await user.press(*["escape"] * 8)
        assert shell.failure is None and shell.is_running and len(shell.screen_stack) == 1 and not unseen

    drive(store, script)


async def leave_everything(user):
    await user.pilot.resize_terminal(80, 24)
    for _ in range(12):
        await user.press(*(["down", "enter"] if "Discard your edit?" in user.screen() else ["escape"]))
        if len(user.shell.screen_stack) == 1 and not user.shell.focused and user.shell._target is user.shell.pane:
            return await user.settled()
    pytest.fail(f"Escape does not lead out of this:\n{user.screen()}")


def users_files(box):
    files = Box(box.home, box.home).contents()
    return {name: raw for name, raw in files.items() if not name.startswith(("state/", "cache/", ".local/", ".cache/"))}


@pytest.mark.parametrize("seed", range(SEEDS or 1))
@pytest.mark.parametrize("screen", SCREENS)
def test_any_keys_on_a_screen_can_be_undone(box, screen, seed, monkeypatch):
    monkeypatch.delenv("CLAUDE_CONFIG_DIR"), monkeypatch.delenv("XDG_STATE_HOME")
    write_demo(str(box.root), str(box.home))
    monkeypatch.setattr("memtend_tui.views.stores.do_stores", lambda shell: None)  # each store has its own history
    way_in, own_keys = SCREENS[screen]
    chance, expected = random.Random(f"{screen} {seed}"), users_files(box)

    def add_memory(_):
        name = f"{MEMORY}/outside-{len(expected)}.md"
        box.write(name, text := "Never stack wet crates.\n")
        expected[str((box.root / name).relative_to(box.home))] = text.encode()

    async def script(user):
        def cut_or_delete(_):
            file = box.root / chance.choice([shell.selected or INDEX] * 2 + [INDEX, "CLAUDE.md"])
            with suppress(OSError):  # it may have gone already
                file.unlink() if chance.random() < 0.3 else os.truncate(file, file.stat().st_size // 2)

        shell = user.shell
        shell.exit = lambda *_, **__: None  # the menu leads to the palette, which can quit
        for key in way_in:
            await user.press(key)
            await user.until(lambda: not any(worker.group == "compare" for worker in shell.workers))
        assert type(shell._target).__name__ == screen
        # Undo may rightly refuse a file that was cut, so only one run in three cuts any.
        write_outside = cut_or_delete if (seed + len(screen)) % 3 == 0 else add_memory
        await mash(user, chance, own_keys * 2 + ON_ANY_SCREEN, STEPS // 2, write_outside, SIZES + TINY_SIZES)
        await leave_everything(user)
        if write_outside is add_memory:
            box.undo_all()
            assert users_files(box) == expected
        assert shell.failure is None and shell.is_running

    drive(box, script)
