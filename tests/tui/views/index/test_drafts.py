"""What was typed is never lost, and never lands where it was not meant to."""

import os
import threading
from contextlib import nullcontext

import pytest
from textual.events import Paste

from driving import drive
from memtend_engine.disk.state.drafts import Drafts
from memtend_engine.features.links.rename import renaming
from memtend_engine.model.document import Draft
from memtend_tui.session.drafts import editor_command
from support import MEMORY

FANS = f"{MEMORY}/frost-fans.md"


def use_editor(box, monkeypatch, name, script=""):
    os.chmod(program := box.write(f"../bin/{name}", f"#!/bin/sh\n{script}\n"), 0o700)
    monkeypatch.setenv("VISUAL", program)
    monkeypatch.setattr("memtend_tui.app.shell.Shell.suspend", lambda _: nullcontext())


def test_undoing_a_long_paste(store):
    async def script(user):
        await user.press("2", "e")
        user.shell.post_message(Paste("line\r\n" * 60))
        await user.sees("unsaved")
        await user.press("ctrl+z")
        assert user.shell.pane.editing.area.text == store.read(FANS)

    drive(store, script)


def test_a_private_key_is_masked_in_the_editor(store):
    frame = "-----{} RSA PRIVATE" + " KEY-----\n"
    store.append(FANS, frame.format("BEGIN") + "MIIEow1Qx7Lk" * 5 + "\n" + frame.format("END"))

    async def script(user):
        await user.press("2", "e", "enter")
        assert "∗∗∗∗" in user.screen() and "Qx7Lk" not in user.screen()

    drive(store, script, (140, 40))


def test_a_draft_from_another_window_is_taken_up(store):
    text = store.read(FANS)

    async def script(user):
        await user.press("2")
        store.workspace().drafts.save(Draft(store.path(FANS), text, text + "From elsewhere.\n"))
        await user.press("e", "ctrl+s")
        assert store.read(FANS).endswith("From elsewhere.\n")

    drive(store, script)


def test_a_draft_follows_a_rename(store):
    async def script(user):
        await user.press("2", "e", "X", "escape")
        await user.shell.apply(renaming(store.path(FANS), "wind-machines"))
        await user.settled()
        await user.press("a")
        await user.sees("Keep both")
        await user.press("enter", "a")
        text = store.read(f"{MEMORY}/wind-machines.md")
        assert "XThey mix" in text and "name: wind-machines" in text and FANS not in store.contents()

    drive(store, script)


def test_saving_asks_before_it_brings_a_deleted_file_back(store):
    async def script(user):
        await user.press("2", "e", "X")
        os.unlink(store.path(FANS))
        await user.sees("Changed on disk")
        await user.press("ctrl+s")
        await user.sees("Gone from disk")
        assert FANS not in store.contents()
        await user.press("j", "enter")
        assert "XThey mix" in store.read(FANS)

    drive(store, script)


def test_a_memory_not_yet_saved_can_be_handed_off_or_deleted(store, monkeypatch):
    use_editor(store, monkeypatch, "append", 'echo "Ladders hang in the barn." >> "$1"')

    async def script(user):
        await user.press("2", "N", "enter", "x", "enter", "escape", "d", "j", "enter")
        await user.until(lambda: store.workspace().drafts.load() == {})
        await user.press("N", "enter", "y", "enter", "escape", "E")
        assert store.read(f"{MEMORY}/y.md").endswith("Ladders hang in the barn.\n")

    drive(store, script)


def test_leaving_an_outside_editor_untouched_changes_no_byte(store, monkeypatch):
    use_editor(store, monkeypatch, "look")
    store.append(FANS, "Converted twice.\r\r\n")
    before = store.contents()

    async def script(user):
        await user.press("2", "E")
        await user.sees("Nothing has changed")
        assert store.contents() == before

    drive(store, script)


@pytest.mark.parametrize(
    ("name", "given", "flags"), [("code", "", ["--wait"]), ("code", " -w", ["-w"]), ("vi", "", ["+7"])]
)
def test_a_windowed_editor_is_told_to_wait(box, monkeypatch, name, given, flags):
    use_editor(box, monkeypatch, name)
    monkeypatch.setenv("VISUAL", os.environ["VISUAL"] + given)
    assert editor_command(7)[1:] == flags


def test_typing_does_not_wait_for_a_slow_disk(store, monkeypatch):
    save, disk_answers = Drafts.save, threading.Event()
    monkeypatch.setattr(Drafts, "save", lambda drafts, draft: disk_answers.wait(30) and save(drafts, draft))

    async def script(user):
        await user.press("2", "e", "X", "Y")
        await user.sees("XYThey mix")
        assert store.workspace().drafts.load() == {}
        disk_answers.set()

    drive(store, script)
    assert "XYThey mix" in store.workspace().drafts.load()[store.path(FANS)].text


def test_a_draft_of_a_long_paragraph_shows_its_new_wording(store):
    path = store.memory("a-long-name-for-notes-on-the-hedges", "Hedges", "Trim the hedge in spring. " * 40)
    text = store.read(path)
    store.workspace().drafts.save(Draft(path, text, text.replace("Trim", "Never trim", 1)))

    async def script(user):
        await user.press("2", "/", *"hedges", "enter")
        await user.sees("+ Never trim")
        assert "· unsaved draft" in user.screen()

    drive(store, script)


@pytest.mark.parametrize(
    ("written", "column", "value"),
    [
        ("password: Zk4mQv81Lx", 0, "mQv81Lx"),
        ("ghp" + "_Qd7Lr2Vx9Kc4Mw8Tb3Zn6Hf1Gs5Jp0Ya2UeE", 0, "Kc4Mw8Tb3"),
        ("ghp" + "_Qd7Lr2Vx9Kc4Mw8Tb3Zn6Hf1Gs5Jp0Ya2UeE", 6, "Kc4Mw8Tb3"),
    ],
)
def test_what_was_masked_on_opening_stays_masked(store, written, column, value):
    store.append(FANS, f"\n{written}\n")

    async def script(user):
        await user.press("2", "e")
        area = user.shell.pane.editing.area
        row = area.document.line_count - 2
        area.move_cursor((row, column))
        await user.press("delete")
        await user.sees("unsaved")
        assert value in area.text and "∗∗∗" in area.get_line(row).plain and value not in area.get_line(row).plain
        await user.press("escape")
        await user.sees("unsaved draft")
        assert "∗∗∗" in user.screen() and value not in user.screen()
        await user.press("e")
        assert value not in area.get_line(row).plain

    drive(store, script)
