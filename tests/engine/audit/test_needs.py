"""A rule gets the evidence that it declares, and no other."""

from memtend_engine.audit.registry import all_rules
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
        assert slow <= {need.name.replace("_", "") for need in rule.needs}, rule.name


def test_a_header_rule_does_not_ask_git(store):
    store.commit()
    workspace = store.workspace()
    assert workspace.audit(select=["frontmatter-missing"]).snapshot.evidence(Repository) is None
    assert workspace.audit(select=["stale-path"]).snapshot.evidence(Repository)
