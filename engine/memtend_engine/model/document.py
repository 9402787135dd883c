"""One file as it was read. What is parsed from it is computed on first use and kept."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.memo import kept, lazy
from memtend_engine.model.store import INDEX_NAME, Store, StoreKind
from memtend_engine.text.code import Span, code_spans
from memtend_engine.text.diff import shared_ends
from memtend_engine.text.encoding import NotText, decode
from memtend_engine.text.frontmatter import Header, parse_header
from memtend_engine.text.index import IndexLine, parse_index, reparse_index
from memtend_engine.text.lines import split_lines
from memtend_engine.text.links import Link, find_links
from memtend_engine.text.outline import Section, find_sections
from memtend_engine.text.passwords import LABELLED
from memtend_engine.text.secrets import (
    Secret,
    distinct,
    find_secrets,
    is_unmistakable,
    may_gain_secret,
    repeats_of,
    values_of,
    with_masks,
)
from memtend_engine.text.sentences import Block, Sentence, find_blocks, sentences_of

TYPES = ("user", "feedback", "project", "reference")
TOPIC_MARK = "<!-- memtend:topic "
"""Opens a page that holds part of its store's index. The format's version follows."""
_TOPIC_LINE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?<!--\W{0,4}memtend:topic\b")


class Role(StrEnum):
    MEMORY = "memory"
    INDEX = "index"
    AGENT = "agent"
    PAGE = "page"
    NOTE = "note"
    INSTRUCTIONS = "instructions"
    SKILL = "skill"
    AUTOMATION = "automation"


EVERY_ROLE = frozenset(Role)
KNOWLEDGE = frozenset({Role.MEMORY, Role.AGENT, Role.PAGE, Role.NOTE})
TIDIED = (Role.INDEX, Role.INSTRUCTIONS, *sorted(KNOWLEDGE))
"""What an agent may tidy. Skills and automations are left out, since they can grant tools and run programs."""


@dataclass(frozen=True, eq=False)
class Document:
    """`real` is where the bytes are; `link` is set when the file itself is a symlink."""

    path: str
    raw: bytes
    role: Role
    store: Store
    real: str
    mtime: float
    size_on_disk: int = 0
    link: str | None = None
    read_error: str | None = None
    known_secrets: tuple[str, ...] = ()
    """Passwords that it repeats without a label, and that another file gives with one."""

    def __post_init__(self) -> None:
        if self.role is Role.MEMORY and b"memtend:topic" in self.raw and _TOPIC_LINE.search(self.raw, 0, 1_000):
            object.__setattr__(self, "role", Role.INDEX)

    @property
    def size(self) -> int:
        """In bytes. A file that is too large to read has no `raw`."""
        return self.size_on_disk if self.read_error else len(self.raw)

    @property
    def is_topic_page(self) -> bool:
        """A part of the index that does not load by itself."""
        return self.role is Role.INDEX and self.file_name.lower() != INDEX_NAME.lower()

    @lazy
    def _decoded(self) -> tuple[str, str | None]:
        try:
            return decode(self.raw), self.read_error
        except NotText as fault:
            return "", str(fault)

    @lazy
    def unmasked(self) -> str:
        """With `\\n` endings and no byte order mark; empty if the file is unreadable. Only for writing it back."""
        return self._decoded[0]

    @lazy
    @kept
    def secrets(self) -> list[Secret]:
        found = find_secrets(self.unmasked)
        repeated = [first for value in self.known_secrets for first in repeats_of(value, self.unmasked)[:1]]
        return distinct([*found, *repeated]) if repeated else found

    @property
    def secret_values(self) -> set[str]:
        return values_of(self.unmasked, self.secrets)

    @lazy
    def text(self) -> str:
        """`unmasked` with its secrets masked, place for place. Whatever is shown, compared or kept comes from it."""
        return with_masks(self.unmasked, self.secrets)

    @lazy
    def problem(self) -> str | None:
        """Why the file cannot be read."""
        return self._decoded[1]

    @lazy
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @lazy
    def header(self) -> Header:
        return parse_header(self.text)

    @property
    def body(self) -> str:
        return self.text[self.header.end :]

    @property
    def body_line(self) -> int:
        return (self.header.second or self.header).last_line + 1

    @lazy
    def code(self) -> list[Span]:
        return code_spans(self.text)

    @lazy
    def links(self) -> list[Link]:
        return find_links(self.text, self.code)

    @lazy
    def blocks(self) -> list[Block]:
        """Of the body."""
        return find_blocks(self.text, self.header.end)

    @lazy
    def sentences(self) -> list[Sentence]:
        return [sentence for block in self.blocks for sentence in sentences_of(self.text, block)]

    @lazy
    def sections(self) -> list[Section]:
        return find_sections(self.text)

    @lazy
    @kept
    def index_lines(self) -> tuple[IndexLine, ...]:
        return parse_index(self.text)

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def file_name(self) -> str:
        return self.path.rpartition("/")[2]

    @lazy
    def stem(self) -> str:
        return self.file_name.rpartition(".")[0] or self.file_name

    @lazy
    def name(self) -> str:
        return self.header.get("name") or self.stem

    @lazy
    def description(self) -> str:
        return self.header.get("description")

    @lazy
    def type(self) -> str:
        return self.header.get("type").lower()

    @property
    def label(self) -> str:
        """The shortest name that tells this file from its namesakes in other folders."""
        if self.store.is_inherited:
            return f"{self.store.label}/{self.file_name}"
        holder = self.folder.rpartition("/")[2]
        is_second_home = self.role is Role.INSTRUCTIONS and holder == ".claude"
        if self.role in (Role.AGENT, Role.SKILL) or is_second_home or (self.role is Role.INDEX and self.store.agent):
            return f"{holder}/{self.file_name}"
        return self.file_name

    def with_text(self, text: str) -> "Document":
        return replace(self, raw=text.encode(errors="replace"))

    def rewritten(self, raw: bytes, mtime: float, text: str | None = None) -> "Document":
        """`text` is its masked text, where that is known.

        An index that was parsed and searched stays so, since a bulk fix rewrites it once for each finding.
        """
        new, same = replace(self, raw=raw, mtime=mtime), None
        if text is not None:
            vars(new)["text"] = text
        elif not (self.secrets or self.known_secrets):
            lines = split_lines(new.unmasked)
            head, tail = shared_ends(self.lines, lines)
            if not may_gain_secret(new.unmasked, lines[head : len(lines) - tail]):
                vars(new).update(secrets=[], lines=lines)
                same = head, tail
        if parsed := vars(self).get("index_lines"):
            same = same or shared_ends(self.lines, new.lines)
            vars(new)["index_lines"] = reparse_index(parsed, self.text, new.text, new.lines, same)
        return new

    def line(self, number: int) -> str:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""


def with_known_secrets(documents: Collection[Document]) -> Iterator[Document]:
    """Those that repeat another's password without its label, each told of it."""
    labelled = (d.unmasked[start:end] for d in documents for kind, start, end in d.secrets if kind in LABELLED)
    values = sorted({value for value in labelled if is_unmistakable(value)})
    for document in documents if values else ():
        if known := tuple(v for v in values if repeats_of(v, document.unmasked) and v not in document.secret_values):
            yield replace(document, known_secrets=known)


class Draft(NamedTuple):
    """`opened` is the file's unmasked text when editing began, and None for a file that does not exist yet."""

    path: str
    opened: str | None
    text: str


def role_in(store: Store, path: str) -> Role:
    if store.kind is StoreKind.FACTS:
        return Role.INDEX if path == store.index_path else Role.MEMORY
    return {StoreKind.WIKI: Role.PAGE, StoreKind.NOTES: Role.NOTE}.get(store.kind) or Role(store.kind)
