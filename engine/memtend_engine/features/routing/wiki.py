"""Writing wiki pages: new ones, additions, Timeline lines and rows on the pages that list others."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.layout import page_title, store_at
from memtend_engine.features.routing.titles import short_stem, stem_for
from memtend_engine.model import Document, Edits, Role, joined, path_from
from memtend_engine.store.resolver import resolver
from memtend_engine.text.code import without_blocks
from memtend_engine.text.header_edit import set_field, whole_header
from memtend_engine.text.index import format_link
from memtend_engine.text.lines import append_block, insert_lines
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.sections import Section
from memtend_engine.text.sentences import table_cells

_DATED = re.compile(r"[-*] \W{0,2}(\d{4}-\d\d-\d\d)")
_TABLE_RULE = re.compile(r"\|[\s:|-]+")


def unused_path(edits: Edits, folder: str, title: str, *, in_full: bool) -> str:
    """A short name, unless a page with another title has it."""
    stem = short_stem(title)
    holder = edits.find(joined(folder, f"{stem}.md"))
    if in_full or (holder and stem_for(page_title(holder)) != stem_for(title)):
        stem = stem_for(title)
    path = joined(folder, f"{stem}.md")
    if edits.free_path(folder, stem) != path:
        raise name_clash(edits, path)
    return path


def name_clash(edits: Edits, path: str) -> Refusal:
    return Refusal(f"The name {edits.short(path)} is taken. Give the fact another title, or add it to that file.")


def create_page(edits: Edits, path: str, title: str, body: str, source: str) -> None:
    folder = path.rpartition("/")[0]
    store = store_at(edits.snapshot, folder)
    title = as_inert_text(title)
    edits.create(path, f"{_header_like(edits, folder, title)}# {title}\n\n{body}\n", Role.PAGE, store)
    add_timeline(edits, path, "Page created", source)
    index = edits.find(joined(store.path, "index.md"))
    if index and index.links and not index.problem:
        list_on(edits, index, path, title, "", source)


def _header_like(edits: Edits, folder: str, title: str) -> str:
    """The fields that most pages beside it have, as far as their values are known."""
    pages = edits.snapshot.with_role(Role.PAGE)
    pages = ([page for page in pages if page.folder == folder] or pages)[:50]
    known = {"title": title, **dict.fromkeys(("date", "created", "updated"), edits.snapshot.today)}
    usual = [key for key in known if sum(bool(page.header.field(key)) for page in pages) * 2 > len(pages)]
    return whole_header({key: known[key] for key in usual}) + "\n" if usual else ""


def timeline_of(page: Document) -> Section | None:
    return next((section for section in reversed(page.sections) if section.title.lower() == "timeline"), None)


def _end_of_body(page: Document) -> int:
    timeline = timeline_of(page)
    last = timeline.line - 1 if timeline else len(page.lines)
    while last >= page.body_line and page.line(last).strip() in ("", "---"):
        last -= 1
    return last


def add_paragraph(edits: Edits, path: str, text: str) -> None:
    """At the end of the page's body, above its Timeline."""
    page = edits.document(path)
    last = _end_of_body(page)
    gap = [""] if page.line(last + 1).strip() else []
    edits.write(path, insert_lines(page.text, last + 1, ["", *text.split("\n"), *gap]))


def add_timeline(edits: Edits, path: str, event: str, source: str) -> None:
    """Newest first, unless the page runs the other way."""
    today = edits.snapshot.today.isoformat()
    if edits.document(path).header.field("updated"):
        edits.write(path, set_field(edits.text(path), "updated", today))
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


def list_on(edits: Edits, listing: Document, path: str, name: str, purpose: str, source: str) -> None:
    """Add a row or bullet for `path` beside those of its kind, in the listing's own form."""
    page = edits.document(listing.path)
    resolve = resolver(edits.snapshot).resolve
    targets = {link.line: resolve(page, link) or "" for link in reversed(page.links)}
    if path in targets.values():
        return
    lines = without_blocks(page.text).split("\n")
    rows = [n for n in range(page.body_line, _end_of_body(page) + 1) if lines[n - 1].startswith(("|", "- ", "* "))]
    kin = [n for n in rows if targets.get(n, "").startswith(path.removesuffix("/SKILL.md").rpartition("/")[0] + "/")]
    last = max(kin or [n for n in rows if lines[n - 1][0] == "|"] or rows, default=0)
    link = format_link(name, path_from(page.folder, path))
    item = f"{link} — {purpose}" if purpose else link
    if not last:
        add_paragraph(edits, page.path, f"- {item}")
    else:
        row = _row(page, last, link, purpose) if lines[last - 1][0] == "|" else f"{lines[last - 1][0]} {item}"
        while page.line(last + 1).startswith("  "):
            last += 1
        edits.write(page.path, insert_lines(page.text, last + 1, [row]))
    if timeline_of(page):
        add_timeline(edits, page.path, f"Listed {as_inert_text(name)}", source)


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
