"""Exit levels, baselines, SARIF, and the choice of fixes from a script."""

import json
import os

import pytest

from support import INDEX, MEMORY

DEAD = "- [Gone](gone.md) — nothing there\n"


@pytest.mark.parametrize(("level", "status"), [("error", 0), ("warning", 1), ("never", 0)])
def test_fail_on(store, level, status):
    store.memory("ladders", "Ladders hang in the barn", indexed=False)
    assert "ladders.md" in store.run("audit", "--fail-on", level, status=status).out


def test_a_baseline_holds_while_lines_shift_and_lets_new_findings_through(store):
    store.append(INDEX, DEAD)
    store.run("audit", "--write-baseline", "known.json")
    assert json.loads(store.read("known.json"))["version"] == 1
    store.write(INDEX, "# Index\n\n" + store.read(INDEX))
    assert "Nothing new" in store.run("audit", "--baseline", "known.json").out
    store.append(INDEX, "- [Lost](lost.md) — nor here\n")
    assert [f["subject"] for f in store.json("audit", "--baseline", "known.json")["findings"]] == ["lost.md"]


def test_a_finding_that_has_grown_worse_is_new(store):
    store.append(INDEX, DEAD)
    store.run("audit", "--write-baseline", "known.json")
    known = json.loads(store.read("known.json"))
    known["baseline"][0]["level"] = "note"
    store.write("known.json", json.dumps(known))
    store.run("audit", "--baseline", "known.json", status=1)


@pytest.mark.parametrize("text", ["# Notes\n", '{"version": 1}', '{"version": 9, "baseline": []}', "[]"])
@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_a_file_that_is_no_baseline_is_named_and_kept(store, flag, text):
    store.write("known.json", text)
    assert "known.json" in store.run("audit", flag, "known.json", status=2).err
    assert store.read("known.json") == text


@pytest.mark.parametrize(
    ("flag", "path"),
    [("--baseline", "none.json"), ("--write-baseline", "no/folder.json"), ("--write-baseline", MEMORY)],
)
def test_a_baseline_that_cannot_be_reached(store, flag, path):
    assert path in store.run("audit", flag, path, status=2).err


def test_sarif_names_a_file_as_git_does(store, monkeypatch):
    store.write("docs/my index.md", store.read(INDEX) + DEAD)
    os.remove(store.path(INDEX))
    os.symlink("../../docs/my index.md", store.path(INDEX))
    store.commit()
    monkeypatch.chdir(store.path("docs"))
    [run] = json.loads(store.run("audit", "--select", "index-dead-link", "--format", "sarif", status=1).out)["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "docs/my%20index.md"
    assert place["region"] == {"startLine": 4, "startColumn": 10, "endLine": 4, "endColumn": 17}
    assert run["tool"]["driver"]["rules"][0]["help"]["text"]
    assert (
        run["results"][0]["partialFingerprints"]["primaryLocationLineHash"] == store.findings("index-dead-link")[0].id
    )


def test_one_clean_file_does_not_vouch_for_its_store(store):
    store.append(INDEX, DEAD)
    assert "frost-fans.md; no other file was checked" in store.run("audit", f"{MEMORY}/frost-fans.md").out


def test_a_kind_of_fix_is_applied_with_its_losses_first(store):
    store.memory("ladders", "Ladders hang in the barn", "The tall one is cracked.", indexed=False)
    store.append(INDEX, DEAD)
    out = store.run("fix", "--select", "not-indexed,index-dead-link", "--kind", "delete").out
    assert out.startswith("Removes") and "The tall one is cracked." in out.partition("---")[0]
    assert "Left 1 finding alone" in out and DEAD in store.read(INDEX)


def test_a_habit_is_accepted_listed_and_brought_back(store):
    for n in range(5):
        store.memory(f"row-{n}", f"Row {n}", kind="chore")
    key = store.findings("type-unknown")[0].id
    store.run("dismiss", "--habit", key)
    store.memory("later", "Written afterwards", kind="errand")
    assert store.findings("type-unknown") == [] and "later.md" in store.run("dismiss", "--list").out
    store.run("dismiss", "--restore", key)
    assert len(store.findings("type-unknown")) == 6
