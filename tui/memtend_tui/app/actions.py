"""The app's own actions, which work in any view."""

from functools import partial

from memtend_engine.matching import is_outside_project
from memtend_engine.text import listed
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session


async def do_quit(shell: Session) -> None:
    """Leave, asking first if a draft is unsaved."""
    if names := [path.rpartition("/")[2] for path in shell.drafts.of_any_window()]:
        choices = [("Quit, and keep it as a draft for next time", True), ("Stay", False)]
        if not await shell.choose("Unsaved", choices, f"You have not saved {listed(names)}."):
            return
    shell.exit()


async def do_rescan(shell: Session) -> None:
    """Read everything again."""
    if shell.ready:
        shell.workspace.forget(list(shell.snapshot.documents))
    shell.scanner.request()
    shell.say("Reading every file again.")


async def do_copy(shell: Session) -> None:
    """Copy the selected path to the clipboard of the user's own machine."""
    path = shell.document.path
    shell.copy_to_clipboard(path.encode(errors="replace").decode())
    shell.say(f"Sent {shell.workspace.project.short(path)} to your terminal's clipboard.")


async def do_welcome(shell: Session) -> None:
    """What to say or open once the first scan is in."""
    if shell.view != "triage":
        shell.pane.entered()
    if shell.workspace is shell.launched_on and is_outside_project(shell.snapshot):
        shell.act("stores")
    elif unfinished := shell.workspace.history.cut_short():
        shell.say(f"“{unfinished.title}” was cut short. u rolls it back.", error=True)
    elif drafts := shell.workspace.drafts.load():
        shell.say(f"Unsaved draft of {listed([path.rpartition('/')[2] for path in drafts])}: it is in Index (2).")


_WHAT = (
    "With hooks, your agent hears when a memory that it reads has gone stale, or one that it writes repeats or "
    "contradicts another. They also keep a copy of what it deletes. You see the change to the settings first."
)


def do_offer_hooks(shell: Session) -> None:
    """Mention the hooks, once. It is done in the status row, so that it takes no key from the user."""
    from memtend_engine.agents import Installer

    if harness := Installer(shell.workspace).first_offer(shell.snapshot):
        shell.say(f"{harness.title} can check its memory as it works. Press I to set that up.")


async def do_install(shell: Session) -> None:
    """Add memtend's hooks to a harness, or take them out."""
    from memtend_engine.agents import Installer

    installer = Installer(shell.workspace)
    harnesses = await in_thread(installer.harnesses, shell.snapshot)
    choices = []
    for harness in harnesses:
        for for_user, where in ((True, "all my projects"), (False, "this project")):
            is_in = installer.is_installed(harness.harness, for_user=for_user)
            verb, change = ("Remove from", installer.removing) if is_in else ("Add to", installer.installing)
            choices.append((f"{verb} {harness.title}\t{where}", partial(change, harness.harness, for_user=for_user)))
    if choice := await shell.choose("Hooks for your agent", choices, _WHAT):
        await shell.review(choice())
