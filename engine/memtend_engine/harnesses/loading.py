"""What loaders share: whole files, cuts, and rules that are only for some files."""

from collections.abc import Iterable, Iterator

from memtend_engine.harnesses.globs import globs_in
from memtend_engine.model import Document
from memtend_engine.model.harness import Start
from memtend_engine.model.load import Loaded
from memtend_engine.text.lines import line_at
from memtend_engine.text.words import utf16_length

UNTRUSTED = "never: the project is marked as untrusted"
ONCE_TRUSTED = "once you trust the project"


def whole(document: Document, when: str | None = None) -> Loaded:
    return Loaded(document, document.text, document.size, when=when, note=document.problem or "")


def head_only(document: Document, room: int) -> Loaded:
    """The first `room` bytes."""
    loaded = whole(document)._replace(limit=room)
    if document.size <= room:
        return loaded
    text = loaded.text[: len(document.raw[:room].decode("utf-8-sig", "ignore").replace("\r\n", "\n"))]
    first = line_at(text, len(text))
    return loaded._replace(text=text, lost=document.size - room, cut=(first, max(first, len(document.lines))))


def head_and_tail(document: Document, room: int, head_share: float, tail_share: float) -> Loaded:
    """A file of more than `room` characters loses its middle. The shares are of `room`."""
    loaded = whole(document)
    text = loaded.text.rstrip()
    loaded = loaded._replace(text=text, size=utf16_length(text), unit="characters", limit=room)
    if loaded.size <= room:
        return loaded
    kept = len(text) * room // loaded.size
    loaded = without_middle(loaded, int(kept * head_share), len(text) - round(kept * tail_share))
    return loaded._replace(text=loaded.text if room else "", lost=loaded.size - round(room * (head_share + tail_share)))


def without_middle(loaded: Loaded, start: int, end: int) -> Loaded:
    text = loaded.text
    return loaded._replace(text=f"{text[:start]}\n…\n{text[end:]}", cut=(line_at(text, start), line_at(text, end - 1)))


def globs_of(document: Document, key: str) -> tuple[str, ...]:
    """The globs that a rule's header limits it to; none if it is for every file."""
    globs = tuple(glob for value in document.header.get_list(key) for glob in globs_in(value))
    return () if {"**", "**/*"} & set(globs) else globs


def scoped(document: Document, key: str, base: str, when: str | None = None) -> Loaded:
    """A rule that loads with the files that its header names from `base`, or else `when`."""
    globs = globs_of(document, key)
    return whole(document, with_files_like(globs) if globs else when)._replace(globs=globs, base=base)


def with_files_like(globs: Iterable[str]) -> str:
    return f"with files like {', '.join(globs)}"


def with_files_in(start: Start, folder: str) -> str:
    return f"with files in {start.project.short(folder)}/"


def below(start: Start, names: Iterable[str]) -> Iterator[tuple[Document, str]]:
    """Instructions in subfolders, which load once the agent works there."""
    for name in names:
        for folder in start.folders_below(name.partition("/")[0]):
            yield from ((document, with_files_in(start, folder)) for document in start.present(folder, name))


def first_of(documents: list[Document], when: str | None = None) -> Iterator[Loaded]:
    """For a harness that takes only the first of several names."""
    yield from (whole(document, when) for document in documents[:1])
    yield from displaced(documents[1:], documents[0]) if documents else ()


def displaced(documents: Iterable[Document], winner: Document) -> Iterator[Loaded]:
    for document in (document for document in documents if document.real != winner.real):
        yield whole(document, f"never: {winner.file_name} takes its place")._replace(displaced_by=winner)


def once(documents: Iterable[Document]) -> list[Document]:
    """Without those that are only another name for an earlier one."""
    by_real: dict[str, Document] = {}
    for document in documents:
        by_real.setdefault(document.real, document)
    return list(by_real.values())
