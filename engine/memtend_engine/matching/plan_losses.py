"""The text that a plan removes, and that survives nowhere else under the same heading and lead-in."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from memtend_engine.matching.lost_text import MOST_REWORDED, Fate, Loss, moved, removed
from memtend_engine.matching.opposites import NEGATOR, inverts_its_list
from memtend_engine.matching.paraphrase import comparable_words, only_points
from memtend_engine.matching.passages import are_read_apart
from memtend_engine.matching.sayings import LINK, Saying, loose_words, sayings
from memtend_engine.matching.scores import shared_share
from memtend_engine.memo import lazy, lazy_pattern, remembered
from memtend_engine.model import Document, Role, Snapshot
from memtend_engine.plans import Plan
from memtend_engine.store.resolving import resolver
from memtend_engine.text.context import inert
from memtend_engine.text.lines import line_at
from memtend_engine.text.links import find_links
from memtend_engine.text.outline import outline, title_of
from memtend_engine.text.words import counted

Words = tuple[str, ...]
_CONDITION = lazy_pattern(r"(?i)\b(?:if|when|only|unless|until|before|after|during|except)\b|^\W*(?:for|on|in|to)\b")
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_SUMMARIES = ("description", "hook")
_REWORDED = 0.6
_FEWEST_TELLING_WORDS = 3
_MOST_PROBES = 200


class _Found(NamedTuple):
    document: Document
    saying: Saying


def losses(snapshot: Snapshot, plan: Plan) -> list[Loss]:
    """The gravest fate first, and then in the order of the plan's files. A plain move or rename loses nothing."""
    found = _lost_words(snapshot, plan)
    named = {(loss.path, loss.line) for loss in found}
    found += (loss for loss in _lost_secrets(snapshot, plan) if (loss.path, loss.line) not in named)
    return sorted(found, key=lambda loss: list(Fate).index(loss.fate))


def _lost_secrets(snapshot: Snapshot, plan: Plan) -> Iterator[Loss]:
    """Two lines that differ only in a secret read the same when masked, so the words alone would not show it."""
    for old in filter(None, map(snapshot.documents.get, plan.outcome)):
        for _, start, end in old.secrets:
            if not any(new and old.unmasked[start:end].rstrip() in new.unmasked for new in plan.outcome.values()):
                line = line_at(old.text, start)
                yield Loss(old.path, line, old.line(line).strip(), fate=Fate.REDACTED)


def _lost_words(snapshot: Snapshot, plan: Plan) -> list[Loss]:
    origins = {change.moved_from: change.path for change in plan.changes if change.moved_from}
    gone: list[_Found] = []
    fresh: list[_Found] = []
    unread: list[Loss] = []
    arrivals = set(origins.values())
    for path in (path for path in plan.outcome if path not in arrivals):
        old, new = snapshot.documents.get(path), plan.outcome.get(origins.get(path, path))
        if old and old.problem and not new:
            unread.append(Loss(path, 1, f"{counted(old.size, 'byte')} that cannot be read as text", "file"))
        elif not (old and new and old.raw == new.raw):
            gone += (found for found in _only_in(old, new) if found.saying.kind != "field")
            fresh += _only_in(new, old)
    if not gone:
        return unread
    after = _After(plan, gone, fresh, origins)
    missing = [found for found in gone if not after.keeps(found) and not _points_within(snapshot, plan, found)]
    others = _Places(_untouched(snapshot, plan, missing))
    # A word or two may stand anywhere by chance, so they count only in a file that has more of the same text.
    copies = {twin.path for found in missing if _is_telling(found) for twin in after.twins(others, found)}
    once: dict[object, _Found] = {}
    for found in missing:
        if not any(twin.path in copies for twin in after.twins(others, found)):
            once.setdefault((found.saying.text, found.saying.context), found)
    return [*unread, *map(after.loss, once.values())]


def _is_telling(found: _Found) -> bool:
    return len(found.saying.words) >= _FEWEST_TELLING_WORDS


def _points_within(snapshot: Snapshot, plan: Plan, found: _Found) -> bool:
    """A bare pointer from one file of the plan to another, which a merge makes needless."""
    text = found.saying.text
    return only_points(text) and all(
        resolver(snapshot).resolve(found.document, k) in plan.outcome for k in find_links(text)
    )


def _only_in(one: Document | None, other: Document | None) -> Iterator[_Found]:
    spare = Counter(saying._replace(line=0) for saying in sayings(other)) if other else Counter[Saying]()
    for saying in sayings(one) if one else ():
        spare[key := saying._replace(line=0)] -= 1
        if one and spare[key] < 0:
            yield _Found(one, saying)


def _untouched(snapshot: Snapshot, plan: Plan, missing: list[_Found]) -> Iterator[_Found]:
    """What the other files say with the same letters. While little is missing, most of them need no parsing."""
    wanted = {_letters(found.saying.text) for found in missing}
    probes = {_letters(found.saying.text) for found in missing if _is_telling(found)}
    is_few = len(probes) <= _MOST_PROBES
    for path, document in snapshot.documents.items() if probes else ():
        if path in plan.outcome or (is_few and not any(map(_all_letters(document).__contains__, probes))):
            continue
        for saying in sayings(document):
            letters = _letters(saying.text)
            if letters in wanted or (is_few and any(map(letters.__contains__, probes))):
                yield _Found(document, saying)


def _letters(text: str) -> bytes:
    return text.casefold().encode(errors="replace").translate(None, _NOT_LETTERS)


@remembered
def _all_letters(document: Document) -> bytes:
    return _letters(document.text)


class _Places:
    """Sayings by their words, whole or as a run of words inside a longer one."""

    def __init__(self, found: Iterable[_Found], *, loose: bool = False) -> None:
        self._by_word: dict[str, list[tuple[Words, _Found]]] = {}
        for each in found:
            words = each.saying.loose_words if loose else each.saying.words
            for word in set(words):
                self._by_word.setdefault(word, []).append((words, each))

    def near(self, words: Words) -> Sequence[tuple[Words, _Found]]:
        return min((self._by_word.get(word, ()) for word in words), key=len, default=())

    def holding(self, words: Words, *, whole: bool, after: Words = ()) -> Iterator[_Found]:
        """A run does not count behind a negation, unless it stood behind one already, in the words `after`."""
        run = f"\0{chr(0).join(words)}\0"
        for theirs, found in self.near(words):
            before, held, _ = f"\0{chr(0).join(theirs)}\0".partition(run)
            if theirs == words or (held and not whole and (_denies(after) or not _denies(before.split("\0")))):
                yield found


def _denies(before: Sequence[str]) -> bool:
    return bool(NEGATOR.search(" ".join(before[-3:])))


def _runs(words: Words) -> list[tuple[Words, Words]]:
    """What stands between the links, each with the words before it. An "and" only joins two links."""
    runs, at = [], 0
    for is_link, group in groupby(words, LINK.__eq__):
        run = tuple(group)
        if not is_link and (run != ("and",) or not 0 < at < len(words) - 1):
            runs.append((run, words[:at]))
        at += len(run)
    return runs or [(words, ())]


class _After:
    """The files as the plan leaves them."""

    def __init__(self, plan: Plan, gone: list[_Found], fresh: list[_Found], origins: dict[str, str]) -> None:
        self._plan, self._origins = plan, origins
        self._fresh = _Places(fresh, loose=True)
        self._fresh_at: dict[str, list[Saying]] = {}
        for document, saying in fresh:
            self._fresh_at.setdefault(document.path, []).append(saying)
        self._gone_words = {saying.loose_words for _, saying in gone}

    @lazy
    def _all(self) -> _Places:
        return _Places(_Found(d, s) for d in self._plan.outcome.values() if d for s in sayings(d))

    def keeps(self, old: _Found) -> bool:
        # A link may have become plain words, so only what stands between the links has to be there.
        runs = _runs(old.saying.loose_words)
        whole = old.saying.kind == "code" and len(runs) == 1
        holders = set.intersection(*(set(self._fresh.holding(run, whole=whole, after=after)) for run, after in runs))
        if any(self._is_moved(old, new) for new in holders) or self._is_recorded(old):
            return True
        return any(self.twins(self._all, old)) or self._opens_a_section(old)

    def _opens_a_section(self, old: _Found) -> bool:
        """A merge writes a description out as a paragraph, in which it may be several sentences."""
        files = filter(None, self._plan.outcome.values()) if old.saying.kind == "description" else ()
        return any(f"\n{inert(old.saying.text)}\n" in file.body for file in files)

    def _is_recorded(self, old: _Found) -> bool:
        """An archived memory keeps its index line, word for word."""
        near = self._fresh.near(old.saying.loose_words) if old.saying.kind == "hook" else ()
        return any(new.saying.kind == "field" and old.saying.text in new.saying.text for _, new in near)

    def twins(self, places: _Places, old: _Found) -> Iterator[Document]:
        """The files in which text that was there anyway says the same."""
        saying = old.saying
        is_summary = saying.kind in _SUMMARIES
        for document, twin in places.holding(saying.words, whole=not is_summary):
            pairs = [(saying.headings[-1:], twin.headings[-1:]), (saying.warnings, twin.warnings)] * (not is_summary)
            is_alike = all(self._is_same(*pair) for pair in (*pairs, (saying.lead_ins, twin.lead_ins)))
            if is_alike and not are_read_apart(old.document, document):
                yield document

    def _is_moved(self, old: _Found, new: _Found) -> bool:
        """Whether text that the plan writes is the old text, and still means the same."""
        was, now = old.saying, new.saying
        if now.kind in ("field", "description", "hook"):
            return not was.lead_ins and not was.warnings
        is_same_file = new.document.path == self._origins.get(old.document.path, old.document.path)
        if self._lacking((*was.lead_ins, *was.warnings), now.context):
            return False
        added = [lead for lead in now.lead_ins if not any(self._is_same([it], [lead]) for it in was.context)]
        if any(inverts_its_list(lead) or _CONDITION.search(lead) for lead in added):
            return False
        # A notice that the plan puts on a file is meant for its text; another file's warning is not.
        if len(now.warnings) > len(was.warnings) and not is_same_file and was.kind not in _SUMMARIES:
            return False
        if now.headings[:1] == (_title(old.document),):  # a line above a title makes it a heading like any other
            now = now._replace(headings=now.headings[1:])
        elif was.headings and not now.headings and _is_named(new.document, was.headings[-1]):
            now = now._replace(headings=was.headings[-1:])  # a section has become a memory
        if self._is_same(was.headings[-1:], now.headings[-1:]) or old.document.role is Role.AGENT:
            return True
        # A section that is made for the text bears the text's own title, such as "Never force a push".
        is_made = not is_same_file and len(now.headings) > len(was.headings) and self._is_written(now.headings[0])
        if any(map(inverts_its_list, was.headings)) != any(map(inverts_its_list, now.headings[is_made:])):
            return False
        if not was.headings or any(self._is_same(was.headings[-1:], [heading]) for heading in now.headings):
            return True
        # Another file has its own headings, but within one file another heading makes another fact.
        return not is_same_file

    def _is_written(self, text: str) -> bool:
        return any(self._fresh.holding(loose_words(text), whole=True))

    def _lacking(self, old: Sequence[str], new: Sequence[str]) -> bool:
        return not all(any(self._is_same([lead], [it]) for it in new) for lead in old)

    def _is_same(self, old: Sequence[str], new: Sequence[str]) -> bool:
        """A heading or lead-in that the plan only touches up is named itself, and not with all that is under it."""
        return len(old) == len(new) and all(a == b or self._is_touched_up(a, b) for a, b in zip(old, new, strict=True))

    def _is_touched_up(self, old: str, new: str) -> bool:
        was, now = loose_words(old), loose_words(new)
        if comparable_words(old) == comparable_words(new):
            return True
        return (
            was in self._gone_words
            and self._is_written(new)
            and inverts_its_list(old) == inverts_its_list(new)
            and (set(was) <= set(now) or shared_share(frozenset(was), frozenset(now)) >= _REWORDED)
        )

    def loss(self, old: _Found) -> Loss:
        document, saying = old
        if new := next(self._fresh.holding(saying.loose_words, whole=True), None):
            return moved(document, saying, new.saying)
        path = self._origins.get(document.path, document.path)
        loss = removed(document, saying, self._plan.outcome.get(path), self._fresh_at.get(path, []))
        for _, (_, twin) in self._all.near(saying.words) if loss.is_grave and not loss.part else ():
            is_alike = twin.kind == saying.kind == "sentence" and twin.context == saying.context
            if is_alike and (added := _added(saying, twin)):
                return loss._replace(instead=" ".join(added), fate=Fate.REWORDED)
        return loss


def _added(saying: Saying, fuller: Saying) -> Words:
    """The few words that a fuller wording adds, where it has all of the saying and does not deny it."""
    wanted, added = list(saying.words), []
    for word in fuller.words:
        if wanted[:1] == [word]:
            del wanted[0]
        else:
            added.append(word)
    is_fuller = not wanted and len(added) <= MOST_REWORDED < len(saying.words) and not _denies(added)
    return tuple(added) if is_fuller else ()


def _is_named(document: Document, heading: str) -> bool:
    return heading == _title(document) or comparable_words(heading) == comparable_words(document.description)


@remembered
def _title(document: Document) -> str:
    title = title_of(outline(document.text, document.header.end))
    return title.words if title else ""
