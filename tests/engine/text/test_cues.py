"""A cue saves time, and must never change what is found."""

import random

import pytest

from memtend_engine.text import dates, progress
from memtend_engine.text.cues import cue_offsets, cued_matches
from memtend_engine.text.progress import (
    TICKET,
    ticket_name,
    tickets_in,
)

PIECES = [
    *"# 1 42 123456 1234567 PR mr Issue ticket ABC ABCDEFGHIJ UTF abcdef1 9abcdef fa feat/ hotfix/ chore x".split(),
    *"2026 1999 05 28th september septiembre Mar de of 年 月 `".split(),
    *("pull request", "Branch `", "a1" * 20, "a" * 39, " " * 30, *" -" * 6, *"_./,\n"),
]


@pytest.fixture(scope="module")
def texts():
    chance = random.Random(3)
    return ["".join(chance.choices(PIECES, k=chance.randint(1, 30))) for _ in range(2_000)]


def test_tickets_are_those_of_the_plain_patterns(texts):
    for text in texts:
        assert tickets_in(text) == list(dict.fromkeys(map(ticket_name, TICKET.finditer(text)))), text
    assert sum(map(bool, map(TICKET.search, texts))) > 20


def test_words_of_status_are_those_of_the_plain_pattern():
    chance = random.Random(4)
    words = "not yet built merged is still open next PLANNED todo needs a review in progress İ 進行中 , : .".split()
    for _ in range(2_000):
        text = " ".join(chance.choices(words, k=chance.randint(1, 40)))
        assert [m.span() for m in progress.open_words(text)] == [m.span() for m in progress._OPEN.finditer(text)], text


@pytest.mark.parametrize(
    "text",
    [
        "It is not\n  started.",
        "**TODO**",
        "awaiting review",
        "dennoch nicht erstellt",
        "ainda não existe",
        "功能未实现",
    ],
)
def test_a_file_with_open_words_is_not_passed_over(text):
    assert progress.open_words(" ".join(text.split()))
    assert progress.may_say_open(f"# Plan\n\n{text}\n")


def test_a_file_without_open_words_is_passed_over():
    assert not progress.may_say_open("Swipe to reopen the preview.")


def test_dates_are_those_of_the_plain_pattern(texts):
    pattern = dates._DATE
    for text in (*texts, "on 28th septiembre. de 2026, 2026-septiembre.-28 and 2026-01-02/2026-01-03"):
        cued = cued_matches(pattern, text, cue_offsets(text, dates._YEAR_CUES), dates._LONGEST)
        assert [match.span() for match in cued] == [match.span() for match in pattern.finditer(text)], text
