"""One rule to a file, named after it."""

from memtend_engine.findings import Tag

TAGS = Tag.SLOW
