"""Findings that the user has put away. One JSON object to a line, so that undo can merge the file."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from memtend_engine.errors import require_version
from memtend_engine.memo import lazy
from memtend_engine.text.encoding import json_object
from memtend_engine.text.secrets import masked_data

FORMAT_VERSION = 1


class Dismissal(NamedTuple):
    """`about` is a digest of the text concerned. `until` ends a snooze."""

    id: str
    about: str
    until: float | None = None


@dataclass(frozen=True)
class Dismissals:
    path: str
    raw: bytes | None = None

    @lazy
    def by_id(self) -> dict[str, Dismissal]:
        found = {}
        for record in map(json_object, (self.raw or b"").splitlines()):
            require_version(record.get("version", FORMAT_VERSION), FORMAT_VERSION, self.path)
            key, about, until = record.get("id"), record.get("about"), record.get("until")
            if isinstance(key, str) and isinstance(about, str):
                found[key] = Dismissal(key, about, until if isinstance(until, int | float) else None)
        return found

    @lazy
    def by_about(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for dismissal in self.by_id.values():
            found.setdefault(dismissal.about, []).append(dismissal.id)
        return found

    def hides(self, key: str, about: str, now: float) -> bool:
        dismissal = self.by_id.get(key)
        return dismissal is not None and dismissal.about == about and (dismissal.until or now + 1) > now

    def changed(self, add: list[Dismissal], remove: list[str]) -> "Dismissals":
        gone = {*remove, *(dismissal.id for dismissal in add)}
        lines = (self.raw or b"").splitlines() or [json.dumps({"version": FORMAT_VERSION}).encode()]
        kept = [line for line in lines if str(json_object(line).get("id")) not in gone]
        added = [json.dumps(masked_data(dismissal._asdict())).encode() for dismissal in add]
        return Dismissals(self.path, b"\n".join([*kept, *added, b""]))
