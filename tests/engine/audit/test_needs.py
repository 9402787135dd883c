"""A rule gets the evidence that it declares, and no other."""

from memtend_engine.audit.registry import all_rules
from memtend_engine.findings import Need
from memtend_engine.model import Snapshot
from memtend_engine.model.repository import Repository
from memtend_tui.demo.write import write_demo


def test_no_rule_asks_for_evidence_that_it_does_not_declare(box, monkeypatch):
    write_demo(str(box.root))
    workspace, asked, evidence = box.workspace(), set(), Snapshot.evidence
    whole = workspace.scan()
    monkeypatch.setattr(Snapshot, "evidence", lambda snapshot, kind: asked.add(kind) or evidence(snapshot, kind))
    for rule in all_rules():
        asked.clear()
        list(rule.check(whole.as_read.informed(whole.gathered, complete=True)))
        slow = {kind.__name__.upper() for kind in asked} - {"SURROUNDINGS", "SYMLINKS", "INSTALLEDSKILLS", "USAGE"}
        declared = (Need.REPOSITORY if need is Need.CITED_PATHS else need for need in rule.needs)
        assert slow <= {need.name.replace("_", "") for need in declared}, rule.name


def test_stale_paths_are_the_same_without_the_search_for_names(box):
    write_demo(str(box.root))
    whole, alone = box.workspace().audit(), box.workspace().audit(select=["stale-path"])
    expected = [(f.id, f.message, f.proof, f.severity) for f in whole.findings if f.rule == "stale-path"]
    assert expected
    assert [(f.id, f.message, f.proof, f.severity) for f in alone.findings] == expected
    assert whole.snapshot.evidence(Repository).symbols
    assert not alone.snapshot.evidence(Repository).symbols


def test_a_header_rule_does_not_ask_git(store):
    store.commit()
    workspace = store.workspace()
    assert workspace.audit(select=["frontmatter-missing"]).snapshot.evidence(Repository) is None
    assert workspace.audit(select=["stale-path"]).snapshot.evidence(Repository)
