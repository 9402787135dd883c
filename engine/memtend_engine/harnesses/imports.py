"""How each family of harnesses reads and follows an `@path`, and which ones it passes over though they were meant."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from memtend_engine.harnesses.loading import whole
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Project, is_within, joined, path_from
from memtend_engine.model.harness import Connection, Start
from memtend_engine.model.load import BrokenImport, Import, Loaded, LoadStep, Skip
from memtend_engine.text.code import blank_out
from memtend_engine.text.index import LIST_ITEM
from memtend_engine.text.lines import insert_lines, line_at

_IMPORT = lazy_pattern(r"@(?<![^\s*_\[]@)(?<!\w_@)((?:\\ |[\w./~+-]){1,500})")
_WORD = lazy_pattern(r"@(?<!\S@)(\S{1,500})")
_BACKTICKED = lazy_pattern(r"(`{1,20})(?s:.*?)\1")
_WHERE_A_NAME_ENDS = lazy_pattern(r"[\s#`\\]|\Z|\]\(|</?[A-Za-z!]|[*_]{1,3}(?![^\W_])")
_EMPHASIS = lazy_pattern(r"(?<!\w)(__?)[^\W_]\w*\1(?!\w)")
_SPACED_IN_CODE = lazy_pattern(r"(?<= )@([\w./~+-]{1,500})(?= )")
_HTML_BLOCK = lazy_pattern(r"(?i) {0,3}(?:</?[a-z][\w-]*(?: [^<>]*)?>\s*$|</?(?:div|details|summary|p|table|h\d)\b)")
_NOT_IMPORTED = (".mdc", ".mdx", ".markdown", ".jsonc", ".example", ".png", ".jpg", ".jpeg", ".gif", ".pdf")
_REST_OF_NAME = lazy_pattern(r"(?: [\w./+-]{1,80}?){1,5}?\.(?:md|mdc|txt)\b")
# Prose is full of @handles, @decorators, @scoped/packages and @/aliases, which were never meant as imports.
_MEANT_AS_FILE = lazy_pattern(
    r"(?i)\.(?:md|mdx|mdc|markdown|txt|rst)$|^\.\.?/.*\w|^~/.*\.\w+$|^[^/].*\.(?:json|ya?ml|toml)$"
)

Reading = tuple[Import, str, Skip | None]
"""An import, the path that it means, and why the harness does not follow it."""
Syntax = Callable[[Start, Document], Iterator[Reading]]


@remembered
def imports_in(document: Document) -> list[Import]:
    """What the author meant as imports, whichever harness follows them."""
    if "@" not in document.text:
        return []
    prose = blank_out(document.text, document.code)
    found, line, at = [], 1, 0
    for match in _IMPORT.finditer(prose, document.header.end):
        line, at = line + prose.count("\n", at, match.start()), match.start()
        if target := match[1].rstrip("._"):
            found.append(Import(target, line, at))
    return found


def import_folder(source: Document) -> str:
    """Claude Code starts a symlink's imports from the folder of the file that it leads to."""
    return source.real.rpartition("/")[0] if source.link else source.folder


def import_path(project: Project, source: Document, written: Import, folder: str | None = None) -> str:
    name = written.target.replace("\\ ", " ")
    return joined(project.home, name[2:]) if name.startswith("~/") else joined(folder or import_folder(source), name)


def as_import(path: str) -> str | None:
    """How to write `path` after an `@`; None if an import cannot hold it."""
    written = path.replace(" ", "\\ ")
    return written if _IMPORT.fullmatch(f"@{written}") else None


def end_of(written: Import) -> int:
    return written.start + 1 + len(written.target)


def _meant(start: Start, document: Document, folder: str | None = None) -> Iterator[Reading]:
    for written in imports_in(document):
        path = import_path(start.project, document, written, folder)
        if start.files.read(path):
            yield written, path, None
            continue
        rest = _REST_OF_NAME.match(document.text, end_of(written))
        longer = written._replace(target=written.target + rest[0]) if rest else None
        if longer and start.files.read(longer_path := import_path(start.project, document, longer, folder)):
            yield longer, longer_path, Skip.SPACE
        elif start.files.is_missing(path) and _MEANT_AS_FILE.search(written.target):
            yield written, path, Skip.MISSING


def claude_syntax(start: Start, document: Document) -> Iterator[Reading]:
    """It reads the file as Markdown. A name runs to the next space or Markdown element."""
    readings = [
        (written, path, skip or _claude_skip(document, written))
        for written, path, skip in _meant(start, document)
        if not _is_indented_code(document, written.line)
    ]
    for written in _in_code_of_lists(document):
        if start.files.read(path := import_path(start.project, document, written)):
            readings += [] if _claude_skip(document, written) else [(written, path, None)]
    return iter(sorted(readings, key=lambda reading: reading[0].start))


def _claude_skip(document: Document, written: Import) -> Skip | None:
    if any(_HTML_BLOCK.match(line) for line in _paragraph_to(document, written.line)[:1]):
        return Skip.HTML
    if written.target.lower().endswith(_NOT_IMPORTED):
        return Skip.ENDING
    if _EMPHASIS.search(written.target):
        return Skip.MARKUP
    if not _WHERE_A_NAME_ENDS.match(document.text, end_of(written)):
        return Skip.PUNCTUATION
    return None if written.target[0].isascii() else Skip.START


_LONGEST_PARAGRAPH = 200


def _paragraph_to(document: Document, number: int) -> list[str]:
    """The lines after the last blank one, down to this."""
    above = reversed(document.lines[max(document.body_line - 1, number - _LONGEST_PARAGRAPH) : number])
    return [*takewhile(str.strip, above)][::-1]


def _is_indented_code(document: Document, number: int) -> bool:
    """Under a list item, indented text belongs to the item."""
    indents = ("    ", "\t")
    if not all(line.startswith(indents) for line in _paragraph_to(document, number)):
        return False
    above = reversed(document.lines[max(0, number - _LONGEST_PARAGRAPH) : number])
    outer = next((line for line in above if line.strip() and not line.startswith(indents)), "")
    return not (outer.startswith(" ") or LIST_ITEM.match(outer))


@remembered
def _in_code_of_lists(document: Document) -> list[Import]:
    """Claude Code also searches a list item's raw text, in which backticks hide nothing."""
    text = document.text
    spans = (span for span in document.code if span.kind == "inline") if " @" in text else ()
    matches = (match for span in spans for match in _SPACED_IN_CODE.finditer(text, span.start, span.end))
    found = (Import(match[1], line_at(text, match.start()), match.start()) for match in matches)
    return [written for written in found if LIST_ITEM.match(document.line(written.line))]


def copilot_syntax(start: Start, document: Document) -> Iterator[Reading]:
    for written, path, skip in _meant(start, document):
        yield written, path, Skip.OUTSIDE if not skip and written.target.startswith(("/", "~")) else skip


def gemini_syntax(start: Start, document: Document) -> Iterator[Reading]:
    """The name runs to the next space. Only backticks hide an import; a comment does not."""
    followed = {}
    for word in _words(document):
        path = joined(document.folder, word.target)
        if re.match(r"[./A-Za-z]", word.target) and start.files.read(path):
            followed[word.start] = (word, path, None)
    readings: dict[int, Reading] = {}
    for written, path, skip in _meant(start, document, document.folder):
        if document.text[written.start - 1 : written.start].strip():
            skip = skip or Skip.JOINED
        elif " " in written.target:
            skip = skip or Skip.SPACE
        elif written.target.startswith("~"):
            skip = skip or Skip.OUTSIDE
        elif not re.match(r"[./A-Za-z]", written.target):
            skip = skip or Skip.START
        readings[written.start] = (written, path, skip or Skip.PUNCTUATION)
    yield from (reading for _, reading in sorted((readings | followed).items()))


@remembered
def _words(document: Document) -> list[Import]:
    if "@" not in document.text:
        return []
    prose = _BACKTICKED.sub(lambda match: "`" * len(match[0]), document.text)
    return [Import(match[1], line_at(document.text, match.start()), match.start()) for match in _WORD.finditer(prose)]


class Dialect(NamedTuple):
    syntax: Syntax
    most_hops: int
    asks: bool = False
    """It asks before a project's import leaves the working folder, where others refuse to leave the project."""
    repeats: bool = False
    """A file that is reached in two ways is sent twice."""


class Importer:
    """Loads files with their imports."""

    def __init__(self, start: Start, dialect: Dialect, load: Callable[[Document, str | None], Loaded] = whole) -> None:
        self._start, self._dialect, self._load = start, dialect, load
        self._seen: Counter[str] = Counter()
        self.loaded: list[Document] = []

    def has_loaded(self, document: Document) -> bool:
        return document.real in self._seen

    def follow(self, document: Document | None, when: str | None = None) -> Iterator[LoadStep]:
        skipped = []
        for step in self._follow(document, when, ()) if document else ():
            if isinstance(step, BrokenImport) and step.why is not Skip.MISSING:
                skipped.append(step)
            else:
                yield step
        # A file that another way reaches is not lost.
        for step in skipped:
            if (target := self._start.files.read(step.target_path)) and not self.has_loaded(target):
                yield step

    def _follow(self, document: Document, when: str | None, way: tuple[Document, ...]) -> Iterator[LoadStep]:
        # Counting stops at two, since imports that fan out at each level would multiply.
        if self._seen[document.real] > self._dialect.repeats or document in way:
            return
        self._seen[document.real] += 1
        self.loaded.append(document)
        loaded = self._load(document, when)
        yield loaded._replace(depth=len(way))
        way = (*way, document)
        is_readable = loaded.text and b"\0" not in document.raw
        for written, path, skip in self._dialect.syntax(self._start, document) if is_readable else ():
            target = self._start.files.read(path)
            if skip or not target:
                yield BrokenImport(document, written, path, why=skip or Skip.MISSING)
            elif len(way) > self._dialect.most_hops:
                yield BrokenImport(document, written, path, self._dialect.most_hops, Skip.DEEP)
            elif self._may_reach(way, target):
                yield from self._follow(target, when, way)
            elif self._dialect.asks:
                yield from self._follow(target, when or "once you approve the import", way)
            else:
                yield BrokenImport(document, written, path, why=Skip.OUTSIDE)

    def _may_reach(self, way: tuple[Document, ...], target: Document) -> bool:
        root = self._start.project.root
        if self._dialect.asks:
            return not is_within(way[-1].path, root) or is_within(target.real, self._start.folder)
        return is_within(target.real, root if is_within(way[0].path, root) else way[0].folder)


def unexpanded(start: Start, steps: list[Loaded]) -> Iterator[LoadStep]:
    """The files of a harness that follows no imports, and each import whose file it therefore never gets."""
    yield from steps
    arriving = [step for step in steps if not step.never_loads]
    found = {step.document.real for step in arriving}
    for step in arriving:
        for written, path, skip in _meant(start, step.document):
            target = start.files.read(path)
            if target and not skip and _MEANT_AS_FILE.search(written.target) and target.real not in found:
                yield BrokenImport(step.document, written, path, why=Skip.UNSUPPORTED)


def importing(start: Start, shared: Document, names: tuple[str, ...]) -> Connection | None:
    """An import of `shared` at the top of the first of `names` that exists, else in a new file of the first name."""
    own = next(iter(start.present(start.folder, *names)), None)
    path = own.path if own else joined(start.folder, names[0])
    folder = import_folder(own) if own else path.rpartition("/")[0]
    if (own and own.problem) or not (written := as_import(path_from(folder, shared.path))):
        return None
    # A symlink that git checked out as a plain file holds only its target's name.
    if not own or own.text.strip().removeprefix("./") in ("", written):
        return Connection(path, f"@{written}\n")
    at = own.body_line
    return Connection(path, insert_lines(own.text, at, [f"@{written}", *[""] * bool(own.line(at).strip())]))
