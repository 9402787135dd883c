"""One finding for one decision: for a name that a file repeats, and for a memory that is wrong in many places."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding, Former, Place, Severity, is_dismissed
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.memory_edits import putting_away

_FEWEST_NAMES = 4
_MOST_SHOWN = 12


def by_file(snapshot: Snapshot, rule: str, things: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Names with a recommended fix do not count, since one key mends them all. What was dismissed stays apart."""
    files: dict[str, list[Finding]] = {}
    for finding in findings:
        files.setdefault(finding.path, []).append(finding._replace(rule=rule))
    for path, found in files.items():
        document, shown = snapshot.documents[path], [f for f in found if not is_dismissed(snapshot, f)]
        warned = (f for f in shown if f.severity is not Severity.NOTE)
        hard = {f.subject for f in warned if not any(fix.recommended for fix in f.fixes)}
        # What was dismissed as one finding stays so when some of its parts have become notes.
        names = (" ".join(sorted({f.subject for f in parts})) for parts in (shown, found))
        whole = tuple(Former(rule, path, document.file_name, about) for about in names)
        if document.role is Role.MEMORY and len(hard) >= _FEWEST_NAMES:
            yield _whole(snapshot, document, things, sorted(shown, key=lambda f: f.line))._replace(formerly=whole)
            found = [f for f in found if is_dismissed(snapshot, f)]
        yield from (f._replace(formerly=f.formerly + whole) for f in by_name(snapshot, rule, found))


def by_name(snapshot: Snapshot, rule: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """The first warning stands for its repeats. Notes, dismissals and what a recommended fix mends stay apart."""
    repeats: dict[object, list[Finding]] = {}
    lines: dict[tuple[str, str], dict[int, str]] = {}
    for n, finding in enumerate(f._replace(rule=rule) for f in findings):
        said = lines.setdefault((finding.path, finding.message), {})
        said[finding.line] = snapshot.documents[finding.path].line(finding.line).strip()
        is_decided = any(fix.recommended for fix in finding.fixes)
        is_apart = finding.severity is Severity.NOTE or is_decided or is_dismissed(snapshot, finding)
        repeats.setdefault(n if is_apart else (finding.path, finding.message), []).append(finding)
    for first in (_repeated(snapshot, found) if found[1:] else found[0] for found in repeats.values()):
        about = "\n".join(line for _, line in sorted(lines[first.path, first.message].items()))
        yield first._replace(formerly=(*first.formerly, Former(rule, first.path, first.subject, about)))


def _repeated(snapshot: Snapshot, found: list[Finding]) -> Finding:
    first, lines = found[0], sorted({f.line for f in found})
    fixes = {fix.kind: fix for f in found for fix in f.fixes}
    removals = [*{(f.line, f.quote): fix for f in found for fix in f.fixes if fix.kind == "remove-line"}.values()]

    def edit(edits: Edits) -> None:
        removals[0].edit(edits)
        for removal in removals[1:]:
            with suppress(Refusal):  # it has become the last thing under its lead-in, and is still reported
                removal.edit(edits)

    if removals[1:]:
        fixes["remove-line"] = Intent(f"Remove what it says of {first.subject}", edit, kind="remove-line")
    return first._replace(
        fixes=tuple(fixes.values()),
        related=tuple(Place(first.path, line) for line in lines if line != first.line),
        about="\n".join(snapshot.documents[first.path].line(line).strip() for line in lines),
    )


def _whole(snapshot: Snapshot, memory: Document, things: str, found: list[Finding]) -> Finding:
    firsts = sorted({f.subject: f for f in reversed(found)}.values(), key=lambda f: f.line)
    proof = [f"Line {f.line}: {f.message}." for f in firsts[:_MOST_SHOWN]]
    if rest := firsts[_MOST_SHOWN:]:
        proof.append(f"The others are {', '.join(f.subject for f in rest)}.")
    fixes = sorted(putting_away(snapshot, memory), key=lambda fix: fix.kind != "archive")
    if rewrites := [fix for f in firsts for fix in f.fixes if fix.kind.startswith("update-")]:

        def edit(edits: Edits) -> None:
            for fix in rewrites:
                fix.edit(edits)

        fixes.insert(1, Intent("Write the new names that git shows", edit, kind=rewrites[0].kind))
    return Finding(
        memory.path,
        found[0].line,
        memory.file_name,
        f"It names {len(firsts)} {things} that are gone; archive it, or go through it",
        tuple(fixes),
        tuple(dict.fromkeys(Place(f.path, f.line) for f in found if f.line != found[0].line)),
        about=" ".join(sorted(f.subject for f in firsts)),
        quote=found[0].quote,
        proof=tuple(proof),
    )
