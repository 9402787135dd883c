"""A plan as a diff, computed from the very bytes that will be written."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from memtend_engine.model import Project, is_within
from memtend_engine.plans.plan import Plan
from memtend_engine.text.diff import opcodes
from memtend_engine.text.encoding import NotText, decode
from memtend_engine.text.lines import split_lines
from memtend_engine.text.secrets import mask_secrets, shown

Action = Literal["create", "edit", "delete", "move"]


class DiffLine(NamedTuple):
    sign: Literal[" ", "+", "-"]
    old_number: int
    new_number: int
    text: str


class FileDiff(NamedTuple):
    """The lines are safe to show: secrets are masked and control characters made visible."""

    path: str
    action: Action
    hunks: list[list[DiffLine]]
    moved_from: str | None = None

    def count_of(self, sign: str) -> int:
        return sum(line.sign == sign for hunk in self.hunks for line in hunk)


def plan_diff(plan: Plan, context: int = 2) -> list[FileDiff]:
    deleted = {change.path: change.before for change in plan.changes if change.after is None}
    moved = {change.moved_from for change in plan.changes}
    diffs = []
    for change in plan.changes:
        if change.moved_from in deleted:
            diff = file_diff(change.path, deleted[change.moved_from], change.after, context, plan.known_secrets)
            diffs.append(diff._replace(action="move", moved_from=change.moved_from))
        elif change.path not in moved or change.after is not None:
            diffs.append(file_diff(change.path, change.before, change.after, context, plan.known_secrets))
    return diffs


def file_diff(
    path: str, before: bytes | None, after: bytes | None, context: int = 2, known: Collection[str] = ()
) -> FileDiff:
    action: Action = "create" if before is None else "delete" if after is None else "edit"
    return FileDiff(path, action, text_hunks(_text(before), _text(after), context, known))


def _text(raw: bytes | None) -> str:
    try:
        return decode(raw or b"")
    except NotText:
        return f"({len(raw or b''):,} bytes that are not text)"


def text_hunks(before: str, after: str, context: int = 2, known: Collection[str] = ()) -> list[list[DiffLine]]:
    old, new = split_lines(before), split_lines(after)
    codes = opcodes(old, new)
    old_masked, new_masked = (split_lines(mask_secrets(text, known)) for text in (before, after))
    hunks: list[list[DiffLine]] = [[]]
    for position, (equal, start, end, new_start, new_end) in enumerate(codes):
        if not equal:
            hunks[-1] += [DiffLine("-", n + 1, new_start + 1, shown(old_masked[n])) for n in range(start, end)]
            hunks[-1] += [DiffLine("+", end + 1, n + 1, shown(new_masked[n])) for n in range(new_start, new_end)]
            continue
        lead = range(start, min(end, start + context) if position else start)
        trail = range(max(lead.stop, end - context) if position + 1 < len(codes) else end, end)
        for part in (lead, trail):
            if part is trail and trail.start > lead.stop:
                hunks.append([])
            hunks[-1] += [DiffLine(" ", n + 1, n + 1 + new_start - start, shown(old_masked[n])) for n in part]
    return [hunk for hunk in hunks if hunk]


def visible_diffs(plan: Plan, project: Project, context: int = 2) -> list[FileDiff]:
    """Without memtend's own files."""
    return [diff for diff in plan_diff(plan, context) if not is_within(diff.path, project.state_folder)]


def changed_lines(plan: Plan) -> list[tuple[str, str, str]]:
    return [(diff.path, row.sign, row.text) for diff in plan_diff(plan, 0) for hunk in diff.hunks for row in hunk]
