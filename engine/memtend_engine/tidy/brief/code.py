"""The repository as the brief shows it: its layout, and the lines of code that hold what each memory quotes."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from memtend_engine.code.definitions import sets_defaults
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document
from memtend_engine.text.code import code_spans
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.words import counted, shorten

_LONGEST_TREE = 9_000
_MOST_NAMED = 12
_MOST_EXCERPTS = 16
_LINES_FOR_A_QUOTE = 2
_QUOTE = lazy_pattern(r"(?=.*[A-Za-z]{3})[^\n]{4,60}")


class CodeLine(NamedTuple):
    path: str
    number: int
    text: str


class Code(NamedTuple):
    """`files` are those that git tracks. `lines` has, for each quote, the first few lines that hold it."""

    files: Sequence[str]
    lines: Mapping[str, Sequence[CodeLine]]


def code_quotes(document: Document) -> list[str]:
    """Its inline code, less a call's empty brackets."""
    spans = (document.text[span.start : span.end] for span in code_spans(document.text) if span.kind == "inline")
    return list(dict.fromkeys(filter(_QUOTE.fullmatch, (span.strip("` ").removesuffix("()") for span in spans))))


def excerpts(code: Code, document: Document, named: Collection[str]) -> Iterator[str]:
    """Lines in the files that it names come first, and then those of its rarest quotes."""

    def rank(line: CodeLine) -> tuple[bool, bool]:
        return line.path not in named, not sets_defaults(line.path)

    held = [(quote, sorted(lines, key=rank)) for quote in code_quotes(document) if (lines := code.lines.get(quote))]
    held = [(quote, lines) for quote, lines in held if not any(path.endswith(quote) for path in named)]
    held.sort(key=lambda each: (rank(each[1][0]), len(each[1])))
    chosen = (lines[turn] for turn in range(_LINES_FOR_A_QUOTE) for _, lines in held if lines[turn:])
    for path, number, text in sorted(list(dict.fromkeys(chosen))[:_MOST_EXCERPTS]):
        yield f"Today {path}:{number} reads: {shorten(mask_secrets(text), 150)}"


def layout(files: Sequence[str]) -> list[str]:
    """Each folder with its first few files, the shallowest first, for as long as there is room."""
    within = Counter(path[: at + 1] for path in files for at, letter in enumerate(path) if letter == "/")
    names: dict[str, list[str]] = {"": [], **{folder: [] for folder in within}}
    for path in files:
        folder, slash, name = path.rpartition("/")
        names[folder + slash].append(name)
    lines: list[str] = []
    room = _LONGEST_TREE
    for folder in sorted(names, key=lambda folder: (folder.count("/"), folder)) if files else ():
        own, most = names[folder], _MOST_NAMED if folder else 4 * _MOST_NAMED
        more = [f"and {len(own) - most:,} more"] if own[most:] else []
        total = counted(within[folder] or len(files), "file")
        line = f"- {folder or './'} ({total} in all) {', '.join([*own[:most], *more])}".rstrip()
        if (room := room - len(line)) < 0:
            return [*sorted(lines), "- Deeper folders are left out."]
        lines.append(line)
    return sorted(lines)
