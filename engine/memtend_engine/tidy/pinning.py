"""Taking in an answer's `pins` and `checked`. Neither changes a file, so neither waits for review."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby

from memtend_engine.disk.state.files import write_lock
from memtend_engine.disk.state.pins import Check, Pin, Stored, load_pins, save_pins
from memtend_engine.errors import Refusal
from memtend_engine.features.pins.evidence import code_at, is_in_project, stamp_of
from memtend_engine.features.pins.quotes import Code
from memtend_engine.features.pins.standing import check_digests, holder_of, statements, wording
from memtend_engine.memo import remembered
from memtend_engine.model import Document, Snapshot, relative
from memtend_engine.model.document import TIDIED
from memtend_engine.text.secrets import masked_data, shown
from memtend_engine.text.words import quoted, shorten
from memtend_engine.tidy.edits import path_of
from memtend_engine.tidy.evidence import found_evidence
from memtend_engine.tidy.format import parse_evidence, parse_text

MOST_PINS = 10_000
MOST_CHECKED_SENTENCES = 200_000
LONGEST_SENTENCE = 2_000
TITLES = _PIN, _CHECK, ALL_PINS = "The pin on ", "The check of ", "The pins and checks"


def take_pins(snapshot: Snapshot, text: str, proposed: Iterable[Document]) -> list[tuple[str, str]]:
    """`proposed` are the files as waiting proposals would leave them. Returns what is refused, and why."""
    whole, project = json.loads(text.removeprefix("\ufeff")), snapshot.project
    items, paths = (_list(whole, name) for name in ("pins", "checked"))
    if not items and not paths:
        return []
    drafts = [document for document in proposed if document.role in TIDIED]
    read = cache(lambda name: code_at(project.root, name))
    pins, checked, refused = [], set[str](), []
    for item in items:
        try:
            pins.append(_pin(snapshot, item, drafts, read))
        except Refusal as refusal:
            sentence = item.get("sentence", "") if isinstance(item, dict) else item
            refused.append((_PIN + quoted(shown(str(sentence))), shown(str(refusal))))
    for path in paths:
        try:
            checked |= check_digests(_checked_file(snapshot, parse_text("checked", path), drafts))
        except Refusal as refusal:
            refused.append((_CHECK + shorten(shown(str(path)), 100), str(refusal)))
    for draft in drafts if checked else ():
        # What the agent wrote itself is checked too. What it only moved or left standing is as it was.
        checked |= check_digests(draft) - _said(snapshot)
    with write_lock(project):
        old = load_pins(project)
        save_pins(project, Stored(_with_pins(snapshot, old.pins, pins), _with_check(snapshot, old.checks, checked)))
    return refused


def _checked_file(snapshot: Snapshot, written: str, drafts: list[Document]) -> Document:
    path = path_of(snapshot.project, written)
    if document := snapshot.find(path) or next((draft for draft in drafts if draft.path == path), None):
        return document
    raise Refusal("It is not a file in any store")


@remembered
def _said(snapshot: Snapshot) -> set[str]:
    return {key for document in snapshot.with_role(*TIDIED) for key in check_digests(document)}


def _list(whole: dict[str, object], name: str) -> list[object]:
    found = whole.get(name) or []
    if not isinstance(found, list) or len(found) > MOST_PINS:
        raise Refusal(f"`{name}` must be a list of at most {MOST_PINS:,} items")
    return found


def _pin(snapshot: Snapshot, item: object, drafts: list[Document], read: Callable[[str], Code | None]) -> Pin:
    shape = {"path": str, "sentence": str, "evidence": dict}
    if not isinstance(item, dict) or {name: type(value) for name, value in item.items()} != shape:
        raise Refusal("A pin has a `path`, a `sentence` and one piece of `evidence`")
    root, evidence = snapshot.project.root, masked_data(parse_evidence(item["evidence"]))
    if "commit" in evidence:
        raise Refusal("A commit never changes, so pin the sentence to {path, quote}, {missing} or {absent}")
    for name in evidence.keys() & {"path", "missing"}:
        path = path_of(snapshot.project, evidence[name])
        if not is_in_project(root, path) or "\n" in path:
            raise Refusal(f"{shorten(evidence[name], 100)} is outside the project")
        evidence[name] = relative(path, root)
    holder, sentence = _sentence(snapshot, parse_text("path", item["path"]), item["sentence"], drafts)
    pin = Pin(relative(holder.path, root), sentence, evidence, snapshot.now)
    code = read(evidence["path"]) if "quote" in evidence else None
    if not code or not code.has(evidence["quote"]):
        found_evidence(snapshot, evidence)
    if not code:
        return pin
    return pin._replace(is_loose=not code.has(evidence["quote"]), stamp=stamp_of(path, snapshot.now))


def _sentence(snapshot: Snapshot, written: str, given: str, drafts: list[Document]) -> tuple[Document, str]:
    """The whole sentence of which `given` is a part, or the longest of those that it spans."""
    path, words = path_of(snapshot.project, written), wording(given)
    named = [d for d in (snapshot.find(path), *drafts) if d and d.role in TIDIED and path in (d.path, d.real)]
    new = [draft for draft in drafts if draft.path not in snapshot.documents]
    for documents in (named, new) if words else ():
        found = [(said, document) for document in documents for said in statements(document)]
        around = [pair for pair in found if words in pair[0]]
        within = [pair for pair in found if pair[0] in words and 3 * len(pair[0]) > len(words)]
        if around or within:
            said, holder = min(around or within, key=lambda pair: abs(len(pair[0]) - len(words)))
            if len(text := statements(holder)[said].text) > LONGEST_SENTENCE:
                raise Refusal(f"The sentence has {len(text):,} characters, and the limit is {LONGEST_SENTENCE:,}")
            return holder, text
    raise Refusal(f"{shorten(written, 100)} does not have that sentence, and no proposal adds it")


def _with_pins(snapshot: Snapshot, old: Sequence[Pin], new: Sequence[Pin]) -> tuple[Pin, ...]:
    """A sentence's new pins replace its old ones. Over the limit, those that have ended go, and then the oldest."""
    renewed = {(pin.path, wording(pin.sentence)) for pin in new}
    pins = []
    for pin in old:
        holder = holder_of(snapshot, pin)
        placed = pin._replace(path=relative(holder.path, snapshot.project.root)) if holder else pin
        if (placed.path, wording(pin.sentence)) not in renewed:
            pins.append(placed)
    if len(pins) + len(new) > MOST_PINS:
        pins = [pin for pin in pins if holder_of(snapshot, pin)]
    return (*pins, *{repr(pin): pin for pin in new}.values())[-MOST_PINS:]


def _with_check(snapshot: Snapshot, old: Sequence[Check], checked: set[str]) -> tuple[Check, ...]:
    """Each sentence is kept under its last check. Over the limit, the oldest go."""
    times = {key: check.time for check in old for key in check.digests.split() if key not in checked}
    times |= dict.fromkeys(sorted(checked), snapshot.now)
    newest = groupby(list(times)[-MOST_CHECKED_SENTENCES:], key=times.__getitem__)
    return tuple(Check(time, " ".join(keys)) for time, keys in newest)
