import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.hygiene.damage import earlier_text, is_emptied
from memtend_engine.findings import Finding, Former, Rule, Severity
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.memory_edits import deletion
from memtend_engine.text.encoding import readings
from memtend_engine.text.secrets import find_secrets, mask_secrets


class _Conversion(NamedTuple):
    """It is certain only where a byte order mark names the encoding."""

    title: str
    text: str
    kind: str = "reencode"
    is_certain: bool = False


def check(snapshot: Snapshot) -> Iterator[Finding]:
    for document in snapshot.documents.values():
        # damaged-text offers to restore a file that a crash filled with zeros.
        if document.problem and not (is_emptied(document) and earlier_text(snapshot, document)):
            message = f"cannot be read: {document.problem}"
            finding = Finding(document.path, 1, document.file_name, message, about=document.problem)
            yield finding if document.read_error else _with_a_way_out(finding, document)


def _with_a_way_out(finding: Finding, document: Document) -> Finding:
    path, raw = document.path, document.raw
    fixes = [
        Intent(title, partial(_convert, path=path, raw=raw, text=text), kind=kind, recommended=is_certain)
        for title, text, kind, is_certain in _conversions(document)
        if _masks_every_secret(text, raw)
    ]
    if b"\0" in raw and not _conversions(document):
        fixes = [deletion(path).graded("delete")]
    formerly = [Former("not-loaded", path, "encoding", name) for name in ("CP1252", "UTF-16-LE", "UTF-16-BE")]
    if b"\0" in raw:
        formerly.append(Former("unreadable", path, document.file_name, "it holds binary data, not UTF-8 text"))
    proof = ["Agents read files as UTF-8, whatever they were saved as."]
    if not any(fix.recommended for fix in fixes):
        proof.append("Its encoding is not certain. Read a fix's preview first, or save it as UTF-8 in your editor.")
    return finding._replace(fixes=tuple(fixes), proof=tuple(proof), formerly=tuple(formerly))


@remembered
def _conversions(document: Document) -> list[_Conversion]:
    from charset_normalizer import from_bytes

    found, guess = [], from_bytes(document.raw).best()
    is_utf8 = guess is not None and guess.encoding in ("ascii", "utf_8")
    if is_utf8 or (b"\0" not in document.raw and not (guess and guess.bom)):
        title = "Remove the zero bytes" if is_utf8 else "Read the stray bytes as Windows-1252"
        found.append(_Conversion(title, _with_strays_mended(document.raw)))
    if guess and not is_utf8 and "\0" not in (text := str(guess)) and all(text != other.text for other in found):
        name = guess.encoding.upper().replace("_", "-")
        found.append(_Conversion(f"Convert it from {name} to UTF-8", text, "encoding", guess.bom))
    return [conversion for conversion in found if conversion.text.strip()]


def _with_strays_mended(raw: bytes) -> str:
    """What is valid UTF-8 stays, as when a Windows tool has added one line to the file."""
    text = raw.replace(b"\0", b"").decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]+", lambda m: m[0].encode(errors="surrogateescape").decode("cp1252", "replace"), text)


def _masks_every_secret(text: str, raw: bytes) -> bool:
    """A wrong guess can garble a secret or its label, and the preview would then show it."""
    words = {
        word for read in readings(raw).values() for s in find_secrets(read) for word in read[s.start : s.end].split()
    }
    masked = mask_secrets(text.replace("\r\n", "\n"))
    return all(masked.count(word) < text.count(word) for word in words)


def _convert(edits: Edits, path: str, raw: bytes, text: str) -> None:
    document = edits.find(path)
    if not document or document.raw != raw:
        raise Refusal(f"{edits.short(path)} has changed since it was checked")
    edits.write_bytes(path, text.encode(), keep_age=True)


RULE = Rule(
    "unreadable",
    Severity.ERROR,
    harm=60,
    summary="A file cannot be read, is not UTF-8 text, or is past a limit",
    why="The agent gets nothing useful from this file, and no other rule can check it.",
    check=check,
    reads_archives=True,
)
