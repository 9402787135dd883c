"""Seeded damage to the example workspace: every rule and fix must cope, and undo must restore every byte."""

import random
from contextlib import suppress

import pytest

from memtend_engine.audit.run import audit
from memtend_engine.errors import Refusal
from memtend_engine.features.links.ties import ties_of
from memtend_tui.demo.write import write_demo
from odd_inputs import SEEDS, damaged

READERS = (["list"], ["graph"], ["dupes"], ["patterns"], ["sections"], ["ledger"], ["context"], ["changes"], ["audit"])


@pytest.mark.parametrize("seed", range(SEEDS))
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


@pytest.mark.parametrize("seed", range(SEEDS * 2))
def test_ties_join_two_memories_that_are_there_by_a_file_that_is(box, seed):
    chance, code = random.Random(seed), ["src/stir.py", "src/vat.py", "a b/größe.py"]
    spellings = ["`{}`", "`./{}`", "`{}:4`", "[it](../../{})", "`{}`, `src/`", "`gone/{}x`", "`../{}`"]
    for name in code:
        box.write(name, "")
    for n in range(chance.randint(2, 14)):
        cited = " and ".join(chance.choice(spellings).format(name) for name in chance.sample(code, 2))
        path = box.memory(f"{chance.choice(['yeast', 'cork'])}-{n}", f"Vat {n}", f"See {cited}.")
        box.write(path, damaged(box.read(path), chance) if chance.random() < 0.5 else box.read(path))
    snapshot = box.snapshot()
    ties = ties_of(snapshot)
    assert len({(frozenset(tie[:2]), tie.about) for tie in ties}) == len(ties)
    for tie in ties:
        assert tie.a != tie.b and snapshot.find(tie.a) and snapshot.find(tie.b) and 0 < tie.weight <= 1
        if tie.kind == "code":
            assert tie.about in map(box.path, code)
            assert all(tie.about.rpartition("/")[2] in box.read(path) for path in tie[:2])
    for around in ([], [path], [code[0]]):
        for form in ("text", "dot", "mermaid"):
            box.run("graph", *around, "--format", form, status=None)
    assert len(box.json("graph")["ties"]) == len(ties)
