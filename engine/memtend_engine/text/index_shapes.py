"""Telling by its shape where an index entry starts and ends, and when a link is only cited."""

import re
from collections.abc import Sequence
from itertools import pairwise

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.links import Link

LIST_ITEM = lazy_pattern(r"\s*(?:[-*+]|\d+[.)])\s+")
# Stars, signs and emphasis before a link belong to its entry.
_ORNAMENT = r"(?:⭐\ufe0f?\s?(?:READ\sFIRST|ACTIVE|PREF|FEEDBACK):?|[^\w()\[\]·•|,;/])*"
_PARTING = lazy_pattern(rf"(\s+[·•|]\s+|[,;]\s+|\s*/\s*){_ORNAMENT}$")
_OWN_HOOK = lazy_pattern(r"[*_`]*\s*(?:[—–:(]|-{1,2}\s)")
_DASH_HOOK = lazy_pattern(r"[*_`]*\s*(?:[—–:]|-{1,2}\s)\s*\S")
_WORD = lazy_pattern(r"[^\W\d_]+")
_CITING = lazy_pattern(r"(?:[^\W\d]+\W+){2}(?:[^\W\d]+\W*\(|(?:see|per|in|from|to|and|of) )$", re.IGNORECASE)
_SEE = lazy_pattern(r"\b(?:see(?: also)?|per|cf\.?|(?:details|more)(?: are)?(?: in)?):?\s[*_`]*$", re.IGNORECASE)
_SENTENCE_OVER = lazy_pattern(r"(?:\w\w[)*_`]*[.!?][*_]*\s+|[。！？]\s*)(?:\S+\s+){0,3}[^\s(]*$")
_ASIDE = lazy_pattern(r"\([^()]*$")
_LABEL = lazy_pattern(r"^(?:.*[^\W\d_].*?(?::[*_]*|\s[—–→-])|[*_]*\[[^\[\]]{2,}\][*_]*)\s+")
_UNFINISHED = (",", ";", "—", "–", "(")
_FEWEST_FACT_WORDS = 4


def is_citation(text: str, link: Link) -> bool:
    """“Never push to main (see [git](git.md))” is a rule that cites a memory, not that memory's entry."""
    before, after = text[max(0, link.start - 200) : link.start], text[link.end :]
    if _DASH_HOOK.match(after):
        return False
    if _CITING.search(before[-80:]) and any(map(str.isalpha, after)):
        return True
    if _SENTENCE_OVER.search(before):
        return True
    see, aside = _SEE.search(before), _ASIDE.search(before)
    ends = [match.start() for match in (see, aside) if match]
    return bool(see and aside) or (bool(ends) and len(_WORD.findall(before[: min(ends)])) >= _FEWEST_FACT_WORDS)


def entry_spans(text: str, links: Sequence[Link]) -> list[tuple[int, int]]:
    """The columns of each entry on a line that is no table row. A label for all of them belongs to none."""
    marker = LIST_ITEM.match(text)
    start, end = marker.end() if marker else len(text) - len(text.lstrip()), len(text.rstrip())
    if (fact := _parting(text, start, links[0])) and _is_strong(fact):
        start = fact.end(1)
    partings = [(_parting(text, earlier.end, link), earlier, link) for earlier, link in pairwise(links)]
    cuts = [cut for cut, earlier, link in partings if cut and _parts_entries(text, cut, earlier, link)]
    cuts = [cut for cut in cuts if text.count("(", start, cut.start()) <= text.count(")", start, cut.start())]
    if not cuts:
        return [(start, end)]
    if label := _LABEL.search(text[start : links[0].start].partition("⭐")[0]):
        start += label.end()
    ends = [cut.start() for cut in cuts]
    if not _is_strong(cuts[-1]) and not _OWN_HOOK.match(text, links[0].end):
        end = links[-1].end if links[-1].start < cuts[-1].end() + 1 else end  # what follows is said of them all
        end += len(text[end:]) - len(text[end:].lstrip("*_`"))
    return list(zip([start, *(cut.end(1) for cut in cuts)], [*ends, end], strict=True))


def _parting(text: str, after: int, link: Link) -> re.Match[str] | None:
    return _PARTING.search(text, max(after, link.start - 40), link.start)


def _is_strong(parting: re.Match[str]) -> bool:
    return parting[1].strip() in "·•|"


def _parts_entries(text: str, parting: re.Match[str], earlier: Link, link: Link) -> bool:
    """A comma also joins the links that a hook cites, so it parts only a bare list, or entries with hooks."""
    if _is_strong(parting):
        return True
    if text[earlier.end : parting.start()].strip("*_`"):
        return bool(_OWN_HOOK.match(text, earlier.end) and _OWN_HOOK.match(text, link.end))
    return _is_bare_list(text[: parting.start()])


def _is_bare_list(text: str) -> bool:
    after_first = re.split(r"\]\]|\]\([^()]*\)", text, maxsplit=1)[-1]
    return not _WORD.search(re.sub(r"\[\[.*?\]\]|\[.*?\]\([^()]*\)", "", after_first))


def continues(above: str, text: str, links: Sequence[Link], *, is_entry: bool) -> bool:
    """Whether a line goes on with the text above it. `is_entry` is how it would read by itself."""
    if LIST_ITEM.match(text) or text.lstrip().startswith(("|", ">", "<", "```", "~~~")):
        return False
    is_indented = text[0] in " \t"
    if is_entry:
        if not links or _DASH_HOOK.match(text, links[0].end):
            return False
        return bool(_SEE.search(f"{above.rstrip()} ")) or (is_indented and above.rstrip()[-1] not in "·•|:")
    return is_indented or text[0].islower() or (above.rstrip().endswith(_UNFINISHED) and bool(LIST_ITEM.match(above)))
