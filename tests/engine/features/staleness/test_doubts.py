"""What git shows to be gone is a warning only where the sentence depends on it, and one commit is one cause."""

import pytest

from support import MEMORY

SCALE = "src/orchard/scale.py"
CODE = "def tare_all(): ...\ndef weigh_each_crate(): ...\nclass CrateLoad: ...\nLEAF_GREEN = 'olive'\n"


def lose(box, *commits):
    """Each of `commits` maps the files that it deletes to what they held."""
    for path, text in (pair for files in commits for pair in files.items()):
        box.write(path, text)
    box.commit(days_ago=9)
    for n, files in enumerate(commits):
        box.git("rm", "-q", *files)
        box.commit(days_ago=8 - n)


def found(box, rule, body):
    box.memory("note", "A note", body, kind="project")
    return box.findings(rule)


@pytest.mark.parametrize(
    ("body", "levels"),
    [
        ("Paint with `LEAF_GREEN`.", ["warning"]),
        ("`LEAF_GREEN = 'olive'` stands in scale.py.", ["warning"]),
        ("Pass a `CrateLoad<Pear>`.", ["warning"]),
        ("Call `rows()->weigh_each_crate(3)`.", ["warning"]),
        ("Do not skip `tare_all`.", ["warning"]),
        ("- `tare_all` step SCRAPPED — crates come weighed", []),
        ("- `CrateLoad`, `Tray` and `Bin` all eliminated", []),
    ],
)
def test_how_a_sentence_uses_a_lost_name(store, body, levels):
    lose(store, {SCALE: CODE})
    assert [f.severity for f in found(store, "stale-symbol", body)] == levels


@pytest.mark.parametrize(
    ("file", "code", "body", "level"),
    [
        ("last_pick.json", 'STATE = HERE / "last_pick.json"\n', "State is in `last_pick.json`.", "note"),
        ("last_pick.json", "# see last_pick.json\n", "State is in `last_pick.json`.", "warning"),
        ("last_pick.json", 'STATE = "very_last_pick.json"\n', "State is in `last_pick.json`.", "warning"),
        ("var/data.json", 'open("other/data.json")\n', "State is in `var/data.json`.", "warning"),
        ("var/data.json", 'open("var/data.json")\n', "State is in `var/data.json`.", "note"),
        ("tools/pick_rows.py", 'run("pick_rows.py")\n', "Run `tools/pick_rows.py`.", "warning"),
    ],
)
def test_a_deleted_file_that_may_be_made_at_run_time(store, file, code, body, level):
    store.write("src/picker.py", code)
    lose(store, {file: "1\n"})
    assert [f.severity for f in found(store, "stale-path", body)] == [level]


def test_what_one_commit_took_away_is_one_cause(store):
    store.write("src/keep.py", "")
    lose(store, {SCALE: CODE, "src/a_b.py": "a\n"}, {"src/dry.py": "def dry_all(): ...\n"})
    body = f"Use `tare_all`, `CrateLoad` and `dry_all` from `{SCALE}`, `src/a_b.py` and `src/dry.py`."
    for rule, alone in (("stale-symbol", "dry_all"), ("stale-path", "src/dry.py")):
        causes = {f.subject: f.cause for f in found(store, rule, body)}
        assert alone in causes.pop(alone) and len(causes) == 2 and len(set(causes.values())) == 1


def test_a_task_that_went_to_another_runner(store):
    store.write("justfile", "prune:\n  echo\n")
    lose(store, {"Makefile": "prune:\n\techo\nspray:\n\techo\n"})
    said = {f.subject: f for f in found(store, "stale-command", "Run `make prune` and `make spray`.")}
    assert "now in justfile" in said["prune"].message and "`just prune`" in said["prune"].proof[-1]
    assert "justfile" not in said["spray"].message and said["spray"].path.endswith(f"{MEMORY}/note.md")
    store.do(said["prune"].fixes[0])
    assert "Run `just prune` and `make spray`." in store.read(f"{MEMORY}/note.md")
