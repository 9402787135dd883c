import re
from collections.abc import Iterator

from memtend_engine.features.staleness.citations import citing, mentions
from memtend_engine.features.staleness.claims import MOST_REPORTED, Claim, claims
from memtend_engine.features.staleness.fixes import answers, rewriting
from memtend_engine.features.staleness.mentions import Mention, MentionKind
from memtend_engine.model import Document, Finding, Rule, Severity, Snapshot
from memtend_engine.model.repository import LostSymbol, Repository


def check(snapshot: Snapshot) -> Iterator[Finding]:
    lost = (snapshot.evidence(Repository) or Repository()).lost
    for document in citing(snapshot) if lost else ():
        for claim in _claims(snapshot, document, MOST_REPORTED):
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
            yield claim.refuted(RULE.name, f"{name} {fate}", proof, fixes, cause)


def _claims(snapshot: Snapshot, document: Document, most: int | None = None) -> Iterator[Claim]:
    lost = (snapshot.evidence(Repository) or Repository()).lost
    named = (m._replace(value="") for m in mentions(document) if m.name in lost and m.kind is not MentionKind.PATH)
    for claim in claims(snapshot, document, (m for m in named if _is_ours(document.text, m, lost[m.name])), most):
        symbol = lost[claim.mention.name]
        is_unsure = symbol.has_namesakes and _stem(symbol.path) not in document.text
        yield claim.doubted("Several files had a constant of this name, so it may mean another." if is_unsure else "")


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
    slow=True,
)
