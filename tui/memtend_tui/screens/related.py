"""Choosing another memory, the most closely related first."""

import asyncio

from memtend_engine.errors import Refusal
from memtend_engine.features.links.suggestions import LinkSuggestion, related_to
from memtend_engine.model.document import Document, Role
from memtend_tui.app import Shell


async def choose_related(shell: Shell, title: str, source: Document, *, unlinked: bool = False) -> str | None:
    if source.role is Role.INDEX:
        raise Refusal("That is the index itself. Select a memory first.")
    suggestions = await asyncio.to_thread(related_to, shell.snapshot, source, unlinked=unlinked)
    if not suggestions:
        raise Refusal("There is no other memory to choose")
    return await shell.choose(title, [(_label(source, item), item.document.path) for item in suggestions])


def _label(source: Document, item: LinkSuggestion) -> str:
    document = item.document
    where = "" if document.store == source.store else f"in {document.store.label}"
    return f"{document.stem}\t{' · '.join(filter(None, (item.reason, where, document.description)))}"
