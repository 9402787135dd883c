"""The queue: worst first, with why it matters and the diff that mends it."""

import time
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from memtend_engine.audit.choices import SNOOZE_DAYS, dismissal
from memtend_engine.audit.report import Group
from memtend_engine.errors import Refusal
from memtend_engine.features.machine.outside_changes import is_new
from memtend_engine.model import Finding, Intent, Snapshot
from memtend_engine.text.words import counted
from memtend_tui.keymap import VIEWS
from memtend_tui.session.session import View
from memtend_tui.views.triage.preview import FixPreview
from memtend_tui.views.triage.rows import draw_group, empty_lines, evidence_lines, has_memory, totals, why_lines
from memtend_tui.widgets.box import Box
from memtend_tui.widgets.reader import Reader
from memtend_tui.widgets.rows import RowList
from memtend_tui.widgets.screens import Hints
from memtend_tui.widgets.text import QUIET, line

_READING_SECONDS = 0.5


class TriagePane(View):
    DEFAULT_CSS = """
    TriagePane #queue { height: 8fr; }
    TriagePane #detail { height: 13fr; }
    TriagePane #why { height: 4; }
    .wide TriagePane #queue { height: 1fr; width: 11fr; }
    .wide TriagePane #detail { height: 1fr; width: 9fr; }
    .wide TriagePane #why { height: 7; }
    .narrow TriagePane #why { display: none; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.rows: RowList[Group] = RowList(
            self._draw, title="Findings", key=lambda g: g.key, moved=self._moved, empty="Scanning…", id="queue"
        )
        self.why = Reader("Why", id="why", classes="open")
        self.preview = FixPreview(self)
        self.fix = self.preview.box
        self._opened: str | None = None
        self._query = ""
        self._ticked: set[str] = set()
        self._skipped: dict[str, None] = {}
        self._choice = 0
        self._touched = False
        self._listed: Snapshot | None = None
        self._swapped_at = 0.0

    def compose(self) -> ComposeResult:
        with Container(classes="split"):
            yield self.rows.add_class("open")
            with Vertical(id="detail"):
                yield from (self.why, self.fix)

    def boxes(self) -> Sequence[Box]:
        return (self.rows, self.fix, self.why)

    def hints(self) -> Hints:
        group = self.rows.current
        if group is None and self._query:
            return (("cancel", "clear the filter"), ("filter", "filter"), ("undo", "undo"))
        if group is None:
            return (("view_index", "index"), ("template", "new memory"), ("stores", "stores"), ("undo", "undo"))
        fixes = group.first.fixes
        return (
            ("apply", f"apply {len(self._ticked)} ticked" if self._ticked else "apply") if fixes else ("edit", "edit"),
            *([("next", "next fix")] if len(fixes) > 1 else []),
            ("open", "open"),
            *([("back", "back")] if self._opened else []),
            *(("skip", "skip"), ("dismiss", "dismiss"), ("undo", "undo"), ("apply_safe", "all safe")),
            *(("tick", "tick"), ("snooze", "snooze"), ("filter", "filter"), ("quit", "quit")),
        )

    def _draw(self, group: Group, width: int) -> Text:
        snapshot, ticked = self.shell.report.snapshot, group.first.id in self._ticked
        new = any(is_new(snapshot, finding.id) for finding in group.findings[:50])
        return draw_group(snapshot, group, width, ticked=ticked, new=new, nested=bool(self._opened))

    def refill(self) -> None:
        report = self.shell.report
        groups = report.groups
        opened = next((group for group in groups if group.key == self._opened), None)
        if opened:
            groups = [Group(finding.id, (finding,)) for finding in opened.findings]
        else:
            self._opened = None
        if words := self._query.casefold().split():
            matching = (Group(g.key, tuple(f for f in g.findings if _matches(f, words))) for g in groups)
            groups = [group for group in matching if group.findings]
        if self._skipped:
            order = {key: n for n, key in enumerate(self._skipped, 1)}
            groups = sorted(groups, key=lambda group: order.get(group.key, 0))
        self._ticked &= {finding.id for finding in report.findings} if self._ticked else set()
        idle = "Nothing to mend." if report.complete else "Nothing so far…"
        self.rows.empty = "Nothing matches." if words else idle if has_memory(report.snapshot) else "No memory found."
        before = self.rows.current
        self.rows.fill(groups, keep=self._touched)
        self.on_resize()
        what = f"{opened.first.rule}: {len(opened.findings):,} {opened.first.cause}" if opened else totals(report)
        hidden = f" · {report.hidden_conventions:,} style notes hidden (!)" if report.hidden_conventions else ""
        self.rows.set_title((what or "Findings") + (f" · /{self._query}" if words else "" if opened else hidden))
        current = self.rows.current
        same = before is not None and current is not None and before.key == current.key
        self._choice = self._choice if same else 0
        if before and not same and report.snapshot is not self._listed:
            self._swapped_at = time.monotonic()
        self._listed = report.snapshot
        self._show_detail(keep_place=same)

    def on_resize(self) -> None:
        """A short queue leaves its room to the diff."""
        stacked = self.app.size.width < 120
        self.rows.styles.max_height = max(3, len(self.rows.items)) + 1 if stacked and self.shell.ready else None

    def entered(self) -> None:
        self._show_detail(keep_place=True)

    def _moved(self) -> None:
        self._touched, self._choice = True, 0
        self._show_detail()

    def _show_detail(self, keep_place: bool = False) -> None:
        group, report = self.rows.current, self.shell.report
        self.preview.clear()
        if group is None:
            self.why.show([line(("Findings appear here as soon as a file changes.", QUIET))], title="Why")
            self.fix.show(empty_lines(report), title="Stores")
            return
        first = group.first
        self.shell.select(first.path, first.line)
        self.why.show(why_lines(report.snapshot, group), title=f"Why: {first.rule}")
        if not first.fixes:
            self.fix.show(evidence_lines(report.snapshot, first), title="No automatic fix; e edits")
            return
        self._choice %= len(first.fixes)
        self.preview.show(group, self._choice, self._intent(group.findings, self._choice), keep_place=keep_place)

    def _intent(self, findings: Sequence[Finding], choice: int) -> Intent:
        chosen = [(f, f.fixes[min(choice, len(f.fixes) - 1)]) for f in findings if f.fixes]
        if not chosen:
            raise Refusal("There is no automatic fix for this. e edits the file, and x dismisses it.")
        return chosen[0][1] if len(chosen) == 1 else self.shell.workspace.bulk(chosen)

    def _chosen(self) -> list[Finding]:
        self._touched = True
        if self._ticked:
            return [finding for finding in self.shell.report.findings if finding.id in self._ticked]
        if self.rows.current is None:
            raise Refusal("The queue is empty")
        return list(self.rows.current.findings)

    async def do_apply(self) -> None:
        findings = self._chosen()
        intent = self._intent(findings, 0 if self._ticked else self._choice)
        # A key pressed just as a scan changed the row was meant for the row before.
        seen = time.monotonic() - self._swapped_at > _READING_SECONDS
        on_screen = seen and not self._ticked and self.preview.is_complete()
        await (self.shell.apply if on_screen else self.shell.review)(intent, [f.id for f in findings if f.fixes])

    def do_next(self, step: int = 1) -> None:
        if not self.rows.current or len(self.rows.current.first.fixes) < 2:
            raise Refusal("There is no other fix for this")
        self._touched = True
        self._choice += step
        self._show_detail()

    def do_previous(self) -> None:
        self.do_next(-1)

    def do_tick(self) -> None:
        if group := self.rows.current:
            ids = {finding.id for finding in group.findings}
            self._ticked = self._ticked - ids if group.first.id in self._ticked else self._ticked | ids
            self.rows.move(1)

    def do_skip(self) -> None:
        if group := self.rows.current:
            self._skipped.pop(group.key, None)
            self._skipped[group.key] = None
            self.rows.move(1)
            self.refill()
            self.shell.say("Skipped: it is now last in the queue.")

    async def do_dismiss(self, days: float | None = None) -> None:
        findings = self._chosen()
        await self.shell.apply(dismissal(self.shell.report.snapshot, findings, days), [f.id for f in findings])

    async def do_snooze(self) -> None:
        await self.do_dismiss(SNOOZE_DAYS)

    async def do_open(self) -> None:
        group = self.rows.current
        if group is None:
            return
        if not group.is_single:
            self._opened, self._touched = group.key, False
            self.refill()
            self.shell.say(f"{counted(len(group.findings), 'finding')} with one cause. Backspace goes back.")
        elif group.first.view and group.first.view not in VIEWS:
            self.shell.act(group.first.view)
        elif group.first.view:
            (await self.shell.open_view(group.first.view)).reveal(group.first)
        else:
            await self.shell.edit(group.first.path, group.first.line)

    def do_back(self) -> None:
        opened, self._opened = self._opened, None
        if opened:
            self.refill()
            self.rows.go_to(lambda group: group.key == opened)
            self._moved()

    def do_cancel(self) -> None:
        if self._ticked or self._query:
            self._ticked, self._query = set(), ""
            self.refill()
        else:
            self.do_back()

    async def do_filter(self) -> None:
        self._query = await self.shell.ask_text("Show only findings with", self._query, "a rule, file or word") or ""
        self.refill()


def _matches(finding: Finding, words: list[str]) -> bool:
    text = f"{finding.severity} {finding.rule} {'/'.join(finding.path.split('/')[-2:])} {finding.message}".casefold()
    return all(word in text for word in words)
