"""Whether a file is its owner's own text, or a template, a draft, a paste or something installed."""

from typing import NamedTuple

from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot, is_within, joined, relative

_ASIDE = lazy_pattern(
    r"(?i)(?:^|/)[._]?(?:(?P<template>templates?)|(?P<draft>drafts?|scratch)|(?P<paste>raw|clippings))/"
    r"|(?:^|/)_?(?P<template_file>template)\.md$|\.(?:(?P<template_suffix>template|example)|(?P<draft_suffix>draft))\.md$"
)
_SHIPPED = lazy_pattern(
    r"(?i)(?:^|/)[._]?(?:templates?|starters?|skeletons?|boilerplates?|scaffolds?|examples?|samples?|fixtures?)/"
)
_BLANK = lazy_pattern(r"\{\{[^{}\n]+\}\}|<%.+%>")


class InstalledSkills(NamedTuple):
    """The folders of the skills that an installer put there, and will overwrite."""

    folders: tuple[str, ...]


def origin_of(snapshot: Snapshot, document: Document) -> str | None:
    """One of "template", "draft", "paste" and "installed skill"; None for the owner's own text."""
    if any(is_within(document.path, folder) for folder in _shipped_setups(snapshot)):
        return "template"
    if document.role is Role.SKILL:
        installed = snapshot.evidence(InstalledSkills)
        is_installed = installed and any(is_within(document.path, folder) for folder in installed.folders)
        return "installed skill" if is_installed else None
    return "template" if document.store.path in _shipped_stores(snapshot) else _own_origin(document)


def is_own_text(snapshot: Snapshot, document: Document) -> bool:
    return origin_of(snapshot, document) is None


@remembered
def _shipped_stores(snapshot: Snapshot) -> frozenset[str]:
    """Stores that the project hands out to others, which its own agent never loads."""
    root = snapshot.project.root
    inside = (store.path for store in snapshot.stores if is_within(store.path, root))
    return frozenset(path for path in inside if _SHIPPED.search(relative(path, root)))


@remembered
def _shipped_setups(snapshot: Snapshot) -> frozenset[str]:
    """Folders such as `template/` that hold a harness's own folder, and so are another project's beginnings."""
    root = snapshot.project.root
    folders = {document.folder for document in snapshot.documents.values() if is_within(document.path, root)}
    holders = (relative(folder, root).partition("/.") for folder in folders if folder != root)
    return frozenset(
        joined(root, holder) for holder, dot, _ in holders if dot and holder[0] != "." and _SHIPPED.search(f"{holder}/")
    )


@kept
def _own_origin(document: Document) -> str | None:
    if document.role in (Role.INSTRUCTIONS, Role.AUTOMATION, Role.INDEX):
        return None  # a harness loads it, whatever it is called
    if match := _ASIDE.search(relative(document.path, document.store.path)):
        return str(match.lastgroup).partition("_")[0]
    if _BLANK.fullmatch(document.header.get("title") or document.header.get("name")):
        return "template"
    return "draft" if document.header.get("draft").lower() == "true" else None
