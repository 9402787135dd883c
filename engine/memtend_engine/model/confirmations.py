"""The sessions in which a hook confirmed a pattern or a memory."""

from collections.abc import Mapping
from typing import NamedTuple

from memtend_engine.text.words import fold


class Confirmations(NamedTuple):
    sessions: Mapping[str, Mapping[str, str]]
    """By `confirmation_key`: each session's id, and the day of its first confirmation."""


def confirmation_key(short_path: str, pattern: str = "") -> str:
    """A pattern is known by its words, so it keeps its count when lines shift, and loses it when reworded."""
    return f"{short_path}#{fold(pattern)}"
