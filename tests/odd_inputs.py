"""Strategies for what other programs send and write: the right shape, with anything at all in any place."""

import os
from contextlib import contextmanager, suppress
from pathlib import Path

from hypothesis import strategies as st

from memtend_engine.errors import Refusal

# No absolute path is among them, so none leads out of the test's own folder.
ODD_WORDS = ["", " ", ".", "..", "~", "~nobody/a.md", "*", "**", "[", "{a,b}", "\0", "\n", "\ud800", "İ", "x" * 300]
ODD_NUMBERS = [0, -1, 1, 7, 0.5, 10**30, 1e300, float("inf"), float("nan")]
SCRAPS = [
    *"[]()`*#|>:-'\"\\@\t\n\r⭐İ\x1b\x85\u2028²",
    "---\n",
    "```\n",
    "<!--",
    "[[",
    "]]",
    "](",
    "../",
    "%00",
    "\n\n",
]
SCRAPS += ["9999-99-99", "0000-01-01", "9999-12-31", "9" * 5_000, "1e999", "\n## ", "\n- ", "\n|", "~/", "x" * 300]
SEEDS = int(os.environ.get("FUZZ_SEEDS", "4"))


def pieced(*pieces, most=12):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


def json_values(*words):
    texts = st.sampled_from([*words, *ODD_WORDS])
    scalars = texts | st.sampled_from([*ODD_NUMBERS, None, True, False])
    return scalars | st.lists(scalars, max_size=2) | st.dictionaries(texts, scalars, max_size=2)


@st.composite
def altered(draw, value, *words):
    """A JSON value in which one part, at any depth, is dropped or replaced."""
    if not isinstance(value, dict | list) or not value or not draw(st.sampled_from([*[True] * 9, False])):
        return draw(json_values(*words))
    copy = value.copy()
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    if draw(st.sampled_from([*[True] * 9, False])):
        copy[key] = draw(altered(value[key], *words))
    else:
        del copy[key]
    return copy


@contextmanager
def holding(path, content):
    """One example's file. The next example finds the project as it was."""
    file = Path(path)
    old = file.read_bytes() if file.exists() else None
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode(errors="replace"))
    try:
        yield
    finally:
        file.unlink(missing_ok=True) if old is None else file.write_bytes(old)


def audit_and_plan(box, rules):
    """A refusal is an answer. Any other exception fails the test."""
    with suppress(Refusal):
        report = box.workspace().audit(select=rules)
        for fix in (fix for finding in report.findings for fix in finding.fixes):
            with suppress(Refusal):
                fix.plan(report.snapshot)


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        lines, at = text.split("\n"), chance.randint(0, len(text))
        line = chance.randrange(len(lines))
        text = chance.choice(
            [
                text[:at] + chance.choice(SCRAPS) + text[at:],
                text[:at] + chance.choice(SCRAPS) + text[at + chance.randint(1, 12) :],
                "\n".join(lines[:line] + lines[line + 1 :]),
                "\n".join(lines[: line + 1] + lines[line:]),
                text[:at] if chance.random() < 0.3 else text.replace("\n", "\r\n"),
            ]
        )
    return text
