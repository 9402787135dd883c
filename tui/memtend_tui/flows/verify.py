"""Say that the selected memory is still true."""

from memtend_engine.audit.choices import dismissal
from memtend_engine.features.patterns.holdings import holding_at
from memtend_engine.features.patterns.lifecycle import confirming_entry
from memtend_engine.model.document import KNOWLEDGE, Role
from memtend_engine.model.edits import Edits, Intent
from memtend_engine.store.memory_edits import verify_memory, verifying
from memtend_tui.app import Shell


async def run(shell: Shell) -> None:
    """On a stale warning in Triage, the user's word also overrules that warning until its line changes."""
    document = shell.document
    here = [f for f in shell.report.findings if f.path == document.path]
    overruled = [
        f for f in here if shell.view == "triage" and f.line == shell.selected_line and f.rule.startswith("stale-")
    ]
    has_age = document.role in KNOWLEDGE - {Role.AGENT}
    if not overruled and document.role is Role.AGENT:
        await shell.review(confirming_entry(holding_at(shell.snapshot, document, shell.selected_line)))
        return

    def edit(edits: Edits) -> None:
        if overruled:
            dismissal(shell.report.snapshot, overruled, None).edit(edits)
        if has_age or not overruled:
            verify_memory(edits, document.path)

    intent = Intent(verifying(document.path).title, edit)
    if not intent.plan(shell.snapshot).changes:
        shell.say(f"{document.file_name} was already verified today.")
        return
    await shell.apply(intent, [f.id for f in (*overruled, *(f for f in here if f.rule == "aged"))])
