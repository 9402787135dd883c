"""The bytes that real terminals get, and the state that they are left in."""

import os
import re
import shutil
import signal

import pytest

from memtend_tui.keymap import VIEWS
from tmux import MEMTEND, terminal, until

SIXTEEN_COLOURS = {*range(30, 38), *range(40, 48), *range(90, 98), *range(100, 108)}
STYLES = {*range(10), *range(21, 30), 39, 49}
DEMO = f"{MEMTEND} demo"


def visit_every_view(app):
    app.shows("ERR")
    for number in [*range(2, len(VIEWS) + 1), 1]:
        before = app.screen().splitlines()[1:]
        app.press(str(number))
        until(lambda before=before: app.screen().splitlines()[1:] != before, app.screen)
        if number == list(VIEWS).index("route") + 1:
            app.shows("stop typing")
            app.press("Escape")
            until(lambda: "stop typing" not in app.screen(), app.screen)
    app.press("?")
    app.shows("Decide")
    app.press("Escape")
    app.shows("ERR")
    app.press("2", "e")
    app.shows("^s save")


def codes_sent(app):
    return {int(code or 0) for codes in re.findall(rb"\x1b\[([\d;]*)m", app.received()) for code in codes.split(b";")}


def test_sixteen_colours_and_ascii_are_enough(box):
    with terminal(f"TERM=xterm LANG=C {DEMO}") as app:
        visit_every_view(app)
        assert codes_sent(app) <= SIXTEEN_COLOURS | STYLES
        assert codes_sent(app) & SIXTEEN_COLOURS
        assert app.received().isascii()
        # With no background of ours, a light theme stays light.
        assert not codes_sent(app) & {40, 47, 100, 107}


def test_no_color_sends_none(box):
    with terminal(f"NO_COLOR=1 {DEMO}") as app:
        visit_every_view(app)
        assert codes_sent(app) <= STYLES


def test_resizing_down_to_nearly_nothing_and_back(box):
    with terminal(DEMO) as app:
        app.shows("ERR")
        for columns, rows in [(40, 12), (8, 3), (160, 50), (80, 24)]:
            app.tmux("resize-window", "-x", str(columns), "-y", str(rows))
            if columns >= 40:
                until(lambda columns=columns: "? help" in app.screen().splitlines()[-1][columns - 8 :], app.screen)
        app.press("q")
        app.shows("EXITED 0")
        app.assert_restored()


def test_inside_gnu_screen(box, tmp_path):
    if not shutil.which("screen"):
        pytest.skip("screen is not installed")
    (tmp_path / "screens").mkdir(mode=0o700)
    with terminal(f"SCREENDIR={tmp_path}/screens screen -U -c {box.write('rc', 'autodetach off')} {DEMO}") as app:
        app.shows("ERR")
        app.press("j")
        until(lambda: app.screen().splitlines()[3].startswith("│>"), app.screen)
        assert app.screen().splitlines()[0].startswith(" 1 Triage")
        app.press("q")
        app.shows("EXITED 0")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_the_terminal_is_restored_after_a_signal(store, tmp_path, number):
    with terminal(f"sh -c 'echo $$ > {tmp_path}/pid; exec \"$@\"' sh {MEMTEND}") as app:
        app.shows("Nothing to mend")
        os.kill(int((tmp_path / "pid").read_text()), number)
        app.shows("EXITED")
        app.assert_restored()
        assert "Traceback" not in app.screen()
