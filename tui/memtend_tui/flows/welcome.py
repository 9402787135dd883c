"""What to say or open once the first scan is in."""

from memtend_engine.store.search import is_outside_project
from memtend_engine.text.words import listed
from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    if shell.view != "triage":
        shell.pane.entered()
    if shell.workspace is shell.launched_on and is_outside_project(shell.snapshot):
        shell.act("stores")
    elif unfinished := shell.workspace.history.cut_short():
        shell.say(f"“{unfinished.title}” was cut short. u rolls it back.", error=True)
    elif drafts := shell.workspace.drafts.load():
        shell.say(f"Unsaved draft of {listed([path.rpartition('/')[2] for path in drafts])}: it is in Index (2).")
