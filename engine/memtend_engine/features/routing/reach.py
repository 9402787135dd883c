"""Where a fact's wording says that it applies: to some files, or in all of the user's projects."""

import re

from memtend_engine.features.routing.evidence import ProjectFiles
from memtend_engine.features.routing.filing import Case, Filing, Layer
from memtend_engine.features.routing.suggestion import Suggestion
from memtend_engine.harnesses.loading import matches_any
from memtend_engine.model import Snapshot
from memtend_engine.text.word_lists import ORDER

_PROJECTS = "projects?|repos?|repositor(?:y|ies)|codebases?"
_EVERYWHERE = (
    rf"(?i)(?<!not )\b(?:(?:in|for|across|on|to) (?:all|every|any|each)(?: one)?(?: of)?( my)? (?:{_PROJECTS})"
    rf"|(whichever|whatever|no matter (?:which|what|the)|regardless of(?: the)?) (?:{_PROJECTS}))\b"
    r"(?! (?:of|under|that|which|with|where|in (?:this|the))\b)"
)
_PLACE = r"(?<![\w:/~.*-])(?:[\w.*{},-]*[/*][\w.*/{},-]*|[\w.-]+(?=`? (?:folder|directory)\b)|\w[\w.-]*\.[a-z]{1,4}\b)"
_TOUCHING = r"in|under|inside|within|for|on|matching|every|all|(?:edit|chang|touch|modif)\w*"
_GOVERNS = rf"(?i)(?:^|\b(?:{_TOUCHING}) )(?:the |an?y? )?`?$"
_WORKING_ON = r"(?i)(?:^(?:in |inside |within |for )?|\b(?:edit|chang|touch|modif)\w* )`?$"
# A rule on where new things go is needed before the agent has opened any file there.
_PLACING = r"(?i)\b(?:put|place|save|store|keep|write|create|add|look|(?-i:go)(?:es)?|belongs?|lives?|run)\b[^,;:]*$"


def with_reach(snapshot: Snapshot, filing: Filing, suggestion: Suggestion) -> Suggestion:
    """Text that is taken from a file may have come with a clone, so it never suggests the user's own instructions."""
    text, case = filing.text[:600], suggestion.case
    project = snapshot.evidence(ProjectFiles)
    named = {m.start(): m[0].rstrip(".,") for m in re.finditer(_PLACE, text)}
    globs = {at: glob for at, name in named.items() if project and (glob := _glob(name, project.files))}
    suggestion = suggestion._replace(paths=tuple(dict.fromkeys(globs.values())))
    said = None if filing.taken_from else re.search(_EVERYWHERE, text)
    if said and case is not Case.ONE_OFF and (any(said.groups()) or case.layer is Layer.CONFIG):
        case = case if case is Case.RULE else Case.PREFERENCE
        return Suggestion(case, True, f'it says so ("{said[0]}")', suggestion.paths, everywhere=True)
    # A place that comes up only later is a detail, and one that opens the sentence is its subject.
    opening = re.split(r"[.!?]\**\s", text)[0]
    is_order = re.search(rf"(?i)\b(?:{ORDER}|should|needs?)\b", opening) and case not in (Case.ONE_OFF, Case.SCHEDULE)
    leads = {glob: text[:at] for at, glob in globs.items() if at < len(opening) and (is_order or text[:at].strip("`"))}
    governed = [glob for glob, lead in leads.items() if re.search(_GOVERNS, lead) and not re.search(_PLACING, lead)]
    # "Follow the style in STYLE.md" only cites that file.
    governed = [glob for glob in governed if "*" in glob.rpartition("/")[2] or re.search(_WORKING_ON, leads[glob])]
    # "In web/, select by role": an order with a verb that no list has.
    is_scoped = not suggestion.sure and re.match(r"(?i)(?:in|inside|under|within|for|when)\b[^,]*[/*][^,]*, ", opening)
    if governed and (is_order or is_scoped or case in (Case.RULE, Case.PROJECT, Case.PREFERENCE)):
        return Suggestion(Case.SCOPED, True, f'it is a rule about "{governed[0]}"', tuple(governed))
    return suggestion


def _glob(name: str, files: list[str]) -> str | None:
    """None unless it names some of the files, and not all."""
    name = name.removeprefix("./").rstrip("/")
    if not re.search(r"[/.]\w|\w/|^\w[\w-]*$", name) or not matches_any(name, files):
        return None
    if "*" in name or name in files or any(file.endswith(f"/{name}") for file in files):
        return name if "/" in name else f"**/{name}"
    return f"{name}/**" if "/" in name or any(file.startswith(f"{name}/") for file in files) else f"**/{name}/**"
