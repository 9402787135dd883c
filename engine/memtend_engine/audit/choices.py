"""From chosen findings or files to one intent: fixing them together, confirming them, or putting them away."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from memtend_engine.audit.registry import has_tag
from memtend_engine.audit.report import Group, Report
from memtend_engine.errors import Refusal
from memtend_engine.findings import (
    GROUP,
    HABIT,
    PROPOSAL,
    REJECTED,
    Finding,
    Severity,
    Tag,
    about_digest,
    group_ids,
    habit_id,
    holding_dismissals,
)
from memtend_engine.instructions.load import index_load, loads
from memtend_engine.memo import remembered
from memtend_engine.model import KNOWLEDGE, Document, Role, Settings, Snapshot, Store
from memtend_engine.plans import Edits, Intent
from memtend_engine.plans.edits import bring_back, dismiss
from memtend_engine.store.archive import archiving, require_archivable, unarchiving
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.memory_edits import verify_memory, verifying
from memtend_engine.text.words import counted, listed, quoted

_NEVER_CUT = (Role.MEMORY, Role.PAGE)


def pushed_past_limit(before: Snapshot, written: Iterable[Document]) -> str | None:
    """Why these new texts do not fit, as a clause. A file that was cut already may change, if no more of it is lost."""
    grown = [new for new in written if new.role not in _NEVER_CUT and _has_grown(before.documents.get(new.path), new)]
    paths = [
        new.path
        for new in grown
        if _lines_cut(new, before.settings) > _lines_cut(before.documents.get(new.path), before.settings)
    ]
    lost = _lines_lost(before) if any(new.role is not Role.INDEX for new in grown) else {}
    loaded = {path for _, path in lost}
    if others := {new.path: new for new in grown if new.path in loaded or new.role is Role.INSTRUCTIONS}:
        paths += [
            key[1] for key, lines in _lines_lost(before.with_documents(others)).items() if lines > lost.get(key, 0)
        ]
    return f"it would push {before.project.short(paths[0])} past its load limit" if paths else None


def _has_grown(old: Document | None, new: Document) -> bool:
    return old is None or len(new.raw) > len(old.raw) or len(new.lines) > len(old.lines)


def _lines_cut(index: Document | None, settings: Settings) -> int:
    if index is None or index.role is not Role.INDEX:
        return 0
    cut = index_load(index, settings).cut
    return len(index.lines) - cut + 1 if cut else 0


@remembered
def _lines_lost(snapshot: Snapshot) -> dict[tuple[str, str], int]:
    """By harness and path, for each loaded file other than an index."""
    lost: dict[tuple[str, str], int] = {}
    for harness, each in loads(snapshot).items():
        for item in (item for load in each for item in load.files if not item.is_index):
            lines = item.cut[1] - item.cut[0] + 1 if item.cut else 0
            lost[harness, item.path] = max(lines, lost.get((harness, item.path), 0))
    return lost


SNOOZE_DAYS = 7
_MOST_NAMED = 5
Vet = Callable[[Edits], None]
"""Raises a Refusal if the latest edit may not be part of a bulk fix."""


class Choice(NamedTuple):
    """One kind of fix for some findings. `left` counts those that lack it."""

    kind: str
    fixes: tuple[tuple[Finding, Intent], ...]
    left: int = 0

    @property
    def recommended(self) -> bool:
        return all(fix.recommended for _, fix in self.fixes)


def safe_fix(finding: Finding) -> Intent | None:
    return next((fix for fix in finding.fixes if fix.safe), None)


def recommended_fix(finding: Finding) -> Intent | None:
    return next((fix for fix in finding.fixes if fix.recommended), None)


def fix_of_kind(finding: Finding, kind: str) -> Intent | None:
    """None also where there are several of that kind and none is recommended, since only the owner can pick one."""
    alike = [fix for fix in finding.fixes if fix.kind == kind]
    return alike[0] if len(alike) == 1 or (alike and alike[0].recommended) else None


def choices_for(findings: Sequence[Finding]) -> list[Choice]:
    """What can be done to all of these at once; any recommended choice comes first. One finding has all its fixes."""
    if len(findings) == 1:
        return [Choice(fix.kind, ((findings[0], fix),)) for fix in findings[0].fixes]
    best = [(finding, fix) for finding in findings if (fix := recommended_fix(finding))]
    kinds = dict.fromkeys(fix.kind for finding in findings for fix in finding.fixes)
    offers = [
        *((kind, [p for p in best if p[1].kind == kind]) for kind, _ in Counter(f.kind for _, f in best).most_common()),
        *((kind, [(f, fix) for f in findings if (fix := fix_of_kind(f, kind))]) for kind in kinds),
    ]
    distinct = {(kind, len(fixes)): fixes for kind, fixes in offers if fixes}
    return [Choice(kind, tuple(fixes), len(findings) - count) for (kind, count), fixes in distinct.items()]


def together(chosen: Sequence[tuple[Finding, Intent]], vet: Vet, left: str = "") -> Intent:
    """Many fixes as one operation. One that no longer applies, breaks a load limit or meets a guard is left out.

    `left` is a sentence about the findings that were never chosen.
    """
    rules = list(dict.fromkeys(finding.rule for finding, _ in chosen))

    def edit(edits: Edits) -> None:
        refused, mended = [], set()
        for finding, fix in chosen:
            edits.settle()
            # One fix mends every like mention in its file, so the next finds nothing to do and refuses.
            before, is_done = edits.snapshot, (finding.path, finding.subject) in mended
            try:
                with edits.attempt():
                    fix.edit(edits)
                    is_done = False
                    vet(edits)
                    written = (edits.find(change.path) for change in edits.attempted().changes)
                    if reason := pushed_past_limit(before, filter(None, written)):
                        raise Refusal(reason)
                mended.add((finding.path, finding.subject))
            except Refusal as refusal:
                if not is_done:
                    refused.append(f"Left out {finding.rule} in {edits.short(finding.path)}: {refusal}")
        more = f"Left out {len(refused) - _MOST_NAMED:,} more." if refused[_MOST_NAMED:] else ""
        for note in filter(None, (left, *refused[:_MOST_NAMED], more)):
            edits.note(note)

    many = f"Fix {counted(len(chosen), 'finding')}: {listed(rules)}"
    if rules == [PROPOSAL]:
        many = f"Accept {counted(len(chosen), PROPOSAL)}"
    title = chosen[0][1].title if len(chosen) == 1 else many
    return Intent(title, edit, all(fix.safe for _, fix in chosen))


def left_alone(count: int) -> str:
    return f"Left {counted(count, 'finding')} alone, for you to decide separately." if count else ""


def dismissal(
    snapshot: Snapshot, findings: Sequence[Finding], days: float | None = None, rows: Iterable[Group] = ()
) -> Intent:
    """Hide findings until their text changes or, with `days`, until then at the latest.

    Each of the `rows` that this hides whole stays hidden when a file is added to it.
    """
    first = findings[0]
    what = (
        f"{first.rule} in {first.path.rpartition('/')[2]}" if len(findings) == 1 else counted(len(findings), "finding")
    )
    title = f"Dismiss {what}" if days is None else f"Snooze {what} for {days:g} days"
    if days is None and all(finding.is_from_agent for finding in findings):
        title = f"Reject {quoted(first.message) if len(findings) == 1 else counted(len(findings), PROPOSAL)}"
    about = {f.id: REJECTED if f.is_from_agent else about_digest(snapshot, f) for f in findings}
    whole = (row for row in rows if not row.is_single and all(finding.id in about for finding in row.findings))
    about |= {key: GROUP for row in whole for finding in row.findings for key in group_ids(finding)}
    return Intent(title, lambda edits: dismiss(edits, about, days), safe=True)


def accepting_habit(snapshot: Snapshot, finding: Finding, stores: Sequence[Store]) -> Intent:
    """Hide every finding of this rule and level in these stores, in files written later too."""
    if finding.severity is Severity.ERROR:
        raise Refusal(f"{finding.rule} is an error, which cannot be accepted as a habit. Dismiss each one instead.")
    about = {habit_id(snapshot, finding, store): HABIT for store in stores}
    title = f"Accept {finding.rule} as the habit of {listed([store.label for store in stores])}"
    return Intent(title, partial(dismiss, about_by_id=about), kind="accept")


def bringing_back(snapshot: Snapshot, findings: Sequence[Finding]) -> Intent:
    """End whatever hides these findings: a dismissal, one made under an earlier name, or an accepted habit."""
    ids = [key for finding in findings for key in holding_dismissals(snapshot, finding)]
    return Intent(f"Bring back {counted(len(findings), 'finding')}", partial(bring_back, ids=ids))


def can_archive(document: Document) -> bool:
    try:
        require_archivable(document)
    except Refusal:
        return False
    return True


def archiving_selected(selected: Sequence[Document]) -> Intent:
    """If all of them are in the archive already, this brings them back instead."""
    if all(map(is_put_away, selected)):
        return unarchiving([document.path for document in selected])
    paths = [document.path for document in selected if can_archive(document)]
    if not paths:
        require_archivable(selected[0])
    intent = archiving(paths)

    def edit(edits: Edits) -> None:
        intent.edit(edits)
        if left := len(selected) - len(paths):
            edits.note(f"Left {counted(left, 'file')} alone: only a memory or page outside the archive can go there.")

    return Intent(intent.title, edit, kind=intent.kind)


def stale_at(report: Report, document: Document, line: int) -> list[Finding]:
    own = (f for f in report.findings if f.path == document.path and has_tag(f, Tag.STALE))
    return [f for f in own if f.line == line or (document.path, line) in f.related]


def stale_warnings(report: Report) -> dict[str, Finding]:
    """The worst of each file that has one."""
    stale = (f for f in reversed(report.findings) if f.severity is not Severity.NOTE and has_tag(f, Tag.STALE))
    return {finding.path: finding for finding in stale}


def _broken_pins(report: Report, paths: Sequence[str]) -> list[Finding]:
    found = (finding for path in paths for finding in report.by_path.get(path, ()))
    return [finding for finding in found if has_tag(finding, Tag.AGE) and has_tag(finding, Tag.STALE)]


def settling_pins(report: Report, paths: Sequence[str], intent: Intent) -> Intent:
    """`intent`, which marks these files as still true, with the dismissal of their broken pins."""

    def edit(edits: Edits) -> None:
        if broken := _broken_pins(report, paths):
            dismissal(report.snapshot, broken, None).edit(edits)
        intent.edit(edits)

    return Intent(intent.title, edit, kind=intent.kind)


def still_true(report: Report, document: Document, overruled: list[Finding]) -> tuple[Intent, list[str]]:
    """Dates the memory today and dismisses `overruled`, or else its broken pins. The ids are of what goes with that."""
    aged = [f for f in report.findings if f.path == document.path and has_tag(f, Tag.AGE)]
    overruled = overruled or _broken_pins(report, [document.path])

    def edit(edits: Edits) -> None:
        if overruled:
            dismissal(report.snapshot, overruled, None).edit(edits)
        if document.role in KNOWLEDGE - {Role.AGENT} or not overruled:
            verify_memory(edits, document.path)

    gone = [*overruled, *(f for f in aged if not has_tag(f, Tag.STALE))]
    return Intent(verifying(document.path).title, edit), [f.id for f in gone]
