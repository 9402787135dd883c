"""A stored dismissal makes every listing ask whether its own rows are dismissed."""

import pytest

from memtend_tui.demo.write import write_demo


@pytest.mark.parametrize("command", ["dupes", "sweep"])
def test_a_listing_is_the_same_after_something_else_is_dismissed(box, command):
    root = str(box.home / "ferryline")
    write_demo(root)
    before = box.run("-C", root, command).out
    findings = box.json("-C", root, "audit")["findings"]
    box.run("-C", root, "dismiss", next(f["id"] for f in findings if f["rule"] == "import-broken"))
    after = box.run("-C", root, command).out
    assert before and after == before
