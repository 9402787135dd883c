"""Seeded damage to the example workspace: every rule and fix must cope, and undo must restore every byte."""

import random
from contextlib import suppress

import pytest

from memtend_engine.audit.run import audit
from memtend_engine.errors import Refusal
from memtend_tui.demo.write import write_demo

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
READERS = (["list"], ["graph"], ["dupes"], ["patterns"], ["sections"], ["ledger"], ["context"], ["changes"], ["audit"])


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


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_workspace_is_audited_mended_and_restored(box, seed):
    chance = random.Random(seed)
    write_demo(str(box.root), str(box.home))
    for name, raw in sorted(box.contents().items()):
        if name.endswith(".md") and chance.random() < 0.7:
            box.write(name, damaged(raw.decode(), chance))
    before, snapshot = box.contents(), box.snapshot()
    findings = audit(snapshot, strict=True).findings
    assert findings
    for fix in (fix for finding in findings for fix in finding.fixes):
        with suppress(Refusal):
            fix.plan(snapshot)
    for command in READERS:
        assert box.run(*command, status=None).status in (0, 1)
    box.run("fix")
    box.run("undo", status=0 if box.contents() != before else 2)
    assert box.contents() == before
