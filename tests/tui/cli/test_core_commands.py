import json
import subprocess
import sys

import pytest

from support import INDEX, MEMORY

DEAD = "- [Gone](gone.md) — nothing there\n"


def test_the_exit_status_follows_the_worst_finding(store):
    assert "Nothing to mend" in store.run("audit").out
    store.append(INDEX, DEAD)
    assert "gone.md" in store.run(status=1).out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["audit", "missing"], "missing"),
        (["audti"], "Did you mean audit?"),
        (["audit", "--select", "not-indexd"], "Did you mean not-indexed?"),
        (["fix", "--unsafe"], "--select"),
        (["fix", "--id", "abc"], "abc"),
        (["delete", "nothing.md"], "nothing.md"),
        (["undo"], "Nothing to undo"),
    ],
)
def test_bad_usage_names_its_cause_and_writes_nothing(store, arguments, cause):
    before = store.contents()
    assert cause in store.run(*arguments, status=2).err
    assert store.contents() == before


@pytest.mark.parametrize("text", ["strict = 3", "stores = ['../..']", "colour = 1", "version = 2", "= ="])
def test_bad_settings_are_refused_by_name(store, text):
    store.write(".memtend.toml", text)
    assert ".memtend.toml" in store.run("audit", status=2).err


def test_every_format_carries_the_finding(store):
    store.append(INDEX, "- [Gone](a|b.md) — nothing there\n")
    [finding] = store.json("audit")["findings"]
    assert set(finding) >= {"id", "rule", "severity", "path", "line", "subject", "message", "related", "fixes", "group"}
    assert finding["quote"] == "[Gone](a|b.md) — nothing there"
    assert (finding["path"], finding["line"], finding["subject"]) == (INDEX, 4, "a|b.md")
    sarif = json.loads(store.run("audit", "--format", "sarif", status=1).out)
    assert [result["level"] for result in sarif["runs"][0]["results"]] == ["error"]
    assert r"a\|b.md" in store.run("audit", "--format", "markdown", status=1).out


def test_a_dry_run_prints_the_diff_alone(store):
    before = store.contents()
    assert "-- [frost-fans]" in store.run("delete", "frost-fans", "--dry-run").out
    assert store.contents() == before and store.json("log")["operations"] == []


def test_a_dismissal_ends_when_its_text_changes(store):
    store.append(INDEX, DEAD)
    store.run("dismiss", store.findings()[0].id)
    store.write(INDEX, "# Index\n" + store.read(INDEX))
    assert store.findings() == []
    store.write(INDEX, store.read(INDEX).replace("nothing there", "something new"))
    assert len(store.findings()) == 1


def test_a_memory_folder_as_path_shares_the_projects_history(store):
    before = store.contents()
    store.append(INDEX, store.read(INDEX).splitlines(keepends=True)[0])
    store.run("fix", MEMORY)
    assert store.contents() == before
    assert len(store.json("log")["operations"]) == 1


def test_a_file_that_links_out_is_written_only_on_request(store):
    outside = store.home / "elsewhere.md"
    outside.write_text("---\nname: far\ndescription: a: b\ntype: user\n---\nText.\n")
    (store.root / MEMORY / "far.md").symlink_to(outside)
    assert "Left out" in store.run("fix").out
    key = store.findings("frontmatter-invalid")[0].id
    assert "--follow-links" in store.run("fix", "--id", key, status=2).err
    assert '"a: b"' not in outside.read_text()
    store.run("fix", "--id", key, "--follow-links")
    assert '"a: b"' in outside.read_text()


def test_list_puts_the_best_match_first(store):
    store.memory("barn-keys", "Who holds the keys", "One hangs by the press.")
    assert [m["name"] for m in store.json("list", "--query", "press")["memories"]] == ["press-day", "barn-keys"]


def test_the_demo_has_work_and_overwrites_nothing(box):
    box.run("demo", "--write", "example")
    assert len({finding["rule"] for finding in box.json("audit", "example")["findings"]}) >= 8
    assert "example" in box.run("demo", "--write", "example", status=2).err


def test_file_names_are_utf8_in_any_locale(store, monkeypatch):
    store.memory("café", "Lunch orders close early", "Before eleven.")
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    assert b"Nothing to mend in 4 files" in subprocess.check_output([sys.executable, "-m", "memtend_tui", "audit"])


def test_an_audit_loads_no_heavy_library(store):
    code = "import sys; from memtend_tui.cli.main import main; main(['audit']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"textual", "rich", "networkx", "yaml"} & set(loaded)


def test_fix_says_what_it_left_and_how_to_go_on(store):
    store.memory("odd", "An odd one", indexed=False)
    assert "Left 1 finding whose fix needs a look" in store.run("fix").out
    assert "--choice needs --id" in store.run("fix", "--choice", 2, status=2).err


def test_the_index_is_not_a_memory_to_delete(store):
    assert "the index itself" in store.run("delete", ".claude/memory/MEMORY.md", status=2).err
