"""Merging one store of facts into another."""

from memtend_engine.errors import Refusal
from memtend_engine.model import Store, StoreKind, is_within, relative
from memtend_engine.model.evidence import StoreOwners
from memtend_engine.plans import Edits
from memtend_engine.store.joining import join_stores
from memtend_engine.text.words import counted, listed


def rehome(edits: Edits, source_path: str, target: Store) -> None:
    snapshot = edits.snapshot
    source = next((store for store in snapshot.stores if store.path == source_path), None)
    known = snapshot.evidence(StoreOwners)
    owners = known.by_store.get(source_path) if known else None
    if source is None:
        raise Refusal(f"{edits.short(source_path)} holds no memories")
    if source.read_only or not (owners or source.kind is StoreKind.FACTS):
        raise Refusal(f"{edits.short(source_path)} is not a store of memories")
    if source.path == target.path:
        raise Refusal(f"{edits.short(source_path)} is already the store of {snapshot.project.name}")
    _require_no_links_into(edits, source)
    edits.open(target.path)
    if owners and owners.living:
        edits.note(f"{owners.living[0]} still exists, and will be left without these memories.")
    gained = join_stores(edits, source, target)
    if left := sorted(relative(path, source.path) for path in snapshot.present if is_within(path, source.path)):
        edits.note(f"Only Markdown moves, so links to {listed(left, 6)} break until you copy what they name.")
    edits.note(f"{snapshot.project.name} gains {counted(gained, 'memory')}.")


def _require_no_links_into(edits: Edits, source: Store) -> None:
    """A symlink reads like a copy, but would lead nowhere once its file has moved."""
    for name, path in edits.snapshot.aliases.items():
        document = edits.find(path)
        if document and document.store == source and name != document.real and not is_within(name, source.path):
            raise Refusal(
                f"{edits.short(name)} is a symlink to {edits.short(path)}, and would break if that moved. "
                "Remove the link, then rehome the store"
            )
