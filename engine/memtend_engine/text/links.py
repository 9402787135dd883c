"""Wiki links, Markdown links and Serena's `mem:` links, with their positions."""

import re
from typing import Literal, NamedTuple

from memtend_engine.memo import lazy_pattern
from memtend_engine.text.code import Span, blank_out, code_spans
from memtend_engine.text.frontmatter import Header

_LINK = lazy_pattern(
    r"\[(?:\[([^\[\]\n]{1,300}+)\]\](?!\()"
    r"|((?:[^\[\]\\\n]++|\\.|\[[^\[\]\n]{0,200}+\]){0,200}+)\]"
    r"\(((?:[^()\n]{1,500}+|\([^()\n]{0,100}+\)){1,20}+)\))"
)
_PLAIN_NAME = lazy_pattern(r"[\w./-]++")
_WIKI_TARGET = lazy_pattern(r"\s*([^#|^]*?)\s*(?:[#^]([^|]*?))?(?:\\?\|(.*))?$")
_MARKDOWN_TARGET = lazy_pattern(r"""\s*<?([^#>]*?)(?:#([^\s>]*))?>?(?:\s+(?:"[^"]*"|'[^']*'))?\s*$""")
_SCHEME = lazy_pattern(r"[a-zA-Z][\w+.-]*:|//|www\.")
_SERENA = lazy_pattern(r"`mem:([^`\s]+)`")
_NEEDS_ESCAPE = lazy_pattern(r"[\s()<>#%\\`\[\]|⭐]")
MENTION = lazy_pattern(r"(?<![\w./~-])[\w./~-]{1,300}\.md\b")
"""A Markdown file's name or path in plain text."""
_DEFINITION = lazy_pattern(
    r"""^ {0,3}\[(?!\^)[^\[\]\n]+\]:\s*(?:<([^<>\n#]+)|([^\s<#]+))(?:#[^\s>]*)?>?(?:\s+["'(].*)? *$""", re.M
)
_NAMING_KEYS = frozenset(
    ("superseded_by", "superseded-by", "replaced_by", "supersedes", "replaces", "relates_to", "related", "see_also")
)


class Link(NamedTuple):
    """`target` is as written, without anchor or label, and stands at `target_start`."""

    kind: Literal["wiki", "markdown", "serena", "field"]
    target: str
    anchor: str
    label: str
    start: int
    end: int
    target_start: int
    line: int

    @property
    def target_end(self) -> int:
        return self.target_start + len(self.target)


def find_links(text: str, spans: list[Span] | None = None) -> list[Link]:
    """Links to files. Code, comments, web addresses and anchors within the page are none."""
    if "[[" not in text and "](" not in text and "`mem:" not in text:
        return []
    if spans is None:
        spans = code_spans(text) if "`" in text or "<!--" in text or "~~~" in text else []
    matches = list(_LINK.finditer(blank_out(text, spans)))
    if "`mem:" in text:
        matches += filter(None, (_SERENA.fullmatch(text, span.start, span.end) for span in spans))
        matches.sort(key=re.Match.start)
    links = []
    line, at = 1, 0
    for match in matches:
        line += text.count("\n", at, match.start())
        at = match.start()
        if link := _link(text, match, line):
            links.append(link)
    return links


def _link(text: str, match: re.Match[str], line: int) -> Link | None:
    start, end = match.span()
    if match.re.pattern == _SERENA.pattern:
        return Link("serena", match[1], "", "", start, end, match.start(1), line)
    if text[start - 1 : start] == "\\":
        return None
    if match[1] is not None:
        if _PLAIN_NAME.fullmatch(match[1]):
            return Link("wiki", match[1], "", "", start, end, start + 2, line)
        parts = _WIKI_TARGET.match(match[1])
        if not parts or not parts[1]:
            return None
        at = match.start(1) + parts.start(1)
        return Link("wiki", parts[1], parts[2] or "", parts[3] or "", start, end, at, line)
    parts = _MARKDOWN_TARGET.match(match[3])
    if not parts or not parts[1] or _SCHEME.match(parts[1]):
        return None
    label = text[match.start(2) : match.end(2)]
    return Link("markdown", parts[1], parts[2] or "", label, start, end, match.start(3) + parts.start(1), line)


def link_definitions(text: str, spans: list[Span]) -> list[Link]:
    """The targets of lines such as `[label]: path.md`. Each link spans only its target."""
    found = []
    for match in _DEFINITION.finditer(blank_out(text, spans)) if "]:" in text else ():
        start, end = match.span(1 if match[1] else 2)
        if not _SCHEME.match(text, start):
            found.append(Link("markdown", text[start:end], "", "", start, end, start, text.count("\n", 0, start) + 1))
    return found


def field_links(text: str, header: Header, links: list[Link]) -> list[Link]:
    """The plain names in header fields that list other memories. The key is the link's label."""
    found = []
    for field in header.fields:
        if field.key not in _NAMING_KEYS or not field.value:
            continue
        lines = text[: header.end].split("\n")
        at = text.index(":", sum(len(line) + 1 for line in lines[: field.line - 1]))
        end = sum(len(line) + 1 for line in lines[: field.last_line])
        for name in map(str.strip, field.value.split(",") if isinstance(field.value, str) else field.value):
            start = text.find(name, at, end) if name else -1
            if start < 0:
                continue
            at = start + len(name)
            if not any(link.start < at and start < link.end for link in links):
                found.append(Link("field", name, "", field.key, start, at, start, text.count("\n", 0, start) + 1))
    return found


def unquote_target(target: str) -> str:
    if "%" not in target:
        return target
    from urllib.parse import unquote

    return unquote(target)


def quote_target(path: str) -> str:
    """A relative path fit for a Markdown link. Letters of any script stay readable."""
    quoted = _NEEDS_ESCAPE.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), path)
    return f"./{quoted}" if _SCHEME.match(quoted) else quoted


def embed_start(text: str, link: Link) -> int:
    """Where the link starts in `text`, with the `!` that makes it an embed."""
    return link.start - text.endswith("!", 0, link.start)


def as_words(link: Link) -> str:
    """What stays of a link whose file has gone: its label, and nothing that looks like a file's name."""
    return link.label if link.label and not link.label.endswith(".md") else link.target.removesuffix(".md")


def as_inert_text(text: str) -> str:
    """One line in which nothing is a link or opens a comment."""
    line = " ".join(text.split())
    for link in reversed(find_links(line)):
        line = line[: link.start] + (link.label or link.target) + line[link.end :]
    return line.replace("](", "] (").replace("[[", "[ [").replace("<!--", "<! --")
