"""The queue: which rows it shows, how each reads, and the sentence and proof that it is judged by."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

from rich.cells import cell_len
from rich.text import Text

from memtend_engine.audit import (
    Group,
    Report,
    further_proof,
    has_tag,
    headline,
    headline_within,
    mentions,
    quote_of,
    rule_named,
    totals,
    why_it_ranks,
)
from memtend_engine.findings import Finding, Place, Tag
from memtend_engine.model import KNOWLEDGE, Snapshot, is_within
from memtend_engine.store import has_memory, known_days, short_name
from memtend_engine.text import counted, listed, shorten
from memtend_tui.widgets.reader import Hanging, Line, highlight, source_lines
from memtend_tui.widgets.text import ACCENT, CAUTION, GOOD, QUIET, SEVERITY, fit, fit_file, fit_name, line, starless

_LEVEL_WIDTH = 5
_LEAST_FOR_FILE = 10
_BESIDE_THE_PROBLEM = _LEVEL_WIDTH + _LEAST_FOR_FILE + 1


def _where(snapshot: Snapshot, group: Group, width: int) -> str:
    """Exactly `width` cells."""
    if len(paths := group.paths) > 1:
        return fit(f"▸ {counted(len(paths), 'file')}", width)
    lead = "" if group.is_single else f"▸ {len(group.findings):,} in " if width > 2 * _LEAST_FOR_FILE else "▸ "
    document = snapshot.documents.get(paths[0])
    if document is None:
        return lead + fit_name(paths[0].rpartition("/")[2], width - len(lead))
    return lead + fit_file(document, width - len(lead))


def is_cut(group: Group, width: int) -> bool:
    return cell_len(group.problem) > width - _BESIDE_THE_PROBLEM


def draw_group(snapshot: Snapshot, group: Group, width: int, *, ticked: bool, new: bool) -> Text:
    first = group.first
    label, colour = (
        ("ASK " if first.is_question else "PROP", ACCENT) if first.is_from_agent else SEVERITY[first.severity]
    )
    problem, tag = headline_within(group, width - _BESIDE_THE_PROBLEM), "new " if new else ""
    room = width - _LEVEL_WIDTH - 1
    where = max(_LEAST_FOR_FILE, min(30, width // 4, room - cell_len(problem)))
    name = _where(snapshot, group, where - len(tag))
    return line(
        (label, colour),
        ("✓", f"bold {GOOD}") if ticked else " ",
        fit(problem, room - where),
        (f" {tag}", ACCENT),
        (" " * (len(name) - len(name.rstrip())) + name.rstrip(), QUIET if group.is_single else "bold"),
    )


_MOST_RELATED = 4
_MOST_MEMBERS = 50


def place_name(snapshot: Snapshot, place: Place | Finding) -> str:
    name = short_name(snapshot, place.path)
    return f"{name}:{place.line}" if place.line > 1 else name


def detail_title(snapshot: Snapshot, group: Group) -> tuple[str, str]:
    """The place, and an aside that stays whole."""
    first = group.first
    if not group.is_single:
        return f"{counted(len(group.findings), 'finding')}, such as {place_name(snapshot, first)}", f" · {first.rule}"
    document, written = snapshot.documents.get(first.path), ""
    if document and document.role in KNOWLEDGE and (days := known_days(snapshot, document)) is not None:
        written = f" · {counted(days, 'day')} old" if days else " · from today"
    return place_name(snapshot, first), f"{written} · {first.rule}"


def detail_lines(snapshot: Snapshot, group: Group, *, with_problem: bool, width: int, height: int) -> Iterator[Line]:
    """The quote gives way so that the proof stays in view. `with_problem` repeats words that the row had to cut."""
    first, width = group.first, max(20, width - 8)
    said = headline(Group(first.id, (first,))) if with_problem or not group.is_single else ""
    if said:
        yield line((said, "bold"))
    if first.is_from_agent:
        yield from (line(text) for text in (first.quote, *first.proof) if text)
        return
    proofs = further_proof(first)
    spare = height - ceil(len(said) / width) - min(2, sum(ceil(len(proof) / width) for proof in proofs))
    spare -= bool(group.habit_of) + bool(first.related and not first.proof)
    if quote := quote_of(snapshot, first):
        yield _quoted(quote, first.subject, max(1, spare) * width)
    yield from (line(proof) for proof in proofs)
    if not first.proof:
        yield from _related(snapshot, first)
    if group.habit_of:
        stores = listed([store.label for store in group.habit_of], 1)
        yield line((f"Most files in {stores} are like this; i accepts it as a habit.", ACCENT))
    reasons = list(why_it_ranks(snapshot, first.path)) if group.is_single else []
    yield line((rule_named(first.rule).why + (f" Ranked higher because {listed(reasons)}." if reasons else ""), QUIET))
    for other in group.findings[1:_MOST_MEMBERS]:
        words = quote_of(snapshot, other) if has_tag(other, Tag.STALE) else other.message
        yield Hanging(line(" "), line(place_name(snapshot, other), (f"  {words}", QUIET)), wrap=False)


def _quoted(quote: str, subject: str, room: int) -> Hanging:
    quote = line(quote).plain  # masked before it is cut, or half a secret would go unrecognised
    at = quote.find(subject) if subject else -1
    if len(quote) > room and at + len(subject) > room - 10:
        quote = "…" + quote[quote.find(" ", max(0, at - room // 3), at) + 1 or at :]
    text = highlight(line(starless(shorten(quote, room))), in_header=False)
    if at >= 0 and len(subject) * 2 < len(quote):
        text.highlight_words([subject], "underline")
    return Hanging(line((" ▌", CAUTION)), text)


def _related(snapshot: Snapshot, finding: Finding) -> Iterator[Line]:
    for place in finding.related[:_MOST_RELATED]:
        words = quote_of(snapshot, Finding(*place, "", ""))
        yield Hanging(line(" "), line((f"{place_name(snapshot, place)}  ", ACCENT), starless(words)), wrap=False)
    if more := len(finding.related[_MOST_RELATED:]):
        yield line((f"And {counted(more, 'more place')}.", QUIET))


def memory_lines(snapshot: Snapshot, finding: Finding, height: int, width: int) -> Iterator[Line]:
    """The file, from far enough above the finding's line that this line comes into view."""
    document = snapshot.documents.get(finding.path)
    if document is None:
        return
    first, room = min(finding.line, len(document.lines) + 1), height // 3
    while first > 1 and (room := room - 1 - len(document.line(first - 1)) // max(20, width - 10)) >= 0:
        first -= 1
    yield from islice(source_lines(document, first, {finding.line}), 2_000)


def empty_lines(report: Report, *, is_filtered: bool) -> Iterator[Line]:
    """A store gets its tick only once all of it has been checked and nothing was found."""
    snapshot, focus = report.snapshot, report.snapshot.project.focus
    if not has_memory(snapshot):
        lack = "There are instructions, but no memories yet. " if snapshot.documents else "No agent memory here yet. "
        yield line((lack, "bold"), "N starts a store, and o opens another project's.")
        yield line(("Looked in:", QUIET))
        yield from (line((f"  {snapshot.project.short(path)}", QUIET)) for path in snapshot.searched)
        return
    for store in snapshot.stores:
        is_clean = report.complete and not is_filtered and (focus is None or is_within(store.path, focus))
        files = counted(len(snapshot.memories(store)), "file")
        yield line(("✓ ", GOOD) if is_clean else ("· ", QUIET), store.label, (f"  {files}", QUIET))
    if focus:
        yield line((f"Only {snapshot.project.short(focus)} was checked.", QUIET))
    yield from (line((limit, QUIET)) for limit in report.limits if report.complete)
    if report.hidden_conventions:
        yield line((f"The key ! shows {counted(report.hidden_conventions, 'note')} on conventions.", QUIET))
    if report.dismissed:
        yield line((f"{len(report.dismissed):,} dismissed or snoozed; D shows them.", QUIET))


class Queue:
    def __init__(self) -> None:
        self.query = ""
        self.opened: Group | None = None
        self._skipped: dict[str, None] = {}

    def skip(self, group: Group) -> None:
        self._skipped.pop(group.key, None)
        self._skipped[group.key] = None

    def rows(self, report: Report) -> list[Group]:
        groups = report.groups
        if opened := self.opened:
            self.opened = next((group for group in groups if group.key == opened.key), None)
        if self.opened:
            groups = [Group(finding.id, (finding,)) for finding in self.opened.findings]
        if words := self.query.casefold().split():
            matching = (g._replace(findings=tuple(f for f in g.findings if mentions(f, words))) for g in groups)
            groups = [group for group in matching if group.findings]
        if self._skipped:
            order = {key: n for n, key in enumerate(self._skipped, 1)}
            groups = sorted(groups, key=lambda group: order.get(group.key, 0))
        return groups

    def when_empty(self, report: Report) -> str:
        if self.query:
            return "Nothing matches."
        if not report.complete:
            return "Still checking…"
        focus = report.snapshot.project.focus
        within = f" in {report.snapshot.project.short(focus)}" if focus else ""
        return f"Nothing to mend{within}." if report.snapshot.documents else "No memory found."

    def title(self, report: Report, ticked: int) -> tuple[str, str]:
        """And an aside that stays whole."""
        asides = (
            f"{ticked:,} ticked" if ticked else "",
            f"/{self.query}" if self.query else "",
            "" if report.complete else "still checking…",
        )
        what = headline(self.opened) if self.opened else totals(report) or "Findings"
        return what, "".join(f" · {aside}" for aside in asides if aside)
