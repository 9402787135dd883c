"""Ask git what has become of the work that documents call open."""

import os
from contextlib import suppress
from dataclasses import replace
from typing import Any

from memtend_engine.code.definitions import defined_in
from memtend_engine.code.own_code import is_code
from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.checkout import Checkout, checkout_of
from memtend_engine.disk.git.log import Log
from memtend_engine.disk.git.patches import LINES
from memtend_engine.disk.git.run import LOG, Git, GitFailed, Head, names
from memtend_engine.disk.git.subjects import Subjects, read_subjects
from memtend_engine.disk.reader import DiskReader
from memtend_engine.features.staleness.open_work import Work, documents_with_open_work, open_sentences
from memtend_engine.model import Document, Snapshot, relative
from memtend_engine.model.milestones import Landing, Milestones
from memtend_engine.model.repository import Commit
from memtend_engine.text.secrets import mask_secrets

_CACHE, _FORMAT = "git-additions", 2
_MOST_HOLDERS = 8
_MOST_SEARCHES = 40


def gather_milestones(snapshot: Snapshot, reader: DiskReader) -> Milestones | None:
    """None where git cannot be asked, which the repository's own evidence reports as a limit."""
    if not snapshot.project.in_git:
        return None
    checkout = checkout_of(snapshot)
    try:
        subjects = read_subjects(checkout.history) if checkout.head.commit else None
    except GitFailed:
        return None
    if not subjects:
        return None
    found = Milestones(
        last_commit=max(time for _, time, _ in subjects["commits"]),
        commit_ids=frozenset(id[:7] for id, _, _ in subjects["commits"]),
        merged=_landings(subjects, "merged"),
        closed=_landings(subjects, "closed"),
        named=_landings(subjects, "named"),
    )
    with suppress(GitFailed):
        found = _with_open_work(found, snapshot, checkout, subjects)
    return found


def _landing(commit: list[Any]) -> Landing:
    id, time, subject = commit
    return Landing(Commit(id, time), subject)


def _landings(subjects: Subjects, kind: str) -> dict[str, Landing]:
    return {name: _landing(subjects["commits"][number]) for name, number in subjects[kind].items()}


def _with_open_work(found: Milestones, snapshot: Snapshot, checkout: Checkout, subjects: Subjects) -> Milestones:
    claims = [(d, said) for d in documents_with_open_work(snapshot) for said in open_sentences(d) if said.work]
    if not claims:
        return found
    log = checkout.log
    by_id = {commit[0]: commit for commit in subjects["commits"]}
    work = sorted({item for _, said in claims for item in said.work})
    additions = _additions(checkout, [item for item in work if item[0] in (Work.FILE, Work.SYMBOL)])
    changes = {}
    for name in (name for kind, name in work if kind is Work.IN_FILE):
        ids = (log.commit(number).id for number in log.touched.get(_tracked(log, name), [])[1:])
        changes[name] = tuple(_landing(by_id[id]) for id in ids if id in by_id)
    sentences: dict[Document, list[str]] = {}
    for document, said in claims:
        sentences.setdefault(document, []).append(said.sentence.text)
    return replace(
        found,
        added={name: _landing(by_id[id]) for name, id in additions.items() if id in by_id},
        changes=changes,
        first_said=_first_said(checkout.git, log, sentences),
    )


def _tracked(log: Log, name: str) -> str:
    """The one committed file that a path or its ending names, else ""."""
    name = name.removeprefix("./")
    alike = [name] if name in log.touched else [path for path in log.touched if path.endswith(f"/{name}")]
    return alike[0] if len(alike) == 1 else ""


def _additions(checkout: Checkout, work: list[tuple[Work, str]]) -> dict[str, str]:
    """The commit that brought each thing, or "" for what is absent. Each search is made once for a commit."""
    git, head, log, cache = checkout.git, checkout.head, checkout.log, checkout.cache
    key = f"{_FORMAT} {head.depth} {head.commit}"
    known: dict[str, str] = (work and load_cached(cache, _CACHE, key)) or {}
    new = [(kind, name) for kind, name in work[:_MOST_SEARCHES] if name not in known]
    for kind, name in new:
        known[name] = ""
        with suppress(GitFailed):
            known[name] = _file_added(git, log, name) if kind is Work.FILE else _symbol_added(git, head, name)
    if new:
        save_cached(cache, _CACHE, key, known)
    return known


def _file_added(git: Git, log: Log, name: str) -> str:
    path = _tracked(log, name)
    if not path or not os.path.exists(f"{git.root}/{path}"):
        return ""
    asked = (*LOG, "-1", "--no-renames", "--diff-filter=A", "--format=%H", "--", f":(literal){path}")
    return git.ask(*asked).decode()[:12]


def _symbol_added(git: Git, head: Head, name: str) -> str:
    """The oldest commit that defines it in the files that hold it now, provided that no code had the name before."""
    files = _code_holding(git, head.commit, name)
    if not 0 < len(files) <= _MOST_HOLDERS:
        return ""
    shape = ("--reverse", *LINES, "--no-renames", "--format=%x00%H %P")
    for patch in git.ask(*LOG, *shape, "--", *(f":(literal){path}" for path in files))[1:].split(b"\n\0"):
        lines = [line for line in patch.split(b"\n") if line.startswith(b"+") and name.encode() in line]
        if name in defined_in(b"\n".join(lines)):
            id, *parents = patch.partition(b"\n")[0].decode().split()
            return "" if parents and _code_holding(git, parents[0], name) else id[:12]
    return ""


def _code_holding(git: Git, commit: str, name: str) -> list[str]:
    asked = (*"grep -lzFw --text --no-textconv --no-color --no-recurse-submodules -f -".split(), commit, "--")
    paths = (found.partition(":")[2] for found in names(git.ask(*asked, data=name.encode(), allow=1)))
    return list(filter(is_code, paths))


def _first_said(git: Git, log: Log, sentences: dict[Document, list[str]]) -> dict[tuple[str, str], int]:
    """A memory that is added to is younger than its older sentences."""
    versions = {document: log.versions.get(relative(document.real, git.root), []) for document in sentences}
    blobs = git.blobs(sorted({blob for history in versions.values() for _, blob in history}))
    texts = {id: " ".join(mask_secrets(raw.decode(errors="replace")).split()) for id, raw in blobs}
    return {
        (document.path, sentence): log.commit(number).time
        for document, history in versions.items()
        for sentence in sentences[document]
        for number, blob in reversed(history)
        if sentence in texts.get(blob, "")
    }
