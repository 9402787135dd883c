"""Ask the working tree and git about the things that documents cite, and the work that they call open."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from memtend_engine.code.definitions import is_code, is_program, is_vendored, sets_defaults, values_in
from memtend_engine.code.manifests import tool_name
from memtend_engine.disk.cache import load_cached, save_cached
from memtend_engine.disk.git.checkout import MOST_HOLDERS, Checkout, checkout_of, holders, read_code
from memtend_engine.disk.git.declarations import Declarations
from memtend_engine.disk.git.history import MOST_COMMITS, Subjects, read_subjects
from memtend_engine.disk.git.log import Log
from memtend_engine.disk.git.path_fates import PathFates, walked
from memtend_engine.disk.git.removed_names import likely_successor, read_removals
from memtend_engine.disk.git.run import LOG, Git, GitFailed, Head
from memtend_engine.disk.git.written import written_times
from memtend_engine.disk.reader import DiskReader
from memtend_engine.features.staleness.open_work import Work, documents_with_open_work, open_sentences
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Snapshot, is_within, joined, relative
from memtend_engine.model.repository import (
    Commit,
    Definition,
    Landing,
    LostSymbol,
    Milestones,
    PathFact,
    Presence,
    Repository,
)
from memtend_engine.reading.citations import (
    about_project,
    citing,
    citing_paths,
    commands,
    drawn,
    installs,
    mentions,
    speaks_of_project,
    versions,
)
from memtend_engine.reading.status_table import artifacts_of, ledger_hosts, tables
from memtend_engine.text.mentions import Mention, MentionKind, has_extension
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.sentences import sentence_at

_WITHOUT_GIT = "so moved files, lost symbols and changed values go unnoticed, and ages are file times."


def gather_cited_paths(snapshot: Snapshot, reader: DiskReader) -> Repository:
    return gather_repository(snapshot, reader, with_names=False)


def gather_repository(snapshot: Snapshot, reader: DiskReader, *, with_names: bool = True) -> Repository:
    project = snapshot.project
    cause = "This folder is not in a git repository"
    if project.in_git:
        try:
            return _from_git(snapshot, reader, with_names)
        except GitFailed as failure:
            cause = f"Git could not be asked ({failure})"
    cites = _cited_paths(snapshot, reader)
    files = walked(project.root) if cites and not is_within(project.home, project.root) else []
    return Repository((f"{cause}, {_WITHOUT_GIT}",), _path_facts(snapshot, cites, PathFates(project.root, files, None)))


def _from_git(snapshot: Snapshot, reader: DiskReader, with_names: bool) -> Repository:
    checkout = checkout_of(snapshot)
    for name in ("HEAD", "logs/HEAD", "COMMIT_EDITMSG"):
        reader.watch(f"{checkout.head.folder}/{name}")
    git, log = checkout.git, checkout.log
    cites = _cited_paths(snapshot, reader)
    # Only an edit to a manifest can take a task or a version away.
    live = about_project(snapshot) if with_names and log.manifests else []
    tasks = {(command.family, command.mention.name) for d in live for command in commands(d)}
    pins = {(tool_name(mention.name), mention.value) for d in live for mention in versions(d)}
    declarations = Declarations(checkout)
    paths = _path_facts(snapshot, cites, PathFates(git.root, checkout.files, log))
    repository = Repository(
        limits=_limits(checkout.head, log),
        paths=_with_ignored(git, log, paths, {name for _, name in _artifacts(snapshot)}),
        tasks=declarations.lost_tasks(tasks),
        pins=declarations.moved_pins(pins),
        written=written_times(checkout, snapshot.documents.values()),
        managers=declarations.new_managers(),
    )
    repository = _with_code(repository, snapshot, checkout, citing(snapshot) if with_names else [])
    return replace(repository, reports=_reports(repository, snapshot, checkout))


def _removals(repository: Repository, document: Document) -> Iterator[tuple[Mention, Commit]]:
    """Each mention of something that is gone, with the commit that took it."""
    for mention in mentions(document):
        if mention.kind is MentionKind.PATH and (commit := repository.path_fact(document.folder, mention.name).left_in):
            yield mention, commit
        elif symbol := repository.lost.get(mention.name):
            yield mention, symbol.commit
    for command in commands(document):
        if task := repository.tasks.get((command.family, command.mention.name)):
            yield command.mention, task.commit
    for mention in installs(document):
        if manager := repository.managers.get(mention.name.split()[0]):
            yield mention, manager.commit


def _reports(repository: Repository, snapshot: Snapshot, checkout: Checkout) -> frozenset[tuple[str, str, str]]:
    """Whoever wrote a sentence in the very commit that took its subject away knew of that, in any language."""
    log, edits = checkout.log, {}
    for document in snapshot.documents.values():
        versions = log.versions.get(relative(document.real, checkout.root))
        if not versions or not speaks_of_project(snapshot, document):
            continue
        blobs = ["", *(blob for _, blob in versions)]
        by_commit = {log.commits[number][0]: blobs[n : n + 2] for n, (number, _) in enumerate(versions)}
        for mention, commit in _removals(repository, document):
            if commit.id in by_commit:
                sentence = sentence_at(document.text, mention.start).text
                edits[document.path, mention.name, sentence] = by_commit[commit.id]
    texts = _on_one_line(checkout.git, {blob for pair in edits.values() for blob in pair if blob})
    return frozenset(
        said
        for said, (old, new) in edits.items()
        if said[2] in texts.get(new, "") and said[2] not in texts.get(old, "")
    )


def _on_one_line(git: Git, blobs: set[str]) -> dict[str, str]:
    """Their texts in the form that sentences have."""
    return {id: " ".join(mask_secrets(raw.decode(errors="replace")).split()) for id, raw in git.blobs(sorted(blobs))}


def _limits(head: Head, log: Log) -> tuple[str, ...]:
    if head.is_shallow:
        return ("This is a shallow clone, so older moves and deletions go unnoticed, and memories may look younger.",)
    if log.lacking:
        return ("This clone lacks some old file contents, so a move may be reported as a deletion.",)
    return (f"Only the newest {MOST_COMMITS:,} commits were read.",) if len(log.commits) >= MOST_COMMITS else ()


def _cited_paths(snapshot: Snapshot, reader: DiskReader) -> set[tuple[str, str]]:
    """Each path as written, with the folder of the document that names it."""
    cites = {(d.folder, m.name) for d in citing_paths(snapshot) for m in mentions(d) if m.kind is MentionKind.PATH}
    for folder, name in _artifacts(snapshot):
        cites.add((folder, name))
        reader.watch(joined(folder, name))
    return cites


@remembered
def _artifacts(snapshot: Snapshot) -> list[tuple[str, str]]:
    rows = ((host, row) for host in ledger_hosts(snapshot) for table in tables(host) for row in table.rows)
    return [(host.folder, name) for host, row in rows for name in artifacts_of(row)]


def _path_facts(snapshot: Snapshot, cites: set[tuple[str, str]], places: PathFates) -> dict[str, PathFact]:
    root = snapshot.project.root
    facts = {name: places.fact(name) for name in sorted({name for _, name in cites})}
    branches = {(d.folder, branch.name) for d in citing_paths(snapshot) for branch in drawn(d)}
    facts |= {name: places.drawn(name) for _, name in branches if name not in facts}
    for folder, name in sorted(cites | branches):
        if name[0] == "/" or (facts[name].exists and facts[name].path == os.path.normpath(name)):
            continue
        # The paths of a package, and of a harness's folder inside it, start at that package.
        package = root + folder.removeprefix(root).partition("/.")[0] if is_within(folder, root) else root
        own = joined(package, name)
        beside = joined(folder, name)
        if os.path.exists(beside):
            inside = is_within(beside, root)
            facts[f"{folder}/{name}"] = places.present(relative(beside, root)) if inside else PathFact(Presence.PRESENT)
        elif folder != root and "/" in (name.rstrip("/") if facts[name].exists else name):
            for place in (relative(p, root) for p in (beside, own)[: 1 + (package != root)] if is_within(p, root)):
                if fact := places.present(place) if places.exists(place) else places.gone_from(place):
                    facts[f"{folder}/{name}"] = fact
    return facts


def _with_ignored(git: Git, log: Log, facts: dict[str, PathFact], artifacts: set[str]) -> dict[str, PathFact]:
    """An ignored file is absent from many a healthy checkout, even if it was once committed."""
    absent = {
        name: fact.path + "/" * (name.endswith("/") or (fact.commit is not None and fact.path not in log.removed))
        for name, fact in facts.items()
        if fact.presence in (Presence.GONE, Presence.MISSING)
        # Only the ledger reports a file whose folder is absent too.
        or (name in artifacts and fact.presence is Presence.UNKNOWN and fact.path)
    }
    # One path behind a symlink or a submodule would fail the whole batch.
    plain = {path for path in absent.values() if _is_plain(git.root, path)}
    ignored = set(absent.values()) - plain
    with suppress(GitFailed):
        ignored |= git.ignored(sorted(plain))
        ignored -= _deleted_first(git, log, plain & ignored)
    return {n: PathFact(Presence.IGNORED, f.path) if absent.get(n) in ignored else f for n, f in facts.items()}


def _deleted_first(git: Git, log: Log, ignored: set[str]) -> set[str]:
    """The files that a commit deleted before their folder was ignored. They were not merely taken out of git."""
    folders = {p: p.rpartition("/")[0] + "/" for p in ignored if p in log.removed and "/" in p and not is_vendored(p)}
    rules = git.ignore_rules(sorted(set(folders.values())))
    then = {
        path: (f"{log.commit(log.removed[path][0]).id}:{rules[folder][0]}", rules[folder][1].strip("/*"))
        for path, folder in folders.items()
        if folder in rules and rules[folder][0] in log.touched
    }
    texts = dict(git.blobs({version for version, _ in then.values()}))
    return {path for path, (version, pattern) in then.items() if os.fsencode(pattern) not in texts.get(version, b"")}


def _is_plain(root: str, path: str) -> bool:
    folders = [f"{root}/{path[:n]}" for n, character in enumerate(path) if character == "/"]
    return not any(os.path.islink(folder) or os.path.exists(f"{folder}/.git") for folder in folders)


def _with_code(repository: Repository, snapshot: Snapshot, checkout: Checkout, documents: list[Document]) -> Repository:
    named = {(m.kind, m.name) for d in documents for m in mentions(d) if m.kind is not MentionKind.PATH}
    outputs = {key: name for key, fact in repository.paths.items() if (name := _output_name(fact))}
    if not named and not outputs:
        return repository
    root = checkout.root
    # Memories are no evidence for each other, whatever their file type.
    code = [path for path in checkout.files if is_code(path) and f"{root}/{path}" not in snapshot.documents]
    held = holders(root, code, {*(name for _, name in named), *outputs.values()}, checkout.cache)
    paths = dict(repository.paths)
    for key, name in outputs.items():
        programs = (path for path in held[name] if is_program(path) and sets_defaults(path))
        paths[key] = paths[key]._replace(named_by=min(programs, default=""))
    held = {name: held[name] for _, name in named}
    values = {name: _definitions(root, name, held[name]) for kind, name in sorted(named) if kind is MentionKind.VALUE}
    repository = replace(repository, paths=paths, symbols=frozenset(name for name in held if held[name]), values=values)
    absent = sorted(name for name in held if not held[name])
    return _with_lost(repository, checkout, absent, set(code)) if absent and checkout.head.commit else repository


def _with_lost(repository: Repository, checkout: Checkout, absent: list[str], code: set[str]) -> Repository:
    if not code.isdisjoint(checkout.left_out):
        sparse = "This is a sparse checkout, so a removed name cannot be told from one in the code that it leaves out."
        return replace(repository, limits=(*repository.limits, sparse))
    removals, is_whole = read_removals(checkout, absent)
    log, lost = checkout.log, {}
    # What went in a commit that added or updated a submodule may have gone into it.
    handed_over = {log.commit(n) for folder in checkout.submodules for n in log.touched.get(folder, ())}
    for name, (commit, path, added) in sorted(removals.items()):
        if commit in handed_over or any(is_within(path, folder) for folder in checkout.submodules):
            continue
        successor, now = likely_successor(name, added), log.trail(path)[-1]
        if successor and (now not in code or successor.encode() not in read_code(checkout.root, now)):
            successor = None
        lost[name] = LostSymbol(commit, path, successor, now not in code)
    partly = () if is_whole else ("Part of the history could not be read, so a removed name may go unnoticed.",)
    return replace(repository, lost=lost, limits=repository.limits + partly)


def _output_name(fact: PathFact) -> str:
    """How code would name a deleted file, if it is of a kind that programs write. `data.json` needs its folder."""
    path = fact.path
    if fact.presence is not Presence.GONE or fact.moved_to or not has_extension(path):
        return ""
    if is_program(path) or path.endswith(".md") or not path.isascii() or path.startswith("-"):
        return ""
    name = path.rpartition("/")[2]
    return name if "_" in name or "-" in name[1:] else path


def _definitions(root: str, name: str, paths: list[str]) -> tuple[Definition, ...]:
    if len(paths) >= MOST_HOLDERS:
        return ()
    return tuple(
        Definition(f"{root}/{path}", line, value if is_program(path) else "")
        for path in sorted(filter(sets_defaults, paths))
        for line, value in values_in(read_code(root, path).decode(errors="replace"), name)
    )


_ADDITIONS, _FORMAT = "git-additions", 2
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
    files = sorted({name for _, said in claims for kind, name in said.work if kind is Work.FILE})
    additions = _additions(checkout, files)
    sentences: dict[Document, list[str]] = {}
    for document, said in claims:
        sentences.setdefault(document, []).append(said.sentence.text)
    return replace(
        found,
        added={name: _landing(by_id[id]) for name, id in additions.items() if id in by_id},
        first_said=_first_said(checkout.git, log, sentences),
    )


def _tracked(log: Log, name: str) -> str:
    """The one committed file that a path or its ending names, else ""."""
    name = name.removeprefix("./")
    alike = [name] if name in log.touched else [path for path in log.touched if path.endswith(f"/{name}")]
    return alike[0] if len(alike) == 1 else ""


def _additions(checkout: Checkout, files: list[str]) -> dict[str, str]:
    """The commit that brought each file, or "" for what is absent. Each search is made once for a commit."""
    git, head, log, cache = checkout.git, checkout.head, checkout.log, checkout.cache
    key = f"{_FORMAT} {head.depth} {head.commit}"
    known: dict[str, str] = (files and load_cached(cache, _ADDITIONS, key)) or {}
    new = [name for name in files[:_MOST_SEARCHES] if name not in known]
    for name in new:
        known[name] = ""
        with suppress(GitFailed):
            known[name] = _file_added(git, log, name)
    if new:
        save_cached(cache, _ADDITIONS, key, known)
    return known


def _file_added(git: Git, log: Log, name: str) -> str:
    path = _tracked(log, name)
    if not path or not os.path.exists(f"{git.root}/{path}"):
        return ""
    asked = (*LOG, "-1", "--no-renames", "--diff-filter=A", "--format=%H", "--", f":(literal){path}")
    return git.ask(*asked).decode()[:12]


def _first_said(git: Git, log: Log, sentences: dict[Document, list[str]]) -> dict[tuple[str, str], int]:
    """A memory that is added to is younger than its older sentences."""
    versions = {document: log.versions.get(relative(document.real, git.root), []) for document in sentences}
    texts = _on_one_line(git, {blob for history in versions.values() for _, blob in history})
    return {
        (document.path, sentence): log.commit(number).time
        for document, history in versions.items()
        for sentence in sentences[document]
        for number, blob in reversed(history)
        if sentence in texts.get(blob, "")
    }
