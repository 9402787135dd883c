"""What goes with a filed fact: listings, generated copies, and references to it."""

import re

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.evidence import ConfigFiles, setting_in
from memtend_engine.features.routing.fact_text import fact_summary, fact_title
from memtend_engine.features.routing.filing import Case, Filing
from memtend_engine.features.routing.layout import case_of_page, folder_for, page_called, page_title
from memtend_engine.features.routing.wiki import add_paragraph, add_timeline, create_page, list_on, page_link
from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses
from memtend_engine.harnesses.names import USER_MD
from memtend_engine.instructions.audience import (
    first_present,
    harnesses_in_use,
    project_instructions,
    rule_files,
)
from memtend_engine.instructions.ownership import PREFERENCES, add_block
from memtend_engine.model import Role, Snapshot, Store, joined, path_from
from memtend_engine.plans import Edits
from memtend_engine.store.customs import wiki_of
from memtend_engine.store.projections import (
    checksum,
    copies_in,
    holders_of,
    projection_lines,
    rebased,
    refresh_unedited,
    rule_span,
    rule_text,
)
from memtend_engine.text.index import format_link
from memtend_engine.text.lines import replace_lines
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.words import fold, listed, slug


def project(edits: Edits, source: str) -> None:
    """Give each harness in use a copy, unless the page is projected already."""
    page = edits.document(source)
    if holders_of(edits, source):
        refresh_unedited(edits, source)
        return
    for path in rule_files(edits.snapshot, page.stem):
        add_block(edits, path, projection_lines(page, path.rpartition("/")[0]))


def carry_back(edits: Edits, path: str, source: str, text: str) -> None:
    """Make the copy that reads `text` the page's rule, and pass it on to the other copies."""
    if not any(copy.text == text for copy in copies_in(edits, path, source)):
        raise Refusal(f"The generated rule in {edits.short(path)} has changed since it was found")
    page = edits.document(source)
    lines = rebased(text, edits.document(path).folder, page.folder).split("\n")
    edits.write(source, replace_lines(page.text, *rule_span(page), lines))
    if checksum(rule_text(edits.document(source), page.folder)) != checksum(text):
        raise Refusal(f"The edit in {edits.short(path)} adds a heading, so make it in {edits.short(source)} itself")
    add_timeline(edits, source, "Rule changed", f"an edit in {edits.short(path)}")
    refresh_unedited(edits, source)


_HARNESS_HOOK = r"(?i)\b(?:a|the|stop|(?:session-?)?start|(?:pre|post)-?tool-?use|agent|harness|claude(?: code)?) hook"
_SETTING_UP = r"(?i)\b(?:add|(?:en|dis)abl|config|connect|install|regist|remov|set(?:ting| up)|turn)"
_TOOL_LISTINGS = (("capability-routing-map", "capability-map"), ("skill-resolver",))


def add_companions(edits: Edits, path: str, filing: Filing) -> None:
    snapshot, home = edits.snapshot, edits.document(path)
    if home.role is not Role.PAGE:
        if filing.also and filing.case is Case.PROJECT:
            _wiki_reference(edits, path, filing)
        return
    if setting := setting_of(filing):
        add_paragraph(edits, path, f"## Where it is set\n\n{where_it_is_set(edits, setting)}")
    elif filing.case is Case.RULE or (filing.also and filing.case is Case.TOOL):
        project(edits, path)
    elif filing.also and filing.case is Case.BELIEF and (user := first_present(snapshot, USER_MD)):
        add_block(edits, user.path, [f"- Believes: {page_link(user.folder, home)}"], PREFERENCES)
    if Case.TOOL in (filing.case, case_of_page(home)):
        for listing in filter(None, (page_called(snapshot, *names) for names in _TOOL_LISTINGS)):
            if listing.path != path:
                list_on(edits, listing, path, fact_title(filing), fact_summary(filing), filing.source)
    if filing.case is not Case.RULE:
        _point_to_wiki(edits, home.store, is_new=filing.start_wiki)


def _point_to_wiki(edits: Edits, wiki: Store, *, is_new: bool) -> None:
    """No harness loads a wiki, so an agent looks there only if its instructions say so."""
    name = edits.short(wiki.path)
    if not any(f"{name}/" in document.text for document in edits.snapshot.with_role(Role.INSTRUCTIONS)):
        if is_new:
            add_block(edits, project_instructions(edits.snapshot), [f"- Look in `{name}/` for lasting knowledge."])
        else:
            edits.note(f"No instruction file mentions {name}/, so agents may not look there.")


def setting_of(filing: Filing) -> str | None:
    """A rule about git's or React's hooks, or on when to use an MCP server, is an ordinary one."""
    text = filing.text[:600]
    is_about_setup = re.search(_HARNESS_HOOK, text) or (setting_in(text) == "mcp" and re.search(_SETTING_UP, text))
    return setting_in(text) if filing.case is Case.RULE and is_about_setup else None


def where_it_is_set(edits: Edits, setting: str) -> str:
    files = setting_files(edits.snapshot, setting)
    edits.note(f"This changes no setting. Make the change in {listed(files)}.")
    return f"It takes effect in {listed([f'`{name}`' for name in files])}."


def _wiki_reference(edits: Edits, path: str, filing: Filing) -> None:
    """The project's page points at the instruction rather than repeating it."""
    snapshot, wiki = edits.snapshot, wiki_of(edits.snapshot)
    if wiki is None:
        raise Refusal("There is no wiki to hold a reference")
    name = snapshot.project.name
    page = page_called(snapshot, fold(name), fold(page_title(edits.document(path))))
    folder = folder_for(snapshot, wiki.path, "projects")
    home = page.path if page else joined(folder, f"{slug(name) or 'project'}.md")
    link = format_link(edits.short(path), path_from(home.rpartition("/")[0], path))
    reference = f"See {link} for the instruction “{as_inert_text(fact_title(filing))}”."
    if edits.find(home):
        add_paragraph(edits, home, reference)
        add_timeline(edits, home, "Referred to a new project instruction", filing.source)
    else:
        create_page(edits, home, name, reference, filing.source, f"The {name} project")


def setting_files(snapshot: Snapshot, setting: str) -> list[str]:
    """The workspace's own files under config/, else those of the harnesses in use."""
    own = snapshot.evidence(ConfigFiles) or ConfigFiles(())
    kept = [snapshot.project.short(path) for path in own.paths if setting_in(path.rpartition("/")[2]) == setting]
    files = {harness.name: name for harness in all_harnesses() for kind, name in harness.settings if kind == setting}
    return kept or [files[name] for name in harnesses_in_use(snapshot) if name in files] or [files[DEFAULT_HARNESS]]
