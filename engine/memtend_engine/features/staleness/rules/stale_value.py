from collections.abc import Iterator

from memtend_engine.features.staleness.citations import asserted, citing, contradicting, mentions
from memtend_engine.features.staleness.fixes import answers, updating_value
from memtend_engine.features.staleness.mentions import Mention, MentionKind, same_value
from memtend_engine.features.staleness.tense import is_setting, sentence_around
from memtend_engine.model import Document, Finding, Place, Rule, Severity, Snapshot
from memtend_engine.model.repository import Repository
from memtend_engine.text.secrets import mask_secrets


def check(snapshot: Snapshot) -> Iterator[Finding]:
    repository = snapshot.evidence(Repository) or Repository()
    for document in citing(snapshot) if repository.values else ():
        quoted = [m for m in mentions(document) if m.kind is MentionKind.VALUE]
        suspects = [m for m in quoted if _is_suspect(repository, document, m, quoted)]
        for mention, line in asserted(snapshot, document, suspects):
            name, (path, number, value) = mention.name, repository.values[mention.name][0]
            place = f"{snapshot.project.short(path)}:{number}"
            statement = f"`{name}` is no longer {mention.value} but {value}, in {place}."
            fixes = (updating_value(document.path, mention, value), *answers(snapshot, document, statement))
            message = f"{name} is {value} in {place}, not {mention.value}"
            yield Finding(document.path, line, name, message, fixes, (Place(path, number),))


def _is_suspect(repository: Repository, document: Document, mention: Mention, quoted: list[Mention]) -> bool:
    actual = contradicting(repository, mention)
    if actual is None:
        return False
    # A credential in the code must not be shown, or copied into a memory.
    if mask_secrets(assignment := f"{mention.name} = {actual.value}") != assignment:
        return False
    if any(other.name == mention.name and same_value(other.value, actual.value) for other in quoted):
        return False
    if f"`{mention.name}` is no longer {mention.value} " in document.text:
        return False
    return not is_setting(sentence_around(document.text, mention.start, mention.end))


RULE = Rule(
    "stale-value",
    Severity.WARNING,
    harm=58,
    summary="A quoted value differs from the code's",
    why="The agent reasons from the remembered number without opening the file. The code wins.",
    check=check,
    slow=True,
)
