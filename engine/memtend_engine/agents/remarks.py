"""What an agent should hear about the memories that it reads and writes, and when it starts."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from memtend_engine.audit.registry import tagged
from memtend_engine.audit.run import audit
from memtend_engine.findings import Finding, Severity, Tag, about_digest
from memtend_engine.harnesses import DEFAULT_HARNESS
from memtend_engine.instructions.load import index_load, is_ours, loads
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.reading.status import Status, is_retired, status_of
from memtend_engine.store.index_entries import entries, indexed, is_limited, pointers_in, priority_of
from memtend_engine.store.successors import chain_from
from memtend_engine.text.index import Priority
from memtend_engine.text.words import counted, digest, listed, shorten

_TEXT_RULES = ("secret", "hidden-text", "damaged-text", "frontmatter-invalid")
_OVERLAP_RULES = ("conflict", "duplicate", "repeats-instructions")
_ROOM_RULES = ("index-overflow", "index-nearly-full")
_LONGEST_PROOF = 240


class Remark(NamedTuple):
    """Two remarks with one `key` are the same news."""

    key: str
    text: str


def of_finding(snapshot: Snapshot, finding: Finding) -> Remark:
    place = snapshot.project.short(finding.path) + (f":{finding.line}" if finding.line > 1 else "")
    text = _sentence(f"{place}: {finding.message}")
    if finding.rule in (*_OVERLAP_RULES, "stale-status"):
        # The other side's words, unless the message has them.
        proofs = (proof for proof in finding.proof[:2] if "“" not in proof or proof.partition("“")[2] not in text)
        text = " ".join([text, *(_sentence(shorten(proof, _LONGEST_PROOF)) for proof in proofs)])
    if finding.rule == "evidence-changed":
        text += f" It may no longer be true: “{shorten(finding.quote, _LONGEST_PROOF)}”"
    # An index goes on filling, and a pair stays a pair while either file is edited.
    is_standing = finding.rule in (*_ROOM_RULES, "duplicate", "not-indexed")
    return Remark(finding.id if is_standing else digest(finding.id, about_digest(snapshot, finding)), text)


def _sentence(text: str) -> str:
    return text if text.endswith(".”") else f"{text.rstrip('.')}."


def _findings(snapshot: Snapshot, rules: Iterable[str]) -> list[Finding]:
    """What the user has turned off, dismissed or would see only as a doubt is not put before the agent."""
    names = [name for name in rules if name not in snapshot.settings.ignore]
    found = audit(snapshot, select=names).findings if names else ()
    return [f for f in found if f.severity is not Severity.NOTE or f.rule == "repeats-instructions"]


def _only(snapshot: Snapshot, documents: Iterable[Document]) -> Snapshot:
    """For the rules whose cost grows with the store, though they are asked about a few files."""
    kept = {document.path for document in documents}
    others = snapshot.documents.keys() - kept
    chosen = {path: document for path, document in snapshot.documents.items() if path in kept}
    return replace(snapshot, documents=chosen, present=snapshot.present | others)


def retirements(snapshot: Snapshot, read: Iterable[Document]) -> Iterator[Remark]:
    short = snapshot.project.short
    for document in read:
        if document.role in KNOWLEDGE and status_of(snapshot, document) is Status.SUPERSEDED:
            current = chain_from(snapshot, document.path)[-1]
            by = "" if current == document.path else f" by {short(current)}"
            text = f"{short(document.path)} is superseded{by}, so it no longer holds."
            yield Remark(digest(text), text)


def stale_claims(snapshot: Snapshot, read: Collection[Document]) -> list[Finding]:
    """As far as the snapshot has git's evidence."""
    live = [document for document in read if status_of(snapshot, document) is Status.LIVE]
    # How much a claim matters depends on whether the index still leads to it.
    indexes = (index for store in {document.store for document in live} for index in snapshot.indexes_of(store))
    found = _findings(_only(snapshot, [*live, *indexes]), tagged(Tag.STALE)) if live else []
    return [finding for finding in found if snapshot.documents.get(finding.path) in live]


def write_findings(snapshot: Snapshot, written: Collection[Document], earlier: Mapping[str, bytes]) -> list[Finding]:
    """In a file that holds many facts, only the lines that differ from its `earlier` bytes are the writer's."""
    from memtend_engine.matching.candidates import neighbours

    paths = {document.path for document in written}
    indexes = {index.path for d in written for index in snapshot.indexes_of(d.store)}
    old_lines = {
        d.path: set(replace(d, raw=earlier.get(d.path, b"")).lines) for d in written if d.role is not Role.MEMORY
    }

    def is_written(path: str, line: int) -> bool:
        return path in paths and snapshot.documents[path].line(line) not in old_lines.get(path, ())

    of_instructions = ["instructions-overflow"] * any(document.role is Role.INSTRUCTIONS for document in written)
    found = [
        *_findings(_only(snapshot, written), _TEXT_RULES),
        *_findings(_only(snapshot, neighbours(snapshot, written)), _OVERLAP_RULES),
        *_unlisted(snapshot, written),
        *_findings(snapshot, ["index-dead-link"] if paths & indexes else ()),
    ]
    own = [
        finding
        for finding in found
        if is_written(finding.path, finding.line)
        or (finding.rule in _OVERLAP_RULES and any(is_written(*place) for place in finding.related))
    ]
    room = _findings(snapshot, [*(_ROOM_RULES if indexes else ()), *of_instructions])
    return own + [finding for finding in room if finding.path in paths | indexes]


def _unlisted(snapshot: Snapshot, written: Collection[Document]) -> list[Finding]:
    listed = indexed(snapshot)
    if all(document.role is not Role.MEMORY or document.path in listed for document in written):
        return []
    others = {d for d in snapshot.with_role(Role.MEMORY) if d.path not in listed}.difference(written)
    return _findings(_only(snapshot, (d for d in snapshot.documents.values() if d not in others)), ["not-indexed"])


def dead_entries(snapshot: Snapshot, deleted: Collection[str]) -> list[Finding]:
    """The index lines that still lead to files which have just gone."""
    names = {path.rpartition("/")[2] for path in deleted}
    found = _findings(snapshot, ["index-dead-link"]) if names else []
    return [finding for finding in found if finding.subject.rpartition("/")[2] in names]


_MOST_NAMED = 12


def opening_remarks(snapshot: Snapshot, harness: str) -> Iterator[Remark]:
    indexes = _cut_indexes(snapshot) if harness == DEFAULT_HARNESS else ()
    for text in (*_read_first(snapshot), *indexes, *_cut_instructions(snapshot, harness)):
        yield Remark(digest(text), text)


def _read_first(snapshot: Snapshot) -> Iterator[str]:
    if not any("READ FIRST" in index.text.upper() or "⭐" in index.text for index in snapshot.with_role(Role.INDEX)):
        return
    for path in entries(snapshot):
        memory = snapshot.documents.get(path)
        is_first = memory and not memory.store.agent and priority_of(snapshot, path) is Priority.READ_FIRST
        if memory and is_first and not is_retired(snapshot, memory):
            yield f"{snapshot.project.short(path)} is marked READ FIRST, and is not loaded by itself."


def _cut_indexes(snapshot: Snapshot) -> Iterator[str]:
    for index in snapshot.with_role(Role.INDEX):
        if index.store.agent or not is_limited(index) or not (cut := index_load(index, snapshot.settings).cut):
            continue
        text = f"{snapshot.project.short(index.path)} is too long to load whole, and is cut from line {cut:,} on."
        own = [pointer for pointer in pointers_in(snapshot, index) if pointer.target in snapshot.documents]
        loaded = {pointer.target for pointer in own if pointer.number < cut}
        lost = list(dict.fromkeys(p.target.rpartition("/")[2] for p in own if p.target and p.target not in loaded))
        if lost:
            text += f" That part lists {counted(len(lost), 'memory')}, which `memtend list --query WORDS` finds: "
            text += f"{listed(lost, _MOST_NAMED)}."
        yield text


def _cut_instructions(snapshot: Snapshot, harness: str) -> Iterator[str]:
    for item in loads(snapshot)[harness][0].at_start:
        if item.cut and not item.is_index and is_ours(snapshot, item.path):
            yield f"{snapshot.project.short(item.path)} is too long to load whole: {item.loss}."


def has_ledger(snapshot: Snapshot) -> bool:
    from memtend_engine.reading.status_table import ledger_hosts, tables

    return any(tables(host) for host in ledger_hosts(snapshot))


def distrusted_rows(snapshot: Snapshot) -> Iterator[Remark]:
    """`snapshot` has git's evidence."""
    from memtend_engine.features.ledger.rows import ledger_rows

    for row in ledger_rows(snapshot):
        if not row.trusted and row.faults:
            place = f"{snapshot.project.short(row.path)}:{row.line}"
            text = f"the status row “{row.subject}” cannot be trusted: {'; '.join(row.reasons)}."
            yield Remark(digest(row.path, text), f"{place}: {text}")
