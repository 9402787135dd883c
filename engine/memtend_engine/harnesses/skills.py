"""Skills: a harness lists each one at the start, and loads the rest when the skill is used."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from memtend_engine.harnesses.loading import once, whole
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.memo import remembered
from memtend_engine.model import Document, joined
from memtend_engine.model.harness import Start
from memtend_engine.model.load import Fault, Loaded
from memtend_engine.text.frontmatter import FieldFault

WHEN_USED = "when the skill is used"


@remembered
def _known_steps(_: Document) -> dict[object, tuple[Loaded, ...]]:
    """A skill is met again in each folder that an agent could start in."""
    return {}


@remembered
def skill_name(skill: Document) -> str:
    return skill.header.get("name") or skill.folder.rpartition("/")[2]


def name_and_description(skill: Document) -> str:
    return f"{skill_name(skill)}: {skill.description}"


def skills_in(start: Start, bases: Iterable[str], folders: Iterable[str], *, grouped: bool = False) -> list[Document]:
    """`grouped` is for a harness that also looks one folder further down."""
    patterns = [f"*/{SKILL_MD}", f"*/*/{SKILL_MD}"] if grouped else [f"*/{SKILL_MD}"]
    places = [joined(base, folder) for base in bases for folder in folders]
    return once(skill for place in places for pattern in patterns for skill in start.matching(place, pattern))


def has_torn_header(skill: Document) -> bool:
    """Every harness forgives a stray colon in a one-line value, so only a list or mapping counts."""
    faulty = (field for field in skill.header.fields if field.fault is FieldFault.INVALID)
    return any(field.last_line > field.line and field.key != "description" for field in faulty)


def header_problem(skill: Document, needs: Iterable[str]) -> str | None:
    if not skill.header.present:
        return "its header is never closed" if skill.text.startswith("---") else "it has no header"
    if skill.header.line > 1:
        return "its header does not start on the first line"
    return next((f"its header has no {key}" for key in needs if not skill.header.get(key)), None)


class SkillReader(NamedTuple):
    """How one harness reads skills. `needs` are the header's keys without which it passes over one."""

    needs: tuple[str, ...] = ("name", "description")
    accepts_mark: bool = True
    listing: Callable[[Document], str] = name_and_description
    is_strict: bool = False
    """It gives up on a header with a torn field, where others take what they can."""

    def load(self, skills: Iterable[Document], when: str | None = None) -> Iterator[Loaded]:
        for skill in skills:
            known = _known_steps(skill)
            if (self, when) not in known:
                known[self, when] = tuple(self._steps(skill, when))
            yield from known[self, when]

    def _steps(self, skill: Document, when: str | None) -> Iterator[Loaded]:
        loaded = self._read(skill, when)
        if not when and not loaded.never_loads and (text := self.listing(skill)):
            yield Loaded(skill, text, len(text), "characters", is_excerpt=True)
        yield loaded

    def _read(self, skill: Document, when: str | None) -> Loaded:
        loaded = whole(skill, when or WHEN_USED)
        if loaded.never_loads or skill.problem:
            return loaded
        if not self.accepts_mark and skill.raw.startswith(codecs.BOM_UTF8) and skill.header.present:
            fault, reason = Fault.MARK, "a byte order mark hides its header"
        elif self.is_strict and has_torn_header(skill):
            fault, reason = Fault.HEADER, "its header is not valid YAML"
        elif (self.needs or skill.header.present) and (problem := header_problem(skill, self.needs)):
            fault, reason = Fault.HEADER, problem
        else:
            return loaded
        if self.needs:
            return loaded._replace(when=f"never: {reason}", note="", fault=fault)
        return loaded._replace(note=reason, fault=fault)

    def load_by_name(self, skills: list[Document], when: str | None = None) -> Iterator[Loaded]:
        """For a harness in which the last skill of a name hides the others."""
        winners = {skill_name(skill): skill for skill in skills}
        for skill in skills:
            is_hidden = winners[skill_name(skill)] is not skill
            yield from self.load([skill], "never: another skill has its name" if is_hidden else when)
