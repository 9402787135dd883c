"""The sections that load at every start. The user sends each somewhere, and watches the total fall."""

import re
from collections.abc import Awaitable, Iterator
from itertools import chain

from rich.text import Text

from memtend_engine import Refusal
from memtend_engine.features.routing import Case, Foresight, SectionMove, foresee_moves, refiling_intent
from memtend_engine.instructions import (
    LoadedSection,
    cost_of_descriptions,
    prohibitions_in,
    start_sections,
    start_tokens,
)
from memtend_engine.model import Snapshot
from memtend_engine.text import counted
from memtend_tui.jobs import in_thread
from memtend_tui.keymap import SECTION_KEYS
from memtend_tui.session.session import InSession, Session
from memtend_tui.widgets.choices import Choices, Option
from memtend_tui.widgets.reader import Line, Reader, highlight
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog
from memtend_tui.widgets.text import CAUTION, GOOD, QUIET, fit, fit_path, line, starless

Moves = dict[LoadedSection, SectionMove]
_HOMES = (
    ("p", "a page", Case.DOC),
    ("r", "a rule", Case.SCOPED),
    ("s", "a skill", Case.WORKFLOW),
    ("x", "stays", None),
)


def _in_brief(section: LoadedSection) -> str:
    """The box below has the signs in full, and starts with the prohibitions."""
    signs = sorted(section.signs, key=lambda sign: sign[0].isdigit())
    return ", ".join(re.sub(r"^(?:names only|mostly|numbered|dated) ", "", sign) for sign in signs)


class Sections(InSession, Dialog[bool]):
    """It changes `moves` in place, so that the choices outlast a cancelled review."""

    OWN_KEYS = SECTION_KEYS
    HINTS = (("apply", "review the moves"), ("next", "next main section"), ("tab", "scroll"), ("cancel", "cancel"))

    def __init__(self, snapshot: Snapshot, moves: Moves, foreseen: Foresight) -> None:
        super().__init__()
        self._snapshot, self._moves = snapshot, moves
        self._foreseen = foreseen
        self._is_warned = False
        self.rows: RowList[LoadedSection | str] = RowList(
            self._draw,
            key=lambda row: row,
            selectable=lambda row: not isinstance(row, str),
            moved=self._show_section,
            classes="open",
        )
        self.reader, self.choices = Reader(classes="open"), Choices(rows=1)
        self.rows.styles.height = "2fr"
        self.parts = (self.rows, self.reader, self.choices)

    def boxes(self) -> tuple[RowList[LoadedSection | str], Reader]:
        return self.rows, self.reader

    def on_mount(self) -> None:
        self._fill()
        self._show_section()
        self.say(cost_of_descriptions(self._snapshot))

    async def _take(self, moves: Moves) -> None:
        """A choice that cannot be carried out is refused at once, and changes nothing."""
        self._foreseen = await in_thread(foresee_moves, self._snapshot, list(moves.values()))
        self._is_warned = False
        self._moves.clear()
        self._moves.update(moves)
        self._fill()
        self._show_section()
        self.say(cost_of_descriptions(self._snapshot))

    def _fill(self) -> None:
        now = f" → {self._foreseen.tokens:,}" if self._moves else ""
        self.rows.set_title(f"{start_tokens(self._snapshot):,}{now} tokens at every start", " · signs only suggest")
        self.rows.fill(list(self._all_rows()))

    def _all_rows(self) -> Iterator[LoadedSection | str]:
        """Each file's name, the largest first, and its sections but for those that go with another."""
        path, end = "", 0
        for section in sorted(start_sections(self._snapshot), key=lambda s: -self._snapshot.require(s.path).size):
            if section.path != path:
                path, end = section.path, 0
                yield path
            if section.line > end:
                end = section.last_line if section in self._moves else 0
                yield section

    def _draw(self, row: LoadedSection | str, width: int) -> Text:
        short, name, signs = self._snapshot.project.short, width * 2 // 5, width * 3 // 10
        rest = max(0, width - name - signs - 10)
        if isinstance(row, str):
            return line((fit_path(short(row), name), "bold"), (f" tokens  {fit('signs', signs)} goes to", QUIET))
        home = self._foreseen.homes.get(self._moves[row]) if row in self._moves else None
        goes = (fit("not movable" if row.is_guarded else "stays", rest), QUIET)
        if home:
            move = self._moves[row]
            words = {Case.SCOPED: f"rule: {' '.join(move.paths)}", Case.WORKFLOW: f"skill: {home.split('/')[-2]}"}
            words[Case.DOC] = "not imported" if home == row.path else short(home)
            goes = (fit(words[move.case], rest), GOOD)
        heading = fit(" " * (row.level - 1) + row.heading, name)
        return line(heading, f"{row.tokens:>7,}  ", (fit(_in_brief(row), signs), QUIET), " ", goes)

    def _show_section(self) -> None:
        if isinstance(section := self.rows.current, LoadedSection):
            self.reader.show(self._lines(section), title=" · ".join([section.heading, *section.signs]))
            move = self._moves.get(section)
            options = [Option(key, words, case is (move and move.case)) for key, words, case in _HOMES]
            details = [Option("w", "say when to read it"), Option("n", "name it")] if move else []
            self.choices.show("Where should this section go?", [*options, *details])

    def _lines(self, section: LoadedSection) -> Iterator[Line]:
        document = self._snapshot.require(section.path)
        prohibitions = prohibitions_in(document, section.line, section.last_line)
        if section in self._moves:
            if prohibitions:
                yield line((f"{counted(len(prohibitions), 'prohibition')} would leave the start; see below.", CAUTION))
            yield from (line((text, GOOD)) for text in self._foreseen.arrivals)
        yield from (line((starless(text), CAUTION)) for text in prohibitions)
        for text in filter(str.strip, document.lines[section.line : section.last_line]):
            yield highlight(line(starless(text)), False)

    @property
    def _section(self) -> LoadedSection:
        section = self.rows.current
        assert isinstance(section, LoadedSection)
        return section

    async def _send(self, case: Case, paths: tuple[str, ...] = ()) -> None:
        section = self._section
        inside = range(section.line, section.last_line + 1)
        others = {s: move for s, move in self._moves.items() if s.path != section.path or s.line not in inside}
        await self._take(
            {**others, section: SectionMove(section.path, section.heading, case, paths, line=section.line)}
        )

    def do_page(self) -> Awaitable[None]:
        return self._send(Case.DOC)

    def do_skill(self) -> Awaitable[None]:
        return self._send(Case.WORKFLOW)

    async def do_rule(self) -> None:
        title = "For which files? Put spaces between globs"
        move, folder = self._moves.get(self._section), self._section.folder
        latest = [other.paths for other in self._moves.values() if other.paths][-1:]
        typed = " ".join(move.paths if move and move.paths else [f"{folder}/**"] if folder else chain(*latest))
        while typed := await self.shell.ask_text(title, typed, "such as src/api/** *.sql") or "":
            try:
                await self._send(Case.SCOPED, tuple(typed.split()))
                break
            except Refusal as refusal:
                title = str(refusal)

    async def do_stay(self) -> None:
        await self._take({section: move for section, move in self._moves.items() if section != self._section})

    async def do_when(self) -> None:
        move = self._chosen()
        if move.case is Case.SCOPED:
            raise Refusal("A rule loads with its files. Press r to change them.")
        if (when := await self.shell.ask_text("Read it when…", move.when, "changing the database")) is not None:
            await self._take({**self._moves, self._section: move._replace(when=when)})

    async def do_name(self) -> None:
        move = self._chosen()
        if (title := await self.shell.ask_text("The new file's name", move.title, move.heading)) is not None:
            await self._take({**self._moves, self._section: move._replace(title=title.removesuffix(".md"))})

    def _chosen(self) -> SectionMove:
        if self._section not in self._moves:
            raise Refusal("This section stays. Send it somewhere first, with p, r or s.")
        return self._moves[self._section]

    def do_next(self, steps: int = 1) -> None:
        """Past the subsections."""
        rows, at = self.rows.items, self.rows.cursor
        level = max(2, min(row.level for row in rows if not isinstance(row, str)))
        onward = (n for n in range(at + steps, len(rows) if steps > 0 else -1, steps))
        self.rows.move(next((n for n in onward if not isinstance(r := rows[n], str) and r.level <= level), at) - at)

    def do_apply(self) -> None:
        if not self._moves:
            raise Refusal("Every section stays so far. Send one somewhere with p, r or s.")
        self.dismiss(True)

    do_open = do_apply

    def do_cancel(self) -> None:
        if self._moves and not self._is_warned:
            self._is_warned = True
            raise Refusal("Nothing is moved yet. Esc again drops your choices; a reviews them.")
        self.dismiss(None)


async def do_sections(shell: Session) -> None:
    snapshot = shell.snapshot if shell.snapshot.complete else await in_thread(shell.workspace.scan)
    if not await in_thread(start_sections, snapshot):
        raise Refusal("No instructions with headings load at the start here.")
    moves: Moves = {}
    while True:
        foreseen = await in_thread(foresee_moves, snapshot, list(moves.values()))
        is_chosen = await shell.ask(Sections(snapshot, moves, foreseen))
        if not is_chosen or await shell.review(refiling_intent(list(moves.values()))):
            return
