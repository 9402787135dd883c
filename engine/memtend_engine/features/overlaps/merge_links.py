"""Mending the links that a merge would make needless or false."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from memtend_engine.matching.paraphrase import only_points
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Snapshot
from memtend_engine.store.resolving import references, resolver
from memtend_engine.store.successors import marks
from memtend_engine.text.lines import Replacement, replace_lines, splice
from memtend_engine.text.links import Link, embed_start
from memtend_engine.text.sentences import Sentence, as_cell
from memtend_engine.text.word_lists import SUPERSEDED

_PLAIN_MARKER = lazy_pattern(r"[\s>*+-]*")
_NEXT_POINTER = lazy_pattern(r"[ \t]*\n?[ \t]*(?:[-*+] +)?")
_HAS_MORE_UNDER_IT = lazy_pattern(r"(\s*)[-*+] .*\n+\1[ \t]+\S")
_VERDICT = lazy_pattern(
    r"(?i)\b(?:(?:super[sc]ed|replac|overrid|overrul|obsolet|retir|revers|invalidat|deprecat)(?:es|ing)"
    r"|(?:contradict|correct|retract|amend)(?:s|ing)|ignore|disregard|instead of|obsolete|outdated|stale|wrong"
    rf"|(?:{SUPERSEDED}|replaced|overridden|deprecated|retired)(?![\s*_]+by[\s*_:]+(?:\[|`mem:)))\b"
)


def without_links_to(snapshot: Snapshot, document: Document, titles: Mapping[str, str]) -> str:
    """For a memory that is being merged. `titles` are by path, and in prose each stands for a link to its file."""
    inner = _links_among(snapshot, document, titles)
    changes: list[Replacement] = []
    for sentence, links in _sentences(document) if inner else ():
        going = [link for link in links if link in inner]
        if going and _is_bare(document, sentence):
            changes.append(_without_pointers(document.text, sentence, links, going, changes))
        else:
            for link in going:
                words = link.label or _quoted(titles[inner[link]], sentence)
                changes.append((embed_start(document.text, link), link.end, words))
    return _without_in_header(document, splice(document.text, changes), lambda _: list(inner))


def with_links_told_apart(snapshot: Snapshot, citer: Document, keep: str, titles: Mapping[str, str]) -> str:
    """For any other file, before its links follow the merge.

    A list of pointers names the survivor once. Prose that names both memories, or that passes a verdict on one, says
    which part of the survivor it means.
    """
    text, cited = citer.text, _links_among(snapshot, citer, titles)
    # The line that retires a memory, or names its successor, is only understood while it stays as it is.
    marked = {m.line for old, m in marks(snapshot).items() if m.path == citer.path and old in (keep, citer.path)}
    changes: list[Replacement] = []
    listed: Sentence | None = None
    for sentence, links in _sentences(citer):
        ours = [link for link in links if link in cited]
        if _is_bare(citer, sentence):
            is_listed = listed is not None and _are_one_list(text, listed, sentence)
            # A label in the writer's own words says something that the name does not.
            ours = [k for k in ours if k.label.strip("`") in ("", k.target, k.target.removesuffix(".md"))]
            if going := ours[not is_listed :]:
                changes.append(_without_pointers(text, sentence, links, going, changes))
            listed = sentence if ours or is_listed else None
        elif sentence.line not in marked:
            is_verdict = _VERDICT.search(_prose(text, sentence, links))
            names_both = len({cited[link] for link in ours}) > 1
            for link in ours:
                if is_verdict or (names_both and cited[link] != keep and not link.label):
                    at = embed_start(text, link)
                    changes.append((at, at, f"{_quoted(titles[cited[link]], sentence)} in "))
    return _without_in_header(citer, splice(text, changes), lambda links: [k for k in links if k in cited][1:])


def _links_among(snapshot: Snapshot, document: Document, paths: Mapping[str, str]) -> dict[Link, str]:
    """A link to a section still tells what it means, and is left alone."""
    resolve = resolver(snapshot).resolve
    return {k: path for k in references(document) if not k.anchor and (path := resolve(document, k) or "") in paths}


def _sentences(document: Document) -> Iterator[tuple[Sentence, list[Link]]]:
    for sentence in document.sentences:
        yield sentence, [link for link in document.links if sentence.start <= link.start and link.end <= sentence.end]


def _quoted(title: str, sentence: Sentence) -> str:
    return "“{}”".format(as_cell(title) if sentence.block.kind == "row" else title)


def _prose(text: str, sentence: Sentence, links: list[Link]) -> str:
    """With an empty link for each link, since a file's name passes no verdict."""
    at = sentence.start
    return splice(text[at : sentence.end], [(link.start - at, link.end - at, "[]") for link in links])


def _is_bare(document: Document, sentence: Sentence) -> bool:
    """Links and nothing more: no heading, step or task, and nothing under them that would pass to the item above."""
    start = document.text.rfind("\n", 0, sentence.start) + 1
    is_parent = sentence.start == sentence.block.text_start and _HAS_MORE_UNDER_IT.match(document.text, start)
    is_plain = _PLAIN_MARKER.fullmatch(document.text, sentence.block.start, sentence.block.text_start)
    return bool(is_plain) and only_points(sentence.text) and not is_parent


def _are_one_list(text: str, earlier: Sentence, later: Sentence) -> bool:
    depths = {block.text_start - block.start for block in (earlier.block, later.block)}
    return len(depths) == 1 and bool(_NEXT_POINTER.fullmatch(text, earlier.end, later.start))


def _without_pointers(
    text: str, pointers: Sentence, links: list[Link], going: list[Link], earlier: list[Replacement]
) -> Replacement:
    if going == links:
        return *_with_its_gap(text, pointers, earlier[-1][1] if earlier else 0), ""
    at = pointers.start
    cuts = [(start - at, end - at, "") for start, end, _ in _cuts(links, going)]
    return at, pointers.end, splice(text[at : pointers.end], cuts)


def _cuts(links: list[Link], going: list[Link]) -> list[Replacement]:
    """Each link goes with what joins it to the list. At least one must stay."""
    first = next(n for n, link in enumerate(links) if link not in going)
    later = [(before.end, link.end, "") for before, link in pairwise(links[first:]) if link in going]
    return [(links[0].start, links[first].start, ""), *later]


def _with_its_gap(text: str, sentence: Sentence, least: int) -> tuple[int, int]:
    block = sentence.block
    if sentence.start > block.text_start:
        return max(len(text[: sentence.start].rstrip()), least), sentence.end
    if text[sentence.end : block.end].strip():
        return sentence.start, len(text) - len(text[sentence.end :].lstrip())
    is_apart = text.endswith("\n\n", 0, block.start) and not text[block.end + 1 : block.end + 2].strip("\n")
    return max(block.start - is_apart, least), block.end + 1


def _quote_after(text: str, link: Link) -> str:
    return next((quote for quote in "\"'" if text.startswith(quote, link.end)), "")


def _without_in_header(document: Document, text: str, needless: Callable[[list[Link]], list[Link]]) -> str:
    """`text` has the document's header. Only a field that is a plain list of links, such as `related`, is changed."""
    for field in reversed(document.header.fields):
        links = [link for link in references(document) if field.line <= link.line <= field.last_line]
        going = [link for link in links if link in needless(links)]
        written = "\n".join(document.lines[field.line - 1 : field.last_line]).partition(":")[2]
        letters = sum(map(str.isalnum, "".join(document.text[link.start : link.end] for link in links)))
        if not going or sum(map(str.isalnum, written)) != letters:
            continue
        if going == links:
            text = replace_lines(text, field.line, field.last_line, [])
        elif len({_quote_after(document.text, link) for link in links}) == 1:  # else a cut would leave half a pair
            text = splice(text, _cuts(links, going))
    return text
