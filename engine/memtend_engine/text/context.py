"""What a line stands under, and how it takes that along into another file. A heading is carried, never understood."""

import re
from collections.abc import Iterable, Iterator, Sequence

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.code import blank_out, code_spans, without_blocks
from memtend_engine.text.frontmatter import parse_header
from memtend_engine.text.lines import insert_lines, line_at, splice, split_lines
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.outline import LABEL, Node, heading_title, outline
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.sentences import first_sentence
from memtend_engine.text.words import shorten

_STEP = " › "
_OPENS_A_BLOCK = lazy_pattern(r"[-*+] |\d+[.)] |```|~~~|[#|>]")
_OPENING_LENGTH = 4_000
_TAG = lazy_pattern(r"<(/?)([^\W\d][\w:.-]*)(?:\s[^<>]{0,500})?(?<!/)>")
_DEFINITION = lazy_pattern(r"(?m)^ {0,3}(?:(\[\^[^\[\]\n]+\]):.*(?:\n+[ \t]+\S.*)*|(\[[^\[\]\n]+\]):\s*\S.*)")
_BRACKETED = lazy_pattern(r"\[[^\[\]\n]+\](?!\()")


def chains(text: str) -> dict[int, tuple[Node, ...]]:
    """By its first line, each block after the headings, labels and lead-ins that it stands under, or may."""

    def walk(parent: Node, above: tuple[Node, ...]) -> Iterator[tuple[Node, ...]]:
        for node in parent.children:
            yield (*above, node)
            yield from walk(node, above if node.role == "label" and LABEL.fullmatch(node.words) else (*above, node))

    return {chain[-1].block.line: chain for chain in _with_open_leads(walk(outline(text, parse_header(text).end), ()))}


def _with_open_leads(found: Iterable[tuple[Node, ...]]) -> Iterator[tuple[Node, ...]]:
    """Nothing shows where a lead-in to paragraphs ends, and a list may go on after a remark.

    A paragraph after a list, a table or code is plainly free of what led into those.
    """
    lead: tuple[Node, ...] = ()
    kinds: set[str] = set()
    for chain in found:
        node = chain[-1]
        if node.role != "text" or node.is_cut_off:
            lead = ()
        is_outside = not lead or lead[-1] not in chain
        if is_outside and (node.leads_siblings or (node.ends_in_colon and node.block.kind == "paragraph")):
            lead, kinds = chain, set()
        elif lead and (kinds <= {"paragraph"} or not is_outside or ("item" in kinds and _is_in_list(chain))):
            kinds.add(node.block.kind)
            chain = tuple(dict.fromkeys((*lead, *chain)))
        yield chain


def _is_in_list(chain: Sequence[Node]) -> bool:
    return any(node.block.kind == "item" for node in chain)


def doubtful_lead(chain: Sequence[Node]) -> Node | None:
    """The lead-in that may have ended above the block, or may not."""
    return next((node for node in reversed(chain) if node.end < chain[-1].block.start), None)


def chain_at(found: dict[int, tuple[Node, ...]], line: int) -> tuple[Node, ...]:
    """That of the block which holds the line."""
    return found.get(line) or found.get(max((first for first in found if first <= line), default=0), ())


def context_of(above: Sequence[Node]) -> str:
    """On one line, the outermost first."""
    names = (heading_title(node.words) if node.role == "heading" else node.words for node in above)
    return _STEP.join(filter(None, (" ".join(name.replace("**", "").split()).rstrip(":： ") for name in names)))


def is_within_context(context: str, other: str) -> bool:
    """Whether `other` has every part of `context`."""
    return not context or set(context.casefold().split(_STEP)) <= set(other.casefold().split(_STEP))


def carried(text: str, context: str) -> str:
    """The context becomes part of the text's first sentence, so that a title or summary made from that has both."""
    if not context:
        return text
    return f"{context.rstrip('.!。！')}:" + ("\n\n" if _OPENS_A_BLOCK.match(text) else " ") + text


def first_statement(body: str) -> str:
    """The first sentence, fit to be read away from its text. Prose under the text's title stands without it."""
    sentence = first_sentence(body)
    for *above, node in chains(body[:_OPENING_LENGTH]).values():
        if node.role == "text" and node.block.kind != "verbatim" and first_sentence(node.words) == sentence:
            is_prose = node.block.kind == "paragraph"
            return carried(sentence, context_of([n for n in above if not (is_prose and is_title(n))]))
    return sentence


def is_title(node: Node) -> bool:
    return node.role == "heading" and node.depth == 1


def free_line(text: str, after: int, first_line: str) -> int:
    """The last line, up to `after`, below which `first_line` would stand under no label or lead-in."""
    while True:
        *above, new = chain_at(chains(insert_lines(text, after + 1, ["", first_line, ""])), after + 2) or [None]
        leads = [n for n in above if n and n.role != "heading"]
        # A plain paragraph with nothing under it so far introduces nothing.
        if not leads or (leads[0].role == "text" and leads[0].children == [new] and not leads[0].ends_in_colon):
            return after
        after, lines = leads[0].block.line - 1, split_lines(text)
        while after and not lines[after - 1].strip():
            after -= 1


def elements(text: str) -> Iterator[tuple[str, range]]:
    """The name and lines, counted from 0, of each HTML or XML element that takes several. The innermost come first."""
    opened: dict[str, list[int]] = {}
    for tag in _TAG.finditer(blank_out(text, code_spans(text))) if "</" in text else ():
        starts = opened.setdefault(tag[2].casefold(), [])
        if not tag[1]:
            starts.append(line_at(text, tag.start()) - 1)
        elif starts and len(lines := range(starts.pop(), line_at(text, tag.end()))) > 1:
            yield tag[2], lines


def definitions(text: str) -> dict[str, range]:
    """By its label, the lines of each `[label]: target` and footnote, counted from 0. The first of a label holds."""
    found = [*_DEFINITION.finditer(without_blocks(text))] if "]:" in text else []
    return {(m[1] or m[2]).casefold(): range(line_at(text, m.start()) - 1, line_at(text, m.end())) for m in found[::-1]}


def definitions_for(text: str, defined: dict[str, range], lines: Sequence[str]) -> list[range]:
    """Those that `text` relies on, and that they do in turn. `lines` are those of the file that has them."""
    found, texts = set[range](), [text]
    while texts and defined:
        new = {defined[label] for label in _BRACKETED.findall(texts.pop().casefold()) if label in defined} - found
        texts += ("\n".join(lines[part.start : part.stop]) for part in new)
        found |= new
    return sorted(found, key=lambda part: part.start)


def contained(text: str) -> str:
    """The text with no fence or comment left open, which would swallow whatever follows it."""
    spans = code_spans(text + "\n\n")
    if spans and spans[-1].kind == "fence" and spans[-1].end > len(text):
        text += "\n" + re.findall("`{3,}|~{3,}", text[spans[-1].start :])[0]
    return _outside_code(text, "<!--", r"<\\!--")


def inert(text: str) -> str:
    """For a file that a harness loads: the text starts no section and imports no file."""
    text = _outside_code(contained(text), r"(?m)^( {0,3})(#{1,6}[ \t]|[-=]+[ \t]*$)", r"\1\\\2")
    return _outside_code(text, r"(?<!\S)(@[\w~./-]*[./][\w/-]+)", r"`\1`")


def _outside_code(text: str, pattern: str, replacement: str) -> str:
    prose = blank_out(text, [span for span in code_spans(text) if span.kind != "comment"])
    found = [match for match in re.finditer(pattern, prose) if text[match.start() : match.end()] == match[0]]
    return splice(text, [(*match.span(), match.expand(replacement)) for match in found])


def bullet(text: str) -> list[str]:
    first, *rest = inert(text).split("\n")
    if re.match(r"[-*+] |\d+[.)] |```|~~~", first):
        return [first, *rest]
    return [f"- {first}", *(f"  {line}" if line else "" for line in rest)]


def summary(text: str, limit: int = 100) -> str:
    return shorten(as_inert_text(mask_secrets(first_statement(text))), limit)
