import re
from collections.abc import Iterator
from contextlib import suppress

from memtend_engine.harnesses.loading import whole
from memtend_engine.harnesses.settings_files import dig, strings
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import StoreKind, relative
from memtend_engine.model.harness import Harness, Start, UserStore
from memtend_engine.model.load import Loaded

# A clone's pattern could take years to match: a repeated group, or many choices in a row.
_COSTLY = lazy_pattern(r"\)[*+{]|(?:[*+?{(][^*+?{(]*){5}")


def load(start: Start) -> Iterator[Loaded]:
    own, shared = f"{start.project.root}/.serena", f"{start.project.home}/.serena"
    configs = (f"{own}/project.yml", f"{shared}/serena_config.yml")
    memories = [(own, memory) for memory in start.matching(f"{own}/memories", "**/*.md")]
    if own != shared and (memories or start.files.read(configs[0])):
        memories += [(shared, memory) for memory in start.matching(f"{shared}/memories/global", "**/*.md")]
    if not memories:
        return
    ignored, locked = (list(_patterns(start, configs, f"{kind}_memory_patterns")) for kind in ("ignored", "read_only"))
    for folder, memory in memories:
        name = relative(memory.path, f"{folder}/memories").removesuffix(".md")
        if any(pattern.fullmatch(name) for pattern in ignored):
            yield whole(memory, "never: ignored_memory_patterns names it")
        elif any(pattern.fullmatch(name) for pattern in locked):
            yield whole(memory, "on request; the agent may not change it")
        else:
            yield whole(memory, "on request; only its name loads at the start")


def _patterns(start: Start, configs: tuple[str, ...], key: str) -> Iterator[re.Pattern[str]]:
    for config in filter(None, map(start.files.read, configs)):
        block = re.search(rf"(?m)^{key}:(?! *\[\]).*(?:\n(?:[ #\]-].*)?$)*", config.text)
        for pattern in strings(dig(_parsed(block[0]), key)) if block else ():
            if not _COSTLY.search(pattern):
                with suppress(re.error, OverflowError):
                    yield re.compile(pattern)


def _parsed(text: str) -> object:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    try:
        return YAMLHandler().load(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None


HARNESS = Harness(
    "serena",
    "Serena",
    load,
    stores=((".serena/memories", StoreKind.NOTES),),
    user_stores=(UserStore("", ".serena", "memories", StoreKind.NOTES),),
)
