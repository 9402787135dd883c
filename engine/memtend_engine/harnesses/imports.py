"""`@path` imports, as Claude Code and Gemini CLI follow them."""

import re
from collections.abc import Callable, Iterator

from memtend_engine.harnesses.loading import whole
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Project, is_within, joined
from memtend_engine.model.harness import Start
from memtend_engine.model.load import BrokenImport, Import, Loaded, LoadStep
from memtend_engine.text.code import blank_out

_IMPORT = re.compile(r"@(?<!\S@)((?:\\ |[\w./~+-]){1,500})")
# Prose is full of @handles, @decorators, @scoped/packages and @/aliases, which were never meant as imports.
_MEANT_AS_FILE = re.compile(
    r"(?i)\.(?:md|mdx|mdc|markdown|txt|rst)$|^\.\.?/.*\w|^~/.*\.\w+$|^[^/].*\.(?:json|ya?ml|toml)$"
)


@remembered
def imports_in(document: Document) -> list[Import]:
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


class Importer:
    """Loads files with their imports, each file once."""

    def __init__(self, start: Start, most_hops: int, load: Callable[[Document, str | None], Loaded] = whole) -> None:
        self._start, self._most_hops, self._load = start, most_hops, load
        self._seen: set[str] = set()

    def has_loaded(self, document: Document) -> bool:
        return document.real in self._seen

    def follow(self, document: Document | None, when: str | None = None) -> Iterator[LoadStep]:
        too_deep = []
        for step in self._follow(document, when, 0) if document else ():
            if isinstance(step, BrokenImport) and step.most_hops:
                too_deep.append(step)
            else:
                yield step
        # A file that a shorter way reaches is not lost.
        for step in too_deep:
            if (target := self._start.files.read(step.target_path)) and not self.has_loaded(target):
                yield step

    def _follow(self, document: Document, when: str | None, depth: int) -> Iterator[LoadStep]:
        if self.has_loaded(document):
            return
        self._seen.add(document.real)
        loaded = self._load(document, when)
        yield loaded._replace(depth=depth)
        project, files = self._start.project, self._start.files
        for written in imports_in(document) if loaded.text else ():
            path = import_path(project, document, written)
            target = files.read(path)
            if target is None:
                if files.is_missing(path) and _MEANT_AS_FILE.search(written.target):
                    yield BrokenImport(document, written, path)
            elif depth >= self._most_hops:
                yield BrokenImport(document, written, path, self._most_hops)
            else:
                leaves = is_within(document.path, project.root) and not is_within(target.real, project.root)
                yield from self._follow(target, when or ("once you approve the import" if leaves else None), depth + 1)
