"""Setting the hooks up from the app."""

from memtend_engine.agents import Installer
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session

_WHAT = (
    "With hooks, your agent hears when a memory that it reads has gone stale, or one that it writes repeats or "
    "contradicts another. They also keep a copy of what it deletes. You see the change to the settings first."
)


def do_offer_hooks(shell: Session) -> None:
    """Mention the hooks, once. It is done in the status row, so that it takes no key from the user."""
    if harness := Installer(shell.workspace).first_offer(shell.snapshot):
        shell.say(f"{harness.title} can check its memory as it works. Press I to set that up.")


async def do_install(shell: Session) -> None:
    """Add memtend's hooks to a harness, or take them out."""
    installer = Installer(shell.workspace)
    harnesses = await in_thread(installer.harnesses, shell.snapshot)
    choices = [
        (f"{'Remove from' if is_in else 'Add to'} {harness.title}\t{where}", (harness, for_user, is_in))
        for harness in harnesses
        for for_user, where in ((True, "all my projects"), (False, "this project"))
        for is_in in [installer.is_installed(harness.harness, for_user=for_user)]
    ]
    if choice := await shell.choose("Hooks for your agent", choices, _WHAT):
        harness, for_user, is_in = choice
        await shell.review((installer.removing if is_in else installer.installing)(harness.harness, for_user=for_user))
