"""A workflow as an Agent Skill, listed on the wiki's pages about skills."""

import unicodedata

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.filing import Filing
from memtend_engine.features.routing.layout import page_called
from memtend_engine.features.routing.titles import stem_for
from memtend_engine.features.routing.wiki import list_on, name_clash
from memtend_engine.instructions.audience import instruction_store
from memtend_engine.model import Edits, Role, joined
from memtend_engine.text.header_edit import whole_header
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.prose import contained, summary
from memtend_engine.text.words import fold, slug

_LONGEST_NAME = 64


def skill_name(title: str) -> str:
    """The specification allows only lower-case ASCII letters, digits and single hyphens."""
    latin = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    if not slug(latin):
        raise Refusal("A skill's name needs Latin letters or digits. Give it a title that has some.")
    return stem_for(latin)[:_LONGEST_NAME].strip("-")


def create_skill(edits: Edits, folder: str, title: str, filing: Filing) -> str:
    name = skill_name(title)
    path = joined(folder, f"{name}/SKILL.md")
    for skill in edits.snapshot.with_role(Role.SKILL):
        if name in (fold(skill.name), fold(skill.folder.rpartition("/")[2])) and edits.find(skill.path):
            raise name_clash(edits, skill.path)
    header = whole_header({"name": name, "description": summary(filing.text, 300) or title})
    text = f"{header}\n# {as_inert_text(title)}\n\n{contained(filing.text)}\n"
    edits.create(path, text, Role.SKILL, instruction_store(edits.snapshot))
    registry = page_called(edits.snapshot, "skill-registry", "skills-registry")
    for listing, purpose in ((registry, summary(filing.text)), (edits.find(filing.family), as_inert_text(title))):
        if listing:
            list_on(edits, listing, path, name, purpose, filing.source)
    return path
