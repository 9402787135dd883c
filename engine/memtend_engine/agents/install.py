"""Adding memtend's hooks and skill to a harness, and taking them out again. Nothing else in its settings changes."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from memtend_engine.disk.installation import is_on_path, note_offer, read_harness_file, settings_store, was_offered
from memtend_engine.errors import Refusal
from memtend_engine.harnesses.hooks import HOOK_SETTINGS, HookSettings, hook_settings, is_our_handler
from memtend_engine.harnesses.settings_files import Node, NotJson, appended, has_comments, parse, without
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.plans import Change, Edits, Intent
from memtend_engine.text.words import digest
from memtend_engine.workspace import Workspace

_HOOKS, _VERSION = "hooks", "version"


def with_entries(text: str, settings: HookSettings) -> str:
    """An event that already runs the hook is left as it is, in case its user has tuned it."""
    if not text.strip():
        text = "{}\n"
    if settings.is_flat and not (root := _root(text)).member(_VERSION):
        text = appended(text, root, _VERSION, 1)
    for event in settings.events:
        root, entry = _root(text), settings.entry(event)
        if not (hooks := root.member(_HOOKS)):
            text = appended(text, root, _HOOKS, {event: [entry]})
        elif not (listed := hooks.member(event)):
            text = appended(text, hooks, event, [entry])
        elif not isinstance(listed.value, list):
            raise NotJson(f"“{event}” under “{_HOOKS}” is not a list")
        elif not any(_ours([root, hooks, listed])):
            text = appended(text, listed, None, entry)
    return text


def has_entries(text: str) -> bool:
    return _first_of_ours(text) is not None


def without_entries(text: str) -> str:
    """A list or an object that held nothing but ours goes too."""
    while trail := _first_of_ours(text):
        while len(trail) > 2 and _holds_nothing_else(text, trail):
            trail.pop()
        text = without(text, trail[-2], trail[-1])
    return text


def is_bare(text: str, settings: HookSettings) -> bool:
    """Whether the file holds only what `with_entries` starts a new one with."""
    return "/" not in text and _root(text).value == ({_VERSION: 1} if settings.is_flat else {})


def _holds_nothing_else(text: str, trail: list[Node]) -> bool:
    """A matcher means nothing without its handlers."""
    parent, child = trail[-2:]
    is_group = len(trail) == 5 and child.key == _HOOKS
    return is_group or (len(parent.children) == 1 and not has_comments(text, parent))


def _root(text: str) -> Node:
    root = parse(text)
    if not isinstance(root.value, dict):
        raise NotJson("it does not hold an object")
    if not isinstance(root.value.get(_HOOKS, {}), dict):
        raise NotJson(f"“{_HOOKS}” is not an object")
    return root


def _first_of_ours(text: str) -> list[Node] | None:
    root = _root(text) if text.strip() else None
    if not root or not (hooks := root.member(_HOOKS)):
        return None
    return next((trail for listed in hooks.children for trail in _ours([root, hooks, listed])), None)


def _ours(trail: list[Node]) -> Iterator[list[Node]]:
    """The way from the root to each of our handlers in one event's list."""
    for entry in trail[-1].children:
        if is_our_handler(entry.value):
            yield [*trail, entry]
        elif handlers := entry.member(_HOOKS):
            yield from ([*trail, entry, handlers, each] for each in handlers.children if is_our_handler(each.value))


_TEXT = """\
---
name: memtend
description: Use before you save or update a memory, and when asked to tidy, check or consolidate memory files.
---

# Keeping memory with memtend

## Before you save a memory

1. Look for one that says it already: `memtend list --query "a few words"`. If there is one, update it.
2. If you are unsure where the fact belongs, `memtend route "the fact"` says where, and writes nothing.
3. Give a new memory its line in the index.

## Before you act on a memory

A memory tells how things were when it was written. Check the files, commands and values that it names.

## When you are asked to tidy

Leave the memory files as they are, and propose the changes, so that their owner can review each one.

1. `memtend brief` prints what is still to check, and the format of your answer. Give the user's aim with `--goal`.
2. Pass your answer as JSON to `memtend propose -`. It checks the evidence, keeps the pins and queues the proposals.
3. Correct any that it refuses, and tell the user that the rest are waiting in `memtend`.

"""
_MARK = "<!-- Added by memtend install ({}). Once you edit this file, memtend leaves it alone. -->\n"


def _marked(text: str) -> str:
    return text + _MARK.format(digest(text))


SKILL = _marked(_TEXT)


def is_unedited(text: str) -> bool:
    """Whether this or any other release wrote exactly that text."""
    return text == _marked(text.rpartition(_MARK.partition("{")[0])[0])


_INSTALL = "Install memtend's hooks and skill for"


class Installer:
    """Its intents read the harness's files when they are planned, and are committed like any other."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._project = workspace, workspace.project

    def installing(self, harness: str, *, for_user: bool = False) -> Intent:
        settings = hook_settings(harness)
        edit = partial(self._install, settings=settings, for_user=for_user)
        return Intent(f"{_INSTALL} {settings.title}", edit, kind="install")

    def removing(self, harness: str, *, for_user: bool = False) -> Intent:
        settings = hook_settings(harness)
        edit = partial(self._remove, settings=settings, for_user=for_user)
        return Intent(f"Remove memtend's hooks and skill from {settings.title}", edit, kind="uninstall")

    def is_installed(self, harness: str, *, for_user: bool) -> bool:
        return any(map(_holds_entries, hook_settings(harness).holders(self._project, for_user=for_user)))

    def harnesses(self, snapshot: Snapshot) -> list[HookSettings]:
        """Those that the project uses come first."""
        return sorted(HOOK_SETTINGS, key=lambda settings: settings.harness not in harnesses_in_use(snapshot))

    def first_offer(self, snapshot: Snapshot) -> HookSettings | None:
        """A harness that writes memory here without the hooks. Each user gets this answer only once."""
        if was_offered(self._project) or not snapshot.with_role(*KNOWLEDGE):
            return None
        used = [settings for settings in HOOK_SETTINGS if settings.harness in harnesses_in_use(snapshot)]
        if not used or any(self.is_installed(s.harness, for_user=level) for s in used for level in (False, True)):
            return None
        note_offer(self._project)
        return used[0]

    def _install(self, edits: Edits, settings: HookSettings, for_user: bool) -> None:
        path, skill_path = settings.paths(self._project, for_user=for_user)
        file, skill = _opened(edits, path, for_user), _opened(edits, skill_path, for_user)
        with _reading(edits, path):
            _put(edits, path, with_entries(file.text if file else "", settings))
        if skill is None or is_unedited(skill.text):
            _put(edits, skill_path, SKILL)
        else:
            edits.note(f"{edits.short(skill_path)} has been edited, so it stays as it is.")
        if settings.local_name and not for_user:
            edits.note(f"{edits.short(path)} counts in subfolders too. It is yours alone, so keep it out of git.")
        edits.note(settings.approval)
        if not is_on_path(self._project):
            edits.note("`memtend` is not on your PATH. The hooks do nothing until it is.")

    def _remove(self, edits: Edits, settings: HookSettings, for_user: bool) -> None:
        for path in settings.holders(self._project, for_user=for_user):
            file = _opened(edits, path, for_user)
            with _reading(edits, path):
                if file and has_entries(file.text):
                    self._take_entries_out(edits, file, settings)
        skill_path = settings.paths(self._project, for_user=for_user)[1]
        skill = _opened(edits, skill_path, for_user)
        if skill and is_unedited(skill.text):
            edits.delete(skill_path)
        elif skill:
            edits.note(f"{edits.short(skill_path)} has been edited, so it stays.")
        if self.is_installed(settings.harness, for_user=not for_user):
            edits.note(f"The hooks are set up for {'this project' if for_user else 'all your projects'} too.")

    def _take_entries_out(self, edits: Edits, file: Document, settings: HookSettings) -> None:
        """Only the history knows whether an empty list, or the file itself, was there before."""
        install = self._install_that_left(file)
        if install and install.before is not None and b"memtend hook" not in install.before:
            edits.write_bytes(file.path, install.before)
        elif is_bare(text := without_entries(file.text), settings) and not file.link:
            edits.delete(file.path)
        else:
            edits.write(file.path, text)

    def _install_that_left(self, file: Document) -> Change | None:
        history = self._workspace.history
        with suppress(Refusal):
            for operation in reversed(history.operations()):
                if file.path in operation.paths and operation.title.startswith(_INSTALL):
                    changes = history.plan_of(operation).changes
                    return next((c for c in changes if (c.path, c.after) == (file.path, file.raw)), None)
        return None


def _holds_entries(path: str) -> bool:
    file = read_harness_file(path)
    with suppress(NotJson):
        return file is not None and has_entries(file.text)
    return False


def _opened(edits: Edits, path: str, for_user: bool) -> Document | None:
    """A symlink among the user's own files is followed. One in a project may have come with a clone."""
    if for_user:
        edits.open(path)
    if document := read_harness_file(path):
        edits.adopt(document)
        return edits.document(path)
    return None


def _put(edits: Edits, path: str, text: str) -> None:
    if edits.find(path):
        edits.write(path, text)
    else:
        edits.create(path, text, Role.AUTOMATION, settings_store(path))


@contextmanager
def _reading(edits: Edits, path: str) -> Iterator[None]:
    try:
        yield
    except NotJson as fault:
        raise Refusal(f"{edits.short(path)} cannot be read as settings: {fault}. Nothing was changed") from None
