"""Files that were written for a harness, under a name that it does not read."""

from collections.abc import Iterator

from memtend_engine.harnesses import all_harnesses
from memtend_engine.harnesses.names import SKILL_MD
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import joined, relative
from memtend_engine.model.harness import Files, Harness, Misnamed

_FOR_PEOPLE = lazy_pattern(r"(?i)/(?:readme|index|license|changelog|contributing|_)[^/]*$")


def misnamed_files(root: str, files: Files) -> list[Misnamed]:
    found: dict[str, Misnamed] = {}
    for harness in all_harnesses():
        for path, right in (*_in_another_case(root, files, harness), *_mistaken(root, files, harness)):
            if not _FOR_PEOPLE.search(path) and files.read(path):
                found.setdefault(path, Misnamed(path, right, harness.name))
    return list(found.values())


def _in_another_case(root: str, files: Files, harness: Harness) -> Iterator[tuple[str, str]]:
    """Only at the top: further down, `agents.md` is more often a page about agents."""
    own_skills = [folder for folder in harness.skills if harness is _keeper(folder)]
    for name in (*harness.instructions, *(f"{folder}/*/{SKILL_MD}" for folder in own_skills)):
        folder, _, last = name.rpartition("/")
        # `user.md` and `identity.md` say nothing about an agent.
        if "*" not in last and (last == SKILL_MD or not harness.workspaces):
            any_case = "".join(f"[{c.lower()}{c.upper()}]" if c.isalpha() else c for c in last)
            for path in files.glob(root, f"{folder}/{any_case}".lstrip("/")):
                if not path.endswith(f"/{last}"):
                    yield path, joined(path.rpartition("/")[0], last)


def _keeper(folder: str) -> Harness:
    return next(harness for harness in all_harnesses() if folder in harness.skills)


def _mistaken(root: str, files: Files, harness: Harness) -> Iterator[tuple[str, str]]:
    for wrong, right in harness.mistakes:
        before, _, after = wrong.replace("**/", "").partition("*")
        for path in files.glob(root, wrong):
            # Among rules and skills, a name in capitals is a page about them.
            is_page = path.rpartition("/")[2].partition(".")[0].isupper()
            if "*" not in wrong or not (is_page or path.endswith(right.partition("*")[2])):
                stem = relative(path, root).removeprefix(before).removesuffix(after)
                yield path, joined(root, right.replace("*", stem))
