"""Taking secrets out of all that memtend keeps for a project. Where it can, it loses nothing else."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from glob import escape, glob
from typing import Any, NamedTuple

from memtend_engine.disk import sessions as confirmations
from memtend_engine.disk.reader import ANY_SIZE, read_file
from memtend_engine.disk.state import hook_sessions, pins, reviewed_files
from memtend_engine.disk.state.drafts import Drafts
from memtend_engine.disk.state.files import Damaged, dismissals_path, project_cache, project_state, write_private
from memtend_engine.disk.write.history import History
from memtend_engine.disk.write.journal import Journal
from memtend_engine.errors import Refusal
from memtend_engine.model import Project
from memtend_engine.model.dismissals import Dismissals
from memtend_engine.plans import Operation
from memtend_engine.text.encoding import NotText, decode, encode_like, readings
from memtend_engine.text.secrets import MASK, find_secrets, mask_secrets
from memtend_engine.text.words import counted
from memtend_engine.tidy import verdicts as proposals
from memtend_engine.workspace import Workspace

_PIECE = 12
_SHORTEST = 8  # a shorter password may be a word that any text has


class Purged(NamedTuple):
    operations: list[Operation]
    others: list[str]
    """A line for each other thing that is masked or removed."""


class _Step(NamedTuple):
    words: str
    take: Callable[[], object]


def purge(workspace: Workspace, *, everything: bool = False, dry_run: bool = False) -> Purged:
    """The secrets of today's files are looked for too. `everything` forgets the whole history."""
    project, history, files = workspace.project, workspace.history, []
    with suppress(Refusal):  # bad settings must not keep a secret in place
        files = [document.raw for document in workspace.scan(evidence=False).documents.values()]
    with ExitStack() as locks:
        if not dry_run:
            locks.enter_context(history.writing())
            locks.enter_context(reviewed_files.copies_lock(project))
            # The copies must take in a redaction before the history forgets it.
            with suppress(Refusal):  # an operation that cannot be read is forgotten below
                workspace.review.absorb_history()
        pieces = _Pieces([*files, *_kept_texts(project)])
        steps = [
            *_titles(project, pieces),
            *_queue(project, pieces),
            *_pins(project, pieces),
            *_dismissals(project, pieces),
            *_sessions(project, pieces),
            *_drafts(project),
            *_copies(project),
            *_confirmations(project),
            *_leftovers(project),
        ]
        has_cache = any(names for _, _, names in os.walk(project_cache(project)))
        for step in () if dry_run else steps:
            try:
                step.take()
            except OSError as error:
                raise Refusal(f"{error.filename} cannot be purged: {error.strerror}") from None
        operations = history.purge(everything=everything, dry_run=dry_run)
    return Purged(operations, [step.words for step in steps] + ["Empty the cache"] * has_cache)


class _Pieces:
    """Known secrets, for the texts that quote one without its label or cut it short."""

    def __init__(self, files: Iterable[bytes]) -> None:
        texts = (text for raw in set(files) for text in readings(raw).values())
        words = {word for text in texts for s in find_secrets(text) for word in text[s.start : s.end].split()}
        self._short = {word for word in words if _SHORTEST <= len(word) < _PIECE}
        self._pieces = {word[n : n + _PIECE] for word in words for n in range(len(word) - _PIECE + 1)}

    def masked(self, value: Any) -> Any:
        """Plain data."""
        if isinstance(value, str):
            return re.sub(r"\S+", self._masked_word, mask_secrets(value))
        if isinstance(value, dict):
            return {key: self.masked(item) for key, item in value.items()}
        return type(value)(map(self.masked, value)) if type(value) in (list, tuple) else value

    def _masked_word(self, match: re.Match[str]) -> str:
        word = masked = match[0]
        for n in range(len(word) - _PIECE + 1):
            if word[n : n + _PIECE] in self._pieces:
                masked = masked[:n] + MASK * _PIECE + masked[n + _PIECE :]
        for secret in self._short:
            masked = masked.replace(secret, MASK * len(secret))
        return masked


def _masked_file(raw: bytes) -> bytes:
    """A file that is not UTF-8 keeps every other byte, and gets plain stars, which each encoding has."""
    with suppress(NotText):
        return encode_like(raw, mask_secrets(text)) if find_secrets(text := decode(raw)) else raw
    for encoding, text in readings(raw).items():
        for word in (word for secret in find_secrets(text) for word in text[secret.start : secret.end].split()):
            raw = raw.replace(word.encode(encoding, "replace"), ("*" * len(word)).encode(encoding))
    return raw


def _kept_texts(project: Project) -> Iterator[bytes]:
    history = History(project)
    for operation in history.operations():
        with suppress(Refusal):
            yield from (raw for c in history.plan_of(operation).changes for raw in (c.before, c.after) if raw)
    for file in reviewed_files.copy_files(project):
        with suppress(Damaged):
            if copy := reviewed_files.load_copy(file):
                yield from (raw for _, raw in (*copy.files.items(), *copy.overwritten))
    for draft in Drafts(project).load().values():
        yield f"{draft.opened}\n{draft.text}".encode(errors="replace")


def _removing(path: str) -> _Step:
    return _Step(f"Remove {path}, which cannot be read", partial(os.unlink, path))


def _unreadable(path: str) -> Iterator[_Step]:
    """A damaged file of JSON stays for its owner to rescue, unless it holds a secret."""
    if find_secrets(read_file(path)[0].decode(errors="replace").replace("\\n", "\n").replace('\\"', '"')):
        yield _removing(path)


def _titles(project: Project, pieces: _Pieces) -> Iterator[_Step]:
    journal = Journal(project)
    for record in journal.records():
        if (title := pieces.masked(record.operation.title)) != record.operation.title:
            masked = replace(record, operation=record.operation._replace(title=title))
            yield _Step(f"Mask the title of #{record.operation.id}", partial(journal.save, masked))


def _queue(project: Project, pieces: _Pieces) -> Iterator[_Step]:
    """A proposal whose edits hold a secret is dropped: masked, it would be another proposal."""
    try:
        queue = proposals.load_queue(project)
    except Damaged:
        yield from _unreadable(proposals.queue_file(project).path)
        return
    pairs = [(proposal, proposal._replace(**pieces.masked(proposal._asdict()))) for proposal in queue]
    save = partial(proposals.save_queue, project, [new for old, new in pairs if new.id == old.id])
    for old, new in pairs:
        if new != old:
            yield _Step(f"{'Mask' if new.id == old.id else 'Drop'} proposal {old.id}, “{new.title}”", save)


def _pins(project: Project, pieces: _Pieces) -> Iterator[_Step]:
    """A pin that holds a secret is dropped: masked, it would match nothing."""
    try:
        stored = pins.load_pins(project)
    except Damaged:
        yield from _unreadable(pins.pins_file(project).path)
        return
    clean = tuple(pin for pin in stored.pins if pieces.masked(list(pin)) == list(pin))
    if dropped := len(stored.pins) - len(clean):
        yield _Step(f"Drop {counted(dropped, 'pin')}", partial(pins.save_pins, project, stored._replace(pins=clean)))


def _dismissals(project: Project, pieces: _Pieces) -> Iterator[_Step]:
    """Only the answer to an agent's question is kept as text. The others are digests."""
    path = dismissals_path(project)
    stored = Dismissals(path, read_file(path, ANY_SIZE)[0])
    masked = [d._replace(about=about) for d in stored.by_id.values() if (about := pieces.masked(d.about)) != d.about]
    if masked:
        raw = stored.changed(masked, []).raw or b""
        yield _Step("Mask your answers to the agent's questions", partial(write_private, path, raw))


def _sessions(project: Project, pieces: _Pieces) -> Iterator[_Step]:
    for file in hook_sessions.session_files(project):
        held = hook_sessions.read_session(file).held
        if (masked := pieces.masked(held)) != held:
            yield _Step("Mask what the hook has yet to tell a session", partial(hook_sessions.set_held, file, masked))


def _drafts(project: Project) -> Iterator[_Step]:
    """Both sides are masked alike, so saving merges the typed text into the file and leaves its secret as it is."""
    drafts = Drafts(project)
    for draft in drafts.load().values():
        masked = draft._replace(opened=draft.opened and mask_secrets(draft.opened), text=mask_secrets(draft.text))
        if masked != draft:
            yield _Step(f"Mask the draft of {project.short(draft.path)}", partial(drafts.save, masked))
    for path in drafts.unreadable():
        yield from _unreadable(path)


def _copies(project: Project) -> Iterator[_Step]:
    for file, owner in zip(reviewed_files.copy_files(project), ("the review's", "the hook's"), strict=True):
        try:
            copy = reviewed_files.load_copy(file)
        except Damaged:
            yield _removing(file.path)
            continue
        if copy is None:
            continue
        masked = copy._replace(
            files={path: _masked_file(raw) for path, raw in copy.files.items()},
            overwritten=tuple((path, _masked_file(raw)) for path, raw in copy.overwritten),
        )
        changed = {*copy.files.items(), *copy.overwritten} - {*masked.files.items(), *masked.overwritten}
        if names := ", ".join(sorted({project.short(path) for path, _ in changed})):
            yield _Step(f"Mask {owner} copy of {names}", partial(reviewed_files.save_copy, file, masked))


def _confirmations(project: Project) -> Iterator[_Step]:
    with suppress(Damaged):
        if confirmations.holds_words(project):
            save = partial(confirmations.save_confirmations, project, confirmations.read_confirmations(project))
            yield _Step("Replace the words of confirmed patterns with digests", save)


def _leftovers(project: Project) -> Iterator[_Step]:
    """A crash can leave half a file. The history removes its own."""
    folder = escape(project_state(project))
    return map(_removing, sorted([*glob(f"{folder}/*.tmp"), *glob(f"{folder}/drafts/*.tmp")]))
