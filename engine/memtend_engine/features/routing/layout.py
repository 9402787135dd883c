"""Where this workspace keeps each kind of thing."""

import re
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.filing import Case
from memtend_engine.harnesses import DEFAULT_HARNESS, all_harnesses
from memtend_engine.harnesses.names import SKILL_MD, SOUL_MD, USER_MD
from memtend_engine.instructions.audience import first_present, harnesses_in_use, skill_folders, skills
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, Store, StoreKind, is_within, joined, relative
from memtend_engine.model.settings import SETTINGS_NAME
from memtend_engine.model.symlinks import Symlinks
from memtend_engine.text.words import fold

SKILL_SHELF = "skills"
"""Where the protocol keeps a workspace's skills. Of the harnesses, only OpenClaw looks there."""


def wiki_of(snapshot: Snapshot) -> Store | None:
    return next((store for store in snapshot.stores_of(StoreKind.WIKI) if store.path.endswith("/wiki")), None)


def remapped(snapshot: Snapshot, case: Case) -> str | None:
    """The folder or Markdown file that the settings give for a case."""
    routes = snapshot.settings.routes
    known = [other.value for other in Case if other.is_written]
    if unknown := [name for name in routes if name not in known]:
        raise Refusal(f"{SETTINGS_NAME}: `routes` has no case `{unknown[0]}`. There are: {', '.join(known)}")
    return joined(snapshot.project.root, routes[case]) if case in routes else None


def page_title(page: Document) -> str:
    return page.header.get("title") or next((s.title for s in page.sections[:1] if s.level == 1), page.name)


def page_called(snapshot: Snapshot, *names: str) -> Document | None:
    """A standing page such as the skill registry, in any folder and any spelling."""
    return next(filter(None, map(_by_stem(snapshot).get, names)), None)


@remembered
def _by_stem(snapshot: Snapshot) -> dict[str, Document]:
    return {fold(page.stem): page for page in reversed(snapshot.with_role(Role.PAGE, Role.AUTOMATION))}


def pages_named_in(snapshot: Snapshot, text: str) -> list[Document]:
    """The pages whose name the text uses, earliest first."""
    words = fold(text[:2000]).split("-")
    runs = ("-".join(words[at : at + size]) for at in range(len(words)) for size in (4, 3, 2, 1))
    pages = filter(None, map(_by_stem(snapshot).get, runs))
    return [page for page in dict.fromkeys(pages) if page.role is Role.PAGE and page.folder != page.store.path]


def family_pages(snapshot: Snapshot) -> list[Document]:
    """Pages that gather the workspace's own skills. A page about someone else's skills is none."""

    def is_family(page: Document) -> bool:
        folders, words = ({*fold(part).split("-")} for part in (relative(page.folder, page.store.path), page.stem))
        if {"registry", "resolver", "index", "readme"} & words:
            return False
        lists_skills = "family" in words or any(link.target.endswith(f"/{SKILL_MD}") for link in page.links)
        return bool({"skill", "skills"} & (folders | words if lists_skills else folders))

    return [page for page in snapshot.with_role(Role.PAGE) if is_family(page)]


def skill_links(snapshot: Snapshot, folder: str) -> list[str]:
    """The folders that get a link to a new skill in `folder`, as they really lie. A chosen folder gets none."""
    first, *others = skill_folders(snapshot)
    shelf = joined(snapshot.project.root, SKILL_SHELF)
    names = (*(skill.path for skill in skills(snapshot)), *snapshot.aliases)
    wanted = [*others, *([shelf] if any(is_within(name, shelf) for name in names) else [])] if folder == first else []
    real = dict.fromkeys(real_folder(snapshot, each) for each in wanted)
    return [each for each in real if each != real_folder(snapshot, folder) and is_within(each, snapshot.project.root)]


def real_folder(snapshot: Snapshot, folder: str) -> str:
    links = snapshot.evidence(Symlinks)
    return links.skill_folders.get(folder, folder) if links else folder


def personal_files(snapshot: Snapshot, *, is_about_voice: bool) -> list[str]:
    """USER.md is about the person and SOUL.md about the agent's manner. The better fit comes first."""
    names = (SOUL_MD, USER_MD) if is_about_voice else (USER_MD, SOUL_MD)
    return [document.path for name in names if (document := first_present(snapshot, name))]


def store_at(snapshot: Snapshot, folder: str) -> Store:
    """The store that a new page in `folder` belongs to."""
    if not is_within(folder, snapshot.project.root):
        raise Refusal(f"{folder} is outside the workspace")
    wikis = [store for store in snapshot.stores_of(StoreKind.WIKI) if is_within(folder, store.path)]
    started = joined(snapshot.project.root, "wiki")
    path = started if is_within(folder, started) else folder
    return wikis[0] if wikis else Store(path, StoreKind.WIKI, snapshot.project.short(path))


class ConfigFiles(NamedTuple):
    paths: tuple[str, ...]


def setting_in(text: str) -> str | None:
    """`hook` or `mcp`, where the text speaks of one."""
    match = re.search(r"(?i)(?<![a-z])(hook|mcp)s?(?![a-z])", text)
    return match[1].lower() if match else None


def setting_files(snapshot: Snapshot, setting: str) -> list[str]:
    """The workspace's own files under config/, else those of the harnesses in use."""
    own = snapshot.evidence(ConfigFiles) or ConfigFiles(())
    kept = [snapshot.project.short(path) for path in own.paths if setting_in(path.rpartition("/")[2]) == setting]
    files = {harness.name: name for harness in all_harnesses() for kind, name in harness.settings if kind == setting}
    return kept or [files[name] for name in harnesses_in_use(snapshot) if name in files] or [files[DEFAULT_HARNESS]]
