"""Which fix each finding gets, and what a bulk fix leaves out."""

import pytest

from memtend_engine.audit import run
from memtend_engine.audit.choices import bringing_back, choices_for
from memtend_engine.findings import Finding, Former, Rule, Severity
from memtend_engine.plans import Intent
from memtend_engine.plans.edits import dismiss
from memtend_engine.text.words import digest
from support import INDEX, MEMORY


def fix(kind, **grade):
    return Intent(kind.title(), lambda _: None, kind=kind, **grade)


def finding(*fixes, path="/a.md"):
    return Finding(path, 1, "", "is odd", fixes)


@pytest.fixture
def audited(store, monkeypatch):
    """The report of a rule that gives just these findings."""

    def report(*findings, **options):
        rule = Rule("aged", Severity.NOTE, 1, "", "", lambda _: findings, **options)
        monkeypatch.setattr(run, "rule_named", lambda _: rule)
        return run.audit(store.snapshot(), select=["aged"])

    return report


def test_a_kind_is_found_wherever_it_stands():
    choices = choices_for([finding(fix("supersede"), fix("archive")), finding(fix("archive"), fix("delete"))])
    assert [(c.kind, {f.kind for _, f in c.fixes}, c.left) for c in choices] == [
        ("supersede", {"supersede"}, 1),
        ("archive", {"archive"}, 0),
        ("delete", {"delete"}, 1),
    ]


def test_a_group_never_picks_between_equals():
    [choice] = choices_for([finding(fix("repoint"), fix("repoint")), finding(fix("repoint"))])
    assert choice.left == 1


def test_the_recommended_choice_holds_only_recommended_fixes():
    best, rest = choices_for([finding(fix("repoint")), finding(fix("repoint", recommended=True))])
    assert (best.recommended, best.left, rest.recommended, rest.left) == (True, 1, False, 0)


def test_one_fix_at_most_is_recommended_and_it_leads(audited):
    [found] = audited(finding(fix("delete"), fix("move", recommended=True), fix("mask", recommended=True))).findings
    assert [(f.kind, f.recommended) for f in found.fixes] == [("move", True), ("delete", False), ("mask", False)]


def test_only_a_rule_that_reads_archives_reports_on_them(store, audited):
    old = finding(path=store.write(f"{MEMORY}/archive/cider.md", "The old press leaked.\n"))
    assert (len(audited(old).findings), len(audited(old, reads_archives=True).findings)) == (0, 1)


def test_a_dismissal_under_an_earlier_name_is_listed_and_can_be_ended(store, audited):
    path = store.path(f"{MEMORY}/frost-fans.md")
    renamed = finding(path=path)._replace(formerly=(Former("old-rule", path, "fans", "text"),))
    store.do(lambda edits: dismiss(edits, {digest("old-rule", edits.short(path), "fans", "3"): digest("text")}))
    report = audited(renamed)
    assert (len(report.findings), len(report.dismissed)) == (0, 1)
    store.do(bringing_back(report.snapshot, report.dismissed))
    assert len(audited(renamed).findings) == 1


@pytest.mark.parametrize(
    ("name", "limit", "addition"),
    [
        (INDEX, '"claude-code.index-lines" = 5', "- More.\n"),
        ("AGENTS.md", '"codex.bytes" = 40', "- Prune in winter.\n"),
    ],
)
def test_a_bulk_fix_stops_short_of_a_load_limit(store, name, limit, addition):
    store.write("AGENTS.md", "")
    store.write(".memtend.toml", f"[limits]\n{limit}\n")
    path = store.path(name)
    growing = Intent("Add", lambda edits: edits.write(path, edits.text(path) + addition))
    plan = store.do(store.workspace().bulk([(finding(path=path), growing)] * 4)).plan
    assert store.read(name).count(addition) == 2 and "past its load limit" in plan.notes[0]


def test_a_link_that_an_earlier_fix_mended_is_not_said_to_be_left_out(store):
    store.memory("ladders", "Ladders hang in the barn", "See [fans](frost-fan.md).\n\nAnd [these](frost-fan.md) too.")
    chosen = [(found, found.fixes[0]) for found in store.findings("link-broken")] * 2
    assert chosen and store.do(store.workspace().bulk(chosen)).plan.notes == ()
