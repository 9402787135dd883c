"""Where the project's own instructions already state a pattern."""

from typing import NamedTuple

from memtend_engine.harnesses.names import RULES_FOLDER
from memtend_engine.instructions.ownership import main_instructions
from memtend_engine.matching.paraphrase import Shortlist, covers, wording
from memtend_engine.matching.passages import sentences
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Role, Snapshot, is_within, joined
from memtend_engine.store.context import nodes_above
from memtend_engine.text.context import carried, context_of, is_within_context
from memtend_engine.text.patterns import parse_patterns

_MOST_OF_IT = 0.8


class StatedAt(NamedTuple):
    path: str
    line: int
    text: str


def existing_rules(snapshot: Snapshot) -> list[Document]:
    folder = joined(snapshot.project.root, RULES_FOLDER)
    return [document for document in snapshot.with_role(Role.INSTRUCTIONS) if is_within(document.path, folder)]


@remembered
def _statements(document: Document) -> list[StatedAt]:
    """Bullets whole, however they wrap, and other prose by the sentence."""
    bullets = parse_patterns(document.text)
    found = [StatedAt(document.path, bullet.line, bullet.text) for bullet in bullets]
    taken = {n for bullet in bullets for n in range(bullet.line, bullet.text_end + 1)}
    prose = (s for s in sentences(document) if s.block.kind in ("paragraph", "row") and s.line not in taken)
    return found + [StatedAt(document.path, sentence.line, sentence.text) for sentence in prose]


@remembered
def _everything_stated(snapshot: Snapshot) -> tuple[list[StatedAt], Shortlist]:
    documents = [*main_instructions(snapshot), *existing_rules(snapshot)]
    statements = [statement for document in documents for statement in _statements(document)]
    return statements, Shortlist(wording(statement.text) for statement in statements)


def stated_in_instructions(snapshot: Snapshot, text: str) -> StatedAt | None:
    statements, shortlist = _everything_stated(snapshot)
    pattern = wording(text)
    return next(
        (statements[n] for n in shortlist.near(pattern) if covers(shortlist.wordings[n], pattern, _MOST_OF_IT)), None
    )


def stated_with_context(snapshot: Snapshot, text: str, under: str) -> StatedAt | None:
    """A line that says all of it: after what it stands under, or under the same."""
    statements, shortlist = _everything_stated(snapshot)
    near = {*shortlist.near(wording(text)), *shortlist.near(wording(carried(text, under)))}
    return next((statements[n] for n in sorted(near) if says_it_there(snapshot, statements[n], text, under)), None)


def says_it_there(snapshot: Snapshot, stated: StatedAt, text: str, under: str) -> bool:
    lead = carried("", under)
    if under and stated.text.casefold().startswith(lead.casefold()):
        return says_all_of(stated.text[len(lead) :], text)
    context = context_of(nodes_above(snapshot.require(stated.path), stated.line))
    return is_within_context(under, context) and says_all_of(stated.text, text)


def says_all_of(statement: str, text: str) -> bool:
    return covers(wording(statement), wording(text), padding=3)
