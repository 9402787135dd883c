"""What memtend did and what others changed: undo, redo, and the two screens that list them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain
from typing import Generic, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from memtend_engine import Refusal
from memtend_engine.audit import new_warnings
from memtend_engine.features.changes import OutsideChange, findings_of_changes, gist_of, renames
from memtend_engine.findings import Finding
from memtend_engine.plans import FileDiff, Operation, file_diff, stacks, visible_diffs
from memtend_engine.text import counted
from memtend_engine.workspace import Workspace
from memtend_tui.session.session import InSession, Session
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.diff import diff_lines, notice_lines
from memtend_tui.widgets.reader import Hanging, Line, Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Answer, Dialog, Hints
from memtend_tui.widgets.text import BAD, CAUTION, GOOD, QUIET, SEVERITY, fit, fit_path, line

_COLOURS = {"added": GOOD, "edited": CAUTION, "deleted": BAD}
_MOST_FINDINGS = 3
Item = TypeVar("Item")


class _ListAndDiff(Dialog[Answer], Generic[Item, Answer]):
    rows: RowList[Item]
    diff: Reader

    def content(self) -> ComposeResult:
        yield Container(self.rows, self.diff, classes="split")

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.diff)


@lru_cache(maxsize=128)
def _diff(change: OutsideChange, known_secrets: frozenset[str] = frozenset()) -> FileDiff:
    # The heading for a deletion speaks of the undo history, which an agent's deletion is not in.
    return file_diff(*change, known=known_secrets)._replace(action="edit")


def _gist(found: list[Finding], path: str) -> str:
    return gist_of(found[0], path) + f" +{len(found) - 1}" * bool(found[1:])


class ChangesScreen(InSession, _ListAndDiff[OutsideChange, str]):
    DEFAULT_CSS = """
    ChangesScreen #changed { height: 35%; }
    ChangesScreen.wide #changed { height: 1fr; width: 40%; }
    """

    def __init__(self, shell: Session) -> None:
        super().__init__()
        self._review, self._project = shell.workspace.review, shell.workspace.project
        self.rows = RowList(self._draw, moved=self._show, id="changed", classes="open")
        self.diff = Reader("What changed")
        self._refill(shell)

    def hints(self) -> Hints:
        change = self.rows.current
        back = "remove" if change and change.before is None else "restore"
        each = (("apply", "keep"), ("dismiss", back), ("edit", "edit"), ("undo", "undo")) if change else ()
        return (*each, ("apply_safe", "mark all reviewed"), ("cancel", "close"))

    def _refill(self, shell: Session) -> None:
        self._seen = shell.snapshot
        changes = self._review.changes(self._seen)
        self._findings = findings_of_changes(shell.report.findings, changes, self._seen)
        self._gists = {path: _gist(found, path) for path, found in self._findings.items()}
        for old, new in renames(changes).items():
            self._gists |= {old: f"now {new.rpartition('/')[2]}", new: f"was {old.rpartition('/')[2]}"}
        self._gist_width = max(map(cell_len, self._gists.values()), default=0)
        self.rows.fill(changes)
        since = self._review.since
        when = f" since {self._review.beginning}, {datetime.fromtimestamp(since):%b %d %H:%M}" if since else ""
        self.rows.set_title(counted(len(self.rows.items), "change") + when)
        self.rows.empty = "Nothing has changed." if since else "From now on, what agents change will show here."
        self._show()

    def _draw(self, change: OutsideChange, width: int) -> Text:
        added, removed = (_diff(change).count_of(sign) for sign in "+-")
        room = width - 21
        gist_width = min(self._gist_width + 2, room // 2) if self._gists else 0
        found = self._findings.get(change.path)
        return line(
            (f"{change.kind:8}", _COLOURS[change.kind]),
            fit_path(self._project.short(change.path), room - gist_width),
            (fit(f"  {self._gists.get(change.path, '')}", gist_width), SEVERITY[found[0].severity][1] if found else ""),
            (f"{f'+{added}' * bool(added):>6}", GOOD),
            (f"{f'-{removed}' * bool(removed):>6}", BAD),
        )

    def _show(self) -> None:
        change = self.rows.current
        diffs = [_diff(change, self._seen.known_secrets)] if change else []
        self.diff.show([*self._finding_lines(change), *diff_lines(diffs, self._project)] if change else [])
        if self.is_mounted:
            self.show_hints()

    def _finding_lines(self, change: OutsideChange) -> Iterator[Line]:
        found = self._findings.get(change.path, [])
        for finding in found[:_MOST_FINDINGS]:
            where = "" if finding.path == change.path else f"{finding.path.rpartition('/')[2]} "
            yield Hanging(line(" ", SEVERITY[finding.severity], " "), line(where, finding.message))
        if found[_MOST_FINDINGS:]:
            yield line((f"And {len(found) - _MOST_FINDINGS:,} more in Triage.", QUIET))

    @property
    def _change(self) -> OutsideChange:
        return self.rows.required("There is no change left. A marks the findings as reviewed too.")

    async def do_apply(self) -> None:
        change = self._change
        await self.shell.write(partial(self._review.keep, change))
        self.shell.scanner.request()
        self._refill(self.shell)
        self.shell.say(f"Kept the change to {change.path.rpartition('/')[2]}.")

    async def do_dismiss(self) -> None:
        intent = self._review.restoring(self._change)
        snapshot = self.shell.snapshot
        # One key is enough where the diff on screen, reversed, is all that will be written.
        plan = intent.plan(snapshot)
        is_on_screen = [(c.path, c.before) for c in plan.changes] == [(self._change.path, self._change.after)]
        is_all_shown = is_on_screen and self.diff.shows_all and not plan.notes
        is_plain = is_all_shown and not new_warnings(snapshot, plan, quick=True)
        if await (self.shell.apply if is_plain else self.shell.review)(intent):
            self._refill(self.shell)

    def do_edit(self) -> None:
        if self._change.after is None:
            raise Refusal("It was deleted. x restores it first.")
        self.dismiss(self._change.path)

    do_open = do_edit

    async def do_undo(self) -> None:
        reversal = await self.shell.write(self.shell.workspace.history.undo)
        await self.shell.catch_up()
        self._refill(self.shell)
        self.shell.say(f"{reversal.plan.title}.")

    async def do_apply_safe(self) -> None:
        shell = self.shell
        # The files as they were listed: what an agent wrote since is still news.
        await shell.write(partial(shell.workspace.mark_reviewed, self._seen))
        shell.scanner.request()
        self.dismiss(None)
        shell.say("Marked as reviewed. From now on, new findings and changes are marked.")


class HistoryScreen(_ListAndDiff[Operation, int]):
    HINTS = (("undo", "undo this one"), ("tab", "scroll the diff"), ("cancel", "close"))

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        operations = workspace.history.operations()
        self._in_force = {operation.id for operation in stacks(operations)[0]}
        self.rows = RowList(
            self._draw, title="History, latest first", moved=self._show, empty="Nothing yet.", classes="open"
        )
        self.rows.fill(operations[::-1])
        self.diff = Reader("What it changed")
        self._show()

    def _draw(self, operation: Operation, width: int) -> Text:
        undone = operation.id not in self._in_force and operation.undoes is None
        head = f"#{operation.id:<4}{datetime.fromtimestamp(operation.time):%b %d %H:%M}  "
        title = fit(operation.title + (" (undone)" if undone else ""), width - len(head))
        return line((head, QUIET), (title, "" if operation.id in self._in_force else QUIET))

    def _show(self) -> None:
        if operation := self.rows.current:
            try:
                plan, project = self._workspace.history.plan_of(operation), self._workspace.project
                self.diff.show(chain(notice_lines(plan, ()), diff_lines(visible_diffs(plan, project), project)))
            except Refusal as refusal:
                self.diff.show([line((str(refusal), BAD))])

    def do_undo(self) -> None:
        if self.rows.current is None or self.rows.current.id not in self._in_force:
            raise Refusal("That one is not in force, so there is nothing to undo")
        self.dismiss(self.rows.current.id)


async def do_undo(shell: Session, number: int | None = None, *, redo: bool = False) -> None:
    """Take back the latest operation."""
    history = shell.workspace.history
    plan, operation = await shell.write(history.redo if redo else partial(history.undo, number))
    shell.workspace.forget([change.path for change in plan.changes])
    if operation and (go_back := shell.bookmarks.get(operation.undoes or 0)):
        go_back()
    elif operation and redo:
        shell.bookmarks[operation.id] = shell.pane.bookmark()
    shell.scanner.request()
    shell.say(". ".join([plan.title, *plan.notes]), then="u undoes it." if redo else "U redoes it.")


async def do_redo(shell: Session) -> None:
    """Apply again what was last undone."""
    await do_undo(shell, redo=True)


async def do_history(shell: Session) -> None:
    """Browse past operations, and undo any one of them."""
    if number := await shell.ask(HistoryScreen(shell.workspace)):
        await do_undo(shell, number)


async def do_changes(shell: Session) -> None:
    """Go through what others changed since the last review."""
    if path := await shell.ask(ChangesScreen(shell)):
        await shell.edit(path)
