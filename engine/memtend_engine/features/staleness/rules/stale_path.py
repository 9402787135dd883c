from collections.abc import Iterator

from memtend_engine.features.staleness.citations import asserted, citing, mentions
from memtend_engine.features.staleness.fixes import answers, is_writable, renaming_mentions
from memtend_engine.features.staleness.mentions import Mention, MentionKind, is_sure_path
from memtend_engine.features.staleness.tense import is_imagined, sentence_around
from memtend_engine.model import Document, Finding, Role, Rule, Severity, Snapshot
from memtend_engine.model.repository import PathFact, Presence, Repository


def check(snapshot: Snapshot) -> Iterator[Finding]:
    repository = snapshot.evidence(Repository) or Repository()
    doubtful = {name for name, fact in repository.paths.items() if fact.presence in (Presence.GONE, Presence.MISSING)}
    found: list[tuple[Document, Mention, int]] = []
    files: dict[str, dict[str, None]] = {}
    for document in citing(snapshot) if doubtful else ():
        suspects = [m for m in mentions(document) if m.name in doubtful and _is_suspect(repository, document, m)]
        for mention, line in asserted(snapshot, document, suspects):
            found.append((document, mention, line))
            if not document.store.read_only:
                files.setdefault(mention.name, {})[document.path] = None
    for document, mention, line in found:
        name, fact = mention.name, repository.paths[mention.name]
        if fact.presence is Presence.MISSING:
            message = f"{name} is not in its folder. " + " ".join(
                repository.limits or ["Git shows no move or deletion."]
            )
            yield Finding(document.path, line, name, message, severity=Severity.NOTE, cause="named files are missing")
            continue
        fate = f"moved to {fact.moved_to}" if fact.moved_to else "was deleted"
        fixes = answers(snapshot, document, f"`{name}` {fate} in {fact.commit}.")
        if new := _as_written(snapshot, name, fact):
            everywhere = list(files.get(name, ()))
            scopes = [[document.path], everywhere] if len(everywhere) > 1 else [[document.path]]
            fixes[:0] = [renaming_mentions(paths, name, new) for paths in scopes]
        message, cause = f"{name} {fate} in {fact.commit}", f"mention {name}, which {fate}"
        yield Finding(document.path, line, name, message, tuple(fixes), cause=cause, weight=0.3 * bool(new))


def _is_suspect(repository: Repository, document: Document, mention: Mention) -> bool:
    presence = repository.path_fact(document.folder, mention.name).presence
    if mention.kind is not MentionKind.PATH or presence is not Presence.MISSING:
        return presence is Presence.GONE
    # With no history to go on, skills, code blocks and plans name too many files that need not exist.
    if mention.in_fence or document.role in (Role.SKILL, Role.PAGE, Role.AUTOMATION) or not is_sure_path(mention.name):
        return False
    return not is_imagined(sentence_around(document.text, mention.start, mention.end))


def _as_written(snapshot: Snapshot, old: str, fact: PathFact) -> str | None:
    """The new place, in the style of the old mention."""
    if not fact.moved_to or not is_writable(fact.moved_to):
        return None
    folder, _, name = fact.moved_to.rpartition("/")
    if "/" not in old and folder == fact.path.rpartition("/")[0]:
        return name
    lead = next((lead for lead in ("./", f"{snapshot.project.root}/") if old.startswith(lead)), "")
    return lead + fact.moved_to + "/" * old.endswith("/")


RULE = Rule(
    "stale-path",
    Severity.WARNING,
    harm=60,
    summary="A named file has moved or gone",
    why="The agent trusts the path, and spends its turn looking for the file or writes it anew.",
    check=check,
    slow=True,
)
