from collections import Counter
from collections.abc import Iterator

from memtend_engine.features.staleness.fixes import answers, rewriting
from memtend_engine.features.staleness.outdated_files import by_file
from memtend_engine.findings import Finding, Need, Rule, Severity, Tag
from memtend_engine.model import Document, Snapshot
from memtend_engine.model.repository import LostSymbol
from memtend_engine.reading.citations import citing, mentions, repository_of
from memtend_engine.reading.claims import MOST_REPORTED, Claim, claims
from memtend_engine.text.mentions import Mention, MentionKind


def check(snapshot: Snapshot) -> Iterator[Finding]:
    return by_file(snapshot, RULE.name, "pieces of code", _findings(snapshot))


def _findings(snapshot: Snapshot) -> Iterator[Finding]:
    lost = repository_of(snapshot).lost
    documents = citing(snapshot) if lost else ()
    found = [claim for document in documents for claim in _claims(snapshot, document, MOST_REPORTED)]
    names_lost_in = Counter(lost[name].commit for name in {claim.mention.name for claim in found})
    for claim in found:
        name, symbol = claim.mention.name, lost[claim.mention.name]
        fate = f"was removed from {symbol.path} in {symbol.commit}"
        proof = [f"Commit {symbol.commit} took its definition out of {symbol.path}, and no code has the name now."]
        if new := symbol.successor:
            fate += f"; it is probably {new} now"
            proof.append(f"The same commit put {new} in its place.")
        fixes = answers(snapshot, claim, f"`{name}` {fate}.")
        if new:
            title = f"Rewrite {name} as {new}"
            fixes.insert(0, rewriting(claim, new, _claims, title, "update-name", is_proven=False))
        cause = f"{name} is gone from the code, but is still named"
        if names_lost_in[symbol.commit] > 1:
            cause = f"Code that commit {symbol.commit} removed is still named"
        yield claim.refuted(RULE.name, f"{name} {fate}", proof, fixes, cause)


def _claims(snapshot: Snapshot, document: Document, most: int | None = None) -> Iterator[Claim]:
    lost = repository_of(snapshot).lost
    named = (m._replace(value="") for m in mentions(document) if m.name in lost and m.kind is not MentionKind.PATH)
    return claims(snapshot, document, (m for m in named if not _may_be_anothers(document, m, lost[m.name])), most)


def _may_be_anothers(document: Document, mention: Mention, symbol: LostSymbol) -> bool:
    """Many programs have a flag such as `--resume`. If its own went too, only a text that names that means it."""
    is_plain_flag = mention.name.startswith("--") and "-" not in mention.name[2:]
    return is_plain_flag and symbol.went_with_file and symbol.path.rpartition("/")[2] not in document.text


RULE = Rule(
    "stale-symbol",
    Severity.WARNING,
    harm=55,
    summary="A named function, class, flag or variable is gone from the code",
    why="The agent will call it, pass it or search for it, and no code file holds that name any more.",
    check=check,
    needs=(Need.REPOSITORY,),
    tags=Tag.STALE,
)
