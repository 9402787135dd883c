"""Merging one store of facts into another."""

from memtend_engine.errors import Refusal
from memtend_engine.model import Store, StoreKind
from memtend_engine.model.evidence import StoreOwners
from memtend_engine.plans import Edits
from memtend_engine.store.joining import join_stores
from memtend_engine.text.words import counted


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
    edits.open(target.path)
    if owners and owners.living:
        edits.note(f"{owners.living[0]} still exists, and will be left without these memories.")
    gained = join_stores(edits, source, target)
    edits.note(f"{snapshot.project.name} gains {counted(gained, 'memory')}.")
