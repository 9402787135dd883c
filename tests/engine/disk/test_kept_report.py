"""The kept report is used when nothing has changed, and never changes a result."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, time

import pytest

from memtend_engine.audit.choices import dismissal
from memtend_engine.audit.kept_report import audit_to_print
from memtend_engine.audit.run import audit
from memtend_engine.workspace import Workspace
from memtend_tui.demo.write import write_demo
from support import DAY, INDEX, MEMORY

FANS = f"{MEMORY}/frost-fans.md"


def printed(report):
    def named(finding):
        fixes = [(fix.title, fix.safe) for fix in finding.fixes]
        return finding._replace(about=None, formerly=(), kin=(), fixes=fixes)

    return [*map(named, report.findings)], [*map(named, report.dismissed)], report.hidden_conventions


def agreed(snapshot, **options):
    kept = printed(audit_to_print(snapshot, **options))
    assert kept == printed(audit(snapshot, **options))
    return kept


@pytest.fixture
def demo(box):
    write_demo(str(box.root), str(box.home))
    return box


def test_another_process_runs_no_rule_on_an_unchanged_project(demo):
    script = (
        "import sys; from memtend_engine.audit.kept_report import audit_to_print;"
        "from memtend_engine.workspace import Workspace;"
        "report = audit_to_print(Workspace.open().scan());"
        "print('memtend_engine.features.hygiene.rules.secret' in sys.modules, [f.id for f in report.findings])"
    )
    cold, warm = (subprocess.check_output([sys.executable, "-c", script], text=True).split(" ", 1) for _ in range(2))
    assert (cold[0], warm[0], warm[1]) == ("True", "False", cold[1])


@pytest.mark.parametrize("options", [{}, {"strict": True}, {"strict": False, "count_hidden": True}])
def test_a_kept_report_is_the_report(demo, options):
    assert agreed(demo.snapshot(), **options) == agreed(demo.snapshot(), **options)


def test_no_rule_depends_on_the_time_of_day(demo):
    snapshot = demo.snapshot()
    early, late = (datetime.combine(snapshot.today, at).timestamp() for at in (time.min, time.max))
    assert printed(audit(replace(snapshot, now=early), strict=True)) == printed(
        audit(replace(snapshot, now=late), strict=True)
    )


def same_size_and_time(box):
    status = os.stat(box.path(INDEX))
    box.write(INDEX, box.read(INDEX).replace("(press-day.md)", "(press-dey.md)"))
    os.utime(box.path(INDEX), ns=(status.st_atime_ns, status.st_mtime_ns))


CHANGES = {
    "bytes alone": same_size_and_time,
    "a new file": lambda box: box.memory("loose", "In no index", indexed=False),
    "a link's target": lambda box: os.unlink(box.path("docs/map.txt")),
    "settings": lambda box: box.write(".memtend.toml", 'ignore = ["index-dead-link"]\n'),
    "a dismissal": lambda box: box.run("dismiss", box.findings("index-dead-link")[0].id),
    "a commit": lambda box: (box.git("mv", "src/pump.py", "src/motor.py"), box.commit()),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_noticed(store, change):
    store.write("docs/map.txt", "Rows\n")
    store.write("src/pump.py", "RATE = 3\n")
    store.append(FANS, "See [the map](../../docs/map.txt). The rate is set in `src/pump.py`.\n")
    store.append(INDEX, "- [Gone](gone.md) — nothing\n")
    store.commit(days_ago=2)
    before = agreed(store.snapshot())
    CHANGES[change](store)
    assert agreed(store.snapshot()) != before


def test_a_snooze_ends_and_a_memory_ages(store):
    store.memory("replant", "The north rows are being replanted", kind="project", indexed=False, days_ago=20)
    snapshot = store.snapshot()
    noon = datetime.combine(snapshot.today, time(12)).timestamp()
    snapshot = replace(snapshot, now=noon)
    store.workspace().apply(snapshot, dismissal(snapshot, store.findings("not-indexed"), days=0.01).plan(snapshot))
    rules = [[f.rule for f in agreed(replace(store.snapshot(), now=noon + later))[0]] for later in (0, 3600, 20 * DAY)]
    assert rules == [[], ["not-indexed"], ["not-indexed", "aged"]]


def test_damaged_and_unwritable_caches_change_nothing(demo):
    first = agreed(demo.snapshot())
    caches = [file for file in (demo.home / "cache").rglob("*") if file.is_file()]
    assert caches
    for file in caches:
        file.write_bytes(file.read_bytes()[:-5] + b"wrong")
    assert agreed(demo.snapshot()) == first
    shutil.rmtree(demo.home / "cache")
    (demo.home / "cache").write_text("A file in the folder's place")
    assert agreed(demo.snapshot()) == first


def test_evidence_that_is_not_plain_data_is_never_kept(store):
    audit_to_print(replace(Workspace.open().scan(evidence=False), gathered={object: object()}))
    assert not any(b"audit-" in file.read_bytes() for file in store.home.glob("cache/**/*.sqlite3"))
