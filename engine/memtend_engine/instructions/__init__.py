"""Instruction files: what each harness loads, which file a new instruction goes to, and who owns a section."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.instructions.audience import Arrival, Gap, Row, coverage, gaps, harnesses_that_load
    from memtend_engine.instructions.load import Load, entry_costs, index_load, loads
    from memtend_engine.instructions.ownership import framework_lines, main_instructions, outline
    from memtend_engine.instructions.sections import (
        LoadedSection,
        cost_of_descriptions,
        prohibitions_in,
        start_sections,
        start_tokens,
    )
else:
    __getattr__ = public_names(__name__)
