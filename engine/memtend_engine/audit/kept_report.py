"""The last audit, kept under a digest of its whole input.

Rules are pure functions of the snapshot and the day, so an equal digest means an equal report.
"""

from collections.abc import Collection, Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from hashlib import blake2b
from typing import Any

from memtend_engine.audit.report import Report
from memtend_engine.audit.run import audit
from memtend_engine.disk.cache import document_digest, load_cached, own_code, save_cached
from memtend_engine.disk.state.files import project_cache
from memtend_engine.errors import Refusal
from memtend_engine.findings import Finding, Place, Severity
from memtend_engine.model import Snapshot
from memtend_engine.plans import Intent
from memtend_engine.text.words import digest

# These differ from one login or command to the next, and no rule reads them.
_PASSING_VARIABLES = ("_", "OLDPWD", "SHLVL", "SSH_", "TMUX", "TERM", "XDG_SESSION")
_SCALARS = (str, int, float, date, range, type, type(None))
_FLAT = frozenset((str, int, bool, float, type(None)))


class KeptReport:
    """`options` are the audit's own. They pick one of 16 rows, so the cache stays small."""

    def __init__(self, snapshot: Snapshot, options: object) -> None:
        self._snapshot = snapshot
        self._folder = project_cache(snapshot.project)
        self._name = f"audit-{digest(repr(options), size=1)[0]}"
        try:
            self._key = _fingerprint(snapshot, options)
        except TypeError:
            self._key = ""

    def load(self) -> Report | None:
        if not self._key or not (kept := load_cached(self._folder, self._name, self._key)):
            return None
        shown, dismissed, hidden = kept
        return Report(
            self._snapshot,
            tuple(map(_finding, shown)),
            tuple(map(_finding, dismissed)),
            hidden,
            self._snapshot.complete,
        )

    def save(self, report: Report) -> None:
        if self._key:
            kept = [[*map(_stored, report.findings)], [*map(_stored, report.dismissed)], report.hidden_conventions]
            save_cached(self._folder, self._name, self._key, kept)


def _stored(finding: Finding) -> Finding:
    """As plain data. What only a dismissal needs is left out."""
    fixes: Any = [(fix.title, fix.safe, fix.kind, fix.recommended) for fix in finding.fixes]
    return finding._replace(fixes=fixes, about=None, formerly=(), kin=())


def _finding(stored: list[Any]) -> Finding:
    plain: Any = Finding(*stored)
    fixes = (Intent(t, _only_a_name, safe, kind=kind, recommended=best) for t, safe, kind, best in plain.fixes)
    return Finding(*stored)._replace(
        fixes=tuple(fixes),
        related=tuple(Place(*place) for place in plain.related),
        severity=Severity(plain.severity),
        proof=tuple(plain.proof),
        formerly=(),
        kin=(),
    )


def _only_a_name(_: object) -> None:
    raise Refusal("A kept report only names its fixes; run a fresh audit to apply one")


def _fingerprint(snapshot: Snapshot, options: object) -> str:
    """Raises TypeError if some evidence is not plain data."""
    hashed = blake2b(b"".join(map(document_digest, snapshot.documents.values())))
    others = {
        field.name: getattr(snapshot, field.name)
        for field in fields(snapshot)
        if field.name not in ("documents", "now")
    }
    snoozed = [key for key, d in snapshot.dismissals.by_id.items() if d.until and d.until > snapshot.now]
    environment = {k: v for k, v in snapshot.project.environment.items() if not k.startswith(_PASSING_VARIABLES)}
    others["project"] = {**vars(snapshot.project), "environment": environment}
    hashed.update(_canonical([others, snoozed, snapshot.today, options, own_code()]).encode())
    return hashed.hexdigest()


def _canonical(value: Any) -> str:
    """Like `repr`, but the same in every process, where sets iterate in different orders."""
    if isinstance(value, _SCALARS):
        return repr(value)
    if isinstance(value, bytes):
        return blake2b(value, digest_size=20).hexdigest()
    if isinstance(value, (tuple, list)):
        if _FLAT.issuperset(map(type, value)):
            return repr(tuple(value))
        return f"[{','.join(map(_canonical, value))}]"
    if isinstance(value, (set, frozenset)):
        return f"{{{','.join(sorted(map(_canonical, value)))}}}"
    if isinstance(value, Mapping):
        return f"{{{','.join(sorted(map(_canonical, value.items())))}}}"
    if is_dataclass(value):
        return _canonical([getattr(value, field.name) for field in fields(value)])
    raise TypeError(f"{type(value)} is not plain data")


def audit_to_print(
    snapshot: Snapshot, *, strict: bool | None = None, select: Collection[str] = (), count_hidden: bool = False
) -> Report:
    """As `audit`, but its findings may only be shown: to fix or dismiss one, use `audit`."""
    kept = KeptReport(snapshot, (strict, tuple(select), count_hidden))
    if (report := kept.load()) is None:
        report = audit(snapshot, strict=strict, select=select, count_hidden=count_hidden)
        kept.save(report)
    return report
