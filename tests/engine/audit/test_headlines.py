"""A row that is cut to fit stays true."""

from memtend_engine.audit.quotes import headline_within
from memtend_engine.audit.report import Group
from memtend_engine.findings import Finding


def test_a_short_headline_still_tells_namesakes_apart():
    finding = Finding("/p/MEMORY.md", 1, "", "lists old/shed/saws.md, but the file is new/barn/saws.md")
    assert headline_within(Group("key", (finding,)), 20) == "Lists saws.md, but the file is new/barn/saws.md"
