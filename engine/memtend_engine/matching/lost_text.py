"""One piece of text that a plan does not leave as it was, and how to say what becomes of it."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from memtend_engine.matching.sayings import Kind, Saying
from memtend_engine.model import Document
from memtend_engine.store.projections import checksum, projections_in
from memtend_engine.text.diff import shared_ends
from memtend_engine.text.secrets import MASK, mask

_MOST_COMPARED = 200
MOST_REWORDED = 3
_REDACTED = "REDACTED"


class Fate(StrEnum):
    """Each is the heading of its list. The gravest comes first."""

    REMOVED = "Removes, and kept nowhere else"
    MOVED = "Moves, which may change its meaning"
    REWORDED = "Changes"
    REDACTED = "Takes the secret out of"
    REFRESHED = "Refreshes a generated copy, which said"


class Loss(NamedTuple):
    """A piece of text, and where it stood before the plan. Secrets in it are masked."""

    path: str
    line: int
    text: str
    kind: Kind = "sentence"
    part: str = ""
    """The only words of it that go, where the rest stays."""
    now_under: str = ""
    """Where the words stay but may mean something else: the heading or lead-in that they would stand under."""
    was_under: str = ""
    """The same, where they only leave one."""
    instead: str = ""
    """The words that take the place of `part`."""
    fate: Fate = Fate.REMOVED

    @property
    def is_grave(self) -> bool:
        return self.fate is Fate.REMOVED

    @property
    def in_words(self) -> str:
        """To follow its fate."""
        if self.fate is Fate.MOVED:
            where = f"stand under “{self.now_under}”" if self.now_under else f"leave “{self.was_under}”"
            return f"{self.text} (it would {where})"
        if self.fate is Fate.REWORDED:
            if not self.part:
                return f"“{self.text}”, by adding “{self.instead}”"
            return f"“{self.part}” to “{self.instead}” in “{self.text}”"
        words = f"“{self.part}” from “{self.text}”" if self.part else self.text
        return f"{words} (in an index line)" if self.kind == "hook" else words


def moved(document: Document, saying: Saying, new: Saying) -> Loss:
    added = next((lead for lead in reversed(new.context) if lead not in saying.context), "")
    left = next((lead for lead in reversed(saying.context) if lead not in new.context), document.file_name)
    now_under, was_under = (added, "") if added else ("", left)
    return _as_it_stood(document, saying)._replace(now_under=now_under, was_under=was_under, fate=Fate.MOVED)


def removed(document: Document, saying: Saying, after: Document | None, written: Sequence[Saying]) -> Loss:
    """`after` is its file as the plan leaves it, and `written` what is new there."""
    loss = _as_it_stood(document, saying)
    if after and projections_in(after) and _is_generated(document, saying):
        return loss._replace(fate=Fate.REFRESHED)
    if after and _is_redacted(document, saying, after):
        return loss._replace(fate=Fate.REDACTED)
    was = saying.text.split()
    for new in written if len(written) <= _MOST_COMPARED else (new for new in written if new.line == saying.line):
        now = new.text.split()
        head, tail = shared_ends(was, now)
        if after and new.kind == saying.kind and was != now and (head + tail) * 2 > len(now):
            part = loss.text.split()[head : len(was) - tail]
            instead = new.text.split()[head : len(now) - tail]
            fate = Fate.REWORDED if instead and len(part) <= MOST_REWORDED else Fate.REMOVED
            return loss._replace(part=" ".join(part), instead=" ".join(instead), fate=fate)
    return loss


def _as_it_stood(document: Document, saying: Saying) -> Loss:
    return Loss(document.path, saying.line, saying.text, saying.kind)


def _is_generated(document: Document, saying: Saying) -> bool:
    """Text that someone has edited since is theirs."""
    return any(p.line < saying.line < p.last_line and checksum(p.text) == p.checksum for p in projections_in(document))


def _is_redacted(document: Document, saying: Saying, after: Document) -> bool:
    """Whether only secrets go from it."""
    if MASK not in saying.text or after.text.count(_REDACTED) <= document.text.count(_REDACTED):
        return False
    rest, left = saying.text, " ".join(after.text.split())
    for word in (word for secret in document.secret_values for word in mask(secret).split()):
        rest = rest.replace(word, "\0")
    return all(" ".join(piece.split()) in left for piece in re.split(f"[\0{MASK}]", rest))
