"""The title and the summary that a memory gets in a new index entry."""

from memtend_engine.memo import lazy_pattern
from memtend_engine.model import TYPES, Document, path_from
from memtend_engine.text.context import first_statement
from memtend_engine.text.index import format_entry
from memtend_engine.text.language import is_surely_english
from memtend_engine.text.orders import may_give_orders
from memtend_engine.text.sentences import find_sentences
from memtend_engine.text.words import fold, shorten, utf16_length

_LONGEST_HOOK = 300
_LONGEST_TITLE = 80
_CAPITALS_INSIDE = lazy_pattern(r"\b[A-Za-z][a-z]*[A-Z][A-Za-z]*(?:-?\d+(?:\.\d+)*)?\b")


def title_of(memory: Document) -> str:
    name = memory.name
    if " " in name:
        return name
    words = name.replace("_", "-").split("-")
    title = " ".join(words[1:] if words[0] in TYPES and len(words) > 1 else words)
    return title[:1].upper() + title[1:]


def entry_title(memory: Document) -> str:
    """For a new entry: a title that the author wrote, else the name, spelled as the description spells its words."""
    opening = memory.sections[0] if memory.sections else None
    is_title = opening and opening.level == 1 and memory.body.lstrip().startswith("# ")
    written = (memory.header.get("title"), memory.name, opening.title if opening and is_title else "")
    if title := next((title for title in written if " " in title and len(title) <= _LONGEST_TITLE), None):
        return title
    if " " in memory.name:
        return memory.name
    spelled = {fold(word).replace("-", ""): word for word in _CAPITALS_INSIDE.findall(memory.description)}
    return " ".join(spelled.get(word.lower(), word) for word in title_of(memory).split())


def hook_of(memory: Document) -> str:
    """Of a long description, the opening sentences, unless the rest may warn. A sentence of it is never cut."""
    description = memory.description
    if len(description) <= _LONGEST_HOOK:
        return description or shorten(first_statement(memory.body), _LONGEST_HOOK)
    end = max((sentence.end for sentence in find_sentences(description) if sentence.end <= _LONGEST_HOOK), default=0)
    is_spare = end and is_surely_english(description) and not may_give_orders(description[end:])
    return description[:end] if is_spare else description


def has_long_hook(memory: Document) -> bool:
    return len(hook_of(memory)) > _LONGEST_HOOK


def entry_size(memory: Document) -> int:
    """The characters that a new entry for it would take."""
    return utf16_length(format_entry(entry_title(memory), path_from(memory.store.path, memory.path), hook_of(memory)))
