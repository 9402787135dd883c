"""Writing wiki pages: new ones in the style of their neighbours, additions, Timeline lines and listings."""

import re
from collections import Counter

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.fact_text import stem_for
from memtend_engine.features.routing.layout import is_front_page, page_title, store_at
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot, Store, is_within, joined, path_from
from memtend_engine.plans import Edits
from memtend_engine.reading.origin import is_own_text
from memtend_engine.store.resolving import resolver
from memtend_engine.text.code import without_blocks
from memtend_engine.text.context import free_line
from memtend_engine.text.frontmatter import set_field, whole_header
from memtend_engine.text.index import format_link
from memtend_engine.text.lines import append_block, insert_lines
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.outline import Section
from memtend_engine.text.sentences import table_cells
from memtend_engine.text.words import fold, listed, shorten

_SAMPLE = 50
_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d(T[\d:.]+(?:Z|[+-][\d:]+)?)?")
_SORT_FIELDS = ("type", "kind", "category", "layout")
_NOT_TODAY = lazy_pattern(r"due|expir|until|next|deadline|publish|release|born")


def _neighbours(snapshot: Snapshot, folder: str) -> list[Document]:
    """The folder's pages or, for a new folder, the wiki's."""
    store = store_at(snapshot, folder)
    pages = [page for page in snapshot.with_role(Role.PAGE) if page.store == store and not is_front_page(page)]
    near = [page for page in pages if page.folder == folder] or pages
    return [page for page in near[:_SAMPLE] if is_own_text(snapshot, page)]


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
    if not values or any(isinstance(value, tuple) for value in values):
        return []
    if key in _SORT_FIELDS:
        usual, count = Counter(values).most_common(1)[0]
        return usual if pages[0].folder == folder and count * 2 > len(pages) else None
    dates = [match for value in values if (match := _DATE.fullmatch(str(value)))]
    if len(dates) * 2 > len(values) and not _NOT_TODAY.search(key):
        return f"{snapshot.today}T00:00:00Z" if dates[0][1] else snapshot.today
    return None


_DATED = lazy_pattern(r"[-*] \W{0,2}(\d{4}-\d\d-\d\d)")
_SUMMARISED = lazy_pattern(r"^[-*] .*(?:\]\]|\))(:| [—–-]) \S")
_UPDATED = ("updated", "last_updated", "modified")
_TABLE_RULE = lazy_pattern(r"\|[\s:|-]+")


def unused_path(edits: Edits, folder: str, title: str) -> str:
    stem = stem_for(title)
    path = joined(folder, f"{stem}.md")
    if edits.free_path(folder, stem) != path:
        raise name_clash(edits, path)
    return path


def name_clash(edits: Edits, path: str) -> Refusal:
    return Refusal(f"The name {edits.short(path)} is taken. Give the fact another title, or add it to that file.")


def create_page(edits: Edits, path: str, title: str, body: str, source: str, description: str) -> None:
    folder = path.rpartition("/")[0]
    store = store_at(edits.snapshot, folder)
    title = as_inert_text(title)
    edits.create(path, f"{header_like(edits, path, title, description)}# {title}\n\n{body}\n", Role.PAGE, store)
    add_timeline(edits, path, "Page created", source)
    for index in _indexes(edits, store, folder):
        has_summaries = any(_SUMMARISED.search(line) for line in index.lines)
        list_on(edits, index, path, title, shorten(description, 100) if has_summaries else "", source, by_folder=True)


def _indexes(edits: Edits, store: Store, folder: str) -> list[Document]:
    """Each index above the folder that lists its pages or, if none does, the nearest."""
    snapshot = edits.snapshot
    named = (page for page in snapshot.members(store) if fold(page.stem) == "index" and not page.problem)
    above = sorted((p for p in named if p.links and is_within(folder, p.folder)), key=lambda page: -len(page.folder))
    resolve = resolver(snapshot).resolve

    def lists_kin(index: Document) -> bool:
        targets = filter(None, (snapshot.find(resolve(index, link) or "") for link in index.links))
        return any(page.folder == folder and not is_front_page(page) for page in targets)

    return list(filter(lists_kin, above)) or above[:1]


def timeline_of(page: Document) -> Section | None:
    return next((section for section in reversed(page.sections) if section.title.lower() == "timeline"), None)


def _end_of_body(page: Document) -> int:
    timeline = timeline_of(page)
    last = timeline.line - 1 if timeline else len(page.lines)
    while last >= page.body_line and page.line(last).strip() in ("", "---"):
        last -= 1
    return last


def add_paragraph(edits: Edits, path: str, text: str) -> None:
    """At the end of the page's opening, since its sections have subjects of their own."""
    page = edits.document(path)
    last = min([_end_of_body(page), *(s.line - 1 for n, s in enumerate(page.sections) if n or s.level > 1)])
    while last >= page.body_line and not page.line(last).strip():
        last -= 1
    last = free_line(page.text, last, text.partition("\n")[0])
    gap = [""] if page.line(last + 1).strip() else []
    edits.write(path, insert_lines(page.text, last + 1, ["", *text.split("\n"), *gap]))


def add_timeline(edits: Edits, path: str, event: str, source: str) -> None:
    """Newest first, unless the page runs the other way."""
    today = edits.snapshot.today.isoformat()
    for key in _UPDATED:
        if (field := edits.document(path).header.field(key)) and not str(field.value).startswith(today):
            edits.write(path, set_field(edits.text(path), key, today))
    page = edits.document(path)
    entry = f"- {today} | {event}. Source: {as_inert_text(source) or f'User request, {today}'}"
    timeline = timeline_of(page)
    if timeline is None:
        edits.write(path, append_block(page.text, f"## Timeline\n\n{entry}"))
        return
    filled = [n for n in range(timeline.line, timeline.last_line + 1) if page.line(n).strip()]
    dated = [(match[1], n) for n in filled if (match := _DATED.match(page.line(n)))]
    if dated and dated[0][0] >= dated[-1][0]:
        edits.write(path, insert_lines(page.text, dated[0][1], [entry]))
    else:
        edits.write(path, insert_lines(page.text, filled[-1] + 1, [entry] if dated else ["", entry]))


def page_link(folder: str, target: Document) -> str:
    return format_link(page_title(target), path_from(folder, target.path))


def list_on(
    edits: Edits, listing: Document, path: str, name: str, purpose: str, source: str, *, by_folder: bool = False
) -> None:
    """Add a row or bullet for `path` beside those of its kind, in the listing's own form.

    `by_folder` is for an index, whose headings may each stand for one folder.
    """
    page = edits.document(listing.path)
    resolve = resolver(edits.snapshot).resolve
    targets = {link.line: resolve(page, link) or "" for link in reversed(page.links)}
    if path in targets.values():
        return
    lines = without_blocks(page.text).split("\n")
    rows = [n for n in range(page.body_line, _end_of_body(page) + 1) if lines[n - 1].startswith(("|", "- ", "* "))]
    kin = [n for n in rows if targets.get(n, "").startswith(path.removesuffix("/SKILL.md").rpartition("/")[0] + "/")]
    last = max(kin or [n for n in rows if lines[n - 1][0] == "|"] or rows, default=0)
    model = lines[last - 1] if last else ""
    folder, _, file_name = path.rpartition("/")
    is_wikilink = by_folder and "[[" in model and "](" not in model
    link = f"[[{file_name.removesuffix('.md')}]]" if is_wikilink else format_link(name, path_from(page.folder, path))
    dash = match[1] if (match := _SUMMARISED.search(model)) else " —"
    item = f"{'*' if model.startswith('*') else '-'} {link}" + (f"{dash} {purpose}" if purpose else "")
    sections = [section for section in page.sections if section.level > 1 and section != timeline_of(page)]
    if by_folder and sections and not kin and folder != page.folder:
        _list_under(edits, page, sections, folder.rpartition("/")[2], item)
    elif not last:
        add_paragraph(edits, page.path, item)
    else:
        row = _row(page, last, link, purpose) if model[0] == "|" else item
        while page.line(last + 1).startswith("  "):
            last += 1
        edits.write(page.path, insert_lines(page.text, last + 1, [row]))
    if timeline_of(page):
        add_timeline(edits, page.path, f"Listed {as_inert_text(name)}", source)


def _list_under(edits: Edits, page: Document, sections: list[Section], folder: str, item: str) -> None:
    """The first page of a folder goes under the heading that waits for it, or else under a new one."""
    own = next((section for section in sections if fold(section.title.partition("(")[0]) == fold(folder)), None)
    if own is None:
        add_paragraph(edits, page.path, f"{'#' * sections[0].level} {folder.capitalize()}\n\n{item}")
        return
    last = max(n for n in range(own.line, own.last_line + 1) if page.line(n).strip() not in ("", "---"))
    lines = [item] if page.line(last).startswith(("- ", "* ")) else ["", item]
    edits.write(page.path, insert_lines(page.text, last + 1, lines))


def _row(page: Document, last: int, link: str, purpose: str) -> str:
    top = last
    while page.line(top - 1).startswith("|"):
        top -= 1
    heads = table_cells(page.line(top))
    model = heads if _TABLE_RULE.fullmatch(page.line(last)) else table_cells(page.line(last))
    linked = [n for n, cell in enumerate(model[: len(heads)]) if "](" in cell or "[[" in cell]
    named = [n for n, head in enumerate(heads) if re.match("(?i)name|skill|tool|page", head)]
    at = (linked or named or [0])[0]
    others = [n for n in range(min(len(heads), len(model))) if n != at]
    row = [""] * len(heads)
    row[at] = link
    if others:
        row[max(others, key=lambda n: len(model[n]))] = purpose
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
