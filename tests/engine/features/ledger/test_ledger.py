from datetime import date

import pytest

from memtend_engine.reading.status_table import find_tables
from memtend_engine.text.dates import first_date
from support import INDEX, MEMORY

HEAD = "# Orchard\n\n## Status\n\n| Part | Date | Verdict |\n|---|---|---|\n"
DRIFTED = HEAD + "| Trellis | 2026-03-01 | Four wires |\n| Pump | 2026-04-02 | SHIP → `pump_v3.step` |\n\nThe end.\n"
BASELINE = f"{MEMORY}/recovery-baseline.md"


def rows(box):
    return box.json("ledger")["rows"]


@pytest.fixture
def drifted(store):
    store.write("CLAUDE.md", DRIFTED)
    store.commit()
    return store


@pytest.mark.parametrize(
    "text", ["2026-05-03", "2026/5/3", "20260503", "3.5.2026", "3rd May 2026", "May 3, 2026", "2026年5月3日"]
)
def test_date_spellings(text):
    assert first_date(f"on {text}.") == date(2026, 5, 3)


@pytest.mark.parametrize(
    "text",
    [
        "#### 📊 Project status\nVerdict | Area | Updated\n:--|--|--:\nDone | **Pump** | 3 May 2026\n",
        "# Progress\n| # | Date | Phase | Verdict |\n|-|-|-|-|\n| 1 | 2026-05-03 | Pump | Done |\n",
        "## STATUS\n### Now\n| A | B | C |\n|-|-|-|\n| Pump | 05/03/2026 | Done |\n| Fan | 05/30/2026 | No |\n",
    ],
)
def test_any_heading_level_and_column_order(text):
    [table] = find_tables(text)
    assert table.rows[0][1:4] == ("Pump", date(2026, 5, 3), "Done")


@pytest.mark.parametrize(
    "text",
    [
        "## Status codes\n| Code | Result |\n|-|-|\n| 200 | Fine |\n",
        "## Status\n| Status | Meaning |\n|-|-|\n| open | Not done |\n",
        f"```\n{DRIFTED}```\n",
        "## Releases\n| Version | Date |\n|-|-|\n| 1 | 2026-05-03 |\n",
    ],
)
def test_other_tables_are_no_ledger(text):
    assert list(find_tables(text)) == []


@pytest.mark.parametrize(
    ("verdict", "reason"),
    [
        ("Four wires at even spacing; see `plans/wire.md`", None),
        ("Runs on `Node.js` v20.1, calls `json.loads` and `/api/rows`", None),
        ("The `plans/first.md` draft was deleted", None),
        ("Drawn with `chart.js` on `feat/wire`, serving `/api/v1/`", None),
        ("Fixed the missing posts, and will ship from `plans/list.md`", "does not exist"),
        ("Quantities agreed with the supplier in parts.csv", "never committed"),
        ("Done: `wire.md`", "cites a path"),
        ("Quantities agreed with the supplier in `parts.csv`", "never committed"),
        ("Quantities agreed with the supplier in `out/list.csv`", "never committed"),
        ("Quantities agreed with the supplier in [the list](plans/list.md)", "does not exist"),
        ("Quantities agreed with the supplier in parts_v2.csv", "does not exist"),
    ],
)
def test_why_a_row_is_distrusted(store, verdict, reason):
    store.write("AGENTS.md", f"{HEAD}| Trellis | 2026-03-01 | {verdict} |\n")
    for name in ("plans/wire.md", "out/list.csv", ".gitignore"):
        store.write(name, "out/\n")
    store.commit()
    store.write("parts.csv", "wire\n")
    store.git("add", "parts.csv")
    [row] = rows(store)
    assert row["trusted"] == (reason is None) and [reason in said for said in row["reasons"]] == [True] * bool(reason)


def test_a_new_verdict_replaces_the_old_without_touching_it(drifted):
    drifted.run("ledger", "--add", "pump", "Cancelled | for\nnow")
    added = f"| pump | {date.today()} | Cancelled \\| for now |\n"
    assert drifted.read("CLAUDE.md") == DRIFTED.replace("\n\nThe end", f"\n{added}\nThe end")
    assert [row["trusted"] for row in rows(drifted)] == [True, False, True]
    assert drifted.findings("ledger-missing-artifact") == []


@pytest.mark.parametrize("title", ["Status\n======", "**STATUS**", "Status:", "## Статус"])
@pytest.mark.parametrize(
    "day", ["3/5/26", "03-May-26", "3 mai 2026", "3. Mai 2026", "3 de mayo de 2026", "2026-May-03"]
)
def test_other_titles_and_dates(title, day):
    [table] = find_tables(f"{title}\n\n| Part | When | State |\n|-|-|-|\n| Pump | {day} | Done |\n")
    assert table.rows[0].date == date(2026, 5, 3)


def test_rows_of_one_day_do_not_replace_each_other_without_a_subject_column(store):
    store.write("CLAUDE.md", "| Date | Verdict |\n|-|-|\n| 2026-03-01 | Pump: in `a/b.step` |\n| 2026-03-01 | Dug |\n")
    assert [(row["subject"], row["trusted"]) for row in rows(store)] == [("Pump", False), ("Dug", True)]
    store.run("ledger", "--add", "Pump", "Cancelled")
    assert f"| {date.today()} | Pump: Cancelled |" in store.read("CLAUDE.md")
    assert store.findings("ledger-missing-artifact") == []


def test_neither_a_future_date_nor_an_earlier_row_hides_a_later_verdict(store):
    store.write("CLAUDE.md", f"{HEAD}| Pump | 2099-03-01 | Ordered |\n| Pump | | Redrawn as `a/b.step` |\n")
    assert len(store.findings("ledger-missing-artifact")) == 1
    store.run("ledger", "--add", "Pump", "Cancelled")
    assert [row["trusted"] for row in rows(store)] == [False, False, True]


def test_a_ledger_can_be_started(store):
    assert "no STATUS table" in store.run("recover", status=2).err
    assert "needs a subject" in store.run("ledger", "--add", " ", "Done", status=2).err
    store.run("ledger", "--add", "Pump", "Ordered")
    assert [(row["path"], row["trusted"]) for row in rows(store)] == [("AGENTS.md", True)]


def test_refreshing_keeps_what_the_user_wrote_anywhere(drifted):
    drifted.run("recover")
    assert "Nothing to change" in drifted.run("recover").out
    drifted.write(
        BASELINE, drifted.read(BASELINE).replace("**Trust:**\n", "**Trust:**\n- The shed diary.\n") + "Ask.\n"
    )
    drifted.write("CLAUDE.md", DRIFTED.replace("Pump", "Well"))
    drifted.run("recover")
    drifted.run("recover")
    text = drifted.read(BASELINE)
    assert "Well" in text and "Pump" not in text and text.count("shed diary") == text.count("Ask.") == 1
    assert drifted.read(INDEX).count("READ FIRST") == 1


@pytest.mark.parametrize("addition", ["", "The well is dry.\n"])
def test_retiring_waits_for_a_true_ledger_and_discards_no_prose(drifted, addition):
    drifted.run("recover")
    drifted.append(BASELINE, addition)
    assert "still needed" in drifted.run("recover", "--retire", status=2).err
    drifted.run("ledger", "--add", "Pump", "Cancelled")
    assert "--retire" in drifted.run("recover").out
    drifted.run("recover", "--retire")
    left = drifted.contents().get(BASELINE, b"").decode()
    assert left.endswith(addition) and bool(left) == bool(addition) and "READ FIRST" not in drifted.read(INDEX)


def test_a_memory_that_the_user_pinned_takes_the_baseline_in(drifted):
    drifted.memory("start", "Start here", "Mind the bees.", star="⭐⭐ READ FIRST: ")
    drifted.run("recover")
    text = drifted.read(f"{MEMORY}/start.md")
    assert "Mind the bees." in text and "pump_v3.step" in text and BASELINE not in drifted.contents()


@pytest.mark.parametrize(("old", "new", "cause"), [(" v1:", " v9:", "newer"), ("<!-- /", "", "closing")])
def test_a_baseline_that_cannot_be_refreshed_safely_is_refused(drifted, old, new, cause):
    drifted.run("recover")
    drifted.write(BASELINE, drifted.read(BASELINE).replace(old, new))
    assert cause in drifted.run("recover", status=2).err


def test_recovery_without_git_or_a_store(box):
    box.write("CLAUDE.md", DRIFTED)
    box.run("recover")
    assert box.json("ledger")["baseline"] == BASELINE and box.read("CLAUDE.md") == DRIFTED


@pytest.mark.parametrize("has_folder", [True, False])
def test_an_ignored_artifact_may_be_absent_under_its_path_or_its_bare_name(store, has_folder):
    names = ("out/maps/soil_map.csv", "soil_map.csv", "rain_map.csv", "plans/soil_map.csv")
    lines = (f"| Part {n} | 2026-03-01 | Agreed with the surveyor in `{name}` |\n" for n, name in enumerate(names))
    store.write("CLAUDE.md", HEAD + "".join(lines))
    store.write(".gitignore", "out/\n")
    if has_folder:
        store.write("out/maps/other.csv", "")
    store.commit()
    assert {f.subject for f in store.findings("ledger-missing-artifact")} == set(names[2:])


def test_restating_a_verdict_leaves_a_longer_path_that_starts_alike(store):
    store.write("out/yield.csv", "pears,40\n" * 20)
    store.write("out/yield.csv.gz", "apples,7\n")
    verdict = "`out/yield.csv` agrees with `out/yield.csv.gz` on every row"
    store.write(
        "CLAUDE.md", f"## STATUS\n\n| Phase | Date | Verdict |\n|---|---|---|\n| Yield | 2020-01-05 | {verdict} |\n"
    )
    store.commit(days_ago=3)
    store.git("mv", "out/yield.csv", "out/crop.csv")
    store.commit()
    store.do(store.findings("ledger-missing-artifact")[0].fixes[0])
    assert "`out/crop.csv` agrees with `out/yield.csv.gz`" in store.read("CLAUDE.md")
