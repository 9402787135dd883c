"""The rows of Index in each of its orders, and the facts shown about one file."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from rich.text import Text

from memtend_engine import remembered
from memtend_engine.audit import Report
from memtend_engine.features.index import LoadGroup, grouped_by_loading
from memtend_engine.features.pins import checking_of
from memtend_engine.features.sweep import (
    LESSON,
    Candidate,
    Order,
    candidates,
    index_name,
    saves,
    share_of_limit,
    sorted_by,
    topics_in_view,
)
from memtend_engine.findings import Finding
from memtend_engine.instructions import entry_costs, index_load
from memtend_engine.matching import Finder, Topic
from memtend_engine.model import Document, Draft, Project, Role, Snapshot, Store, reads
from memtend_engine.plans import FileDiff, text_hunks
from memtend_engine.reading import cited_things, lasting_lines
from memtend_engine.store import IndexLoad, cited_by, entries, is_put_away, known_days, priority_of, whole_hook
from memtend_engine.text import counted, estimate_tokens, fold, masked_as_before
from memtend_tui.widgets.diff import diff_lines
from memtend_tui.widgets.reader import Hanging, Line, first_text_line, source_lines
from memtend_tui.widgets.text import (
    ACCENT,
    BAD,
    CAUTION,
    GOOD,
    QUIET,
    SEVERITY,
    TYPE_COLOURS,
    age,
    fit,
    fit_name,
    fit_path,
    line,
    meter,
    starless,
    unprefixed,
)

_GROUP_STYLES = {LoadGroup.CUT: BAD, LoadGroup.UNREACHED: CAUTION}
_STATES = {"gone": ("gone:", BAD), "verified": ("✓", GOOD)}


class Divider(NamedTuple):
    title: str
    style: str = QUIET
    load: IndexLoad | None = None


IndexRow = Document | Divider


@remembered
def all_rows(snapshot: Snapshot) -> list[IndexRow]:
    focus = snapshot.project.focus
    stores = sorted(snapshot.stores, key=lambda store: store.path != focus)
    return [row for store in stores for row in _store_rows(snapshot, store)]


@remembered
def finder(snapshot: Snapshot) -> Finder:
    return Finder([row for row in all_rows(snapshot) if isinstance(row, Document)])


def _store_rows(snapshot: Snapshot, store: Store) -> Iterator[IndexRow]:
    index = snapshot.index_of(store)
    load = index_load(index, snapshot.settings) if index else None
    yield Divider(store.label, f"bold {ACCENT}")
    if load and load.is_limited:
        yield Divider("", load=load)
    for row in grouped_by_loading(snapshot, store):
        yield Divider(row, _GROUP_STYLES.get(row, QUIET)) if isinstance(row, LoadGroup) else row


def draw_row(report: Report, row: IndexRow, width: int, has_draft: bool, *, ticked: bool = False) -> Text:
    if isinstance(row, Divider):
        if row.load:
            figure = f" {row.load}".replace("characters", "chars")
            return line(
                meter(row.load.share, max(1, width - len(figure) - 1)), (figure, BAD if row.load.cut else QUIET)
            )
        title = fit_path(row.title, width - 5).rstrip()
        return line((f"{title} ", row.style), ("─" * (width - len(title) - 2), QUIET))
    snapshot = report.snapshot
    priority = priority_of(snapshot, row.path)
    worst = next(iter(report.by_path.get(row.path, ())), None)
    mark = ("+", "bold green") if has_draft else ("!", SEVERITY[worst.severity][1]) if worst else (" ", "")
    # The divider above has named the store, and with it any agent.
    name = unprefixed(row.stem) if row.role in (Role.MEMORY, Role.PAGE) else row.label
    name = row.file_name if row.role is Role.INDEX else name
    details = line(
        (f" {fit(row.type[:4].removesuffix('e'), 4)}", TYPE_COLOURS.get(row.type, QUIET)),
        (f"{age(known_days(snapshot, row)):>5}", QUIET),
    )
    if is_put_away(row):
        details = line(("  archived", QUIET))
    details = details if width >= 28 else line()
    stars = "*" * priority.stars if priority else ""
    return line(
        (f"{stars:2}", "bold yellow"),
        ("✓", f"bold {GOOD}") if ticked else " ",
        fit_name(name, width - 5 - len(details)),
        details,
        " ",
        mark,
    )


def draft_lines(draft: Draft, secrets: Collection[str], project: Project) -> Iterator[Line]:
    """What was typed, which may be far down the file. A long paragraph as it was would push it out of view."""
    typed = masked_as_before(draft.opened or "", draft.text, secrets).split("\n")
    hunks = [
        [row if row.sign == "-" else row._replace(text=typed[row.new_number - 1]) for row in hunk]
        for hunk in text_hunks(draft.opened or "", draft.text, known=secrets)
    ]
    diff = FileDiff(draft.path, "edit", hunks)
    yield from islice(diff_lines([diff], project, wrapped="+"), 1, None)  # the box's title names the file


def fact_lines(snapshot: Snapshot, document: Document, findings: Sequence[Finding]) -> Iterator[Line]:
    days = known_days(snapshot, document)
    facts = [
        document.type or str(document.role),
        *([] if days is None else [f"{counted(days, 'day')} old" if days else "changed today"]),
        f"about {estimate_tokens(document.text):,} tokens",
        f"{counted(len(cited_by(snapshot).get(document.path, ())), 'link')} in, {len(document.links)} out",
    ]
    if sessions := reads(snapshot, document.path):
        facts.append(f"read in {counted(sessions, 'session')}")
    yield Hanging(line(" "), line((" · ".join(facts), QUIET)), wrap=False)
    if checking := checking_of(snapshot, document):
        yield Hanging(line(" "), line((checking, QUIET)))
    known = (thing for thing in cited_things(snapshot, document) if thing.state in _STATES)
    if cited := sorted(known, key=lambda thing: list(_STATES).index(thing.state)):
        marks = (line((f"{_STATES[c.state][0]} {c.subject}  ", _STATES[c.state][1])) for c in cited[:20])
        yield Hanging(line((" cites ", QUIET)), line(*marks), wrap=False)
    yield from map(finding_line, findings)


def finding_line(finding: Finding, *, is_here: bool = False) -> Hanging:
    """One that is at the cursor is shown whole."""
    where = f"line {finding.line}: " if finding.line > 1 and not is_here else ""
    return Hanging(line(" ", SEVERITY[finding.severity], " "), line(where, finding.message), wrap=is_here)


TITLES = {
    Order.RETIRE: "Likeliest to retire",
    Order.TOPIC: "By topic",
    Order.SIZE: "Largest first",
    Order.COST: "Longest index line first",
    Order.AGE: "Oldest first",
    Order.READS: "Least read first",
}
_LESSON = "lesson?"
_DETAILS_WIDTH = 17
_LEAST_FOR_REASONS = 60

SweepRow = Document | Topic | Divider


class Listing(NamedTuple):
    """`about` holds each memory's reasons, by its path."""

    snapshot: Snapshot
    order: Order
    rows: list[SweepRow]
    about: dict[str, Candidate]
    first: Store | None = None

    @property
    def likely(self) -> int:
        return sum(candidate.is_likely for candidate in self.about.values())

    @property
    def title(self) -> str:
        return "Nothing looks finished" if self.order is Order.RETIRE and not self.likely else TITLES[self.order]

    @property
    def is_of_one_store(self) -> bool:
        return len({candidate.memory.store.path for candidate in self.about.values()}) < 2

    def narrowed(self, paths: Collection[str]) -> list[SweepRow]:
        """Only these memories, under the headings that still have any."""
        kept: list[SweepRow] = []
        heading: list[SweepRow] = []
        for row in self.rows:
            if isinstance(row, Document):
                if row.path in paths:
                    kept += [*heading, row]
                    heading = []
            elif isinstance(row, Topic):
                heading = [row._replace(paths=tuple(filter(paths.__contains__, row.paths)))]
            else:
                heading = [row]
        return kept


def listing(snapshot: Snapshot, order: Order, first: Store | None = None) -> Listing:
    """Slow for a large store, so it is not for the screen's thread. The sweep starts with the store `first`."""
    rows: list[SweepRow] = []
    entry_costs(snapshot)  # drawing the first row would otherwise wait for them all
    if order is Order.TOPIC:
        groups = [(topic, [snapshot.documents[path] for path in topic.paths]) for topic in topics_in_view(snapshot)]
        found = [Candidate(memory, (memory.description,)) for _, members in groups for memory in members]
        for topic, members in groups:
            rows += [topic, *members]
    elif order is Order.RETIRE:
        found = candidates(snapshot)
        rows = list(_sweep_rows(snapshot, found, first))
    else:
        found = sorted_by(snapshot, order)
        rows = [candidate.memory for candidate in found]
    return Listing(snapshot, order, rows, {candidate.memory.path: candidate for candidate in found}, first)


def _sweep_rows(snapshot: Snapshot, found: list[Candidate], first: Store | None) -> Iterator[SweepRow]:
    """The likely ones stay together, for one range to tick. Each store has its own index, and so its own heading."""
    stores = list(dict.fromkeys(candidate.memory.store for candidate in found))
    ranks = {store: -1 if store == first else n for n, store in enumerate(stores)}
    ranked = sorted(found, key=lambda candidate: (not candidate.is_likely, ranks[candidate.memory.store]))
    for (is_likely, store), group in groupby(ranked, key=lambda c: (c.is_likely, c.memory.store)):
        is_doubted = not is_likely and ranked[0].is_likely
        words = [store.agent or store.label] if stores[1:] else []
        if words and (index := snapshot.index_of(store)) and not store.is_uncut:
            words.append(f"index {index_load(index, snapshot.settings).share:.0%} full")
        if words := words + ["less likely to be over"] * is_doubted:
            yield Divider(" · ".join(words), CAUTION if is_doubted else f"bold {ACCENT}")
        yield from (candidate.memory for candidate in group)


def draw_topic(topic: Topic, width: int) -> Text:
    count = f" · {counted(len(topic.paths), 'memory')}"
    return line((fit(topic.title, width - len(count)).rstrip(), f"bold {ACCENT}"), (count, QUIET))


def draw_candidate(listed: Listing, memory: Document, width: int, *, ticked: bool) -> Text:
    snapshot = listed.snapshot
    room = width - 4 - _DETAILS_WIDTH
    name_width = room if width < _LEAST_FOR_REASONS else min(36, room // 3)
    priority, share = priority_of(snapshot, memory.path), share_of_limit(snapshot, memory)
    days = known_days(snapshot, memory)
    stars = "*" * priority.stars if priority else ""
    said = listed.about[memory.path].reasons
    if listed.order is Order.RETIRE:  # the signs are in the box below
        entry = entries(snapshot).get(memory.path)
        summary = whole_hook(snapshot, entry) if entry and entry.is_own_entry else ""
        said = (*[LESSON] * (LESSON in said), starless(summary or memory.description) or "; ".join(said))
    reasons = line(fit("; ".join(said).replace(f"{LESSON};", _LESSON), room - name_width))
    reasons.highlight_words([_LESSON], CAUTION)
    return line(
        ("[x] ", f"bold {GOOD}") if ticked else ("[ ] ", QUIET),
        (stars, "bold yellow"),
        fit_name(unprefixed(memory.stem), name_width - len(stars)),
        (f" {fit(memory.type[:4].removesuffix('e'), 4)}", TYPE_COLOURS.get(memory.type, QUIET)),
        (f"{days:4}d" if days is not None and days < 1000 else f"{age(days):>5}", QUIET),
        f"{share:6.1%} " if share else ("     - ", QUIET),
        reasons,
    )


def _labelled(label: str, text: str, style: str = QUIET) -> Hanging:
    return Hanging(line((f" {label:8}", style)), line(starless(text)))


def candidate_lines(listed: Listing, memory: Document) -> Iterator[Line]:
    """What the choice rests on, and then the memory's own text."""
    snapshot, candidate = listed.snapshot, listed.about[memory.path]
    entry = entries(snapshot).get(memory.path)
    if entry and entry.is_own_entry and fold(summary := whole_hook(snapshot, entry)):
        yield _labelled("Index", summary)
    elif memory.description:
        yield _labelled("About", memory.description)
    if listed.order is Order.RETIRE and (signs := [reason for reason in candidate.reasons if reason != LESSON]):
        yield _labelled("Signs", "; ".join(signs))
    lessons = lasting_lines(memory) if candidate.is_likely else []
    if lessons:
        yield _labelled("Lesson?", lessons[0].text, CAUTION)
    yield from source_lines(memory, first_text_line(memory), {lesson.line for lesson in lessons})


def cost_aside(listed: Listing, memory: Document) -> str:
    units, whose = saves(listed.snapshot, memory), index_name(memory.store) if memory.store.agent else "the index"
    return f" · {counted(units, 'character')} of {whose}" if units else ""


def topic_lines(listed: Listing, topic: Topic) -> Iterator[Line]:
    for memory in map(listed.snapshot.documents.__getitem__, topic.paths):
        yield line((memory.stem, "bold"))
        yield Hanging(line("   "), line(starless(memory.description)))
