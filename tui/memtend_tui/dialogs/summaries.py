"""A new description and hook for a merged memory, typed below the old ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.app import ComposeResult

from memtend_engine.features.overlaps import Summary
from memtend_engine.text import HOOK_LIMIT
from memtend_tui.widgets.box import Box, set_title
from memtend_tui.widgets.field import Field, typable
from memtend_tui.widgets.reader import Hanging, Line, Reader
from memtend_tui.widgets.screens import Dialog, Hints
from memtend_tui.widgets.text import QUIET, line

_UNCHANGED = "leave empty to keep the old one"


class NewSummary(NamedTuple):
    description: str
    hook: str


class AskSummary(Dialog[NewSummary]):
    """`old` begins with the survivor's. Without `hook`, none is asked for."""

    def __init__(self, old: Sequence[Summary], description: str, hook: str | None) -> None:
        super().__init__()
        self.reader = Reader("These are replaced by one description" + (" and one summary" if hook is not None else ""))
        self.reader.show(_old_lines(old))
        self._description = Field(typable(description), placeholder=_UNCHANGED)
        self._hook = Field(typable(hook or ""), placeholder=_UNCHANGED, changed=self._count)
        self._hook.display = hook is not None
        self._first_hook = self._hook.value
        set_title(self._description, "New description, for the file's header")
        self._count(self._hook.value)

    def _count(self, hook: str) -> None:
        set_title(self._hook, f"New summary, for the index · {len(hook)} of {HOOK_LIMIT} characters")

    def content(self) -> ComposeResult:
        yield from (self.reader, self._description, self._hook)

    def boxes(self) -> Sequence[Box]:
        return (self.reader,)

    def hints(self) -> Hints:
        word = "next field" if self._hook.display and self.focused is not self._hook else "go on"
        return (("open", word), ("tab", "other field"), ("^u", "clear"), ("↑↓", "scroll"), ("cancel", "cancel"))

    def on_descendant_focus(self) -> None:
        self.show_hints()

    def typing_keys(self) -> frozenset[str]:
        return super().typing_keys() | {"tab", "shift+tab"}

    def do_right(self) -> None:
        if self._hook.display:
            self.set_focus(self._description if self.focused is self._hook else self._hook)

    do_left = do_right

    def do_open(self) -> None:
        if self._hook.display and self.focused is not self._hook:
            self.set_focus(self._hook)
        else:
            self.do_save()

    def do_save(self) -> None:
        hook = self._hook.value.strip()
        if len(hook) > HOOK_LIMIT and self._hook.value != self._first_hook:
            self.say(f"The summary is {len(hook) - HOOK_LIMIT} characters too long for an index line.", error=True)
        else:
            self.dismiss(NewSummary(self._description.value.strip(), hook))


def _old_lines(old: Sequence[Summary]) -> Iterator[Line]:
    for n, (name, description, hook) in enumerate(old):
        yield line((name, "bold"), ("  stays" if not n else "", QUIET))
        said = {"both": hook} if hook == description else {"description": description, "summary": hook}
        for label, text in said.items():
            if text:
                yield Hanging(line((f"  {label:12}", QUIET)), line(text))
