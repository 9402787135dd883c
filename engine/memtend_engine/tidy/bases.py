"""Whether the text that a proposal replaces is still what the agent saw, so that accepting it reverts no later work."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.model import Document
from memtend_engine.store.age import LINK_TARGET, essence
from memtend_engine.text.lines import splice
from memtend_engine.text.links import find_links
from memtend_engine.text.words import digest
from memtend_engine.tidy.format import Base, Fields

_MAY_LINK = ("new", "body", "hook")


class Replaced(NamedTuple):
    document: Document
    start: int
    end: int


def base_of(replaced: Sequence[Replaced]) -> Base:
    texts, targets = [], []
    for document, start, end in replaced:
        links = [link for link in document.links if start <= link.target_start and link.target_end <= end]
        blanks = [(link.target_start - start, link.target_end - start, "") for link in links]
        texts.append(splice(document.text[start:end], blanks).strip("\n"))
        targets += [link.target for link in links]
    return Base(digest(*texts), tuple(targets))


def brought_up_to_date(edit: Fields, base: Base, replaced: Sequence[Replaced], proposed_at: float) -> Fields:
    """A link that has been led elsewhere since, by a person or by another proposal, leads there in the new text too."""
    edited = Refusal(f"{edit.get('path')} has been edited since this was proposed")
    if base.targets is None:
        if not _holds_in_version_1(edit, base, replaced, proposed_at):
            raise edited
        return edit
    now = base_of(replaced)
    if now.digest != base.digest or len(now.targets or ()) != len(base.targets):
        raise edited
    pairs = set(zip(base.targets, now.targets or (), strict=True))
    moved = {old: new for old, new in pairs if old != new}
    written = {link.target for name in _MAY_LINK for link in find_links(edit.get(name, ""))}
    is_ambiguous = len(dict(pairs)) < len(pairs)
    # The agent may have corrected the same link in another way.
    is_rival = moved.keys() - written and written - {*base.targets, *moved.values()}
    if is_ambiguous or is_rival:
        raise edited
    return {name: _relinked(text, moved) if name in _MAY_LINK else text for name, text in edit.items()}


def _relinked(text: str, moved: Mapping[str, str]) -> str:
    links = (link for link in find_links(text) if link.target in moved)
    return splice(text, [(link.target_start, link.target_end, moved[link.target]) for link in links])


def _holds_in_version_1(edit: Fields, base: Base, replaced: Sequence[Replaced], proposed_at: float) -> bool:
    """Its digest cannot see a corrected link, so in a file that was written since, the edit must quote each link."""
    texts = ["\n" + document.unmasked[start:end] for document, start, end in replaced]
    if base.digest != (digest(*(str(essence(text)) for text in texts)) if edit["op"] != "create" else ""):
        return False
    quoted = "\n".join(text for text in edit.values() if isinstance(text, str))
    is_untouched = all(each.document.mtime <= proposed_at for each in replaced)
    return is_untouched or all(link in quoted for text in texts for link in LINK_TARGET.findall(text))
