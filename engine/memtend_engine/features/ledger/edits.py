"""Additions to the status ledger. A row that is there is never rewritten."""

from memtend_engine.errors import Refusal
from memtend_engine.features.ledger.rows import Doubt, LedgerRow
from memtend_engine.instructions.audience import started_instructions
from memtend_engine.model import Document
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.status_table import NEW_TABLE, ledger_hosts, tables
from memtend_engine.text.lines import append_block, insert_lines
from memtend_engine.text.words import fold, shorten


def add_verdict(edits: Edits, subject: str, verdict: str) -> None:
    """A row dated today: under the subject's last row if it has one, else at the end of the ledger."""
    if not subject.strip() or not verdict.strip():
        raise Refusal("A ledger row needs a subject and a verdict")
    hosts = [host for host in ledger_hosts(edits.result()) if tables(host)] or [_started(edits)]
    places = [(host, table) for host in hosts for table in tables(host)]
    same = [(*place, row.line) for place in places for row in place[1].rows if fold(row.subject) == fold(subject)]
    host, table, after = same[-1] if same else (*places[0], places[0][1].last_line)
    if any(r.line == after and (r.date, r.verdict) == (edits.snapshot.today, verdict) for r in table.rows if same):
        edits.note("The ledger already says so, with today's date.")
        return
    row = table.format_row(subject, edits.snapshot.today, verdict)
    edits.write(host.path, insert_lines(host.text, after + 1, [row]))


def _started(edits: Edits) -> Document:
    path = started_instructions(edits)
    edits.write(path, append_block(edits.text(path), f"## STATUS\n\n{NEW_TABLE}"))
    if not tables(edits.document(path)):
        raise Refusal(f"{edits.short(path)} ends inside a code block, so a table cannot be added to it")
    return edits.document(path)


def confirming(row: LedgerRow) -> Intent:
    """The same verdict again, dated today."""
    if missing := [fault.reason for fault in row.faults if fault.doubt is Doubt.MISSING]:
        raise Refusal(f"That cannot be true: {missing[0]}. Record a new verdict instead.")
    return adding_verdict(row.subject, row.verdict).titled("Confirm it with today's date").graded("verify")


def adding_verdict(subject: str, verdict: str) -> Intent:
    return Intent(
        f"Record a verdict on {shorten(subject, 40)}",
        lambda edits: add_verdict(edits, subject, verdict),
        kind="restate",
    )
