"""What others changed since the last review: first the orders that they touched, then each file."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain
from operator import attrgetter
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.containers import Container

from memtend_engine import Refusal
from memtend_engine.features.changes import (
    ChangedOrder,
    OutsideChange,
    changed_orders,
    findings_of_changes,
    gist_of,
    putting_back,
    renames,
)
from memtend_engine.findings import Finding
from memtend_engine.plans import FileDiff, Plan, file_diff
from memtend_engine.store import short_name
from memtend_engine.text import counted
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import InSession, Session
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.choices import Choices, Option
from memtend_tui.widgets.diff import diff_lines
from memtend_tui.widgets.reader import Hanging, Line, Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Dialog, Hints
from memtend_tui.widgets.text import BAD, CAUTION, GOOD, QUIET, SEVERITY, fit, fit_name, fit_path, line, starless

_COLOURS = {"added": GOOD, "edited": CAUTION, "deleted": BAD, "removed": BAD, "weakened": BAD}
_MOST_FINDINGS = 3
_WORDS_BEFORE = 3
Row = ChangedOrder | OutsideChange


@lru_cache(maxsize=128)
def _diff(change: OutsideChange, known_secrets: frozenset[str] = frozenset()) -> FileDiff:
    # The heading for a deletion speaks of the undo history, which an agent's deletion is not in.
    return file_diff(*change, known=known_secrets)._replace(action="edit")


def _gist(found: list[Finding], path: str) -> str:
    return gist_of(found[0], path) + (f" +{len(found) - 1}" if found[1:] else "")


def _order_row(order: ChangedOrder, name: str, width: int) -> Text:
    """A rewording is shown from just before its first difference, the old words and then the new."""
    said = line(order.texts[0] or order.texts[1])
    if all(order.texts):
        said = line()
        for old, new in order.stretches:
            if old != new:
                said = line(said, (f"[-{old}] " if old else "", BAD), (f"[+{new}] " if new else "", GOOD))
            else:
                words = old.split()[0 if said else -_WORDS_BEFORE :]
                said = line(said, "…" * (" ".join(words) != old), " ".join(words), " ")
    said.truncate(width - 9 - width // 6, overflow="ellipsis", pad=True)
    kind = (f"{order.kind:9}", _COLOURS.get(order.kind, CAUTION))
    return line(kind, said, " ", (fit_name(name, width // 6 - 1), QUIET))


def _order_lines(order: ChangedOrder) -> Iterator[Line]:
    is_pair = all(order.texts)
    for side, (label, colour) in enumerate(((" Was  ", BAD), (" Now  ", GOOD))):
        runs = [(run[side], "reverse" * (is_pair and run[0] != run[1])) for run in order.stretches if run[side]]
        if runs:
            text = line(*(line((starless(words), f"bold {colour} {lit}"), " ") for words, lit in runs))
            yield Hanging(line((label, QUIET)), text)
    yield line()


def _around(order: ChangedOrder, diff: FileDiff) -> FileDiff:
    """From just above the order on."""
    place = attrgetter("new_number" if order.new else "old_number")
    hunks = ([row for row in hunk if place(row) >= order.line - 2] for hunk in diff.hunks)
    return diff._replace(hunks=list(filter(None, hunks)))


class ChangesScreen(InSession, Dialog[tuple[str, int]]):
    """It answers with the place to edit."""

    OWN_KEYS: ClassVar[dict[str, str]] = {"b": "put_back", "f": "files"}
    DEFAULT_CSS = """
    ChangesScreen #changed { height: 40%; }
    ChangesScreen.wide #changed { height: 1fr; width: 50%; }
    """

    def __init__(self, shell: Session) -> None:
        super().__init__()
        self._review, self._project = shell.workspace.review, shell.workspace.project
        self.rows: RowList[Row] = RowList(self._draw, moved=self._show, id="changed", classes="open")
        self.diff, self.choices = Reader(classes="open"), Choices(rows=1)
        self.parts = (Container(self.rows, self.diff, classes="split"), self.choices)

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.diff)

    def hints(self) -> Hints:
        jump = [("files", "to the files" if self.rows.cursor < len(self._orders) else "to top")] * bool(self._orders)
        return (*jump, ("tab", "scroll"), ("undo", "undo"), ("apply_safe", "mark all reviewed"), ("cancel", "close"))

    async def look(self, shell: Session) -> None:
        self._seen = shell.snapshot
        changes = await in_thread(self._review.changes, self._seen)
        self._orders = await in_thread(changed_orders, self._seen, changes)
        self._findings = findings_of_changes(shell.report.findings, changes, self._seen)
        self._gists = {path: _gist(found, path) for path, found in self._findings.items()}
        for old, new in renames(changes).items():
            self._gists |= {old: f"now {new.rpartition('/')[2]}", new: f"was {old.rpartition('/')[2]}"}
        self._gist_width = max(map(cell_len, self._gists.values()), default=0)
        self._fill(changes)

    def on_mount(self) -> None:
        self._show()

    def _fill(self, changes: Sequence[OutsideChange]) -> None:
        self.rows.fill([*self._orders, *changes])
        since = self._review.since
        when = f" since {self._review.beginning}, {datetime.fromtimestamp(since):%b %d %H:%M}" if since else ""
        orders = f" · {counted(len(self._orders), 'order')} to the agent" if self._orders else ""
        self.rows.set_title(f"{counted(len(changes), 'file')} changed{when}", orders)
        unchanged = "Nothing has changed. Your own instructions for all projects are not watched."
        self.rows.empty = unchanged if since else "From now on, what agents change will show here."
        if self.is_mounted:
            self._show()

    def _draw(self, change: Row, width: int) -> Text:
        if isinstance(change, ChangedOrder):
            name = change.change.path.removesuffix("/SKILL.md")
            return _order_row(change, name.rpartition("/")[2].removesuffix(".md"), width)
        added, removed = (_diff(change).count_of(sign) for sign in "+-")
        room = width - 22
        gist_width = min(self._gist_width + 2, room // 2) if self._gists else 0
        found = self._findings.get(change.path)
        return line(
            (f"{change.kind:9}", _COLOURS[change.kind]),
            fit_path(short_name(self._seen, change.path), room - gist_width),
            (fit(f"  {self._gists.get(change.path, '')}", gist_width), SEVERITY[found[0].severity][1] if found else ""),
            ((f"+{added}" if added else "").rjust(6), GOOD),
            ((f"-{removed}" if removed else "").rjust(6), BAD),
        )

    def _show(self) -> None:
        self.show_hints()
        self.choices.display = bool(self.rows.items)
        if (row := self.rows.current) is None:
            self.diff.show([], title="What changed")
            return
        change, name = self._change, partial(short_name, self._seen)
        whole = _diff(change, self._seen.known_secrets)
        diff = diff_lines([_around(row, whole) if isinstance(row, ChangedOrder) else whole], self._project, name)
        options = [
            Option("a", "accept this" if isinstance(row, ChangedOrder) else f"accept it as {change.kind}"),
            Option("x", "remove the file" if change.before is None else "restore the file"),
        ]
        if isinstance(row, ChangedOrder):
            self.diff.show(chain(_order_lines(row), diff), title=row.title, aside=f" · {name(change.path)}:{row.line}")
            if change.kind == "edited":
                options.insert(0, Option("b", "put the old text back" if row.old else "take this out"))
        else:
            self.diff.show(chain(self._finding_lines(change), diff), title="What changed")
        if change.after is not None:
            options.append(Option("e", "edit"))
        self.choices.show("What should happen?", options)

    def _finding_lines(self, change: OutsideChange) -> Iterator[Line]:
        found = self._findings.get(change.path, [])
        for finding in found[:_MOST_FINDINGS]:
            where = "" if finding.path == change.path else f"{finding.path.rpartition('/')[2]} "
            yield Hanging(line(" ", SEVERITY[finding.severity], " "), line(where, finding.message))
        if found[_MOST_FINDINGS:]:
            yield line((f"And {len(found) - _MOST_FINDINGS:,} more in Triage.", QUIET))

    @property
    def _change(self) -> OutsideChange:
        row = self.rows.required("There is no change left. A marks the findings as reviewed too.")
        return row.change if isinstance(row, ChangedOrder) else row

    async def do_apply(self) -> None:
        change = self._change
        if isinstance(order := self.rows.current, ChangedOrder):
            # The file stays listed, since its other orders and lines have not been read.
            self._orders.remove(order)
            self._fill([row for row in self.rows.items if isinstance(row, OutsideChange)])
            return
        await self.shell.write(partial(self._review.keep, change))
        self.shell.scanner.request()
        # Not worked out anew, or a sentence that moved into this file would seem removed from the other.
        self._orders = [order for order in self._orders if order.change != change]
        self._fill([row for row in self.rows.items if isinstance(row, OutsideChange) and row != change])
        self.shell.say(f"Kept the change to {change.path.rpartition('/')[2]}.")

    async def do_dismiss(self) -> None:
        if await self.shell.review(self._review.restoring(self._change)):
            await self.look(self.shell)

    async def do_put_back(self) -> None:
        row = self.rows.current
        if not isinstance(row, ChangedOrder) or row.change.kind != "edited":
            raise Refusal("b takes back one order in a file that was edited. Here, x takes back the whole file.")
        if await self.shell.review(putting_back(row)):
            await self.look(self.shell)

    def do_files(self) -> None:
        self.rows.move((len(self._orders) if self.rows.cursor < len(self._orders) else 0) - self.rows.cursor)

    def do_edit(self) -> None:
        if self._change.after is None:
            raise Refusal("It was deleted. x restores it first.")
        row = self.rows.current
        self.dismiss((self._change.path, row.line if isinstance(row, ChangedOrder) else 1))

    do_open = do_edit

    async def do_undo(self) -> None:
        await self._reversed((await self.shell.write(self.shell.workspace.history.undo)).plan)

    async def do_redo(self) -> None:
        await self._reversed((await self.shell.write(self.shell.workspace.history.redo)).plan)

    async def _reversed(self, plan: Plan) -> None:
        await self.shell.catch_up()
        await self.look(self.shell)
        self.shell.say(f"{plan.title}.")

    async def do_apply_safe(self) -> None:
        shell = self.shell
        # The files as they were listed: what an agent wrote since is still news.
        await shell.write(partial(shell.workspace.mark_reviewed, self._seen))
        shell.scanner.request()
        self.dismiss(None)
        shell.say("Marked as reviewed. From now on, new findings and changes are marked.")


async def do_changes(shell: Session) -> None:
    """Go through what others changed since the last review."""
    screen = ChangesScreen(shell)
    await screen.look(shell)
    if place := await shell.ask(screen):
        await shell.edit(*place)
