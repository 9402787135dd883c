"""Archiving takes a memory out of the way, and restoring puts everything back."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtend_engine.errors import Refusal
from memtend_engine.features.links.rename import renaming
from memtend_engine.instructions.load import entry_cost, index_load, load_without
from memtend_engine.plans import Edits
from memtend_engine.store.archive import archiving, unarchiving
from memtend_engine.store.customs import is_put_away
from memtend_engine.store.resolving import edges
from support import INDEX, MEMORY

A, B, C, D = (f"- [{stem.upper()}]({stem}.md) — about {stem}\n" for stem in "abcd")
INDEXES = [
    A + B + C + D,
    f"# Index\n\n## One\n\n{A}{B}\n## Two\n\n{C}{D}\nThe end.\n",
    f"# Index\n\n{A}\n{B}\n{C}\n{D}",
    f"{A}  wrapped --> on\n  - a detail\n{B}{C}{D}".replace("[B", "[⭐ PREF: B"),
    "| File | Note |\n|---|---|\n" + "".join(f"| [{s}]({s}.md) | about {s} |\n" for s in "abcd"),
]
SHARED = [
    "- [A](a.md) / [B](b.md) / [C](c.md)\n" + D,
    D + "- **[TOP]** [A](a.md), [B](b.md); **[C](c.md)** — all about soil\n",
    f"# Index\n\n{A}- Soil: [B](b.md) — two · [C](c.md) — three\n  and more\n{D}",
    "- Mow high · [A](a.md) · [B](b.md)\n- [C](c.md) — three, [D](d.md) — four\n",
    "- [[a]] · [[b]]\n- [[c]] — unlike [[a]]\n- [[d]]\n",
    f"{A[:-1]}, unlike [the last](d.md)\n  ```\n  --\\> <!-- x -->\n  ```\n{B}{C}{D}",
]


def lay_out(box, index):
    shutil.rmtree(box.root / MEMORY, ignore_errors=True)
    box.write("src/press.py", "")
    for stem, cited in zip("abcd", "bcaa", strict=True):
        box.memory(stem, f"about {stem}", f"[[{cited.upper()}]] [x]({cited}.md) [y](../../src/press.py)", indexed=False)
    box.write(INDEX, index)


def at(box, stems, folder=MEMORY):
    return [box.path(f"{folder}/{stem}.md") for stem in stems]


@settings(max_examples=80)
@given(st.sampled_from(INDEXES), st.permutations("abcd"), st.integers(1, 4), st.booleans(), st.randoms())
def test_restoring_in_any_order_gives_back_every_byte(box, index, order, count, together, random):
    lay_out(box, index)
    edits, stems = Edits(box.snapshot()), order[:count]
    for group in [stems] if together else stems:
        archiving(at(box, group)).edit(edits)
    assert all(edge.target for edge in edges(edits.result()))
    assert not any(f"({stem}.md)" in edits.text(box.path(INDEX)) for stem in stems)
    for stem in random.sample(stems, count):
        unarchiving(at(box, stem, f"{MEMORY}/archive")).edit(edits)
    assert edits.text(box.path(INDEX)).split() == index.split()
    # A list that is emptied altogether no longer shows that its entries had blank lines between them.
    assert edits.plan("").changes == () or (index, count) == (INDEXES[2], 4)


@pytest.mark.parametrize(
    "index",
    [
        f"- [B](b.md) — two · [A](a.md) — one · [C](c.md)\n{D}",
        f"{A}  {B}{C}{D}",
        f"{B}  {A}{C}{D}",
        f"- [A](a.md) — unlike [B](b.md)\n{C}{D}",
        f"{A}{B}- [Again](a.md) — more\n{C}{D}",
        f"- Mow high. See [it](a.md).\n{B}{A}{C}{D}",
        B + C + D,
    ],
)
def test_an_entry_of_any_shape_comes_back(box, index):
    lay_out(box, index)
    before = box.contents()
    box.run("archive", "a")
    assert "(a.md)" not in box.read(INDEX) and box.findings("not-indexed") + box.findings("index-dead-link") == []
    box.run("archive", "--restore", f"{MEMORY}/archive/a.md")
    assert box.contents() == before


def test_the_stores_own_folder_is_used_and_a_subfolder_is_remembered(store):
    store.write(f"{MEMORY}/_old/roots.md", "Older.\n")
    path = store.memory("figs/roots", "Roots spread")
    before = store.contents()
    store.do(archiving([path]))
    assert is_put_away(store.snapshot().require(store.path(f"{MEMORY}/_old/roots-2.md")))
    store.do(unarchiving(at(store, ["roots-2"], f"{MEMORY}/_old")))
    assert store.contents() == before


def test_an_entry_follows_a_memory_whose_name_was_taken_meanwhile(store):
    store.run("archive", "press-day")
    store.memory("press-day", "A new one")
    store.run("archive", "--restore", f"{MEMORY}/archive/press-day.md")
    assert "(press-day-2.md) — The cider press" in store.read(INDEX) and "(press-day.md) — A new" in store.read(INDEX)


@pytest.mark.parametrize(
    "record", ['{"path": "../../x.md", "entries": [{"lines": [""]}]}', "{", '{"path": 1, "entries": [{}]}']
)
def test_a_bad_record_leads_nowhere_else(store, record):
    path = store.write(f"{MEMORY}/archive/wasps.md", f"<!-- memtend:archived v1 {record} -->\nTrap them.\n")
    store.do(unarchiving([path]))
    assert store.read(f"{MEMORY}/wasps.md") == "Trap them.\n" and "(wasps.md) — Trap them." in store.read(INDEX)


def test_what_cannot_be_archived_or_restored_is_refused(store):
    with pytest.raises(Refusal, match="not a single memory"):
        store.do(archiving([store.path(INDEX)]))
    with pytest.raises(Refusal, match="not in an archive"):
        store.do(unarchiving(at(store, ["press-day"])))


@pytest.mark.parametrize("index", [*INDEXES, f"{A[:-1]} · {B[2:]}{C}{D}"])
def test_the_meter_agrees_with_the_archive(box, index):
    lay_out(box, index)
    snapshot, [path] = box.snapshot(), at(box, "b")
    document = snapshot.require(box.path(INDEX))
    before, foreseen = index_load(document, snapshot.settings), load_without(snapshot, document, [path])
    after = index_load(archiving([path]).plan(snapshot).outcome[document.path], snapshot.settings)
    assert foreseen == after and entry_cost(snapshot, path) == (before.units - after.units, before.lines - after.lines)


def test_a_numbered_name_that_the_archive_has_just_given_out_is_taken(store):
    store.write(f"{MEMORY}/archive/plan.md", "The first plan.\n")
    store.memory("plan", "The second plan")
    store.memory("plan-2", "The third plan")
    store.do(archiving([store.path(f"{MEMORY}/{stem}.md") for stem in ("plan", "plan-2")]))
    assert len(list((store.root / MEMORY / "archive").iterdir())) == 3


@settings(max_examples=150)
@given(
    st.sampled_from(INDEXES[:2] + SHARED),
    st.lists(st.tuples(st.booleans(), st.sets(st.sampled_from("abcd"), min_size=1)), max_size=6),
    st.permutations("abcd"),
)
def test_archiving_renaming_and_restoring_in_any_order_give_what_renaming_alone_does(box, index, steps, order):
    lay_out(box, index)
    edits, only_renamed = Edits(box.snapshot()), Edits(box.snapshot())
    names, away = {stem: stem for stem in "abcd"}, set()

    def path(stem):
        return box.path(f"{MEMORY}/{'archive/' * (stem in away)}{names[stem]}.md")

    for renames, stems in steps:
        if renames:
            stem = min(stems)
            renaming(path(stem), f"{names[stem]}x").edit(edits)
            renaming(box.path(f"{MEMORY}/{names[stem]}.md"), f"{names[stem]}x").edit(only_renamed)
            names[stem] += "x"
        elif back := stems & away:
            unarchiving([*map(path, sorted(back))]).edit(edits)
            away -= back
        else:
            archiving([*map(path, sorted(stems))]).edit(edits)
            away |= stems
    for stem in order:
        if stem in away:
            unarchiving([path(stem)]).edit(edits)
    found, wanted = (e.text(box.path(INDEX)) for e in (edits, only_renamed))
    assert sorted(filter(None, found.split("\n"))) == sorted(filter(None, wanted.split("\n")))
    assert edits.result().documents.keys() == only_renamed.result().documents.keys()


TOKEN = "ghp_" + "Bv7Kq2Wm9Xs4Lt6Rd1Hn8Cz3Fy5Gp0Ja2Ue4"


@pytest.mark.parametrize(
    "index",
    [
        f"- The sprayer takes {TOKEN}\n{A}- So does the pump: {TOKEN}\n",
        f"- [A](a.md) — one · [B](b.md) — takes {TOKEN}\n",
        f"- The sprayer takes {TOKEN[:40]}\n{A}  - [B](b.md) — takes {TOKEN}\n",
    ],
)
def test_no_text_of_a_neighbour_is_copied(box, index):
    lay_out(box, index)
    box.run("archive", "a")
    assert TOKEN[4:16] not in box.read(f"{MEMORY}/archive/a.md") and "takes" not in box.read(f"{MEMORY}/archive/a.md")
    box.run("archive", "--restore", "a")
    assert box.read(INDEX) == index


@pytest.mark.parametrize("words", [f"use {TOKEN}", 'password: "wq4Zr8kd2Lp"', "pass=wq4Zr8kd2Lp"])
def test_an_entry_is_archived_only_once_its_secret_is_removed(box, words):
    lay_out(box, f"- [A](a.md) — {words}\n{B}")
    assert "Redact it first" in box.run("archive", "a", status=2).err
    box.run("fix", "--select", "secret", "--unsafe")
    box.run("archive", "a")
    assert not any(b"wq4Zr8" in raw or b"Bv7Kq2" in raw for raw in box.contents().values())
    box.run("archive", "--restore", "a")
    assert box.read(INDEX) == f"- [A](a.md) — {words}\n{B}".replace(TOKEN, "REDACTED").replace(
        "wq4Zr8kd2Lp", "REDACTED"
    )


@pytest.mark.parametrize("backwards", [False, True])
def test_version_1_markers_are_restored(box, backwards):
    stored = Path(__file__).parent / "stored"
    shutil.copytree(stored / "archived-1", box.root / MEMORY)
    box.run("rename", "gates", "stiles")
    for file in sorted((box.root / MEMORY / "archive").iterdir(), reverse=backwards):
        box.run("archive", "--restore", file)
    assert box.read(INDEX) == (stored / "index-before-1.txt").read_text().replace("gates.md", "stiles.md")
    assert not any(b"memtend:archived" in raw for raw in box.contents().values())


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_name_given_in_the_archive_is_kept(store, by_hand):
    store.run("archive", "press-day")
    name, old = "cider" if by_hand else "press-day-2", store.root / MEMORY / "archive/press-day.md"
    if by_hand:
        old.rename(old.with_stem(name))
    else:
        store.run("rename", old, name)
    store.run("archive", "--restore", old.with_stem(name))
    assert f"({name}.md) — The cider press" in store.read(INDEX) and store.findings("index-dead-link") == []


def test_an_entry_in_another_stores_index_goes_and_comes_back(box):
    index = ".claude/agent-memory/scout/MEMORY.md"
    pump = box.memory("pump", "The pump leaks", folder=".claude/agent-memory/fitter")
    box.memory("gate", "The gate sticks", folder=".claude/agent-memory/scout")
    box.write(index, "- [Their pump](../fitter/pump.md) — it drips\n" + (rest := box.read(index)))
    before = box.contents()
    box.run("archive", pump)
    assert box.read(index) == rest
    box.run("archive", "--restore", ".claude/agent-memory/fitter/archive/pump.md")
    assert box.contents() == before
