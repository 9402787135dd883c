"""The header and file name of a new page, after the pages that it will stand beside."""

import re
from collections import Counter

from memtend_engine.features.routing.layout import page_title, store_at
from memtend_engine.features.routing.wiki_folders import is_front_page, kind_of
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits
from memtend_engine.reading.origin import is_own_text
from memtend_engine.text.header_edit import whole_header
from memtend_engine.text.words import fold, listed

_SAMPLE = 50
_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d(T[\d:.]+(?:Z|[+-][\d:]+)?)?")
_SORT_FIELDS = ("type", "kind", "category", "layout")
_NOT_TODAY = lazy_pattern(r"due|expir|until|next|deadline|publish|release|born")
_SINGULAR = {"people": "person", "entities": "entity", "companies": "company", "philosophies": "philosophy"}


def _neighbours(snapshot: Snapshot, folder: str) -> list[Document]:
    """The folder's pages or, for a new folder, the wiki's."""
    store = store_at(snapshot, folder)
    pages = [page for page in snapshot.with_role(Role.PAGE) if page.store == store and not is_front_page(page)]
    near = [page for page in pages if page.folder == folder] or pages
    return [page for page in near[:_SAMPLE] if is_own_text(snapshot, page)]


def spelled_like(snapshot: Snapshot, folder: str, stem: str, title: str) -> str:
    """`deck-height` as the neighbours would write it: `Deck height`, `DeckHeight` or `deck_height`."""
    pages = [page for page in _neighbours(snapshot, folder) if "-" in fold(page_title(page))]
    spellings = {word.lower(): word for word in re.findall(r"[^\W_]+", title)}
    words = [spellings.get(word, word) for word in stem.split("-")]
    for pattern, name in (
        (r".+ .+", " ".join(words)),
        (r"(?:[A-Z][a-z\d]*){2,}", "".join(word[:1].upper() + word[1:] for word in words)),
        (r"[^-_]+(?:_[^-_]+)+", stem.replace("-", "_")),
    ):
        if sum(bool(re.fullmatch(pattern, page.stem)) for page in pages) * 2 > max(len(pages), 2):
            return name
    return stem


def header_like(edits: Edits, path: str, title: str, description: str) -> str:
    """The fields that most neighbours have. One that only the owner can know, such as a status, is left empty."""
    folder, _, name = path.rpartition("/")
    pages = _neighbours(edits.snapshot, folder)
    counts = Counter(key for page in pages for key in {f.key: 0 for f in page.header.fields if not f.parent})
    known = {"title": title, "name": name.removesuffix(".md"), "description": description, "summary": description}
    lines, blank = [], []
    for key in (key for key, count in counts.items() if count * 2 > len(pages)):
        value = known.get(key) or _usual_value(edits.snapshot, folder, pages, key)
        if value is None:
            blank.append(key)
        written = whole_header({key: value}).split("\n")[1:-2]
        lines += [written[0].removesuffix(" null")] if value is None else written
    if blank:
        edits.note(f"Pages beside it also have these fields, left for you to fill in: {listed(blank, 6)}.")
    return "\n".join(["---", *lines, "---", "", ""]) if lines else ""


def _usual_value(snapshot: Snapshot, folder: str, pages: list[Document], key: str) -> object:
    values = [field.value for page in pages if (field := page.header.field(key)) and field.value]
    sort = _sort_of(folder, pages, key if key in _SORT_FIELDS else "type")
    if not values or any(isinstance(value, tuple) for value in values):
        # A tag that only repeats the page's type is as true of the new page.
        own = sum(page.header.get("type") in page.header.get_list(key) for page in pages)
        return [sort] if sort and own * 2 > len(pages) else []
    if key in _SORT_FIELDS:
        return sort
    dates = [match for value in values if (match := _DATE.fullmatch(str(value)))]
    if len(dates) * 2 > len(values) and not _NOT_TODAY.search(key):
        return f"{snapshot.today}T00:00:00Z" if dates[0][1] else snapshot.today
    return None


def _sort_of(folder: str, pages: list[Document], key: str) -> str | None:
    """What the folder's pages say they are. A new folder follows a wiki whose pages are typed by their folder."""
    if not pages:
        return None
    if pages[0].folder == folder:
        value, count = Counter(page.header.get(key) for page in pages).most_common(1)[0]
        return value if value and count * 2 > len(pages) else None
    by_folder = sum(page.header.get(key) == _singular(page.folder) for page in pages)
    return _singular(folder) if by_folder * 2 > len(pages) else None


def _singular(folder: str) -> str:
    name = kind_of(folder) or folder.rpartition("/")[2]
    return _SINGULAR.get(name, name.removesuffix("s"))
