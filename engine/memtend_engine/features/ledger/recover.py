"""What follows when the ledger has drifted: its findings, and the baseline that corrects it without rewriting it."""

import re
import zlib
from collections.abc import Iterator
from enum import StrEnum

from memtend_engine.errors import Refusal
from memtend_engine.features.ledger.rows import Doubt, LedgerRow, RowFault, ledger_rows
from memtend_engine.findings import Check, Finding
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.citations import cited_things
from memtend_engine.reading.status import BASELINE_MARKER, is_baseline
from memtend_engine.store.customs import main_store, shared_store
from memtend_engine.store.index_edits import has_entry, set_priority, sink
from memtend_engine.store.index_entries import entries, priority_of
from memtend_engine.store.memory_edits import create_memory, delete_memory, saving
from memtend_engine.text.index import Priority
from memtend_engine.text.lines import append_block, join_like
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.mentions import as_whole_name, is_writable
from memtend_engine.text.words import listed, shorten

_VERSION = "v1"
_CLOSING = "<!-- /memtend:baseline"
_DESCRIPTION = "Which status rows to distrust, and what to trust instead"


def distrusted(snapshot: Snapshot) -> list[LedgerRow]:
    return [row for row in ledger_rows(snapshot) if row.faults]


def _findings(snapshot: Snapshot) -> list[str]:
    short = snapshot.project.short
    lines = [f"The status ledger has drifted from the repository (checked {snapshot.today}).", "", "**Distrust:**"]
    for row in distrusted(snapshot):
        said = f'{short(row.path)}, {row.date or "undated"}, "{shorten(row.verdict, 100)}"'
        lines.append(as_inert_text(f"- {row.subject} ({said}): {'; '.join(row.reasons)}."))
    lines += ["", "**Trust:**", f"- The files as they are{', and git history' * snapshot.project.in_git}."]
    if sound := [as_inert_text(row.subject) for row in ledger_rows(snapshot) if row.trusted]:
        lines.append(f"- The rows for {listed(sound, 30)}.")
    active = (snapshot.find(path) for path in entries(snapshot) if priority_of(snapshot, path) is Priority.FRONTIER)
    if names := [d.file_name for d in active if d and all(c.state != "gone" for c in cited_things(snapshot, d))]:
        lines.append(as_inert_text(f"- For the work in hand, {listed(names, 5)}."))
    return [
        *lines,
        "",
        "**Why:** a row goes on asserting its verdict after the evidence for it has gone.",
        "",
        "**How to apply:** check a distrusted row against the repository before building on it.",
    ]


def _digest(line: str) -> str:
    return f"{zlib.crc32(line.strip().encode(errors='replace')) & 0xFFFFFF:06x}"


def _block(lines: list[str]) -> list[str]:
    """The closing comment lists a digest of each line that we wrote, so that any other is known as the user's."""
    digests = " ".join(_digest(line) for line in lines if line)
    return [
        f"{BASELINE_MARKER}{_VERSION}: `memtend recover` refreshes this part -->",
        *lines,
        f"{_CLOSING} {digests} -->",
    ]


def _replaced(baseline: Document, block: list[str]) -> str:
    """With `block` in place of ours. Lines that the user wrote or changed inside it move below."""
    lines = baseline.lines
    first = next(n for n, line in enumerate(lines) if line.startswith(BASELINE_MARKER))
    last = next((n for n in range(first, len(lines)) if lines[n].startswith(_CLOSING)), None)
    if not re.match(rf"{_VERSION}\b", lines[first].removeprefix(BASELINE_MARKER)):
        raise Refusal(f"{baseline.file_name} was written by a newer memtend; upgrade to refresh it")
    if last is None:
        raise Refusal(f"{baseline.file_name} has lost its closing `{_CLOSING} -->` line; put it back")
    ours = set(lines[last].split())
    own = "\n".join(line for line in lines[first + 1 : last] if _digest(line) not in ours).strip("\n")
    kept = ["", *own.split("\n")] if own.strip() else []
    if after := lines[last].partition("-->")[2].strip():
        kept += ["", after]
    return join_like(baseline.text, [*lines[:first], *block, *kept, *lines[last + 1 :]])


def recover(edits: Edits) -> None:
    snapshot = edits.snapshot
    baseline = find_baseline(snapshot)
    if not ledger_rows(snapshot) and not baseline:
        raise Refusal("There is no STATUS table in CLAUDE.md or AGENTS.md to recover from")
    if not distrusted(snapshot):
        way_out = f" `memtend recover --retire` retires {baseline.file_name}." if baseline else ""
        edits.note(f"No row of the ledger is at fault.{way_out}")
        return
    block = _block(_findings(snapshot))
    if baseline:
        path = baseline.path
        edits.write(path, _replaced(baseline, block))
    elif pinned := _pinned(snapshot):
        path = pinned.path
        edits.write(path, append_block(pinned.text, "\n".join(block)))
    else:
        store = main_store(snapshot)
        if store is None:
            store = shared_store(snapshot)
            edits.note(f"This starts a store in {store.label}. Point the agent's instructions at its MEMORY.md.")
        body, first = "\n".join(block), Priority.READ_FIRST
        create_memory(edits, store, "Recovery baseline", body, "project", description=_DESCRIPTION, priority=first)
        return
    if priority_of(snapshot, path) is not Priority.READ_FIRST:
        set_priority(edits, path, Priority.READ_FIRST)


def _pinned(snapshot: Snapshot) -> Document | None:
    """Only one memory can be read first, so one that the user pinned takes the baseline in."""
    store = main_store(snapshot)
    own = (d for d in snapshot.with_role(Role.MEMORY) if d.store == store)
    return next((d for d in own if priority_of(snapshot, d.path) is Priority.READ_FIRST), None)


def retire(edits: Edits) -> None:
    baseline = find_baseline(edits.snapshot)
    if baseline is None:
        raise Refusal("There is no recovery baseline to retire")
    if rows := distrusted(edits.snapshot):
        raise Refusal(f"The baseline is still needed, for {listed([row.subject for row in rows])}")
    rest = _replaced(baseline, [])
    if not rest[baseline.header.end :].strip():
        delete_memory(edits, baseline.path)
        return
    edits.write(baseline.path, rest.rstrip("\n") + "\n")
    edits.note(f"{baseline.file_name} stays, with what you wrote in it.")
    if baseline.description == _DESCRIPTION and has_entry(edits, baseline.path):
        sink(edits, baseline.path)


def recovery(snapshot: Snapshot) -> Intent:
    return Intent(
        f"{'Refresh' if find_baseline(snapshot) else 'Write'} the READ FIRST baseline", recover, kind="recover"
    )


def proposal(snapshot: Snapshot) -> Document | None:
    """The baseline as recovery would leave it; None if the ledger needs none."""
    if not distrusted(snapshot):
        return None
    edits = Edits(snapshot)
    recover(edits)
    return find_baseline(edits.result())


def is_current(saved: Document, proposed: Document) -> bool:
    """Whether a refresh would find nothing new. The first digest is of the line with the date."""
    before, after = (next(line for line in d.lines if line.startswith(_CLOSING)).split()[3:] for d in (saved, proposed))
    return before == after


class Standing(StrEnum):
    NEEDLESS = "not needed"
    MISSING = "not written yet"
    OUTDATED = "out of date"
    CURRENT = "up to date"
    OUTLIVED = "no longer needed"


def baseline_standing(snapshot: Snapshot) -> tuple[Standing, Document | None]:
    """With the baseline to show: the saved one, or the one that recovery would write in its place."""
    saved, proposed = find_baseline(snapshot), proposal(snapshot)
    if proposed is None:
        return Standing.OUTLIVED if saved else Standing.NEEDLESS, saved
    if saved and is_current(saved, proposed):
        return Standing.CURRENT, saved
    return Standing.OUTDATED if saved else Standing.MISSING, proposed


def edited_recovery(snapshot: Snapshot, proposed: Document, text: str) -> Intent:
    """Recovery, with the user's version of what `proposal` gave."""

    def edit(edits: Edits) -> None:
        recover(edits)
        saving(proposed.path, proposed.unmasked, text, merge=True).edit(edits)

    return Intent(recovery(snapshot).title, edit)


def retirement() -> Intent:
    return Intent("Retire the READ FIRST baseline", retire)


def find_baseline(snapshot: Snapshot) -> Document | None:
    return next(filter(is_baseline, snapshot.with_role(Role.MEMORY)), None)


def rows_with(doubt: Doubt, cause: str | None = None) -> Check:
    def check(snapshot: Snapshot) -> Iterator[Finding]:
        for row in ledger_rows(snapshot):
            for fault in (fault for fault in row.faults if fault.doubt is doubt):
                yield Finding(
                    row.path,
                    row.line,
                    fault.subject,
                    f"{row.subject}: {fault.reason}",
                    tuple(_fixes(snapshot, row, fault)),
                    cause=cause,
                    view="ledger",
                    proof=(f"The row says “{shorten(row.verdict, 100)}”, but {fault.reason}.",),
                )

    return check


def _fixes(snapshot: Snapshot, row: LedgerRow, fault: RowFault) -> Iterator[Intent]:
    """None is recommended: each either vouches for a verdict today or adds a correction beside it."""
    from memtend_engine.features.ledger.rows import adding_verdict, confirming

    if fault.moved_to and is_writable(fault.moved_to):
        verdict = as_whole_name(fault.subject).sub(fault.moved_to, row.verdict)
        if verdict != row.verdict:
            yield adding_verdict(row.subject, verdict).titled(f"Restate it today with {fault.moved_to}")
    if fault.doubt in (Doubt.MISSING, Doubt.UNCOMMITTED):
        yield recovery(snapshot)
    elif fault.doubt is Doubt.UNDATED and all(other.doubt is not Doubt.MISSING for other in row.faults):
        yield confirming(row)
