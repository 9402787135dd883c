"""Random keys, resizes and outside writes. Nothing may crash, and Triage may write only a plan that it has drawn."""

import asyncio
import os
import random

import pytest
from textual.events import Key

from driving import drive
from memtend_tui.dialogs import PlanReview
from memtend_tui.views.triage.fixes import FixPreview
from support import INDEX, MEMORY

KEYS = [*"aaaa]][jjkxzsuUiXAVv%/?:HCDd11..fpc-J", "space", "enter", "enter", "escape", "escape", "backspace", "tab"]
KEYS_OF_OTHER_VIEWS = [*"2345678eNrmLS*o"]
SIZES = [(80, 24), (160, 48), (40, 12), (100, 45)]
STEPS = int(os.environ.get("MASH_STEPS", "70"))


def untidy(store):
    for n in range(6):
        store.memory(f"row-{n}", f"Row {n}: notes", f"See [[plot-{n}]].", kind="project", indexed=n > 3, days_ago=90)
    store.append(INDEX, "- [Gone](gone.md) — nothing there\n")


@pytest.mark.parametrize("seed", range(int(os.environ.get("MASH_SEEDS", "3"))))
def test_mashing(store, seed, monkeypatch):
    untidy(store)
    chance, drawn, unseen = random.Random(seed), [], []
    keys = KEYS + KEYS_OF_OTHER_VIEWS * (seed % 3 == 2)
    draw, show = FixPreview._draw, PlanReview._show

    def drawing(preview, showing, planned, **options):
        draw(preview, showing, planned, **options)
        drawn.append(planned.preview and planned.preview.plan)

    monkeypatch.setattr(FixPreview, "_draw", drawing)
    monkeypatch.setattr(PlanReview, "_show", lambda review: (show(review), drawn.append(review._plan)))

    async def script(user):
        shell, carry_out = user.shell, user.shell.carry_out

        async def checking(intent, settles=(), *, shown=None, **options):
            unseen.extend([shown.plan] if shown and shown.plan not in drawn else [])
            return await carry_out(intent, settles, shown=shown, **options)

        shell.carry_out = checking
        for step in range(STEPS):
            roll = chance.random()
            if roll < 0.05:
                await user.pilot.resize_terminal(*chance.choice(SIZES))
            elif roll < 0.12:
                store.append(chance.choice([INDEX, f"{MEMORY}/row-1.md"]), f"- [Note {step}](note-{step}.md) — new\n")
                shell.scanner.request()
            else:
                for key in [chance.choice(keys)] * chance.choice([1, 1, 2, 3]):
                    shell.post_message(Key(key, key if len(key) == 1 else " " if key == "space" else None))
            await asyncio.sleep(chance.choice([0, 0, 0.02]))
        await user.pilot.pause()
        await user.press(*["escape"] * 8)
        assert shell.failure is None and shell.is_running and len(shell.screen_stack) == 1 and not unseen

    drive(store, script)
