"""A memory that is wrong in many places is one finding, since its owner decides about the file as a whole."""

from collections.abc import Iterable, Iterator

from memtend_engine.findings import Finding, Place, Severity, is_dismissed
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
        if document.role is Role.MEMORY and len(hard) >= _FEWEST_NAMES:
            yield _whole(snapshot, document, things, sorted(shown, key=lambda f: f.line))
            found = [f for f in found if is_dismissed(snapshot, f)]
        yield from found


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
