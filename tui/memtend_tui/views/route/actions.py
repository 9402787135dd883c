"""Ways into the routing wizard from any view."""

from typing import cast

from memtend_engine.features.routing import Case, Filing, fact_at, lesson_at, movable_lines
from memtend_engine.reading import lasting_lines, other_lines
from memtend_engine.store import require_archivable
from memtend_tui.session.session import Session
from memtend_tui.views.route.pane import RoutePane


async def _wizard(shell: Session) -> RoutePane:
    return cast(RoutePane, await shell.open_view("route"))


async def do_new(shell: Session) -> None:
    """Open the routing wizard, ready for a fact."""
    (await _wizard(shell)).start_new()


async def do_move(shell: Session) -> None:
    """Take the selected memory, or one line of the selected file, through the routing wizard."""
    document, number = shell.document, None
    if lines := sorted(movable_lines(document), key=lambda n: n != shell.selected_line):
        number = await shell.choose(f"Move which line of {document.label}?", [(document.line(n), n) for n in lines])
        if number is None:
            return
    filing = fact_at(shell.snapshot, document.path, number)
    (await _wizard(shell)).begin(filing)


async def do_lesson(shell: Session) -> None:
    """File one line of the selected note through the routing wizard, and archive the note in the same operation."""
    note, came_from = shell.document, shell.view
    require_archivable(note)
    likely = [(text, lesson_at(note, line, text)) for line, text in lasting_lines(note)]
    others = [(text, lesson_at(note, line, text)) for line, text in other_lines(note)]
    choices = [*likely, ("Type it in your own words", ""), *others]
    guess = "The likeliest lines come first." if likely else "No line reads like a lesson."
    message = f"The line is filed where agents will find it, and the note is archived. {guess}"
    if (text := await shell.choose(f"What lasts of {note.label}?", choices, message)) is None:
        return
    pane = await _wizard(shell)
    pane.came_from = "index" if came_from == "route" else came_from
    pane.begin(Filing(text, Case.WORLD, lesson_of=note.path))
