from collections.abc import Iterator

from memtend_engine.features.staleness.fixes import answers, fits, rewriting
from memtend_engine.features.staleness.outdated_files import by_file
from memtend_engine.findings import Finding, Need, Rule, Severity, Tag
from memtend_engine.model import Document, Role, Snapshot, is_within, relative
from memtend_engine.model.repository import Fate, PathFact, Presence, Repository
from memtend_engine.reading.citations import citing_paths, drawn, mentions, repository_of
from memtend_engine.reading.claims import MOST_REPORTED, Claim, claims, is_imagined, sentence_around
from memtend_engine.store.customs import is_archive_folder
from memtend_engine.text.mentions import Mention, MentionKind, is_sure_path
from memtend_engine.text.sentences import sentence_at

_ON_THE_WAY_OUT = ("legacy", "deprecated", "trash")


def check(snapshot: Snapshot) -> Iterator[Finding]:
    return by_file(snapshot, RULE.name, "paths", _findings(snapshot))


def _findings(snapshot: Snapshot) -> Iterator[Finding]:
    repository = repository_of(snapshot)
    is_any = any(fact.presence in (Presence.GONE, Presence.MISSING) for fact in repository.paths.values())
    documents = citing_paths(snapshot) if is_any else ()
    found = [
        (claim, repository.path_fact(document.folder, claim.mention.name))
        for document in documents
        for claim in _claims(snapshot, document, MOST_REPORTED)
    ]
    causes: dict[str, set[str]] = {}
    for _, fact in found:
        if fact.presence is Presence.GONE:
            causes.setdefault(_wider_cause(fact), set()).add(_cause(fact))
    for claim, fact in found:
        if fact.presence is Presence.GONE:
            wider = _wider_cause(fact)
            yield _gone(snapshot, claim, fact, wider if len(causes[wider]) > 1 else _cause(fact))
        elif fact.moved_to and (twin := _as_written(snapshot, claim.mention.name, fact)):
            name, unproven = claim.mention.name, claim.doubted("Git shows no file of that name at any time.")
            fix = rewriting(claim, twin, _claims, f"Rewrite {name} as {twin}", "update-path", is_proven=False)
            proof = [f"{fact.moved_to} differs only in its ending."]
            yield unproven.refuted(
                RULE.name, f"{name} does not exist, but {twin} does", proof, [fix][: fits(claim, twin)]
            )
        else:
            unproven = claim._replace(doubt=" ".join(repository.limits) or "Git shows no move or deletion.")
            proof = [f"The folder {fact.path.rpartition('/')[0]}/ exists, and has no such file."]
            message = f"{claim.mention.name} does not exist"
            finding = unproven.refuted(RULE.name, message, proof, cause="Named files do not exist")
            yield finding._replace(convention=claim.document.role not in (Role.INDEX, Role.INSTRUCTIONS))


def _claims(snapshot: Snapshot, document: Document, most: int | None = None) -> Iterator[Claim]:
    repository = repository_of(snapshot)
    suspects = (m for m in mentions(document) if m.kind is MentionKind.PATH and _is_suspect(repository, document, m))
    gone = [m for m in drawn(document) if _is_suspect(repository, document, m)]
    folders = tuple(f"{m.name.rstrip('/')}/" for m in gone)
    branches = (m for m in gone if not m.name.rstrip("/").startswith(folders))  # a folder speaks for all in it
    for claim in claims(snapshot, document, (*suspects, *branches), most):
        name, root = claim.mention.name, snapshot.project.root
        fact = repository.path_fact(document.folder, name)
        meant = fact.path
        # Skills and commands are shared between projects, so a path that only ends alike may be a namesake.
        is_exact = f"/{name.rstrip('/')}".endswith(f"/{meant}") or is_within(f"{root}/{meant}", document.folder)
        is_loose = document.role is Role.SKILL and (not is_exact or claim.mention.drawn_as)
        if is_loose or (not is_exact and _is_written_since(repository, document, fact)):
            claim = claim.doubted(f"It is taken to mean {meant}, but may mean another file.")
        made = f"{fact.named_by} still has its name in a string, so it may be made when the code runs."
        yield claim.doubted(made) if fact.named_by else claim


def _is_written_since(repository: Repository, document: Document, fact: PathFact) -> bool:
    """A memory that was begun after the file had gone can hardly mean that file."""
    written = repository.written.get(document.path) if document.role is Role.MEMORY else None
    return bool(written and not written.is_edit and fact.left_in and written.time > fact.left_in.time)


def _is_suspect(repository: Repository, document: Document, mention: Mention) -> bool:
    presence = repository.path_fact(document.folder, mention.name).presence
    if ".local." in mention.name:
        return False  # each machine makes its own
    if presence is not Presence.MISSING:
        return presence is Presence.GONE
    # With no history to go on, skills, code blocks and plans name too many files that need not exist.
    if mention.in_fence or document.role in (Role.SKILL, Role.PAGE, Role.AUTOMATION) or not is_sure_path(mention.name):
        return False
    return not is_imagined(sentence_around(document.text, mention.start, mention.end))


def _gone(snapshot: Snapshot, claim: Claim, fact: PathFact, cause: str) -> Finding:
    name = claim.mention.name
    fixes = answers(snapshot, claim, f"`{name}` {fact.story} in {fact.commit}.")
    if (new := _as_written(snapshot, name, fact)) and fits(claim, new):
        # What was shelved is no longer what the sentence sends its reader to.
        is_proven = fact.fate is Fate.MOVED and (_is_shelved(name) or not _is_shelved(new))
        is_proven = is_proven and not _has_dead_neighbour(snapshot, claim)
        fixes.insert(0, rewriting(claim, new, _claims, f"Rewrite {name} as {new}", "update-path", is_proven=is_proven))
    proof = [f"Git shows that {fact.path} {fact.story} in commit {fact.commit}."]
    if fact.first_move:
        commit, place = fact.first_move
        proof = [f"Before it {fact.story} in commit {fact.commit}, {fact.path} moved to {place} in commit {commit}."]
    return claim.refuted(RULE.name, f"{name} {fact.story} in {fact.commit}", proof, fixes, cause)


def _is_shelved(path: str) -> bool:
    return any(is_archive_folder(part) or part.lstrip("._").lower() in _ON_THE_WAY_OUT for part in path.split("/"))


def _has_dead_neighbour(snapshot: Snapshot, claim: Claim) -> bool:
    """A sentence that also names a path with no successor needs rewording; mending half makes it look current."""
    repository, document = repository_of(snapshot), claim.document
    text, at = document.text, claim.mention.start
    if claim.mention.in_fence:
        start, end = text.rfind("\n", 0, at), f"{text}\n".find("\n", at)
    else:
        _, start, end, *_ = sentence_at(text, at)
    beside = (m for m in mentions(document) if m.kind is MentionKind.PATH and start <= m.start < end)
    facts = (repository.path_fact(document.folder, mention.name) for mention in beside)
    return any(fact.presence is Presence.GONE and fact.fate is not Fate.MOVED for fact in facts)


def _cause(fact: PathFact) -> str:
    """The same for all files that went with one folder."""
    if fact.fate is Fate.MOVED and fact.moved_to:
        old, new = fact.path.split("/"), fact.moved_to.split("/")
        while len(old) > 1 and new and old[-1] == new[-1]:
            old, new = old[:-1], new[:-1]
        return f"Paths are out of date since a move from {'/'.join(old)} to {'/'.join(new) or 'the top folder'}"
    if fact.lost_folder:
        return f"The folder {fact.lost_folder} is gone, but files in it are still named"
    return f"{fact.path} {fact.story}, but is still named"


def _wider_cause(fact: PathFact) -> str:
    """The same for paths that one kind of fix settles: those that one commit moved or deleted, and all split files."""
    if fact.fate is Fate.PACKAGE:
        return "Files that became folders of the same name are still named as files"
    if fact.moved_to:
        verb = "moved" if fact.fate is Fate.MOVED else "seems to have moved"
        return f"Paths are out of date since commit {fact.left_in} {verb} files"
    return f"Files that commit {fact.commit} took away are still named"


def _as_written(snapshot: Snapshot, old: str, fact: PathFact) -> str | None:
    """The new place, in the style of the old mention, and from the same folder if it can be."""
    if not fact.moved_to:
        return None
    lead = next((lead for lead in ("./", f"{snapshot.project.root}/") if old.startswith(lead)), "")
    base = fact.path.removesuffix(old.removeprefix(lead).rstrip("/")).rstrip("/")
    is_beside = base and base != fact.path and is_within(fact.moved_to, base)
    new = relative(fact.moved_to, base) if is_beside else lead.removeprefix("./" * bool(base)) + fact.moved_to
    return (lead if is_beside else "") + new + "/" * (old.endswith("/") or fact.fate is Fate.PACKAGE)


RULE = Rule(
    "stale-path",
    Severity.WARNING,
    harm=60,
    summary="A named file has moved or gone",
    why="The agent trusts the path, and spends its turn looking for the file or writes it anew.",
    check=check,
    needs=(Need.CITED_PATHS,),
    tags=Tag.STALE,
)
