"""A scratch copy of a snapshot's files, on which operations compose into one plan."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from memtend_engine.errors import Refusal
from memtend_engine.memo import lazy
from memtend_engine.model.dismissals import Dismissal
from memtend_engine.model.document import Document, Role
from memtend_engine.model.project import joined, path_from
from memtend_engine.model.snapshot import Snapshot
from memtend_engine.model.store import Store
from memtend_engine.plans.plan import Change, Plan
from memtend_engine.text.encoding import encode_like
from memtend_engine.text.secrets import MASK, mask, mask_secrets
from memtend_engine.text.unmasking import unmask
from memtend_engine.text.words import fold

_LONGEST_NAME_BYTES = 255
_MASK_BYTES = MASK.encode()


class Edits:
    """Reads see earlier writes. Text has `\\n` endings; each file keeps its own mark and endings.

    An edit finds its place by content, never by a line number from an earlier scan, so that it
    still works after other edits and after an agent has written to the file.

    Secrets are masked in what is read, and return when the text is written to the same file. They never reach another.

    `snapshot` is the project as the current intent found it, with all that earlier intents did.
    So two intents in one plan give what the two would give in turn.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._base = snapshot
        self._settled: dict[str, Document | None] = {}
        self._snapshot: Snapshot | None = snapshot
        self.dismissals = snapshot.dismissals
        self._changed: dict[str, Document | None] = {}
        self._origins: dict[str, str] = {}
        self._symlinks: dict[str, Change] = {}
        self._notes: list[str] = []
        self._opens: list[str] = []
        self._before_attempt: dict[str, Document | None] = {}

    @property
    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = replace(self._base.with_documents(self._settled), dismissals=self.dismissals)
        return self._snapshot

    def settle(self) -> None:
        """Let `snapshot` take in the edits so far. Every intent starts with this."""
        if self._settled != self._changed:
            self._settled, self._snapshot = dict(self._changed), None

    def unsettled(self) -> list[Document]:
        """The files that the current intent has written, which `snapshot` has yet to see."""
        return [d for path, d in self._changed.items() if d and self._settled.get(path) is not d]

    def written(self) -> list[Document]:
        """Every file that has been created or changed so far, earliest first."""
        return [document for document in self._changed.values() if document]

    def original(self, path: str) -> Document | None:
        """The file as it was before any edit."""
        return self._base.find(path)

    def find(self, path: str) -> Document | None:
        path = self._base.aliases.get(path, path)
        return self._changed[path] if path in self._changed else self._base.documents.get(path)

    def adopt(self, document: Document) -> None:
        """Make a file that was read but is in no store, such as a harness's settings, one that can be changed."""
        if self.find(document.path) is None and document.path not in self._changed:
            self._base = replace(self._base, documents={**self._base.documents, document.path: document})
            self._snapshot = None

    def document(self, path: str) -> Document:
        document = self._existing(path)
        if document.problem:
            raise Refusal(f"{self.short(path)} cannot be edited: {document.problem}")
        return document

    def text(self, path: str) -> str:
        return self.document(path).text

    def exists(self, path: str) -> bool:
        return self.find(path) is not None or (path not in self._changed and path in self._base.present)

    def short(self, path: str) -> str:
        return self._base.project.short(path)

    def result(self) -> Snapshot:
        """The snapshot with the edits so far."""
        return self._base.with_documents(self._changed) if self._changed else self._base

    def write(self, path: str, text: str, *, keep_age: bool = False) -> None:
        """`keep_age` is for mechanical changes, which say nothing new about the fact."""
        document = self.document(path)
        if text not in (document.text, document.unmasked):
            is_masked = MASK in text and bool(document.secrets)
            raw = self._encoded(path, document.raw, self._unmasked(document, text) if is_masked else text)
            # Masking the whole anew would tell a proposal that it had guessed a password, by masking the guess.
            view = mask_secrets(text) if is_masked else None
            self._changed[document.path] = document.rewritten(raw, document.mtime if keep_age else self._base.now, view)

    def _unmasked(self, document: Document, edited: str) -> str:
        text, restored, is_certain = unmask(edited, document.text, document.unmasked)
        # A password that had lost its label would stand there unmasked from now on.
        view = mask_secrets(text, document.known_secrets)
        if not is_certain or any(view[start:end] != edited[start:end] for start, end in restored):
            raise Refusal(f"This rewords the line of a secret in {self.short(document.path)}. Redact the secret first")
        return text

    def write_bytes(self, path: str, raw: bytes, *, keep_age: bool = False) -> None:
        document = self._existing(path)
        self._changed[document.path] = document.rewritten(raw, document.mtime if keep_age else self._base.now)

    def create(self, path: str, content: str | bytes, role: Role, store: Store) -> None:
        self._require_free(path)
        self._require_no_link(path)
        if (twin := self._by_lower_case.get(path.lower(), path)) != path and self.exists(twin):
            raise Refusal(f"{self.short(twin)} already exists, and differs only in case from {path.rpartition('/')[2]}")
        raw = content if isinstance(content, bytes) else self._encoded(path, b"", content)
        self._changed[path] = Document(path, raw, role, store, path, self._base.now)

    def delete(self, path: str) -> None:
        self._changed[self._existing(path).path] = None

    def move(self, path: str, new_path: str, *, role: Role | None = None, store: Store | None = None) -> None:
        """The file keeps its age and mode, and a symlink stays one. Links to it are not touched."""
        document = self._existing(path)
        # Where the file system ignores case, a new spelling of the same name only seems taken.
        if new_path.casefold() != document.path.casefold() or self.find(new_path):
            self._require_free(new_path)
        link = document.link
        if not link:
            self._require_no_link(new_path)
        if link and not link.startswith("/"):
            link = path_from(new_path.rpartition("/")[0], joined(document.folder, link))
        self._changed[document.path] = None
        self._origins[new_path] = self._origins.pop(document.path, document.path)
        self._changed[new_path] = replace(
            document,
            path=new_path,
            real=document.real if link else new_path,
            link=link,
            role=role or document.role,
            store=store or document.store,
        )

    def repoint_symlink(self, path: str, held: str, target: str) -> None:
        """Make the symlink at `path`, which holds `held` on disk, hold `target`."""
        self._symlinks[path] = Change(path, os.fsencode(held), os.fsencode(target), link=target)

    def link_folder(self, path: str, target: str) -> None:
        """Make a new symlink at `path` to the folder `target`, which is written as it is given."""
        self._require_free(path)
        self._symlinks[path] = Change(path, None, os.fsencode(target), link=target)

    def free_path(self, folder: str, stem: str) -> str:
        """`stem.md` in `folder`, numbered if a name like it is taken."""
        paths = (*self._base.documents, *self._changed)
        taken = {fold(path[len(folder) :]) for path in paths if path.startswith(folder) and self.exists(path)}
        taken.add("memory-md")
        names = (f"{stem}.md" if n == 1 else f"{stem}-{n}.md" for n in range(1, len(taken) + 2))
        return joined(folder, next(name for name in names if fold(name) not in taken))

    def note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.append(text)

    def open(self, path: str) -> None:
        """Allow writes at or under a path outside the project that the user has named."""
        self._opens.append(path)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """All or nothing: a refusal inside leaves the edits as they were."""
        saved = (dict(self._changed), dict(self._origins), list(self._notes), list(self._opens), self.dismissals)
        self._before_attempt, symlinks = saved[0], dict(self._symlinks)
        try:
            yield
        except Refusal:
            self._changed, self._origins, self._notes, self._opens, self.dismissals = saved
            self._symlinks = symlinks
            self.settle()
            raise

    def attempted(self) -> Plan:
        """The changes to the files that the current attempt has touched."""
        earlier = self._before_attempt
        paths = [path for path, d in self._changed.items() if path not in earlier or earlier[path] is not d]
        self._require_no_secret_moved(paths)
        changes = tuple(change for path in paths for change in self._changes_at(path))
        return Plan("", (*changes, *self._symlinks.values()), opens=tuple(self._opens))

    def plan(self, title: str) -> Plan:
        self._require_no_secret_moved(self._changed)
        changes = [change for path in self._changed for change in self._changes_at(path)]
        changes += self._symlinks.values()
        before = self._base.dismissals
        changes.append(Change(before.path, before.raw, self.dismissals.raw, mode=0o600))
        effective = tuple(change for change in changes if change.before != change.after)
        notes = [*self._notes, *self._masks_written()]
        return Plan(title, effective, tuple(notes), dict(self._changed), tuple(self._opens), self._base.known_secrets)

    def _masks_written(self) -> Iterator[str]:
        for path, document in self._changed.items():
            if document and (count := document.raw.count(_MASK_BYTES)):
                old = self.original(self._origins.get(path, path))
                if count > (old.raw.count(_MASK_BYTES) if old else 0):
                    yield f"{self.short(path)} gets {MASK * 3} in place of a secret, which memtend never copies."

    def _require_no_secret_moved(self, paths: Collection[str]) -> None:
        """Only its mask would arrive, so the secret itself would be lost."""
        after = [d for path in paths if (d := self._changed[path])]
        if not any(MASK in document.unmasked for document in after):
            return
        before = [d for path in paths if (d := self._base.documents.get(path))]
        old, new = ("\0".join(document.unmasked for document in side) for side in (before, after))
        for document in before:
            for value in document.secret_values:
                if value not in new and new.count(mask(value.split()[0])) > old.count(mask(value.split()[0])):
                    raise Refusal(f"This would move a secret out of {self.short(document.path)}. Redact it first")

    def _changes_at(self, path: str) -> Iterator[Change]:
        old, new = self._base.documents.get(path), self._changed[path]
        if new is None:
            if old:
                yield Change(path, old.raw, None, link=old.link)
            return
        mtime = None if new.mtime == self._base.now else new.mtime
        origin = self._base.documents.get(self._origins.get(path, ""))
        if old or not origin:
            yield Change(path, old.raw if old else None, new.raw, mtime)
            return
        yield Change(path, None, new.raw, mtime, origin.path, new.link)
        if new.link:
            yield Change(new.real, origin.raw, new.raw, mtime)

    def _existing(self, path: str) -> Document:
        document = self.find(path)
        if document is None:
            raise Refusal(f"{self.short(path)} is not a file in any of this project's stores")
        if document.read_error:
            raise Refusal(f"{self.short(path)} cannot be changed, since {document.read_error}")
        return document

    def _require_free(self, path: str) -> None:
        if self.exists(path):
            raise Refusal(f"{self.short(path)} already exists")
        if "\0" in path or len(path.rpartition("/")[2].encode(errors="replace")) > _LONGEST_NAME_BYTES:
            raise Refusal(f"{self.short(path)} is not a possible file name")

    def _require_no_link(self, path: str) -> None:
        """A link that is removed and a file put in its place would be one edit, written through the link."""
        if (old := self._base.documents.get(path)) and old.link:
            raise Refusal(f"{self.short(path)} is a symlink; remove it in a step of its own first")

    @lazy
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in self._base.documents}

    def _encoded(self, path: str, like: bytes, text: str) -> bytes:
        try:
            raw = encode_like(like, text)
        except UnicodeEncodeError:
            raise Refusal(f"The text for {self.short(path)} is not valid Unicode") from None
        if b"\0" in raw:
            raise Refusal(f"The text for {self.short(path)} holds a NUL character")
        return raw


class Intent:
    """Something to do, which can be planned again on any later snapshot.

    As a fix it has one of three grades. A safe one is mechanical: it neither guesses nor discards prose. A
    recommended one is decided by the evidence and breaks no limit. Any other is only offered. `kind` is a stable
    word for what it does, such as `archive`, and is the same for the like fix of every finding.
    """

    __slots__ = ("_edit", "kind", "recommended", "safe", "title")

    def __init__(
        self,
        title: str,
        edit: Callable[[Edits], object],
        safe: bool = False,
        *,
        kind: str = "edit",
        recommended: bool = False,
    ) -> None:
        self.title, self._edit, self.safe = title, edit, safe
        self.kind, self.recommended = kind, recommended or safe

    def edit(self, edits: Edits) -> object:
        edits.settle()
        return self._edit(edits)

    def titled(self, title: str) -> "Intent":
        return Intent(title, self._edit, self.safe, kind=self.kind, recommended=self.recommended)

    def graded(self, kind: str = "", *, recommended: bool = False) -> "Intent":
        return Intent(self.title, self._edit, kind=kind or self.kind, recommended=recommended)

    def plan(self, snapshot: Snapshot) -> Plan:
        edits = Edits(snapshot)
        self.edit(edits)
        return edits.plan(self.title)


def dismiss(edits: Edits, about_by_id: dict[str, str], days: float | None = None) -> None:
    until = None if days is None else edits.snapshot.now + days * 86_400
    added = [Dismissal(key, about, until) for key, about in about_by_id.items()]
    edits.dismissals = edits.dismissals.changed(added, [])


def bring_back(edits: Edits, ids: list[str]) -> None:
    edits.dismissals = edits.dismissals.changed([], ids)
