"""Which harness in use gets which of the project's files, and which misses the instructions that are for all."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.harnesses import harness_named
from memtend_engine.harnesses.names import AGENTS_MD, CLAUDE_FILES, COPILOT_FILE, GEMINI_MD, QWEN_MD, SKILL_MD
from memtend_engine.instructions.audience import evident_harnesses, first_present, harnesses_in_use
from memtend_engine.instructions.load import Load, is_ours, load_at_root, surroundings
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.harness import Harness
from memtend_engine.model.load import Loaded
from memtend_engine.text.code import blank_out

_SHARED_NAMES = (AGENTS_MD, *CLAUDE_FILES, GEMINI_MD, QWEN_MD, COPILOT_FILE)
_SAYS_NOTHING = lazy_pattern(r"#+ .*|@\S+|\W*")
_STUB_CHARACTERS = 300
_RULE_WORDS = 3


class Arrival(StrEnum):
    AT_START = "yes"
    TWICE = "twice"
    CUT = "cut"
    LATER = "later"
    NEVER = "no"


class Row(NamedTuple):
    """A file, or a folder of skills, of which `path` is then the first."""

    name: str
    path: str
    arrivals: tuple[Arrival, ...]


class Coverage(NamedTuple):
    harnesses: list[Harness]
    rows: list[Row]


class Gap(NamedTuple):
    """`harness` does not get `shared`. It gets its `own` files instead, or a `stub` that says next to nothing."""

    harness: Harness
    shared: Document
    own: tuple[Document, ...]
    stub: Document | None

    @property
    def repeated(self) -> frozenset[str]:
        """The lines that it would get twice if it got `shared` too."""
        return frozenset(rule for document in self.own for rule in rules_in(document) & rules_in(self.shared))


@remembered
def own_words(document: Document) -> list[str]:
    """Its lines, without headings, comments and imports."""
    text = blank_out(document.text, [span for span in document.code if span.kind == "comment"])
    return [
        line for line in map(str.strip, text[document.header.end :].split("\n")) if not _SAYS_NOTHING.fullmatch(line)
    ]


@remembered
def rules_in(document: Document) -> frozenset[str]:
    """Its lines that are long enough to say something alone, without their punctuation."""
    lines = (re.findall(r"[^\W\d]\w*", line.casefold()) for line in own_words(document))
    return frozenset(" ".join(words) for words in lines if len(words) >= _RULE_WORDS or len("".join(words)) > 12)


def is_stub_for(document: Document, other: Document) -> bool:
    size = sum(map(len, own_words(document)))
    is_pointer = size < _STUB_CHARACTERS and other.file_name in document.text and len(own_words(document)) <= 3
    return not size or (is_pointer and document.file_name != other.file_name)


@remembered
def shared_instructions(snapshot: Snapshot) -> Document | None:
    """The file that every harness should get: the first of the usual ones that is more than a pointer to another."""
    found = [d for name in _SHARED_NAMES if (d := first_present(snapshot, name)) and own_words(d)]
    return next((d for d in found if not any(is_stub_for(d, other) for other in found)), next(iter(found), None))


@remembered
def subfolder_instructions(snapshot: Snapshot) -> list[Document]:
    """Each AGENTS.md that is for one part of the project."""
    found = (snapshot.find(path) for path in surroundings(snapshot).nested if path.endswith(f"/{AGENTS_MD}"))
    return [document for document in found if document and document.file_name == AGENTS_MD and own_words(document)]


def _readers(names: list[str]) -> list[Harness]:
    return [harness for harness in map(harness_named, names) if harness.instructions or harness.nested]


@remembered
def gaps(snapshot: Snapshot) -> list[Gap]:
    """A harness that is left with nothing comes first."""
    shared = shared_instructions(snapshot)
    if shared is None or snapshot.project.root == snapshot.project.home:
        return []
    readers = (harness for harness in _readers(evident_harnesses(snapshot)) if not harness.workspaces)
    found = (gap for harness in readers for gap in _gap(snapshot, load_at_root(snapshot, harness.name), shared))
    return sorted(found, key=lambda gap: bool(gap.own and not gap.stub))


def _gap(snapshot: Snapshot, load: Load, shared: Document) -> Iterator[Gap]:
    found = [item for item in load.files if item.document.real == shared.real]
    # Whatever else keeps it out, such as distrust or an exclusion, is the user's own setting.
    if any(not item.displaced_by for item in found):
        return
    files = [item.document for item in load.at_start if is_ours(snapshot, item.path) and not item.is_index]
    winners = [item.displaced_by for item in found if item.displaced_by and is_ours(snapshot, item.displaced_by.path)]
    mains = [document for name in _SHARED_NAMES if (document := first_present(snapshot, name)) in files]
    stubs = [d for d in (*winners, *mains) if d and not d.problem and is_stub_for(d, shared)]
    own = [d for d in files if d not in stubs and own_words(d) and ".local." not in d.file_name]
    # A file of nothing but imports is as full as what it imports.
    stubs = [stub for stub in stubs if own_words(stub) or not any(item.depth for item in load.at_start)]
    yield Gap(load.harness, shared, tuple(own), next(iter(stubs), None))


@remembered
def coverage(snapshot: Snapshot) -> Coverage:
    harnesses = _readers(harnesses_in_use(snapshot))
    by_file: list[dict[str, list[Loaded]]] = [{} for _ in harnesses]
    for harness, items in zip(harnesses, by_file, strict=True):
        for item in load_at_root(snapshot, harness.name).files:
            items.setdefault(item.document.real, []).append(item)
    groups: dict[str, list[Document]] = {}
    for document in snapshot.with_role(Role.INSTRUCTIONS, Role.SKILL):
        name = snapshot.project.short(document.path)
        if document.role is Role.INSTRUCTIONS and not document.store.is_inherited:
            groups[name] = [document]
        elif document.file_name == SKILL_MD and name.count("/") > 1:
            groups.setdefault(name.rsplit("/", 2)[0] + "/", []).append(document)
    rows = [
        Row(
            name, group[0].path, tuple(_arrival([i for d in group for i in items.get(d.real, ())]) for items in by_file)
        )
        for name, group in groups.items()
    ]
    return Coverage(harnesses, sorted(rows, key=lambda row: (row.name not in _SHARED_NAMES, row.name[-1] != "/")))


def _arrival(items: list[Loaded]) -> Arrival:
    sent = [item for item in items if not item.when]
    if not sent:
        return Arrival.NEVER if all(item.never_loads for item in items) else Arrival.LATER
    return Arrival.TWICE if sent[1:] else Arrival.CUT if sent[0].cut else Arrival.AT_START
