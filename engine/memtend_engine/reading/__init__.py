"""Whether a file or a sentence speaks for today, and what it claims."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.reading.citations import cited_things
    from memtend_engine.reading.finished import lasting_lines, other_lines
else:
    __getattr__ = public_names(__name__)
