"""Links between memories that are being merged, which would otherwise lead from the survivor to itself."""

import re
from collections.abc import Mapping

from memtend_engine.matching.wording import only_points
from memtend_engine.model import Document, Snapshot
from memtend_engine.store.resolver import resolver
from memtend_engine.text.lines import Replacement, splice
from memtend_engine.text.links import Link
from memtend_engine.text.sentences import Sentence, find_sentences

_GONE = "\0"
_JOINT = r"(?:[,;·]| and| ·)"


def without_links_to(snapshot: Snapshot, document: Document, titles: Mapping[str, str]) -> str:
    """`titles` are by path. A bare pointer to one of those files goes, and in prose its title stands for the link."""
    text, resolve = document.text, resolver(snapshot).resolve
    inner = {k: path for k in document.links if not k.anchor and (path := resolve(document, k) or "") in titles}
    changes: list[Replacement] = []
    for sentence in find_sentences(text, document.header.end) if inner else ():
        links = [link for link in document.links if sentence.start <= link.start and link.end <= sentence.end]
        going = [link for link in links if link in inner]
        if going and not only_points(sentence.text):
            changes += [(link.start, link.end, link.label or f"“{titles[inner[link]]}”") for link in going]
        elif going and going != links:
            changes.append((sentence.start, sentence.end, _shortened(text, sentence, going)))
        elif going:
            changes.append((*_with_its_gap(text, sentence, changes[-1][1] if changes else 0), ""))
    return splice(text, changes)


def _shortened(text: str, pointers: Sentence, going: list[Link]) -> str:
    at = pointers.start
    bare = splice(text[at : pointers.end], [(link.start - at, link.end - at, _GONE) for link in going])
    return re.sub(rf"{_JOINT}?\s*{_GONE}", "", re.sub(rf"{_GONE}{_JOINT}\s*", "", bare))


def _with_its_gap(text: str, sentence: Sentence, least: int) -> tuple[int, int]:
    block = sentence.block
    if sentence.start > block.text_start:
        return max(len(text[: sentence.start].rstrip()), least), sentence.end
    if text[sentence.end : block.end].strip():
        return sentence.start, len(text) - len(text[sentence.end :].lstrip())
    is_apart = text.endswith("\n\n", 0, block.start) and not text[block.end + 1 : block.end + 2].strip("\n")
    return max(block.start - is_apart, least), block.end + 1
