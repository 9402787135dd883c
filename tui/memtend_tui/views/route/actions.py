"""Ways into the routing wizard from any view."""

from memtend_engine.features.routing.withdraw import fact_at, movable_lines
from memtend_tui.session.session import Session
from memtend_tui.views.route.pane import RoutePane


async def do_new(shell: Session) -> None:
    """Open the routing wizard, ready for a fact."""
    pane = await shell.open_view("route")
    assert isinstance(pane, RoutePane)
    pane.start_new()


async def do_move(shell: Session) -> None:
    """Take the selected memory, or one line of the selected file, through the routing wizard."""
    document, number = shell.document, None
    if lines := sorted(movable_lines(document), key=lambda n: n != shell.selected_line):
        number = await shell.choose(f"Move which line of {document.label}?", [(document.line(n), n) for n in lines])
        if number is None:
            return
    filing = fact_at(shell.snapshot, document.path, number)
    pane = await shell.open_view("route")
    assert isinstance(pane, RoutePane)
    pane.begin(filing)
