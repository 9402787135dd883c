"""One cause is one row, and a row quotes the words concerned."""

import pytest

from memtend_engine.audit.choices import bringing_back, dismissal
from memtend_engine.audit.quotes import column_of, quote_of
from memtend_engine.audit.report import grouped
from memtend_engine.audit.run import audit
from memtend_engine.findings import Finding, Severity
from support import MEMORY


def found(path, cause, severity=Severity.WARNING):
    return Finding(path, 1, "", "is odd", severity=severity, cause=cause, rule="stale-path", id=path)


def test_two_findings_with_one_cause_share_a_row_across_stores(store):
    paths = [store.path(f"{MEMORY}/frost-fans.md"), store.write("CLAUDE.md", "Rules.\n")]
    groups = grouped(store.snapshot(), [*(found(path, "plans/ moved") for path in paths), found("/other.md", None)])
    assert [(len(group.findings), group.problem) for group in groups] == [(2, "plans/ moved"), (1, "is odd")]


@pytest.mark.parametrize(
    ("count", "severity", "rows"),
    [(6, Severity.NOTE, 1), (4, Severity.NOTE, 4), (6, Severity.ERROR, 6), (6, Severity.WARNING, 6)],
)
def test_what_most_of_a_store_does_is_one_row_unless_it_is_an_error_or_disproved(store, count, severity, rows):
    paths = [store.memory(f"row-{n}", f"Row {n}") for n in range(count)]
    groups = grouped(store.snapshot(), [found(path, path, severity) for path in paths])
    assert len(groups) == rows and bool(groups[0].habit_of) == (rows == 1)


@pytest.mark.parametrize(
    ("body", "line", "subject", "quote", "column"),
    [
        ("Pick early. Then run `sort.py` on\nthe bins. Wash up.", 8, "sort.py", "Then run `sort.py` on the bins.", 12),
        ("1. Oil the press.\n2. Rinse it.", 9, "", "Rinse it.", 0),
        ("Anything.", 1, "", "About bins", 0),
        ("Anything.", 99, "", "About bins", 0),
    ],
)
def test_the_quote_is_the_sentence_concerned(store, body, line, subject, quote, column):
    finding = Finding(store.memory("bins", "About bins", body), line, subject, "")
    assert (quote_of(store.snapshot(), finding), column_of(store.snapshot(), finding)) == (quote, column)


def test_a_long_quote_keeps_its_subject_and_never_a_secret(store):
    token = "ghp" + "_" + "Zr8Lk2Vx9Kc4Mw8Tb3Zn6Hf1Gs5Jp0Ya2UeE"
    path = store.memory("bins", "About bins", f"{'word ' * 300}use {token} with sort.py {'word ' * 300}")
    quote = quote_of(store.snapshot(), Finding(path, 8, "sort.py", ""))
    assert "sort.py" in quote and token[8:20] not in quote and len(quote) <= 600


@pytest.mark.parametrize(
    ("count", "severity", "rows"),
    [(3, Severity.WARNING, [3, 2]), (2, Severity.WARNING, [1, 1, 2]), (3, Severity.ERROR, [1, 1, 1, 2])],
)
def test_many_causes_within_one_file_share_a_row(store, count, severity, rows):
    path, other = store.memory("bins", "About bins"), store.memory("vats", "About vats")
    own = [found(path, f"bin {n} is gone", severity) for n in range(count)]
    shared = [found(place, "plans/ moved", severity) for place in (path, other)]
    assert [len(group.findings) for group in grouped(store.snapshot(), [*own, *shared])] == rows


def dismiss_all(box, rule):
    report = audit(box.snapshot(), select=[rule])
    box.do(dismissal(report.snapshot, report.findings, rows=report.groups))


@pytest.mark.parametrize(
    ("rule", "body"), [("link-unwritten", "See [[grafting-wax]]."), ("duplicate", "Quinces keep longest in dry straw.")]
)
def test_a_dismissed_row_stays_dismissed_when_a_file_joins_it(box, rule, body):
    for name in ("cellar", "loft", "shed"):
        box.memory(name, "Quinces keep in straw", body)
    dismiss_all(box, rule)
    box.memory("barn", "Quinces keep in straw", body)
    report = audit(box.snapshot(), select=[rule])
    assert report.findings == ()
    box.do(bringing_back(report.snapshot, report.dismissed))
    assert len(box.findings(rule)) == len(report.dismissed) > 3


def test_a_new_warning_does_not_join_a_dismissed_row(store):
    for name in ("cellar", "loft"):
        store.memory(name, name, indexed=False)
    dismiss_all(store, "not-indexed")
    store.memory("barn", "Barn", indexed=False)
    assert [finding.subject for finding in store.findings("not-indexed")] == ["barn.md"]
