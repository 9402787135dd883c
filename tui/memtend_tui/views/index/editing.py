"""The editor, which fills the screen: its keys, live findings and link completion, and saving a draft."""

import asyncio
from bisect import bisect_left
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from memtend_engine import Refusal
from memtend_engine.audit import draft_findings
from memtend_engine.features.links import completions, link_target_at, new_duplicate, open_link
from memtend_engine.findings import Finding
from memtend_engine.instructions import framework_lines
from memtend_engine.model import Document, Draft, Snapshot
from memtend_engine.plans import Intent
from memtend_engine.store import ChangedOutside, hook_refresh, saving, saving_new
from memtend_engine.text import estimate_tokens, find_sections, merge_text, shorten
from memtend_tui.jobs import computed, in_thread
from memtend_tui.session.drafts import edited_outside
from memtend_tui.session.session import Session, View
from memtend_tui.views.index.rows import finding_line
from memtend_tui.widgets.box import set_title
from memtend_tui.widgets.editor import Editor
from memtend_tui.widgets.field import Field
from memtend_tui.widgets.reader import Hanging, Reader, first_text_line
from memtend_tui.widgets.screens import Actions, Hints
from memtend_tui.widgets.text import BAD, QUIET, SEVERITY, fit_path, line


def draft_document(snapshot: Snapshot, draft: Draft) -> Document:
    """The draft as the file that it would become."""
    return (snapshot.find(draft.path) or snapshot.new_document(draft.path, b"")).with_text(draft.text)


async def save_draft(shell: Session, draft: Draft, saved: Callable[[str], None]) -> None:
    """`saved` gets the text now on disk."""
    before, typed = shell.snapshot.find(draft.path), draft_document(shell.snapshot, draft)
    if before and before.unmasked == draft.text:
        saved(draft.text)
        return
    if not await _despite_duplicate(shell, before, typed):
        return
    if before is None:
        gone = f"{typed.file_name} was deleted or moved after you opened it. Esc keeps your draft and writes nothing."
        if draft.opened is not None and not await shell.confirm("Gone from disk", gone, "Write it again"):
            return
        intent = saving_new(draft.path, draft.text, typed.role, typed.store)
    else:
        intent = saving(draft.path, draft.opened or "", draft.text)
    try:
        done = await shell.carry_out(intent, review=False, typed_by_user=True)
    except ChangedOutside:
        done = await _reconcile(shell, draft)
    if done:
        after = shell.snapshot.require(draft.path)
        saved(after.unmasked)
        if before and (offer := hook_refresh(shell.report.snapshot, before, after)):
            await shell.review(offer)


async def _despite_duplicate(shell: Session, before: Document | None, typed: Document) -> bool:
    match = new_duplicate(shell.report.snapshot, before, typed)
    if match is None:
        return True
    name = match.path.rpartition("/")[2]
    choices = [(f"Update {name} instead\tthis draft is kept", "update"), ("Save it all the same", "save")]
    answer = await shell.choose("Already written down?", choices, f"{name} says: {shorten(match.text, 200)}")
    if answer == "update":
        await shell.edit(match.path, match.line)
    return answer == "save"


async def _reconcile(shell: Session, draft: Draft) -> bool:
    """The file changed under the draft. Each way on ends in a diff against what is there now."""
    await shell.catch_up()
    current = shell.snapshot.require(draft.path)
    choices: list[tuple[str, Intent]] = []
    if merge_text(draft.opened or "", draft.text, current.unmasked) is not None:
        choices.append(
            ("Keep both\tthe edits do not overlap", saving(draft.path, draft.opened or "", draft.text, merge=True))
        )
    choices.append(
        ("Replace it with mine\ttheirs stays in the history", saving(draft.path, current.unmasked, draft.text))
    )
    message = f"Something else has written to {current.file_name}. Esc keeps your draft and writes nothing."
    intent = await shell.choose("Changed on disk", choices, message)
    return intent is not None and await shell.carry_out(intent, review=True, typed_by_user=True)


_PAUSE_SECONDS = 0.3


class Editing(Actions):
    """It answers the keys while it is open. Each one reaches the draft, so nothing typed depends on a clean exit."""

    def __init__(self, pane: View, facts: Reader) -> None:
        self._pane = pane
        self.area = Editor()
        self.field = Field(placeholder="text to find", changed=lambda _: self._search())
        self.field.id = "find"
        self.document: Document | None = None
        self.offers: list[Document] = []
        self._facts = facts
        self._origin = "index"
        self._opened: str | None = None
        self._offer = self._tokens_at_first = 0
        self._findings: Sequence[Finding] = ()

    @property
    def _shell(self) -> Session:
        return self._pane.shell

    def hints(self) -> Hints:
        if self.is_finding:
            return (("open", "next"), ("↑", "previous"), ("cancel", "edit here"))
        if self.offers:
            return (("tab", "complete"), ("↑↓", "choose"), ("save", "save"), ("cancel", "back"))
        more = [("next_finding", "next finding")] if self._findings else [("^z", "undo")]
        more = [("follow", "open link")] if self._linked() else more
        jumps = (("find", "find"), ("go_to_line", "line"), ("outline", "outline"))
        return (("save", "save"), ("cancel", "back"), *jumps, *more)

    def typing_keys(self) -> frozenset[str]:
        steering = {"enter", "up", "down"} if self.is_finding else {"tab", "up", "down"} if self.offers else set()
        return frozenset({"ctrl+f", "ctrl+g", "ctrl+t", "ctrl+n", *steering})

    def draft_of(self, document: Document) -> Draft:
        """What to go on editing: this window's draft, one left by another window, or the file."""
        if document.problem:
            raise Refusal(f"{document.file_name} cannot be edited: {document.problem}")
        if document.store.is_inherited:
            name = self._shell.workspace.project.short(document.path)
            raise Refusal(f"It loads in other projects too. `memtend {name}` opens it.")
        if document.store.read_only:
            raise Refusal(f"{document.file_name} is generated by its harness, so it is read-only here")
        return self._shell.drafts.take_up(document.path) or Draft(document.path, document.unmasked, document.unmasked)

    def unborn(self) -> list[Document]:
        """Drafts of files that do not exist, or no longer do."""
        snapshot, drafts = self._shell.report.snapshot, self._shell.drafts
        return [draft_document(snapshot, draft) for draft in drafts.values() if not snapshot.find(draft.path)]

    def open(self, document: Document, line_number: int, origin: str) -> Awaitable[None] | None:
        """Esc returns to the view `origin`."""
        draft = self.draft_of(document)
        if not Editor.can_hold(draft.text):
            self._shell.say("It is very long or has unusual line breaks, so it opens in $EDITOR.")
            return self.open_outside(document, line_number, origin)
        self.document, self._opened, self._origin = document, draft.opened, origin
        self._findings = self._shell.report.by_path.get(document.path, [])
        self.area.header_lines = document.header.last_line
        self.area.guarded = framework_lines(self._shell.snapshot, document.with_text(draft.text))
        self.area.opened, self.area.secrets = draft.opened or "", document.secret_values
        self.area.load_text(draft.text)
        self._tokens_at_first = estimate_tokens(draft.opened or "")
        # At the very top, a stray key would break the header.
        row = min(line_number if line_number > 1 else first_text_line(document), self.area.document.line_count) - 1
        self._fill_screen(True)
        self.area.move_cursor((row, self._shell.selected_column))
        self.area.call_after_refresh(self.area.scroll_cursor_visible, center=True)
        self._pane.screen.set_focus(self.area)
        guarded = "Dimmed sections belong to the framework, which may overwrite them." if self.area.guarded else ""
        self._shell.say(guarded)
        self.refresh()
        return None

    def _fill_screen(self, is_open: bool) -> None:
        self._pane.set_class(is_open, "editing")
        self._facts.set_class(is_open, "bare")
        self._pane.screen.query("#tabs").set(display=not is_open)

    async def open_outside(self, document: Document, line_number: int, origin: str) -> None:
        draft = self.draft_of(document)
        await self._shell.open_view(origin)
        text = edited_outside(self._shell, document.file_name, draft.text, line_number)
        self._shell.drafts.keep(draft._replace(text=text))
        await self.save(document.path)

    def leave(self) -> None:
        self.typed()
        path = self.document.path if self.document else ""
        self.document, self.offers = None, []
        self.stop_finding()
        self._fill_screen(False)
        self._pane.screen.set_focus(None)
        kept = "Draft kept. a saves it, e goes on editing, x drops it."
        kept = kept if self._origin == "index" else "Not saved yet. Your draft is kept in Index (2), where a saves it."
        self._shell.say(kept if path in self._shell.drafts else "")

    def typed(self) -> None:
        if self.document is None:
            return
        self._shell.drafts.keep(Draft(self.document.path, self._opened, self.area.text))
        self._show()
        self._pane.in_background("live", partial(self._check, self.document))

    async def _check(self, document: Document) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        shell, draft = self._shell, document.with_text(self.area.text)
        header, guarded = await in_thread(lambda: (draft.header, framework_lines(shell.snapshot, draft)))
        saved, strict = shell.report.by_path.get(document.path, []), shell.scanner.strict
        if document.path in shell.drafts:
            self._findings = await computed(lambda _: draft_findings(shell.snapshot, draft, strict, saved))
        else:
            self._findings = saved
        self.area.header_lines, self.area.guarded = header.last_line, guarded
        self._show()
        self.area.redraw()

    def refresh(self) -> None:
        """After a scan. An untouched text follows the disk; a draft is never replaced."""
        current = self._shell.snapshot.find(self.document.path) if self.document else None
        if current and self.area.text == self._opened != current.unmasked and Editor.can_hold(current.unmasked):
            cursor, self._opened = self.area.cursor_location, current.unmasked
            self.area.opened, self.area.secrets = current.unmasked, current.secret_values
            self.area.load_text(current.unmasked)
            self.area.move_cursor(self.area.clamp_visitable(cursor))
            self._shell.say(f"{current.file_name} changed on disk, and has been read again.")
        self.document = current or self.document
        self.typed()

    def _show(self) -> None:
        if self.document is None:
            return
        shell, document = self._shell, self.document
        tokens = estimate_tokens(self.area.text)
        change = tokens - self._tokens_at_first
        state = "unsaved" if document.path in shell.drafts else "editing"
        aside = f" · {state} · about {tokens:,} tokens" + f" ({change:+,})" * bool(change)
        set_title(self.area, fit_path(document.label, max(12, shell.size.width - len(aside) - 6)).rstrip() + aside)
        # The gravest finding on a line comes first, and gives the mark its colour.
        self.area.marks = {max(1, f.line): SEVERITY[f.severity][1] for f in reversed(self._findings)}
        shell.show_hints()
        if self.offers:
            rows = (
                line(("> " if n == self._offer else "  ") + d.stem, (f"  {d.description}", QUIET))
                for n, d in enumerate(self.offers)
            )
            self._facts.show([Hanging(line(" "), row, wrap=False) for row in rows])
            return
        on_disk = shell.snapshot.find(document.path)
        outside = (on_disk.unmasked if on_disk else None) != self._opened
        warning = (
            [line(("Changed on disk since you opened it. Saving will show how, and ask.", BAD))] if outside else []
        )
        here = [finding for finding in self._findings if max(1, finding.line) == self.area.cursor_location[0] + 1]
        findings = [finding_line(finding, is_here=bool(here)) for finding in (here or self._findings)[:20]]
        self._facts.show([*warning, *findings] or [line(("No findings in this file.", QUIET))])

    def _before_cursor(self) -> str:
        row, column = self.area.cursor_location
        return self.area.document.get_line(row)[:column]

    def moved(self) -> None:
        if self.document is None:
            return
        typed = open_link(self._before_cursor())
        row, column = self.area.cursor_location
        closed = "]]" in self.area.document.get_line(row)[column:].partition("[[")[0]
        room = self._facts.size.height or 3
        offers = [] if typed is None or closed else completions(self._shell.snapshot, self.document, typed, room)
        if offers != self.offers:
            self.offers, self._offer = offers, 0
        self._show()

    def _step(self, steps: int = 0, pages: int = 0) -> None:
        if self.is_finding:
            self._to_match(steps)
        elif self.offers:
            self._offer = (self._offer + steps) % len(self.offers)
            self._show()

    def do_open(self) -> None:
        self._to_match(1)

    def do_right(self) -> None:
        """Complete the link."""
        if self.offers:
            row, column = self.area.cursor_location
            start, stem = column - len(open_link(self._before_cursor()) or ""), self.offers[self._offer].stem
            self.area.replace(f"{stem}]]", (row, start), (row, column), maintain_selection_offset=False)

    def _linked(self) -> Document | None:
        row, column = self.area.cursor_location
        snapshot, text = self._shell.snapshot, self.area.document.get_line(row)
        path = link_target_at(snapshot, self.document, text, column) if self.document else None
        return snapshot.find(path) if path else None

    def do_follow(self) -> None:
        if not (target := self._linked()):
            raise Refusal("There is no link to a memory on this line")
        self.leave()
        self._shell.select(target.path)
        self._pane.entered()

    async def do_cancel(self) -> None:
        if self.is_finding:
            self._pane.screen.set_focus(self.area)
        else:
            self.leave()
            await self._shell.open_view(self._origin)

    async def save(self, selected: str | None) -> None:
        self.typed()
        draft = self._shell.drafts.get(self.document.path if self.document else selected or "")
        if draft is None:
            self._shell.say("Nothing has changed.")
            return

        def saved(text: str) -> None:
            self._shell.drafts.forget(draft.path)
            if self.document and self.document.path == draft.path:
                self._opened = text
                if text != draft.text:
                    self.area.load_text(text)
                self.typed()

        await save_draft(self._shell, draft, saved)

    async def drop(self, path: str | None) -> None:
        if path is None or path not in self._shell.drafts:
            raise Refusal("This file has no draft to drop")
        if await self._shell.confirm("Drop the draft?", "What you typed since the last save will be gone.", "Drop it"):
            self._shell.drafts.forget(path)

    # Getting about: to a word, a line, a heading or a finding

    @property
    def is_finding(self) -> bool:
        return self._pane.screen.focused is self.field

    def do_find(self) -> None:
        self._pane.add_class("finding")
        self._pane.screen.set_focus(self.field)
        self.field.select_all()
        self._search()

    def stop_finding(self) -> None:
        self._pane.remove_class("finding")
        self.area.find("")

    def _search(self) -> None:
        self.area.find(self.field.value)
        self._to_match(0)

    def _to_match(self, steps: int) -> None:
        if matches := self.area.matches:
            number = (bisect_left(matches, self.area.cursor_location) + steps) % len(matches)
            self.area.jump_to(*matches[number])
            set_title(self.field, f"Find · {number + 1:,} of {len(matches):,}")
        else:
            set_title(self.field, "Find · not found" if self.field.value else "Find")

    def _go_to(self, line_number: int | None) -> None:
        if line_number is not None:
            self._pane.screen.set_focus(self.area)
            self.area.jump_to(max(0, line_number - 1))

    async def do_go_to_line(self) -> None:
        def number(typed: str) -> int:
            if not typed.isdecimal() or len(typed) > 9:
                raise Refusal("Type the number of a line")
            return int(typed)

        lines = f"1 to {self.area.document.line_count:,}"
        self._go_to(await self._shell.ask_until(number, "Go to line", "", lines))

    async def do_outline(self) -> None:
        if not (sections := find_sections("\n".join(self.area.shown_lines))):
            raise Refusal("This file has no headings.")
        choices = [
            (f"{section.line:>4}  {'  ' * (section.level - 1)}{section.title}", section.line) for section in sections
        ]
        self._go_to(await self._shell.choose("Go to a heading", choices))

    def do_next_finding(self) -> None:
        if not (lines := sorted(self.area.marks)):
            raise Refusal("This file has no findings.")
        self._go_to(next((n for n in lines if n > self.area.cursor_location[0] + 1), lines[0]))
