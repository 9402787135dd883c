"""The answers to a memory that has gone stale."""

import re
from collections.abc import Callable, Iterable
from itertools import islice

from memtend_engine.errors import Refusal
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Edits, Intent
from memtend_engine.reading.claims import MOST_REPORTED, Claim
from memtend_engine.store.context import cut_of
from memtend_engine.store.memory_edits import putting_away
from memtend_engine.text.lines import Replacement, append_block, splice
from memtend_engine.text.links import as_inert_text
from memtend_engine.text.mentions import Mention, MentionKind, as_whole_name, is_writable
from memtend_engine.text.sentences import sentence_at

_QUOTABLE = lazy_pattern(r"[\w./@+()\[\] -]+")

ClaimFinder = Callable[[Snapshot, Document], Iterable[Claim]]


def fits(claim: Claim, name: str) -> bool:
    """Brackets and spaces are harmless where a code span holds nothing but the name."""
    text, mention = claim.document.text, claim.mention
    is_alone = text.endswith("`", 0, mention.start) and re.match(
        r"(?::[\d,-]+)?`", text[mention.end : mention.end + 20]
    )
    return not mention.drawn_as and (is_writable(name) or bool(is_alone and _QUOTABLE.fullmatch(name)))


def rewriting(claim: Claim, new: str, find: ClaimFinder, title: str, kind: str, *, is_proven: bool) -> Intent:
    """Puts `new` for the name, or for its value if it has one, wherever the file makes the same claim as surely.

    `find` gives a rule's claims in a document, so what the rule would not report is never rewritten.
    """
    path, old = claim.document.path, claim.mention

    def edit(edits: Edits) -> None:
        document = edits.document(path)
        same = [
            other
            for other in find(edits.snapshot, document)
            if (other.mention.name, other.mention.value, bool(other.doubt)) == (old.name, old.value, bool(claim.doubt))
            and (old.value or old.kind is MentionKind.COMMAND or fits(other, new))
        ]
        if not same and new not in document.text:
            raise Refusal(f"{edits.short(path)} no longer says {old.name} {old.value}".rstrip())
        edits.write(path, splice(document.text, [_replacement(other.mention, new) for other in same]), keep_age=True)
        before, after = ([field.fault for field in d.header.fields] for d in (document, edits.document(path)))
        if before != after:
            raise Refusal(f"That would break the frontmatter of {edits.short(path)}; edit it by hand")

    # A sentence that has both the old and the new is about their difference, which a rewrite would erase.
    text = claim.document.text
    places = islice(re.finditer(re.escape(old.name), text), MOST_REPORTED) if is_proven and not old.value else ()
    has_both = any(as_whole_name(new).search(sentence_at(text, place.start()).text) for place in places)
    return Intent(title, edit, kind=kind, recommended=is_proven and not claim.doubt and not has_both)


def _replacement(mention: Mention, new: str) -> Replacement:
    if mention.value:
        return mention.value_start, mention.value_start + len(mention.value), new
    return mention.start, mention.end, new


def correcting(path: str, statement: str) -> Intent:
    def edit(edits: Edits) -> None:
        correction = f"**Correction ({edits.snapshot.today}):** {as_inert_text(statement)}"
        if correction not in edits.text(path):
            edits.write(path, append_block(edits.text(path), correction), keep_age=True)

    return Intent("Add a dated correction", edit, kind="correct")


def removing(claim: Claim) -> list[Intent]:
    """Offered only where the sentence can go and leave the text around it whole."""
    document, name = claim.document, claim.mention.name
    said = sentence_at(document.text, claim.mention.start)
    if said.start < document.header.end or not cut_of(document, said):
        return []

    def edit(edits: Edits) -> None:
        now = edits.document(document.path)
        same = [sentence for sentence in now.sentences if sentence.text == said.text]
        if not same and name not in now.text:
            return  # it went for the sake of another name in it
        if not same or not (cut := cut_of(now, min(same, key=lambda sentence: abs(sentence.line - said.line)))):
            raise Refusal(f"That sentence of {edits.short(now.path)} is gone, or can no longer go by itself")
        edits.write(now.path, splice(now.text, [(*cut, "")]), keep_age=True)

    is_whole = said.start == said.block.text_start and said.end == said.block.end
    what = {"item": "bullet", "row": "row"}.get(said.block.kind if is_whole else "", "sentence")
    return [Intent(f"Remove the {what}", edit, kind="remove-line")]


def answers(snapshot: Snapshot, claim: Claim, statement: str) -> list[Intent]:
    """What the owner may choose for any stale statement. A shared file is better edited than added to."""
    document = claim.document
    if document.role not in (Role.MEMORY, Role.PAGE, Role.NOTE) or document.store.harness == "hermes":
        return removing(claim)
    return [*removing(claim), correcting(document.path, statement), *putting_away(snapshot, document)]
