"""What to call a file among a project's stores, and whether any of them holds memory."""

from memtend_engine.model import Snapshot, StoreKind, is_within, relative


def short_name(snapshot: Snapshot, path: str) -> str:
    """From its store, after a folder that tells it from any namesake in another store."""
    document = snapshot.documents.get(path) or snapshot.new_document(path, b"")
    store = document.store
    if store.kind is StoreKind.INSTRUCTIONS or store not in snapshot.stores or not is_within(path, store.path):
        return snapshot.project.short(path)
    inside = relative(path, store.path)
    rivals = [other for other in snapshot.stores if other != store and f"{other.path}/{inside}" in snapshot.documents]
    folders = snapshot.project.short(store.path).split("/")
    others = [snapshot.project.short(other.path).split("/") for other in rivals]
    # Of the store's own folders, the innermost that no rival has. A store that has none is the plain one.
    own = [name for name in folders if rivals and not any(name in other for other in others)]
    if not own:
        return inside if all(len(folders) < len(other) for other in others) else snapshot.project.short(path)
    return f"{own[-1]}/{inside}" if own[-1] == folders[-1] else f"{own[-1]}/…/{inside}"


def has_memory(snapshot: Snapshot) -> bool:
    return any(store.kind is not StoreKind.INSTRUCTIONS for store in snapshot.stores)
