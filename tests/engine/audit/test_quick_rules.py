from memtend_engine.audit.registry import KNOWN_SLOW, rule_named


def test_a_quick_audit_passes_over_only_slow_rules():
    assert [name for name in sorted(KNOWN_SLOW) if not rule_named(name).slow] == []
