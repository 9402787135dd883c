"""Sentences that an agent tied to the code, and the record of what it has checked.

`standing.py` answers which files are `unchecked`, and the `pins_on` a sentence. A broken pin is a finding of
`evidence-changed`, whose `quote` is the sentence.
"""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.pins.standing import checking_of, count_pins
else:
    __getattr__ = public_names(__name__)
