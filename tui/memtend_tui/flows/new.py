"""Open the routing wizard, ready for a fact."""

from memtend_tui.app import Shell
from memtend_tui.panes.route import RoutePane


async def run(shell: Shell) -> None:
    pane = await shell.open_view("route")
    assert isinstance(pane, RoutePane)
    pane.start_new()
