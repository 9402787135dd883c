"""Following `@path` imports."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memtend_engine.harnesses.import_syntax import Syntax, as_import, no_syntax
from memtend_engine.harnesses.loading import whole
from memtend_engine.model import Document, is_within, joined, path_from
from memtend_engine.model.harness import Connection, Start
from memtend_engine.model.load import BrokenImport, Loaded, LoadStep, Skip
from memtend_engine.text.lines import insert_lines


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
        for written, path, _ in no_syntax(start, step.document):
            if (target := start.files.read(path)) and target.real not in found:
                yield BrokenImport(step.document, written, path, why=Skip.UNSUPPORTED)


def importing(start: Start, shared: Document, *names: str) -> Connection | None:
    """An import of `shared` at the top of the first of `names` that exists, else in a new file of the first name."""
    own = next(iter(start.present(start.folder, *names)), None)
    path = own.path if own else joined(start.folder, names[0])
    if (own and own.problem) or not (written := as_import(path_from(path.rpartition("/")[0], shared.path))):
        return None
    # A symlink that git checked out as a plain file holds only its target's name.
    if not own or own.text.strip().removeprefix("./") in ("", written):
        return Connection(path, f"@{written}\n")
    at = own.body_line
    return Connection(path, insert_lines(own.text, at, [f"@{written}", *[""] * bool(own.line(at).strip())]))
