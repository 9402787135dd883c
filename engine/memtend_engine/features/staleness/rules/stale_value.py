import re
from collections.abc import Iterator

from memtend_engine.code.manifests import covers, tool_name
from memtend_engine.features.staleness.fixes import answers, rewriting
from memtend_engine.findings import Finding, Need, Place, Rule, Severity, Tag
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.model.repository import Repository
from memtend_engine.reading.citations import about_project, citing, contradicting, mentions, repository_of, versions
from memtend_engine.reading.claims import (
    MOST_REPORTED,
    Claim,
    claims,
    is_about_release,
    says_in_use,
    sentence_around,
)
from memtend_engine.text.mentions import Mention, MentionKind, same_value
from memtend_engine.text.secrets import mask_secrets
from memtend_engine.text.sentences import sentence_at


def check(snapshot: Snapshot) -> Iterator[Finding]:
    repository = repository_of(snapshot)
    for document in citing(snapshot) if repository.values else ():
        yield from (_changed_value(snapshot, repository, c) for c in _value_claims(snapshot, document, MOST_REPORTED))
    for document in about_project(snapshot) if repository.pins else ():
        yield from (_moved_pin(snapshot, repository, c) for c in _version_claims(snapshot, document, MOST_REPORTED))


def _changed_value(snapshot: Snapshot, repository: Repository, claim: Claim) -> Finding:
    name, said = claim.mention.name, claim.mention.value
    path, number, value = repository.values[name][0]
    place = f"{snapshot.project.short(path)}:{number}"
    is_proven = all(_is_bare(c) for c in _value_claims(snapshot, claim.document) if c.mention.name == name)
    fixes = (
        rewriting(claim, value, _value_claims, f"Say {name} = {value}", "update-value", is_proven=is_proven),
        *answers(snapshot, claim, f"`{name}` is no longer {said} but {value}, in {place}."),
    )
    proof = [f"{place} sets {name} to {value}, and no other code gives it another value."]
    message = f"{name} is {value} in {place}, not {said}"
    return claim.refuted(RULE.name, message, proof, fixes, related=(Place(path, number),))


def _value_claims(snapshot: Snapshot, document: Document, most: int | None = None) -> Iterator[Claim]:
    repository = repository_of(snapshot)
    quoted = [m for m in mentions(document) if m.kind is MentionKind.VALUE]
    for claim in claims(snapshot, document, (m for m in quoted if _is_suspect(repository, document, m, quoted)), most):
        is_switch = claim.mention.value.lower() in ("true", "false") and claim.mention.name.islower()
        yield claim.doubted("It may tell how to set an option, not how it is set." if is_switch else "")


def _is_suspect(repository: Repository, document: Document, mention: Mention, quoted: list[Mention]) -> bool:
    actual = contradicting(repository, mention)
    if actual is None:
        return False
    # A credential in the code must not be shown, or copied into a memory.
    if mask_secrets(assignment := f"{mention.name} = {actual.value}") != assignment:
        return False
    if any(other.name == mention.name and same_value(other.value, actual.value) for other in quoted):
        return False
    return f"`{mention.name}` is no longer {mention.value} " not in document.text


def _is_bare(claim: Claim) -> bool:
    """Whether its sentence is only the assignment. Other words may tell what the old value did, as in a trial."""
    text, mention = claim.document.text, claim.mention
    sentence = sentence_at(text, mention.start)
    rest = text[sentence.start : mention.start] + text[mention.value_start + len(mention.value) : sentence.end]
    return not any(map(str.isalnum, rest))


def _stands_alone(claim: Claim) -> bool:
    """Whether the value can change by itself: no gloss follows it, and its sentence does not say it again."""
    text, mention = claim.document.text, claim.mention
    end = mention.value_start + len(mention.value)
    sentence = sentence_at(text, mention.start)
    rest = f"{text[sentence.start : mention.value_start]} {text[end : sentence.end]}"
    bare = mention.value.strip("\"'")
    is_repeated = re.search(rf"(?<![\w.]){re.escape(bare)}(?![\d_]|\.\d)", rest)
    return not is_repeated and not re.match(r"[`*]* ?(?:\((?!`)|[=≈])", text[end : end + 6])


def _moved_pin(snapshot: Snapshot, repository: Repository, claim: Claim) -> Finding:
    name, said = claim.mention.name, claim.mention.value
    commit, changed, pins = repository.pins[tool_name(name), said]
    path, number, version = next((pin for pin in pins if "lock" in pin.path.rpartition("/")[2]), pins[0])
    place = snapshot.project.short(path)
    new, *rivals = dict.fromkeys(
        ".".join(v.split(".")[: said.count(".") + 1]) for v in (version, *(p.value for p in pins))
    )
    is_proven = not rivals and _stands_alone(claim)
    fixes = (
        rewriting(claim, new, _version_claims, f"Say {name} {new}", "update-value", is_proven=is_proven),
        *answers(snapshot, claim, f"{name} is no longer {said} but {version}, in {place}."),
    )
    proof = [f"{place}:{number} has {version}.", f"Commit {commit} took {said} out of {changed}."]
    cause = f"{name} is at {version}, but is still given as {said}"
    return claim.refuted(
        RULE.name, f"{name} is {version} in {place}, not {said}", proof, fixes, cause, (Place(path, number),)
    )


def _version_claims(snapshot: Snapshot, document: Document, most: int | None = None) -> Iterator[Claim]:
    moved = repository_of(snapshot).pins
    given = versions(document)

    def is_suspect(mention: Mention) -> bool:
        tool = tool_name(mention.name)
        if (pin := moved.get((tool, mention.value))) is None:
            return False
        others = (m.value for m in given if tool_name(m.name) == tool and not covers(m.value, mention.value))
        knows = any(covers(other, now.value) for other in others for now in pin.pins)
        return not knows and not is_about_release(document.text, mention.start)

    for claim in claims(snapshot, document, filter(is_suspect, given), most):
        text, mention = document.text, claim.mention
        end = mention.value_start + len(mention.value)
        # In "Rails 8.1 rejects this", the version is the subject of a fact that stays true.
        is_listed = document.role is Role.INSTRUCTIONS and not re.match(
            r"[`*]* (?!(?:and|with|for)\b)[a-z]", text[end:]
        )
        is_sure = is_listed or says_in_use(sentence_around(text, mention.start, mention.end))
        if is_sure:
            yield claim
        elif document.role is Role.INSTRUCTIONS:
            yield claim.doubted("The sentence may be about that release, not about the one in use.")


RULE = Rule(
    "stale-value",
    Severity.WARNING,
    harm=58,
    summary="A quoted value or version differs from the code's",
    why="The agent reasons from the remembered number without opening the file. The code wins.",
    check=check,
    needs=(Need.REPOSITORY,),
    tags=Tag.STALE,
)
