"""Homes for text that need not load at every start, and the pointer that leads an agent there."""

import re
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.evidence import PAGES, UNPUBLISHED_PAGES, ProjectFiles
from memtend_engine.features.routing.fact_text import stem_for
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.skills_and_automations import skill_name, write_skill
from memtend_engine.harnesses.loading import expanded, matches_any
from memtend_engine.harnesses.names import AGENTS_MD, SKILL_MD
from memtend_engine.instructions.audience import instruction_store, loads_in_use, skill_folders
from memtend_engine.instructions.load import received
from memtend_engine.model import Role, Snapshot, joined
from memtend_engine.plans import Edits
from memtend_engine.text.context import inert
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.secrets import find_secrets
from memtend_engine.text.words import listed, shorten

_OPENS_A_CONDITION = r"(?i)(?:when|whenever|before|after|if|while|for|to|at|on)\b"
_MOST_TOPICS = 60


class Home(NamedTuple):
    path: str
    header: str = ""
    needs_pointer: bool = True


def home_for(edits: Edits, filing: Filing, source: str) -> Home:
    """`source` is the file that has the text now, or that would. All who load that must still get the text."""
    snapshot = edits.snapshot
    if filing.case is Case.WORKFLOW:
        return Home(joined(filing.folder or skill_folders(snapshot)[0], f"{skill_name(filing.title)}/{SKILL_MD}"))
    if filing.case is Case.SCOPED:
        globs = scope_of(snapshot, filing.paths)
        readers = [load.harness for load in loads_in_use(snapshot) if source in received(snapshot, load)]
        if rule := next((reader.scoped_rule for reader in readers if reader.scoped_rule), None):
            path = _free_path(edits, joined(snapshot.project.root, rule.folder), filing.title, rule.ending)
            # AGENTS.md is also for the harnesses that leave no trace in a project.
            return Home(path, f"---\n{rule.header(globs)}\n---\n\n", len(readers) > 1 or source.endswith(AGENTS_MD))
    project, pages = snapshot.evidence(ProjectFiles), PAGES
    if not filing.folder and project and (site := project.site):
        pages = UNPUBLISHED_PAGES
        edits.note(f"Pages go to {pages}/, since {site} shows that {PAGES}/ is published as a website.")
    return Home(_free_path(edits, filing.folder or joined(snapshot.project.root, pages), filing.title, ".md"))


def scope_of(snapshot: Snapshot, typed: Sequence[str]) -> list[str]:
    """A rule whose glob matches no file would never load."""
    if not typed:
        raise Refusal("A rule needs the files that it is for, such as src/**. Give them with --paths.")
    if not (project := snapshot.evidence(ProjectFiles)):
        raise Refusal("The project's files have not been listed yet. Try again in a moment.")
    globs = [each.removeprefix("./") + "**" * each.endswith("/") for glob in typed for each in expanded(glob)]
    for glob in globs:
        if glob in ("**", "**/*", "*"):
            raise Refusal(f"{glob} matches every file, so the text would still load in every session.")
        if not glob.isprintable() or {*glob} & {*",`"} or not matches_any(glob, project.files):
            raise Refusal(f"No file in the project matches {glob}, so the rule would never load.")
    return globs


def _free_path(edits: Edits, folder: str, title: str, ending: str) -> str:
    """A project's own pages are not in the snapshot, and some file systems ignore case."""
    project, stem = edits.snapshot.evidence(ProjectFiles), stem_for(title)
    taken = {name.lower() for name in project.files} if project else set()
    stems = chain((stem, f"{stem}-notes"), (f"{stem}-{n}" for n in count(2)))
    paths = (joined(folder, each + ending) for each in stems)
    return next(path for path in paths if not edits.exists(path) and edits.short(path).lower() not in taken)


def settle_in(edits: Edits, home: Home, filing: Filing, text: str, topics: Sequence[str] = ()) -> str:
    """Writes `text` there, and returns the pointer. `topics` are its subsections."""
    covers = f" It covers {listed([*map(as_inert_text, topics)], _MOST_TOPICS)}." if topics[1:] else ""
    title, when = as_inert_text(filing.title), condition(edits.snapshot, filing)
    if filing.case is Case.WORKFLOW:
        about = f"{title}. Use this skill {when or 'when the task touches that topic'}.{covers}"
        write_skill(edits, home.path.rsplit("/", 2)[0], filing.title, shorten(about, 1_000), text)
    else:
        edits.create(home.path, f"{home.header}{text}\n", Role.INSTRUCTIONS, instruction_store(edits.snapshot))
    return pointer_to(edits, home.path, filing) + covers


def pointer_to(edits: Edits, path: str, filing: Filing) -> str:
    name, project = edits.short(path), edits.snapshot.evidence(ProjectFiles)
    if project and (folder := next((f for f in project.ignored if name.startswith(f)), None)):
        edits.note(f"Git ignores {folder}, so other checkouts will not have the text that goes there.")
    # Under a section's own heading, the pointer need not repeat it.
    topic = "this topic" if filing.origin and filing.origin.heading else f"“{as_inert_text(filing.title)}”"
    verb = "Follow" if filing.case is Case.WORKFLOW else "Read"
    return f"{verb} `{name}` {condition(edits.snapshot, filing) or f'when the task touches {topic}'}."


def condition(snapshot: Snapshot, filing: Filing) -> str:
    if filing.case is Case.SCOPED:
        globs = " or ".join(f"`{glob}`" for glob in scope_of(snapshot, filing.paths))
        return f"before working on files that match {globs}"
    when = inert(" ".join(filing.when.split()).rstrip("."))
    if find_secrets(when):
        raise Refusal("The pointer would hold a secret, which would be sent to the model. Leave it out.")
    return when[0].lower() + when[1:] if re.match(_OPENS_A_CONDITION, when) else when and f"when {when}"
