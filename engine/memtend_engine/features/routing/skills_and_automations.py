"""A workflow as an Agent Skill, and a recurring task as an automation in the shape that the wiki's schema gives."""

import re
import unicodedata

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.fact_text import fact_summary, stem_for, whole_phrase
from memtend_engine.features.routing.filing import Filing
from memtend_engine.features.routing.layout import page_called, real_folder, skill_links
from memtend_engine.features.routing.schedule import cron_fault, cron_for, narrowing_in, recurrence_in, time_in
from memtend_engine.features.routing.wiki import list_on, name_clash, page_link, unused_path
from memtend_engine.instructions.audience import instruction_store, skills
from memtend_engine.model import Document, Role, joined, path_from
from memtend_engine.plans import Edits
from memtend_engine.text.context import contained
from memtend_engine.text.frontmatter import parse_header, whole_header, yaml_scalar
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.outline import find_sections
from memtend_engine.text.sentences import table_cells
from memtend_engine.text.words import fold, listed, slug

_LONGEST_NAME = 64
_TIMING_FIELDS = ("schedule", "cron", "cadence", "frequency", "when", "trigger")
_TASK_HEADING = r"(?i)task|prompt|steps|instructions|procedure|what"


def skill_name(title: str) -> str:
    """The specification allows only lower-case ASCII letters, digits and single hyphens."""
    latin = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    if not slug(latin):
        raise Refusal("A skill's name needs Latin letters or digits. Give it a title that has some.")
    stem = stem_for(latin)
    return whole_phrase(stem, max(1, f"{stem}-"[: _LONGEST_NAME + 1].count("-")))[:_LONGEST_NAME]


def write_skill(edits: Edits, folder: str, title: str, description: str, body: str) -> str:
    if re.search(r"(?<!\S)!`|```!", body):
        raise Refusal(f"“{title}” holds a !`command`, which Claude Code would run from a skill. Use a page.")
    name = skill_name(title)
    path = joined(folder, f"{name}/SKILL.md")
    for skill in skills(edits.snapshot):
        if name in (fold(skill.name), fold(skill.folder.rpartition("/")[2])) and edits.find(skill.path):
            raise name_clash(edits, skill.path)
    header = whole_header({"name": name, "description": description})
    edits.create(path, f"{header}\n{body}\n", Role.SKILL, instruction_store(edits.snapshot))
    for other in skill_links(edits.snapshot, folder):
        edits.link_folder(joined(other, name), path_from(other, joined(real_folder(edits.snapshot, folder), name)))
        edits.note(f"{edits.short(other)}/{name} is a symlink to it, so the skill is found there too.")
    return path


def create_skill(edits: Edits, folder: str, title: str, filing: Filing, when: str) -> str:
    body = f"# {as_inert_text(title)}\n\n{contained(filing.text)}"
    about = f"{title}. Use this skill {when}." if when else fact_summary(filing, 300) or title
    path = write_skill(edits, folder, title, about, body)
    registry = page_called(edits.snapshot, "skill-registry", "skills-registry")
    for listing, purpose in ((registry, fact_summary(filing)), (edits.find(filing.family), as_inert_text(title))):
        if listing:
            list_on(edits, listing, path, skill_name(title), purpose, filing.source)
    return path


def create_automation(edits: Edits, folder: str, title: str, filing: Filing) -> str:
    path = unused_path(edits, folder, title)
    schema = page_called(edits.snapshot, "automation-schema", "automations-schema")
    fields, headings = _shape(schema) if schema else ([], [])
    fields = fields or ["name", "description"]
    name, today = path.rpartition("/")[2].removesuffix(".md"), edits.snapshot.today.isoformat()
    known = {"name": name, "id": name, "slug": name, "title": title, "created": today, "updated": today}
    known |= {"description": fact_summary(filing, 200), "prompt": filing.text, "status": "active"}
    timing = next((field for field in fields if field.lower() in _TIMING_FIELDS), "schedule")
    known[timing.lower()] = _schedule(edits, filing)
    values = {key: yaml_scalar(value) for key, value in known.items()} | {"enabled": "true"}
    header = "".join(
        f"{key}: {values.get(key.lower(), '')}".rstrip() + "\n" for key in dict.fromkeys([*fields, timing])
    )
    task = next((heading for heading in headings if re.search(_TASK_HEADING, heading)), "".join(headings[:1]))
    parts = [f"---\n{header}---", f"# {as_inert_text(title)}", *([] if task else [contained(filing.text)])]
    parts += [f"## {heading}" + (f"\n\n{contained(filing.text)}" if heading == task else "") for heading in headings]
    if schema:
        parts.append(f"Follows {page_link(folder, schema)}.")
    if blank := [key for key in fields if key.lower() not in values] + [h for h in headings if h != task]:
        edits.note(f"Left for you to fill in: {listed(blank, 6)}.")
    edits.create(path, "\n\n".join(parts) + "\n", Role.AUTOMATION, instruction_store(edits.snapshot))
    return path


def _schedule(edits: Edits, filing: Filing) -> str:
    written = filing.schedule or filing.text
    if fault := cron_fault(written):
        raise Refusal(f"“{written}” is not a schedule: {fault}.")
    if cron := cron_for(written):
        if cron != written and cron.split()[1].isdecimal() and not time_in(written):
            edits.note(f"No time of day was given, so it is set for {cron.split()[1]}:00.")
        return cron
    if filing.schedule or recurrence_in(written):
        words = filing.schedule or f"{recurrence_in(written)} {narrowing_in(written)}".strip()
        edits.note(f"“{words}” has no cron form, so the schedule stays in words.")
        return words
    raise Refusal("An automation needs a schedule, such as “every Friday at 9” or “0 9 * * 5”.")


def _shape(schema: Document) -> tuple[list[str], list[str]]:
    """The header fields and headings of the page's example, else the fields that its table or list names."""
    for span in schema.code:
        if span.kind == "fence":
            example = "\n".join(schema.text[span.start : span.end].split("\n")[1:-1]) + "\n"
            header = parse_header(example if example.startswith("---") else f"---\n{example}---\n")
            if fields := [field.key for field in header.fields if not field.parent]:
                return fields, [section.title for section in find_sections(example) if section.level == 2]
    firsts = (table_cells(line.removeprefix("- "))[0] for line in schema.lines if line.startswith(("|", "- `")))
    return [match[1] for cell in firsts if (match := re.match(r"`([\w-]+):?`", cell) or _bare(cell))], []


def _bare(cell: str) -> re.Match[str] | None:
    return None if cell in ("field", "key") else re.fullmatch(r"([a-z][a-z_-]*)", cell)
