"""Actions on a memory's links that work from any view."""

from memtend_engine import Refusal
from memtend_engine.features.links import LinkSuggestion, linking, related_to, renaming, require_renameable
from memtend_engine.model import Document, Role
from memtend_engine.store import superseding
from memtend_tui.jobs import in_thread
from memtend_tui.session.session import Session


async def do_link(shell: Session) -> None:
    """Add a link from the selected memory, choosing among related ones."""
    source = shell.document
    if target := await choose_related(shell, f"Link {source.stem} to", source, unlinked=True):
        await shell.review(linking(source.path, target))


async def do_rename(shell: Session) -> None:
    """Rename the selected memory, with every link to it."""
    document = shell.document
    require_renameable(shell.snapshot, document)
    title, name = f"Rename {document.file_name}", document.stem
    while typed := await shell.ask_text(title, name):
        intent = renaming(document.path, typed)
        try:
            intent.plan(shell.snapshot)
        except Refusal as refusal:
            # Ask again with what was typed, so that one bad character does not cost the whole name.
            title, name = str(refusal), typed
        else:
            await shell.review(intent)
            return


async def do_supersede(shell: Session) -> None:
    """Mark the selected memory as replaced by another."""
    old = shell.document
    if new := await choose_related(shell, f"{old.stem} is superseded by", old):
        await shell.review(superseding(old.path, new))


async def choose_related(shell: Session, title: str, source: Document, *, unlinked: bool = False) -> str | None:
    if source.role is Role.INDEX:
        raise Refusal("That is the index itself. Select a memory first.")
    suggestions = await in_thread(related_to, shell.snapshot, source, unlinked=unlinked)
    if not suggestions:
        raise Refusal("There is no other memory to choose")
    return await shell.choose(title, [(_label(source, item), item.document.path) for item in suggestions])


def _label(source: Document, item: LinkSuggestion) -> str:
    document = item.document
    where = "" if document.store == source.store else f"in {document.store.label}"
    return f"{document.stem}\t{' · '.join(filter(None, (item.reason, where, document.description)))}"
