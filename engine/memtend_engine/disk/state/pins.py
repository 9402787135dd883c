"""The stored pins, and digests of the sentences that an agent has checked."""

import math
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from memtend_engine.disk.state.files import StateFile, project_state
from memtend_engine.model import Project

FORMAT_VERSION = 1
_KINDS = ({"path", "quote"}, {"missing"}, {"absent"})


class Pin(NamedTuple):
    """Its texts are masked, and its paths are from the project's root."""

    path: str
    """Where the sentence stood. It is looked for there first."""
    sentence: str
    evidence: Mapping[str, str]
    time: float
    is_loose: bool = False
    """The quote lay in a comment or cut a word, so it may do so later too."""
    stamp: str = ""
    """The quoted file's times and size. While they stay, it need not be read."""


class Check(NamedTuple):
    time: float
    digests: str
    """One for each sentence, with spaces between."""


class Stored(NamedTuple):
    """Oldest first."""

    pins: tuple[Pin, ...] = ()
    checks: tuple[Check, ...] = ()


def pins_file(project: Project) -> StateFile:
    advice = "remove it, and ask your agent to check the memory again"
    return StateFile(os.path.join(project_state(project), "pins.json"), FORMAT_VERSION, advice)


def load_pins(project: Project) -> Stored:
    def parse(stored: dict[str, Any]) -> Stored:
        checks = (Check(_time(time), str(digests)) for time, digests in stored["checks"])
        return Stored(tuple(_pin(*fields) for fields in stored["pins"]), tuple(checks))

    return pins_file(project).load(parse) or Stored()


def _pin(path: str, sentence: str, evidence: dict[str, str], time: float, is_loose: bool, stamp: str) -> Pin:
    if evidence.keys() not in _KINDS or "\0" in "".join([path, sentence, stamp, *evidence.values()]):
        raise ValueError("not a pin")
    return Pin(path, sentence, evidence, _time(time), bool(is_loose), stamp)


def _time(stored: float) -> float:
    if not math.isfinite(stored):
        raise ValueError("not a time")
    return stored


def save_pins(project: Project, stored: Stored) -> None:
    pins_file(project).save(stored._asdict())
