"""What git shows to be gone is a warning only where the sentence depends on it, and one commit is one cause."""

import pytest

from memtend_engine.audit.choices import dismissal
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


@pytest.mark.parametrize(
    ("description", "opening", "is_sure"),
    [
        ("Where the weighing code is", "Checked on 2026-03-02.\n\n", True),
        ("Wave 3 of the weighing code", "", True),
        ("Wave 3 of the weighing code", "As of 2026-03-02.\n\n", False),
        ("Weighing, completed 2026-03-02", "", False),
        ("Where the weighing code is", "**Why:** ", False),
        ("Where the weighing code is", "**Why:** crates.\n**How to apply:** ", True),
    ],
)
def test_an_account_of_past_work_is_not_rewritten(store, description, opening, is_sure):
    store.write(SCALE, CODE)
    store.memory("note", description, f"{opening}The tare is in `{SCALE}`.", kind="project")
    store.commit(days_ago=9)
    store.git("mv", SCALE, "src/orchard/weights.py")
    store.commit()
    [finding] = store.findings("stale-path")
    assert (finding.severity == "warning", finding.fixes[0].recommended) == (is_sure, is_sure)


def test_a_memory_begun_after_a_deletion_may_mean_a_namesake(store):
    lose(store, {"src/orchard/crate_scale.py": CODE})
    found(store, "stale-path", "The tare is in `orchard/crate_scale.py`.")
    store.commit()
    assert [f.severity for f in store.findings("stale-path")] == ["note"]


@pytest.mark.parametrize("names", ["aa", "abcd"])
def test_what_was_dismissed_as_one_warning_stays_so_as_notes(store, names):
    lose(store, {f"src/orchard/{name}_scale.py": CODE + name for name in names})
    body = "\n".join(f"- Row {n} is in `src/orchard/{name}_scale.py`." for n, name in enumerate(names))
    [warning] = found(store, "stale-path", body)
    store.do(dismissal(store.snapshot(), [warning]))
    store.memory("note", "Weighing, completed 2026-03-02", body, kind="project")
    assert store.findings("stale-path") == []


def test_setting_the_environment_is_not_quoting_a_constant(store):
    store.write("src/limits.js", "const CRATE_LIMIT = 9;\n")
    store.commit()
    assert found(store, "stale-value", "It needs `CRATE_LIMIT = 0`.")
    assert found(store, "stale-value", "It needs `process.env.CRATE_LIMIT = 0`.") == []


def test_another_runner_is_not_written_into_an_account_of_the_past(store):
    store.write("justfile", "prune:\n  echo\n")
    lose(store, {"Makefile": "prune:\n\techo\n"})
    [finding] = found(store, "stale-command", "Run `make prune` daily.\n\nIn May, `make prune` was too slow.")
    store.do(finding.fixes[0])
    assert "Run `just prune` daily.\n\nIn May, `make prune` was" in store.read(f"{MEMORY}/note.md")
