import os

import pytest

from driving import drive
from memtend_engine.features.overlaps import listing
from memtend_tui.views.dupes import pane as dupes
from memtend_tui.views.dupes.rows import marked
from support import INDEX

SHARED = "The thumbnail cache is purged nightly by the janitor job."


def twins(box):
    return (
        box.memory(
            "thumbnails", "Thumbnail cache is purged nightly", f"{SHARED} Originals stay on the big disk for ever."
        ),
        box.memory("purge", "The janitor purges the thumbnail cache", f"{SHARED} Expect [red]lag. Mail is sent."),
    )


async def accept_summary_and_review(user):
    await user.sees("New description")
    await user.press("enter", "enter")
    await user.sees("a apply")
    await user.press("a")


def test_merge_by_ticking(box):
    keep, other = twins(box)

    async def script(user):
        await user.press("3")
        await user.sees("[red]lag")
        await user.press("space")
        await user.sees("Fold in")
        await user.press("tab", "j", "space")
        await user.sees("[ ]")
        await user.press("a")
        await accept_summary_and_review(user)
        await user.until(lambda: not os.path.exists(other))
        await user.sees("No two memories are alike")

    drive(box, script)
    assert "Mail is sent." in box.read(keep) and "lag" not in box.read(keep)


def test_swap_and_edit_the_result(box):
    keep, other = twins(box)

    async def script(user):
        await user.press("3")
        await user.sees("they agree")
        await user.press("space")
        await user.sees("Keep thumbnails")
        await user.press("w")
        await user.sees("Keep purge")
        await user.press("e")
        await user.sees("purge.md, merged")
        await user.press("pagedown", "end")
        await user.type("Zed")
        await user.press("ctrl+s")
        await accept_summary_and_review(user)
        await user.until(lambda: not os.path.exists(keep))

    drive(box, script)
    assert "Zed" in box.read(other) and "Originals" in box.read(other)


def test_pick_the_line_that_holds(box, monkeypatch):
    monkeypatch.setattr(dupes, "READING_SECONDS", 0)
    box.write("CLAUDE.md", "- Retry a declined card at most 2 times.\n")
    box.memory("cards", "Card payments", "Retry a declined card at most 5 times.")

    async def script(user):
        await user.press("enter")
        await user.sees("CLAUDE.md wins")
        await user.sees("Make it 2 in cards.md")
        await user.press("s")
        await user.sees("Changes: “2” to “5”")
        await user.press("a")
        await user.until(lambda: "5 times" in box.read("CLAUDE.md"))

    drive(box, script)


@pytest.mark.parametrize("size", [(40, 12), (140, 40)])
def test_not_duplicates(box, size):
    twins(box)

    async def script(user):
        await user.press("3")
        await user.sees("1 duplicate")
        await user.press("x")
        await user.sees("No two memories")
        await user.press("a", "space", "f", "m", "e", "F", "L", "enter", "u")
        await user.sees("1 duplicate")

    drive(box, script, size)


def test_nothing_is_picked_unless_the_evidence_decides(box):
    twins(box)

    async def script(user):
        await user.press("3")
        await user.sees("f the first holds   s the second holds   m they agree: merge   x unrelated")
        await user.press("a")
        await user.sees("Pick an answer first")
        await user.press("f")
        await user.sees("SUPERSEDED by")
        await user.press("escape")
        await user.until(lambda: "SUPERSEDED" not in user.screen())

    drive(box, script)


def test_words_that_change_places_are_marked():
    text = marked("Run lint before tests today", "Run tests after lint today")
    lit = " ".join(text.plain[span.start : span.end] for span in text.spans)
    assert "before" in lit and "Run" not in lit and "today" not in lit


def with_a_conflict(box):
    twins(box)
    box.write("CLAUDE.md", "- Retry a declined card at most 2 times.\n- Show fares in whole pence, never as floats.\n")
    box.memory("cards", "Card payments", "Retry a declined card at most 5 times.")
    box.memory("fares", "Fares", "Show fares in whole pence, never as floats.")


def test_a_filter_narrows_the_pairs_until_escape(box):
    with_a_conflict(box)

    async def script(user):
        await user.press("3")
        await user.sees("1 conflict, 1 duplicate")
        await user.press("/", *"purge", "enter")
        await user.sees("─ 1 duplicate · /purge")
        await user.press("/", *"zz", "enter")
        await user.sees("esc clear the filter")
        await user.press("escape")
        await user.sees("1 conflict, 1 duplicate")

    drive(box, script)


def test_the_view_opens_on_the_selected_line(box):
    with_a_conflict(box)

    async def script(user):
        await user.settled()
        user.shell.select(str(box.root / "CLAUDE.md"), 2)
        await user.press("3")
        await user.sees("> repeat")

    drive(box, script)


def test_typing_into_the_merged_text_spares_its_header(box):
    keep, other = twins(box)

    async def script(user):
        await user.press("3")
        await user.sees("they agree")
        await user.press("space")
        await user.sees("Keep thumbnails")
        await user.press("e")
        await user.sees("merged")
        await user.type("Zed ")
        await user.press("ctrl+s")
        await accept_summary_and_review(user)
        await user.until(lambda: not os.path.exists(other))

    drive(box, script)
    assert "---\n\nZed ## Thumbnails" in box.read(keep)


def test_a_long_title_leaves_room_for_the_size_of_the_plan(box):
    twins(box)

    async def script(user):
        await user.press("3")
        await user.sees("they agree")
        await user.press("m")
        await user.sees("… (3 files")
        await user.press("a")
        await user.sees("esc cancel")
        await user.sees("… (3 files")

    drive(box, script, (50, 24))


def test_a_large_store_is_compared_once_the_scan_is_complete(box, monkeypatch):
    twins(box)
    compared, overlaps = [], dupes.overlaps
    monkeypatch.setattr(dupes, "_LARGE_STORE", 1)
    monkeypatch.setattr(dupes, "overlaps", lambda snapshot, _: compared.append(snapshot) or overlaps(snapshot))

    async def script(user):
        await user.settled()
        await user.press("3")
        await user.sees("1 duplicate")
        await user.press("x")
        await user.sees("No two memories")
        await user.until(lambda: len(compared) > 1)

    drive(box, script)
    assert all(snapshot.complete for snapshot in compared)


def test_a_new_hook_is_typed_below_the_old_ones(box):
    keep, other = twins(box)

    async def script(user):
        await user.press("3")
        await user.sees("they agree")
        await user.press("space")
        await user.sees("Fold in")
        await user.press("a")
        await user.sees("both        The janitor purges the thumbnail cache")
        await user.press("ctrl+u", *"New", "enter", "ctrl+u", *"Hook", "enter")
        await user.sees("a apply")
        await user.press("a")
        await user.until(lambda: not os.path.exists(other))

    drive(box, script)
    assert "description: New\n" in box.read(keep) and box.read(INDEX).endswith("(thumbnails.md) — Hook\n")


def test_the_plan_of_one_pair_is_never_shown_under_another(box, monkeypatch):
    with_a_conflict(box)

    async def script(user):
        await user.press("3")
        await user.sees("Changes: “5” to “2”")
        monkeypatch.setattr(dupes, "_REST_SECONDS", 60)
        await user.press("g", "j")
        await user.press("m")
        await user.sees("Merge purge")
        assert "Changes:" not in user.screen()

    drive(box, script)


def test_faint_suggestions_are_left_to_the_filter_and_the_command(box, monkeypatch):
    for name in ("dev", "qa"):
        box.memory("cache", "Thumbnail cache", SHARED, folder=f".claude/agent-memory/{name}")
    monkeypatch.setattr(listing, "_LEAST_SCORE", 101)

    async def script(user):
        await user.press("3")
        await user.sees("No two memories are alike")
        await user.press("/", *"cache", "enter")
        await user.sees("1 suggestion")

    drive(box, script)
    assert len(box.json("dupes")["pairs"]) == 1
