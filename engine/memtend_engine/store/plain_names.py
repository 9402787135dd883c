"""Where a file is named in plain text or backticks, which no link ties to it."""

from memtend_engine.memo import kept, remembered
from memtend_engine.model import Document, Role, Snapshot, joined
from memtend_engine.plans import Edits
from memtend_engine.text.links import MENTION
from memtend_engine.text.words import listed


@kept
def files_named(document: Document) -> frozenset[str]:
    words = document.text.split() if ".md" in document.text else ()
    found = MENTION.findall(" ".join([word for word in words if ".md" in word]))
    return frozenset(mention.rpartition("/")[2] for mention in found)


@remembered
def files_naming(snapshot: Snapshot) -> dict[str, list[Document]]:
    """For each file name, the documents whose text has it."""
    found: dict[str, list[Document]] = {}
    for document in snapshot.documents.values():
        for name in files_named(document):
            found.setdefault(name, []).append(document)
    return found


def note_mentions(edits: Edits, old: Document, new: Document) -> None:
    now = (edits.find(d.path) for d in files_naming(edits.snapshot).get(old.file_name, ()) if d.path != old.path)
    names = [d.label for d in now if d and d.role is not Role.INDEX and _still_names(edits, d, old, new)]
    if names:
        edits.note(f"{old.file_name} is still named, outside any link, in {listed(names, 6)}.")


def _still_names(edits: Edits, source: Document, old: Document, new: Document) -> bool:
    """A path that leads to a namesake is not about the old file, and a bare name survives a change of folder."""
    written = {mention for mention in MENTION.findall(source.text) if mention.rpartition("/")[2] == old.file_name}
    bases = (source.folder, source.store.path, edits.snapshot.project.root)
    return any(
        not any(edits.exists(p) for base in bases if (p := joined(base, name)) != old.path)
        for name in written - {new.file_name}
    )
