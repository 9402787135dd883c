"""The proposal format: from an agent's JSON to checked values, with reasons that the agent can act on."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.text.secrets import masked_data, shown
from memtend_engine.text.words import digest, fold, listed, shorten

SCHEMA = 1
MOST_CHARACTERS = 2_000_000
MOST_AT_ONCE = 100
MOST_EDITS = 40
MOST_EVIDENCE = 20
MOST_ANSWERS = 6
LONGEST_TEXT = 60_000
_LONGEST = {"title": 120, "why": 2_000, "question": 1_000, "answer": 200}
_MOST_OPENINGS_TRIED = 200
_EVIDENCE = ({"path", "quote"}, {"commit", "quote"}, {"missing"}, {"absent"})
# For each op: the fields that it needs, and those that it may have.
_OPS = {
    "replace": ({"path", "new"}, {"old", "from", "to", "all"}),
    "rewrite": ({"path", "body"}, {"description"}),
    "move": ({"path", "from", "to", "into"}, set()),
    "entry": ({"path"}, {"hook", "title", "remove"}),
    "retire": ({"path"}, {"by"}),
    "merge": ({"path", "others", "description", "body"}, {"hook"}),
    "create": ({"name", "type", "description", "body"}, {"read_first"}),
    "header": ({"path", "type", "description"}, set()),
    "refile": ({"path", "heading", "case"}, {"paths", "when"}),
}
_SWITCHES = ("remove", "read_first", "all")

Fields = Mapping[str, Any]


class Base(NamedTuple):
    """The text that an edit would replace, as the agent saw it."""

    digest: str
    """Of all but where its links lead."""
    targets: tuple[str, ...] | None
    """Where they lead. None in a version 1 queue, whose digest also leaves out spacing and all link-like text."""


class Proposal(NamedTuple):
    """Secrets in its texts are masked, as they are in the files that it quotes. It has a base for each edit."""

    title: str
    why: str
    question: str
    evidence: tuple[Fields, ...]
    edits: tuple[Fields, ...]
    by: str = ""
    time: float = 0
    bases: tuple[Base, ...] = ()
    answers: tuple[Fields, ...] = ()
    """Those that a question offers. The bases are then those of their edits, in turn."""

    @property
    def id(self) -> str:
        """From what it would do, so that a new title does not bring a rejected proposal back."""
        return digest("proposal", fold(self.question), json.dumps(self.answers or self.edits, sort_keys=True), size=4)

    @property
    def refiles(self) -> bool:
        return any(edit["op"] == "refile" for way in (self, *self.choices.values()) for edit in way.edits)

    @property
    def choices(self) -> dict[str, "Proposal"]:
        """For each answer that a question offers, the proposal that choosing it accepts. That may have no edits."""
        bases = iter(self.bases)
        return {
            each["answer"]: self._replace(
                question="", answers=(), edits=tuple(each["edits"]), bases=tuple(islice(bases, len(each["edits"])))
            )
            for each in self.answers
        }


def listed_in(text: str) -> list[object]:
    """The proposals of a whole file, each still unchecked."""
    if len(text) > MOST_CHARACTERS:
        raise Refusal(f"The proposals have {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}")
    try:
        whole = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"The proposals are not valid JSON: {error}") from None
    if not isinstance(whole, dict) or not isinstance(whole.get("proposals"), list):
        raise Refusal('The proposals must be one object, as in {"schema": 1, "proposals": []}')
    if whole.get("schema") != SCHEMA:
        raise Refusal(f'The proposals must say "schema": {SCHEMA}, which is the only format that this memtend reads')
    if len(whole["proposals"]) > MOST_AT_ONCE:
        raise Refusal(f"There are {len(whole['proposals']):,} proposals, and the limit is {MOST_AT_ONCE} at a time")
    return list(whole["proposals"])


def masked(proposal: Proposal) -> Proposal:
    evidence, edits = (tuple(map(masked_data, items)) for items in (proposal.evidence, proposal.edits))
    return proposal._replace(evidence=evidence, edits=edits, answers=tuple(map(masked_data, proposal.answers)))


def json_in(answer: str) -> str | None:
    """The last proposal file in an agent's answer, which may wrap it in prose or a code fence."""
    openings = [match.start() for match in re.finditer(r'\{\s*"(?:schema|proposals)"', answer)]
    for start in reversed(openings[-_MOST_OPENINGS_TRIED:]):
        with suppress(ValueError, RecursionError):
            return answer[start : json.JSONDecoder().raw_decode(answer, start)[1]]
    return None


def title_in(item: object) -> str:
    title = item.get("title") if isinstance(item, dict) else None
    return shorten(shown(title), _LONGEST["title"]) if isinstance(title, str) else "(no title)"


def parse_proposal(item: object) -> Proposal:
    if not isinstance(item, dict):
        raise Refusal("A proposal must be an object")
    item = {key: value for key, value in item.items() if value is not None}
    _require_fields("A proposal", item, {"title"}, {"why", "question", "evidence", "edits", "answers"})
    title, why, question = (_sentence(name, item.get(name, "")) for name in ("title", "why", "question"))
    evidence = tuple(map(parse_evidence, _objects(item, "evidence", MOST_EVIDENCE)))
    edits = tuple(map(_edit, _objects(item, "edits", MOST_EDITS)))
    if not title:
        raise Refusal("`title` is empty")
    if bool(edits) == bool(question):
        raise Refusal("A proposal has either `edits` or a `question`")
    answers = tuple(map(_answer, _objects(item, "answers", MOST_ANSWERS)))
    if answers and not question:
        raise Refusal("Only a `question` has `answers`")
    if len({each["answer"].casefold() for each in answers} - {""}) < len(answers):
        raise Refusal("Each `answer` needs words of its own")
    return Proposal(title, why, question, evidence, edits, answers=answers)


def _answer(item: Fields) -> Fields:
    _require_fields("An answer", item, {"answer"}, {"edits"})
    return {"answer": _sentence("answer", item["answer"]), "edits": [*map(_edit, _objects(item, "edits", MOST_EDITS))]}


def _require_fields(what: str, item: Fields, needed: set[str], optional: set[str]) -> None:
    if lacking := sorted(needed - item.keys()):
        raise Refusal(f"{what} needs {listed([f'`{name}`' for name in lacking])}")
    if unknown := sorted(item.keys() - needed - optional):
        known = ", ".join(sorted(needed | optional))
        raise Refusal(f"{what} has no field `{shorten(unknown[0], 30)}`. Its fields are {known}")


def parse_text(name: str, value: object, longest: int = LONGEST_TEXT) -> str:
    if not isinstance(value, str):
        raise Refusal(f"`{name}` must be a string")
    if len(value) > longest:
        raise Refusal(f"`{name}` has {len(value):,} characters, and the limit is {longest:,}")
    if re.search("[\0\ud800-\udfff]", value):
        raise Refusal(f"`{name}` is not valid text")
    return value.replace("\r\n", "\n")


def _sentence(name: str, value: object) -> str:
    return " ".join(shown(parse_text(name, value, _LONGEST[name])).split())


def _objects(item: Fields, name: str, most: int) -> list[Fields]:
    found = item.get(name, [])
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise Refusal(f"`{name}` must be a list of objects")
    if len(found) > most:
        raise Refusal(f"`{name}` has {len(found):,} items, and the limit is {most}")
    return [{key: value for key, value in each.items() if value is not None} for each in found]


def parse_evidence(item: Fields) -> Fields:
    if set(item) not in _EVIDENCE:
        raise Refusal("Evidence is one of {path, quote}, {commit, quote}, {missing} and {absent}")
    checked = {name: parse_text(name, value, 2_000) for name, value in item.items()}
    if empty := [name for name, value in checked.items() if not value.strip()]:
        raise Refusal(f"The evidence's `{empty[0]}` is empty")
    return checked


def _edit(item: Fields) -> Fields:
    op = item.get("op")
    if not isinstance(op, str) or op not in _OPS:
        raise Refusal(f"An edit's `op` must be one of {', '.join(_OPS)}")
    _require_fields(f"`{op}`", item, _OPS[op][0] | {"op"}, _OPS[op][1])
    if op == "replace" and item.keys() & {"old", "from", "to"} not in ({"old"}, {"from", "to"}):
        raise Refusal("`replace` needs either `old`, or both `from` and `to`")
    if item.get("all") and "old" not in item:
        raise Refusal("`all` goes with `old`")
    if op == "refile":
        if item["case"] not in ("scoped", "doc", "workflow"):
            raise Refusal("`case` must be one of scoped, doc, workflow")
        if (item["case"] == "scoped") != ("paths" in item):
            raise Refusal("The case `scoped` needs `paths`, and no other case takes them")
    if op == "entry" and bool(item.get("remove")) == bool(item.keys() & {"hook", "title"}):
        raise Refusal('`entry` needs a `hook` or a `title`, or else "remove": true')
    return {name: _field(name, value) for name, value in item.items()}


def _field(name: str, value: object) -> object:
    if name in _SWITCHES:
        if not isinstance(value, bool):
            raise Refusal(f"`{name}` must be true or false")
        return value
    if name in ("others", "paths"):
        if not isinstance(value, list) or not 0 < len(value) <= MOST_EDITS:
            raise Refusal(f"`{name}` must be a list of 1 to {MOST_EDITS} paths")
        return [parse_text(name, path) for path in value]
    text = parse_text(name, value)
    if not text.strip() and name != "new":
        raise Refusal(f"`{name}` is empty")
    return text


_FIELDS = {"new": "New text", "body": "Text", "description": "Description", "hook": "Index line", "when": "When"}


class Wording(NamedTuple):
    position: int
    field: str
    label: str
    text: str


def wordings(proposal: Proposal) -> list[Wording]:
    return [
        Wording(position, field, f"{label} for {edit.get('path', edit.get('name')).rpartition('/')[2]}", edit[field])
        for position, edit in enumerate(proposal.edits)
        for field, label in _FIELDS.items()
        if field in edit
    ]


def reworded(proposal: Proposal, wording: Wording, text: str) -> Proposal:
    """It keeps its bases, so it still never overwrites what was written since."""
    edits = [{**e, wording.field: text} if n == wording.position else e for n, e in enumerate(proposal.edits)]
    return proposal._replace(edits=parse_proposal({"title": proposal.title, "edits": edits}).edits)
