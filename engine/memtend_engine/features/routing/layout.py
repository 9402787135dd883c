"""Where this workspace keeps each kind of thing."""

import re
from collections import Counter

from memtend_engine.errors import Refusal
from memtend_engine.features.routing.filing import Case
from memtend_engine.harnesses.names import SKILL_MD, SOUL_MD, USER_MD
from memtend_engine.instructions.audience import first_present, skill_folders, skills
from memtend_engine.memo import lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, Store, StoreKind, is_within, joined, relative
from memtend_engine.model.evidence import Symlinks
from memtend_engine.model.settings import ROUTES, SETTINGS_NAME
from memtend_engine.store.customs import is_archive_folder
from memtend_engine.text.words import fold

SKILL_SHELF = "skills"
"""Where the protocol keeps a workspace's skills. Of the harnesses, only OpenClaw looks there."""


def remapped(snapshot: Snapshot, case: Case) -> str | None:
    """The folder or Markdown file that the settings give for a case."""
    routes = snapshot.settings.routes
    if unknown := [name for name in routes if name not in ROUTES]:
        raise Refusal(f"{SETTINGS_NAME}: `routes` has no case `{unknown[0]}`. There are: {', '.join(ROUTES)}")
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


# The protocol's name for each kind of folder, then other names that a wiki may already use for it.
_NAMES = {
    "decisions": ("decision", "adr", "adrs"),
    "philosophies": ("philosophy", "beliefs", "principles"),
    "tools": ("tool", "tooling"),
    "meta": ("policies", "rules"),
    "people": ("person", "persons"),
    "companies": ("company", "organizations", "organisations", "orgs"),
    "projects": ("project", "products"),
    "concepts": ("concept", "topics", "ideas", "pages", "articles"),
    "entities": ("entity",),
}
_KIND_OF_NAME = {name: kind for kind, names in _NAMES.items() for name in (kind, *names)}
_KIND_OF_CASE = {Case.DECISION: "decisions", Case.BELIEF: "philosophies", Case.TOOL: "tools", Case.RULE: "meta"}
_NAMED_THINGS = ("people", "companies", "projects", "tools")
_SUBJECTS = (
    (r"^(?!The |Our |Project )(?:[A-Z]\w+ ){1,3}(?:owns|manages|heads|joined|left|lives|speaks|prefers)\b", "people"),
    (
        r"(?i)\b(?:he|she|works (?:at|for|on|from)|reports to|leads|manager|colleague|engineer|founder|ceo|cto)\b",
        "people",
    ),
    (r"(?i)\b(?:company|customer|client|supplier|vendor|competitor)\b", "companies"),
    (r"(?i)\b(?:project|product|launch\w*|roadmap|milestone|prototype|rollout)\b", "projects"),
)
_NOT_FOR_FACTS = lazy_pattern(r"(?i)[._].*|skills?|skill-families|templates?|raw|sources?|logs?|daily|journal|sessions")
_FRONT_PAGES = ("index", "readme", "home", "log", "overview", "schema")
_FEWEST_FOR_A_HABIT = 3


def kind_of(folder: str) -> str:
    """The protocol's name for a folder such as `ADR` or `20-people`, or nothing."""
    return _KIND_OF_NAME.get(fold(folder.rpartition("/")[2]).lstrip("0123456789-"), "")


def case_of_page(page: Document) -> Case:
    kinds = [kind_of(name) for name in relative(page.folder, page.store.path).split("/")]
    return next((case for kind in kinds for case, own in _KIND_OF_CASE.items() if kind == own), Case.WORLD)


def is_front_page(page: Document) -> bool:
    """An index or the like, which shows nothing of how the wiki's other pages look."""
    return fold(page.stem) in _FRONT_PAGES


@remembered
def _page_counts(snapshot: Snapshot) -> Counter[str]:
    return Counter(page.folder for page in snapshot.with_role(Role.PAGE) if not is_front_page(page))


def _own_folders(snapshot: Snapshot, wiki: str) -> list[str]:
    """The fullest first."""
    held: Counter[str] = Counter()
    for folder, count in _page_counts(snapshot).items():
        names = relative(folder, wiki).split("/") if folder != wiki and is_within(folder, wiki) else []
        # `projects/atlas/` is one project's own, so it counts for `projects/`.
        names = names[: next((n + 1 for n, name in enumerate(names) if kind_of(name)), len(names))]
        if names and not any(map(is_archive_folder, names)):
            held[joined(wiki, "/".join(names))] += count

    def takes_facts(folder: str) -> bool:
        names = relative(folder, wiki).split("/")
        return kind_of(folder) == "decisions" or not any(map(_NOT_FOR_FACTS.fullmatch, names))

    return sorted(filter(takes_facts, held), key=lambda folder: -held[folder])


def folder_for(snapshot: Snapshot, wiki: str, kind: str) -> str:
    """The wiki's own folder of that kind, else the nearest that it has, else a new one beside its others."""
    own = _own_folders(snapshot, wiki)
    known = [folder for folder in own if kind_of(folder)]
    wanted = (kind, "entities") if kind in _NAMED_THINGS else (kind,)
    if found := next((folder for each in wanted for folder in known if kind_of(folder) == each), None):
        return found
    if not own and _page_counts(snapshot)[wiki] >= _FEWEST_FOR_A_HABIT:
        return wiki
    if own and not known and kind not in _KIND_OF_CASE.values():
        return own[0]
    return joined(known[0].rpartition("/")[0] if known else wiki, kind)


def page_folders(snapshot: Snapshot, wiki: str, case: Case, text: str) -> list[str]:
    """The folders of the wiki at `wiki` in which a page of this case may go, best first."""
    own = _own_folders(snapshot, wiki)
    if case in _KIND_OF_CASE:
        best = folder_for(snapshot, wiki, _KIND_OF_CASE[case])
        return list(dict.fromkeys([best, *(folder for folder in own if kind_of(folder) == kind_of(best) != "")]))
    has_companies = any(kind_of(folder) in ("companies", "entities") for folder in own)
    likely = [kind for cue, kind in _SUBJECTS if re.search(cue, text[:600]) and (kind != "companies" or has_companies)]
    *first, projects, people = (folder_for(snapshot, wiki, k) for k in (*likely, "concepts", "projects", "people"))
    others = [folder for folder in own if kind_of(folder) not in _KIND_OF_CASE.values()]
    return list(dict.fromkeys([*first, *others, projects, people]))
