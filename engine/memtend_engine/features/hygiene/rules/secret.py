from collections.abc import Iterator
from functools import partial

from memtend_engine.model import EVERY_ROLE, Document, Edits, Finding, Intent, Rule, Severity, each_document
from memtend_engine.text.secrets import find_secrets, mask


def redact(edits: Edits, path: str, value: str) -> None:
    edits.write(path, edits.text(path).replace(value, "REDACTED"), keep_age=True)
    edits.note("Revoke it too. It stays in git's history, and in ours until `memtend purge`.")


def check(document: Document) -> Iterator[Finding]:
    text = document.text
    line, at = 1, 0
    for kind, start, end in find_secrets(text):
        line, at = line + text.count("\n", at, start), start
        value = text[start:end].rstrip()
        fix = Intent(f"Replace the {kind} with REDACTED", partial(redact, path=document.path, value=value))
        yield Finding(document.path, line, mask(value[:24]), f"{kind} in plain text", (fix,))


RULE = Rule(
    "secret",
    Severity.ERROR,
    harm=100,
    summary="A key, token or password is written down",
    why="Whatever is in memory is sent to the model, and to anyone who can read the repository.",
    check=each_document(EVERY_ROLE, check),
    reads_archives=True,
)
