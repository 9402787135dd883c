"""The status table of an instruction file, checked against the repository."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.features.ledger.first_reads import Reading, read_order
    from memtend_engine.features.ledger.recover import (
        Standing,
        baseline_standing,
        distrusted,
        edited_recovery,
        find_baseline,
        proposal,
        recovery,
        retirement,
    )
    from memtend_engine.features.ledger.rows import (
        Doubt,
        LedgerRow,
        adding_verdict,
        confirming,
        ledger_rows,
        left_unchecked,
    )
else:
    __getattr__ = public_names(__name__)
