"""How each family of harnesses reads an `@path`, and which ones it passes over though they were meant as imports."""

import re
from collections.abc import Callable, Iterator

from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Project, joined
from memtend_engine.model.harness import Start
from memtend_engine.model.load import Import, Skip
from memtend_engine.text.code import blank_out
from memtend_engine.text.lines import line_at

_IMPORT = lazy_pattern(r"@(?<!\S@)((?:\\ |[\w./~+-]){1,500})")
_WORD = lazy_pattern(r"@(?<!\S@)(\S{1,500})")
_BACKTICKED = lazy_pattern(r"(`{1,20})(?s:.*?)\1")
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
        if target := match[1].rstrip("."):
            found.append(Import(target, line, at))
    return found


def import_path(project: Project, source: Document, written: Import) -> str:
    name = written.target.replace("\\ ", " ")
    return joined(project.home, name[2:]) if name.startswith("~/") else joined(source.folder, name)


def as_import(path: str) -> str | None:
    """How to write `path` after an `@`; None if an import cannot hold it."""
    written = path.replace(" ", "\\ ")
    return written if _IMPORT.fullmatch(f"@{written}") else None


def end_of(written: Import) -> int:
    return written.start + 1 + len(written.target)


def _meant(start: Start, document: Document) -> Iterator[Reading]:
    for written in imports_in(document):
        path = import_path(start.project, document, written)
        if start.files.read(path):
            yield written, path, None
            continue
        rest = _REST_OF_NAME.match(document.text, end_of(written))
        longer = written._replace(target=written.target + rest[0]) if rest else None
        if longer and start.files.read(longer_path := import_path(start.project, document, longer)):
            yield longer, longer_path, Skip.SPACE
        elif start.files.is_missing(path) and _MEANT_AS_FILE.search(written.target):
            yield written, path, Skip.MISSING


def claude_syntax(start: Start, document: Document) -> Iterator[Reading]:
    for written, path, skip in _meant(start, document):
        runs_on = document.text.startswith((":", ","), end_of(written))
        yield written, path, skip or (Skip.PUNCTUATION if runs_on else None)


def copilot_syntax(start: Start, document: Document) -> Iterator[Reading]:
    for written, path, skip in _meant(start, document):
        yield written, path, Skip.OUTSIDE if not skip and written.target.startswith(("/", "~")) else skip


def no_syntax(start: Start, document: Document) -> Iterator[Reading]:
    """For a file in which the harness follows no import."""
    for written, path, skip in _meant(start, document):
        if not skip and _MEANT_AS_FILE.search(written.target):
            yield written, path, Skip.UNSUPPORTED


def gemini_syntax(start: Start, document: Document) -> Iterator[Reading]:
    """The name runs to the next space. Only backticks hide an import; a comment does not."""
    followed = {}
    for word in _words(document):
        path = joined(document.folder, word.target)
        if re.match(r"[./A-Za-z]", word.target) and start.files.read(path):
            followed[word.start] = (word, path, None)
    readings: dict[int, Reading] = {}
    for written, path, skip in _meant(start, document):
        if " " in written.target:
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
