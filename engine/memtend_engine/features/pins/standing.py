"""Where a pinned sentence stands, and what has been checked. Both go by a sentence's words, and so follow any move."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from memtend_engine.disk.state.pins import Pin, Stored, load_pins
from memtend_engine.errors import Refusal
from memtend_engine.memo import kept, lazy_pattern, remembered
from memtend_engine.model import Document, Snapshot, joined
from memtend_engine.model.document import TIDIED
from memtend_engine.model.snapshot import from_the_files
from memtend_engine.reading.status import is_retired
from memtend_engine.store.age import LINK_TARGET
from memtend_engine.text.mentions import has_extension
from memtend_engine.text.words import counted, digest, plainly_typed

_MARKS = lazy_pattern(r"[\s*`>]+")
_PATH_LIKE = lazy_pattern(r"(?<![\w@~./-])[\w@~./-]*[./][\w/-]+")


class Statement(NamedTuple):
    text: str
    line: int


def wording(text: str) -> str:
    """Wrapping, emphasis, the shape of quotes and where links lead make no other sentence."""
    text = plainly_typed(text)
    return _MARKS.sub(" ", LINK_TARGET.sub("]", text).replace("`", "").replace("**", "")).strip()


@remembered
def statements(document: Document) -> dict[str, Statement]:
    """By their wording: the description, each sentence, and each line of code."""
    field = document.header.field("description")
    found = [Statement(document.description, field.line)] if field else []
    for sentence in document.sentences:
        if sentence.block.kind == "verbatim":
            lines = document.text[sentence.start : sentence.end].split("\n")
            found += [Statement(text.strip(), number) for number, text in enumerate(lines, sentence.line)]
        else:
            found.append(Statement(sentence.text, sentence.line))
    return {words: each for each in found if any(map(str.isalnum, words := wording(each.text)))}


@kept
def _wordings(document: Document) -> list[str]:
    return list(statements(document))


@from_the_files
def _holders(snapshot: Snapshot) -> dict[str, Document]:
    live = (document for document in snapshot.with_role(*TIDIED) if not is_retired(snapshot, document))
    return {words: document for document in live for words in _wordings(document)}


def holder_of(snapshot: Snapshot, pin: Pin) -> Document | None:
    """None while the sentence is only proposed, and once it is edited or retired."""
    words, home = wording(pin.sentence), snapshot.find(joined(snapshot.project.root, pin.path))
    if home and words in _wordings(home) and not is_retired(snapshot, home):
        return home
    return _holders(snapshot).get(words)


@from_the_files
def stored_of(snapshot: Snapshot) -> Stored:
    with suppress(Refusal):  # an audit names the damage among its limits, and goes on
        return load_pins(snapshot.project)
    return Stored()


@from_the_files
def _by_wording(snapshot: Snapshot) -> dict[str, list[Pin]]:
    found: dict[str, list[Pin]] = {}
    for pin in stored_of(snapshot).pins:
        found.setdefault(wording(pin.sentence), []).append(pin)
    return found


def count_pins(snapshot: Snapshot) -> int:
    """Those whose sentence stands in a file."""
    return sum(holder_of(snapshot, pin) is not None for pin in stored_of(snapshot).pins)


def pins_on(snapshot: Snapshot, sentence: str) -> list[Pin]:
    """The sentence may be in a file, or only in a waiting proposal."""
    return _by_wording(snapshot).get(wording(sentence), [])


@remembered
def check_digests(document: Document) -> frozenset[str]:
    """Paths are left out, so that mending one neither counts as a check nor undoes one."""
    bare = (_PATH_LIKE.sub(lambda m: "" if _is_path(m[0]) else m[0], words) for words in _wordings(document))
    return frozenset(digest(words) for words in bare)


def _is_path(word: str) -> bool:
    return has_extension(word) or ("/" in word and any(map(str.isalpha, word)))


@from_the_files
def _checked_times(snapshot: Snapshot) -> dict[str, float]:
    return {key: check.time for check in stored_of(snapshot).checks for key in check.digests.split()}


def unchecked(snapshot: Snapshot, documents: Iterable[Document]) -> list[Document]:
    """Those that say anything which no agent has checked: the new, the changed and the never read."""
    times = _checked_times(snapshot)
    return [document for document in documents if not times or not check_digests(document) <= times.keys()]


def checking_of(snapshot: Snapshot, document: Document) -> str:
    """How much of it has been checked, and when. Empty if none has."""
    if not any(stored_of(snapshot)):
        return ""
    times, digests = _checked_times(snapshot), check_digests(document)
    checked = [times[key] for key in digests if key in times]
    pinned = [pins[-1].time for words in _wordings(document) if (pins := _by_wording(snapshot).get(words))]
    if not checked and not pinned:
        return ""
    days = int(snapshot.now - min(checked or pinned)) // 86_400
    when = f"{counted(days, 'day')} ago" if days > 0 else "today"
    share = f"{max(len(checked), len(pinned)):,} of {counted(len(_wordings(document)), 'sentence')}"
    return f"{'all sentences' if len(checked) == len(digests) else share} checked {when}, {len(pinned):,} pinned"
