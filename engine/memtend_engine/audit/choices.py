"""From chosen findings to one intent: fixing them together, or putting them away."""

from collections.abc import Callable, Sequence

from memtend_engine.errors import Refusal
from memtend_engine.model import Edits, Finding, Intent, Snapshot
from memtend_engine.model.edits import dismiss
from memtend_engine.model.finding import about_digest
from memtend_engine.text.words import counted, listed

SNOOZE_DAYS = 7
Vet = Callable[[Edits], None]
"""Raises a Refusal if the latest edit may not be part of a bulk fix."""


def safe_fix(finding: Finding) -> Intent | None:
    return next((fix for fix in finding.fixes if fix.safe), None)


def together(chosen: Sequence[tuple[Finding, Intent]], vet: Vet) -> Intent:
    """Many fixes as one operation. One that no longer applies, or that a guard stops, is left out."""
    rules = list(dict.fromkeys(finding.rule for finding, _ in chosen))

    def edit(edits: Edits) -> None:
        # Each new index line goes on top, so the worst goes in last.
        for finding, fix in reversed(chosen) if rules == ["not-indexed"] else chosen:
            try:
                with edits.attempt():
                    fix.edit(edits)
                    vet(edits)
            except Refusal as refusal:
                edits.note(f"Left out {finding.rule} in {edits.short(finding.path)}: {refusal}")

    title = chosen[0][1].title if len(chosen) == 1 else f"Fix {counted(len(chosen), 'finding')}: {listed(rules)}"
    return Intent(title, edit, all(fix.safe for _, fix in chosen))


def dismissal(snapshot: Snapshot, findings: Sequence[Finding], days: float | None = None) -> Intent:
    """Hide findings until their text changes or, with `days`, until then at the latest."""
    first = findings[0]
    what = (
        f"{first.rule} in {first.path.rpartition('/')[2]}" if len(findings) == 1 else counted(len(findings), "finding")
    )
    title = f"Dismiss {what}" if days is None else f"Snooze {what} for {days:g} days"
    about = {finding.id: about_digest(snapshot, finding) for finding in findings}
    return Intent(title, lambda edits: dismiss(edits, about, days), safe=True)
