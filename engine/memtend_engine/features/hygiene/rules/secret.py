import re
from collections.abc import Iterator, Mapping
from functools import partial

from memtend_engine.findings import Finding, Need, Rule, Severity
from memtend_engine.model import Document, Snapshot
from memtend_engine.model.evidence import PasswordsInTests
from memtend_engine.plans import Edits, Intent
from memtend_engine.text.lines import splice
from memtend_engine.text.passwords import LABELLED
from memtend_engine.text.secrets import MASK, is_unmistakable, mask
from memtend_engine.text.words import shorten

_LONGEST_LEAD = 120


def redact(edits: Edits, path: str, value: str) -> None:
    """Where it stands as a secret. A value that no word or name could be also goes where it is repeated."""
    document = edits.document(path)
    text = document.unmasked
    starts = {secret.start for secret in document.secrets if text[secret.start : secret.end].rstrip() == value}
    if is_unmistakable(value):
        starts.update(match.start() for match in re.finditer(rf"(?<![\w/.-]){re.escape(value)}(?![\w/-]|\.\w)", text))
    edits.write(path, splice(text, [(start, start + len(value), "REDACTED") for start in starts]), keep_age=True)
    edits.note("Revoke it too. It stays in git's history, and in ours until `memtend purge`.")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    in_tests = snapshot.evidence(PasswordsInTests)
    for document in snapshot.documents.values():
        yield from _findings(document, in_tests.holders if in_tests else {})


def _findings(document: Document, holders: Mapping[str, str]) -> Iterator[Finding]:
    text = document.unmasked
    line, at = 1, 0
    for kind, start, end in document.secrets:
        line, at = line + text.count("\n", at, start), start
        value = text[start:end].rstrip()
        cut = max(start - text.rfind("\n", 0, start) - 1 - _LONGEST_LEAD, 0)
        edit = partial(redact, path=document.path, value=value)
        doubt = _doubt(document, kind, value, line, holders.get(value))
        yield Finding(
            document.path,
            line,
            mask(value[:24]).replace(MASK, "*"),  # ids are made from this, so it keeps its released form
            f"has {'an' if kind[0] in 'aA' else 'a'} {kind} in plain text",
            (Intent(f"Replace the {kind} with REDACTED", edit, kind="redact", recommended=not doubt),),
            severity=Severity.NOTE if doubt else Severity.ERROR,
            quote="…" * bool(cut) + shorten(document.line(line)[cut:], 2 * _LONGEST_LEAD),
            proof=(doubt,) if doubt else (),
        )


def _doubt(document: Document, kind: str, value: str, line: int, holder: str | None) -> str:
    """Why it may be no secret. It is masked all the same."""
    if holder:
        return f"The tracked test file {holder} has it too, so redacting it here hides nothing."
    login = f"{document.line(line - 1)} {document.line(line)}"
    is_sample = re.search(r"\w@example\.com\b", login) or re.fullmatch(r"base64(?:-[a-z]+)+", value)
    return "It looks like a made-up sample." if kind in LABELLED and is_sample else ""


RULE = Rule(
    "secret",
    Severity.ERROR,
    harm=100,
    summary="A key, token or password is written down",
    why="Whatever is in memory is sent to the model, and to anyone who can read the repository.",
    check=check,
    reads_archives=True,
    needs=(Need.PASSWORDS_IN_TESTS,),
)
