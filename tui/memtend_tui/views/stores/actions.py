"""Opening another store, from any view."""

from memtend_engine.matching import is_outside_project
from memtend_engine.workspace import Workspace
from memtend_tui.session.session import Session
from memtend_tui.views.stores.screen import StoresScreen


async def do_stores(shell: Session) -> None:
    """Choose among the machine's stores, and open one."""
    here = shell.workspace.project
    chosen = await shell.ask(StoresScreen(here, first=shell.ready and is_outside_project(shell.snapshot)))
    shell.say("")
    if chosen is None:
        return
    if (chosen.project.root, chosen.project.focus) != (here.root, here.focus):
        await shell.open_workspace(Workspace(chosen.project))
    else:
        shell.scanner.request()
    shell.say(chosen.message or f"Opened {chosen.project.name}. o lists every store.")
    if chosen.path:
        shell.select(chosen.path)
        await shell.open_view("index")
