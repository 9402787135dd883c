"""The places that a workspace offers for a fact of a given case, best first."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend_engine.features.routing.fact_text import subject_of
from memtend_engine.features.routing.filing import Case, Filing, Layer
from memtend_engine.features.routing.layout import (
    case_of_page,
    family_pages,
    page_folders,
    pages_named_in,
    personal_files,
    remapped,
)
from memtend_engine.harnesses.names import AGENTS_MD, SOUL_MD, USER_MD
from memtend_engine.instructions.audience import first_present, project_instructions, skill_folders, skills
from memtend_engine.model import Snapshot, joined
from memtend_engine.store.customs import wiki_of
from memtend_engine.text.terms import terms
from memtend_engine.text.words import fold

_VOICE = r"(?i)\b(?:tone|voice|personality|humou?r|warm|blunt|friendly|formal|polite|calm|sarcas\w+|flatter\w*|sound)\b"
_TYPES = {
    **dict.fromkeys((Case.WORLD, Case.TOOL, Case.DERIVABLE, Case.WORKFLOW), "reference"),
    **dict.fromkeys((Case.DECISION, Case.ONE_OFF), "project"),
    **dict.fromkeys((Case.BELIEF, Case.PREFERENCE), "user"),
}


class Placement(NamedTuple):
    label: str
    filing: Filing


def usual_type(case: Case) -> str:
    return _TYPES.get(case, "feedback")


def placements(snapshot: Snapshot, filing: Filing) -> list[Placement]:
    """`filing` has its case but no place yet. A typed memory is always among the options."""
    kind = usual_type(filing.case)
    memory = Placement(f"A {kind} memory, with its index line", filing._replace(type=kind))
    options = list(_places(snapshot, filing)) if filing.case.is_written else []
    if filing.origin and not filing.origin.lines:
        options = [option for option in options if option.filing.into != filing.origin.path]
    options = [option for option in options if not filing.lesson_of or option.filing.into != filing.lesson_of]
    if wiki_of(snapshot) or (filing.case.layer is not Layer.WIKI and filing.case is not Case.RULE):
        return [*options, memory]
    started = filing._replace(start_wiki=True)
    first = next(option for option in _places(snapshot, started) if option.filing.folder or option.filing.into)
    offer = [] if remapped(snapshot, filing.case) else [Placement("Start a wiki with this page", first.filing)]
    return [*options, memory, *offer]


def _places(snapshot: Snapshot, filing: Filing) -> Iterator[Placement]:
    short, case = snapshot.project.short, filing.case
    route = remapped(snapshot, case)
    if route and route.endswith(".md"):
        yield Placement(f"Add to {short(route)}", filing._replace(into=route))
    elif case in (Case.PREFERENCE, Case.PROJECT):
        yield from _instruction_places(snapshot, filing, route)
    elif case is Case.WORKFLOW:
        yield from _skill_places(snapshot, filing._replace(folder=route or skill_folders(snapshot)[0]))
    elif case in (Case.SCOPED, Case.DOC):
        yield Placement("A new file that loads only when it is needed", filing)
    elif case is Case.SCHEDULE:
        folder = route or joined(snapshot.project.root, "automations")
        yield Placement(f"A new automation in {short(folder)}/", filing._replace(folder=folder))
    elif route or wiki_of(snapshot) or filing.start_wiki:
        yield from _page_places(snapshot, filing, route)
    elif case is Case.RULE:
        yield Placement("Straight into each harness's instructions", filing)


def _page_places(snapshot: Snapshot, filing: Filing, route: str | None) -> Iterator[Placement]:
    short, case, wiki = snapshot.project.short, filing.case, wiki_of(snapshot)
    top = wiki.path if wiki else joined(snapshot.project.root, "wiki")
    folders = [route] if route else page_folders(snapshot, top, case, filing.text)
    named = pages_named_in(snapshot, f"{filing.title} {filing.text}")
    kin = [page for page in named if page.folder == route or (not route and case_of_page(page) is case)][:3]
    subject = fold(filing.title or subject_of(filing.text))
    own = [page for page in kin if fold(page.stem) == subject]
    new = [Placement(f"A new page in {short(folder)}/", filing._replace(folder=folder)) for folder in folders]
    added = [
        Placement(f"Add to {short(page.path)}", filing._replace(into=page.path)) for page in dict.fromkeys(own + kin)
    ]
    first, *rest = added[: len(own)] + new[:1] + added[len(own) :] + new[1:]
    yield first
    if case is Case.TOOL:
        yield Placement(f"{first.label}, projected to each harness", first.filing._replace(also=True))
    if case is Case.BELIEF and first_present(snapshot, USER_MD):
        yield Placement(f"{first.label}, and a line in USER.md", first.filing._replace(also=True))
    yield from rest


def _instruction_places(snapshot: Snapshot, filing: Filing, route: str | None) -> Iterator[Placement]:
    paths = [project_instructions(snapshot)]
    if filing.case is Case.PREFERENCE:
        paths = [*personal_files(snapshot, is_about_voice=bool(re.search(_VOICE, filing.text))), *paths]
    if route:
        paths = [joined(route, USER_MD if filing.case is Case.PREFERENCE else AGENTS_MD)]
    elif filing.case is Case.PROJECT:
        paths += [file.path for name in (AGENTS_MD, "SKILL.md") if (file := first_present(snapshot, name))]
    scopes = {USER_MD: ": about you", SOUL_MD: ": the agent's manner"}
    for n, path in enumerate(dict.fromkeys(paths)):
        label = f"Add to {snapshot.project.short(path)}"
        yield Placement(label + scopes.get(path.rpartition("/")[2], ""), filing._replace(into=path))
        if not n and filing.case is Case.PROJECT and wiki_of(snapshot):
            yield Placement(f"{label}, with a reference in the wiki", filing._replace(into=path, also=True))


def _skill_places(snapshot: Snapshot, filing: Filing) -> Iterator[Placement]:
    wanted = set(terms(filing.text))
    overlap = {page: len(wanted & set(terms(f"{page.stem} {page.body}"))) for page in family_pages(snapshot)}
    label = f"A new skill in {snapshot.project.short(filing.folder)}/"
    ranked: list[tuple[float, Placement]] = [
        (count, Placement(f"{label}, family {p.stem}", filing._replace(family=p.path))) for p, count in overlap.items()
    ]
    # A page that shares no word with the workflow is offered, but is not the default unless it is the only one.
    ranked.append((0.5 if len(overlap) > 1 else -1, Placement(label, filing)))
    yield from (option for _, option in sorted(ranked, key=lambda pair: -pair[0]))
    for skill in skills(snapshot):
        if (name := set(terms(skill.name.replace("-", " ")))) and name <= wanted:
            yield Placement(f"Add to {skill.label}", filing._replace(folder="", into=skill.path))
