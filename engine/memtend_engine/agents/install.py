"""Adding memtend's hooks and skill to a harness, and taking them out again."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from memtend_engine.agents.hook_entries import has_entries, is_bare, with_entries, without_entries
from memtend_engine.agents.skill import SKILL, is_unedited
from memtend_engine.disk.installation import is_on_path, note_offer, read_harness_file, settings_store, was_offered
from memtend_engine.errors import Refusal
from memtend_engine.harnesses.hook_settings import HOOK_SETTINGS, HookSettings, hook_settings
from memtend_engine.instructions.audience import harnesses_in_use
from memtend_engine.model import KNOWLEDGE, Document, Role, Snapshot
from memtend_engine.plans import Change, Edits, Intent
from memtend_engine.text.json_edit import NotJson
from memtend_engine.workspace import Workspace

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
        file = read_harness_file(hook_settings(harness).paths(self._project, for_user=for_user)[0])
        with suppress(NotJson):
            return file is not None and has_entries(file.text)
        return False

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
        edits.note(settings.approval)
        if not is_on_path(self._project):
            edits.note("`memtend` is not on your PATH. The hooks do nothing until it is.")

    def _remove(self, edits: Edits, settings: HookSettings, for_user: bool) -> None:
        path, skill_path = settings.paths(self._project, for_user=for_user)
        file, skill = _opened(edits, path, for_user), _opened(edits, skill_path, for_user)
        with _reading(edits, path):
            if file and has_entries(file.text):
                self._take_entries_out(edits, file, settings)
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
