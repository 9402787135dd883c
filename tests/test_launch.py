"""`.ci/floors` runs this on the oldest dependencies too."""

from driving import drive
from memtend_tui.demo.write import write_demo
from memtend_tui.keymap import VIEWS


def test_the_app_starts_and_shows_every_view(box):
    write_demo(str(box.root))

    async def script(user):
        screens = set()
        for number in range(1, len(VIEWS) + 1):
            await user.press(str(number))
            await user.settled()
            screens.add(user.screen().partition("\n")[2])
            await user.press("escape")
        assert len(screens) == len(VIEWS)

    drive(box, script)
