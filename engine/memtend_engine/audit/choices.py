"""From chosen findings to one intent: fixing them together, or putting them away."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from memtend_engine.audit.limits import pushed_past_limit
from memtend_engine.errors import Refusal
from memtend_engine.findings import (
    HABIT,
    PROPOSAL,
    REJECTED,
    Finding,
    Severity,
    about_digest,
    habit_id,
    holding_dismissals,
)
from memtend_engine.model import Snapshot, Store
from memtend_engine.plans import Edits, Intent
from memtend_engine.plans.edits import bring_back, dismiss
from memtend_engine.text.words import counted, listed, quoted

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
        refused = []
        for finding, fix in chosen:
            edits.settle()
            before = edits.snapshot
            try:
                with edits.attempt():
                    fix.edit(edits)
                    vet(edits)
                    written = (edits.find(change.path) for change in edits.attempted().changes)
                    if reason := pushed_past_limit(before, filter(None, written)):
                        raise Refusal(reason)
            except Refusal as refusal:
                refused.append(f"Left out {finding.rule} in {edits.short(finding.path)}: {refusal}")
        more = f"Left out {len(refused) - _MOST_NAMED:,} more." if refused[_MOST_NAMED:] else ""
        for note in filter(None, (left, *refused[:_MOST_NAMED], more)):
            edits.note(note)

    many = f"Fix {counted(len(chosen), 'finding')}: {listed(rules)}"
    if rules == [PROPOSAL]:
        many = f"Accept {counted(len(chosen), PROPOSAL)}"
    title = chosen[0][1].title if len(chosen) == 1 else many
    return Intent(title, edit, all(fix.safe for _, fix in chosen))


def left_alone(count: int, kind: str) -> str:
    return f"Left {counted(count, 'finding')} alone, for which “{kind}” is not the fix." if count else ""


def dismissal(snapshot: Snapshot, findings: Sequence[Finding], days: float | None = None) -> Intent:
    """Hide findings until their text changes or, with `days`, until then at the latest."""
    first = findings[0]
    what = (
        f"{first.rule} in {first.path.rpartition('/')[2]}" if len(findings) == 1 else counted(len(findings), "finding")
    )
    title = f"Dismiss {what}" if days is None else f"Snooze {what} for {days:g} days"
    if days is None and all(finding.is_from_agent for finding in findings):
        title = f"Reject {quoted(first.message) if len(findings) == 1 else counted(len(findings), PROPOSAL)}"
    about = {f.id: REJECTED if f.is_from_agent else about_digest(snapshot, f) for f in findings}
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
