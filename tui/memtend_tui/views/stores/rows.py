"""How a site, a search hit and a shared preference read in the store picker."""

from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

from memtend_engine.features.stores import SharedPreference, statement
from memtend_engine.machine import Survey
from memtend_engine.model import Document
from memtend_engine.text import counted, first_sentence
from memtend_tui.widgets.text import ACCENT, BAD, CAUTION, GOOD, QUIET, SEVERITY, fit, fit_path, line, meter

_WORST_SHOWN = 3
_METER = 8


class Hit(NamedTuple):
    survey: Survey
    document: Document


class Detail(NamedTuple):
    """`path` is the file to open the project at."""

    lead: tuple[str, str]
    text: str
    aside: str = ""
    path: str | None = None


StoreItem = Survey | Hit | SharedPreference | str


def key_of(item: StoreItem) -> object:
    if isinstance(item, Survey):
        return item.site
    return item.document.path if isinstance(item, Hit) else item if isinstance(item, str) else item.text


def _widths(width: int) -> tuple[int, int, int]:
    """Of the name, the harness and the meter."""
    harness, gauge = (0, 0) if width < 60 else (12 if width < 100 else 24, _METER)
    return min(48, width - 25 - harness - gauge - 7 * bool(gauge)), harness, gauge


def column_heads(width: int) -> Text:
    name, harness, gauge = _widths(width)
    load = f"{'% of limit ':>{gauge + 7}}" if gauge else ""
    return line(
        (f"{fit('project', name)} {fit('harness', harness) if harness else ''} files{load} err warn changed", QUIET)
    )


def draw_item(item: StoreItem, width: int, here: str) -> Text:
    if isinstance(item, str):
        return line((item, QUIET)) if item else column_heads(width)
    if isinstance(item, Hit):
        name, document = fit(item.survey.site.name, width // 5), item.document
        about = document.description or first_sentence(document.body[:600])
        return line((name, ACCENT), " ", fit(document.stem, width // 3), " ", (fit(about, width // 2), QUIET))
    if isinstance(item, SharedPreference):
        return line(fit(item.text, width - 13), (f" {len(item.sources):>2} projects", ACCENT))
    return _draw_survey(item, width, here)


def _draw_survey(one: Survey, width: int, here: str) -> Text:
    name_width, harness_width, gauge = _widths(width)
    mark = (
        (" stranded", CAUTION)
        if one.site.is_orphaned
        else (" here", ACCENT)
        if one.site.project.root == here
        else ("", "")
    )
    name = line(fit(one.site.name, name_width - len(mark[0])).rstrip(), mark)
    name.truncate(name_width, pad=True)
    if one.problem:
        return line(name, " ", (fit(one.problem, width - name_width - 1), BAD))
    errors, warnings = one.tally
    share = fullest.share if (fullest := one.fullest) else None
    load = line(" " * (gauge + 7) * bool(gauge))
    if gauge and share is not None:
        load = line(" ", meter(share, gauge), (f"{min(share, 9.99):5.0%} ", BAD if share > 1 else QUIET))
    harnesses = (fit(", ".join(one.harnesses), harness_width) if harness_width else "", QUIET)
    # A dot says that there are none, which is not known until the slow rules have run.
    none = "·" if one.report and one.report.complete else "…"
    return line(
        *(name, " ", harnesses, f"{len(one.files):6,}", load),
        (f"{errors:4}", f"bold {BAD}") if errors else (f"{none:>4}", QUIET),
        (f"{warnings:5}", CAUTION) if warnings else (f"{none:>5}", QUIET),
        (f"{one.news:8}", ACCENT) if one.news else ("       ·", QUIET),
    )


def details_of(item: StoreItem) -> tuple[str, list[Detail]]:
    if isinstance(item, Survey):
        return item.site.place, list(_survey_details(item))
    if isinstance(item, Hit):
        lines = [text for text in item.document.body.split("\n", 60)[:60] if text.strip()]
        return item.document.path, [Detail(("", ""), text, path=item.document.path) for text in lines]
    if isinstance(item, SharedPreference):
        rows = [Detail((f"{name}  ", ACCENT), statement(document)) for name, document in item.sources]
        return "Each of these learned it; your own instructions would tell them all", rows
    return "", []


def _survey_details(one: Survey) -> Iterator[Detail]:
    if one.report is None:
        yield Detail(("", ""), one.problem)
        return
    snapshot = one.report.snapshot
    if one.site.is_orphaned:
        yield Detail(("GONE ", CAUTION), f"{one.site.owner or 'Its project'} no longer exists", "m rehomes it")
    groups = [group for group in one.report.groups if not (one.site.is_orphaned and group.first.view == "stores")]
    for group in groups[:_WORST_SHOWN]:
        first = group.first
        label, colour = SEVERITY[first.severity]
        alone = f"{first.path.rpartition('/')[2]}: {first.message}"
        yield Detail(
            (f"{label} ", colour),
            alone if group.is_single else f"{group.problem} ({len(group.findings):,})",
            first.rule,
        )
    if not one.report.complete:
        yield Detail(("…    ", QUIET), "Still checking")
    elif not one.report.groups:
        yield Detail(("OK   ", GOOD), "Nothing to mend")
    if fullest := one.fullest:
        used = f"{fullest.document.label} is at {fullest.share or 0:.0%} of its load limit"
        yield Detail(("load ", QUIET), used, fullest.brief_amount)
    for store in one.stores:
        members = one.files_of(store)
        aside = f"{store.harness or store.kind}{', read-only' * store.read_only}, {counted(len(members), 'file')}"
        label = store.label if one.site.is_project else fit_path(one.site.place, 40).rstrip()
        yield Detail(("open ", ACCENT), label, aside, (snapshot.memories(store) or members)[0].path)


def draw_detail(detail: Detail, width: int) -> Text:
    aside = f" {detail.aside}" if detail.aside and width >= 60 else ""
    return line(detail.lead, fit(detail.text, width - len(detail.lead[0]) - len(aside) - 1), (aside, QUIET))
