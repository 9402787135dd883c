import re
from collections import Counter
from collections.abc import Iterator

from memtend_engine.features.staleness.fixes import answers, rewriting
from memtend_engine.features.staleness.symbol_use import is_assigned, is_in_example, unrelated_receiver
from memtend_engine.findings import Finding, Need, Rule, Severity, Tag
from memtend_engine.model import Document, Snapshot
from memtend_engine.model.repository import LostSymbol
from memtend_engine.reading.citations import citing, mentions, repository_of
from memtend_engine.reading.claims import MOST_REPORTED, Claim, claims
from memtend_engine.text.mentions import Mention, MentionKind
from memtend_engine.text.sentences import sentence_at


def check(snapshot: Snapshot) -> Iterator[Finding]:
    lost = repository_of(snapshot).lost
    documents = citing(snapshot) if lost else ()
    found = [claim for document in documents for claim in _claims(snapshot, document, MOST_REPORTED)]
    names_lost_in = Counter(lost[name].commit for name in {claim.mention.name for claim in found})
    for claim in found:
        document = claim.document
        name, symbol = claim.mention.name, lost[claim.mention.name]
        fate = f"was removed from {symbol.path} in {symbol.commit}"
        proof = [f"Commit {symbol.commit} took its definition out of {symbol.path}, and no code has the name now."]
        if new := symbol.successor:
            fate += f"; it is probably {new} now"
            proof.append(f"The same commit put {new} in its place.")
        fixes = answers(snapshot, document, f"`{name}` {fate}.")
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
    for claim in claims(snapshot, document, (m for m in named if _is_ours(document.text, m, lost[m.name])), most):
        yield claim.doubted(_doubt(document, claim.mention, lost[claim.mention.name]))


def _doubt(document: Document, mention: Mention, symbol: LostSymbol) -> str:
    """Why the text may hold although this definition is gone."""
    text = document.text
    if symbol.has_namesakes and _stem(symbol.path) not in text:
        return "Several files had a constant of this name, so it may mean another."
    if receiver := unrelated_receiver(text, mention, symbol.path):
        return f"Nothing ties {receiver} to that file, so it may have a {mention.name} of its own."
    if symbol.path.rpartition("/")[2] in sentence_at(text, mention.start).text:
        return ""
    if is_assigned(document, mention.name):
        return "This file gives the name a value itself, so it may not need the one in the code."
    if is_in_example(document, mention):
        return "The name is only part of a longer piece of code, which may be an example."
    return ""


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _is_ours(text: str, mention: Mention, symbol: LostSymbol) -> bool:
    """`json.parse()` is not the `parse` that our own code lost, nor is another program's `--resume` ours."""
    before = text[max(0, mention.start - 200) : mention.start]
    if mention.name.startswith("-"):
        script = re.search(r"`[^`\n]*?([\w-]+)\.(?:py|[mc]?js|ts|rb|sh) [^`\n]*$", before)
        is_plain_word = "-" not in mention.name[2:]
        if script and is_plain_word:
            return script[1] == _stem(symbol.path)
        return not is_plain_word or not symbol.is_file_gone or _stem(symbol.path) in text
    owner = re.search(r"(\w+)(?:\.|::)$", before)
    is_plain_word = mention.name.isalpha() and mention.name[1:].islower()
    return not owner or not is_plain_word or owner[1].lower() in re.split(r"[/.]", symbol.path.lower().replace("_", ""))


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
