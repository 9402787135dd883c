"""Running the rules, and what is done with their findings."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.audit.archiving import archiving_selected, can_archive
    from memtend_engine.audit.choices import (
        SNOOZE_DAYS,
        Choice,
        accepting_habit,
        bringing_back,
        choices_for,
        dismissal,
        fix_of_kind,
        left_alone,
        recommended_fix,
        safe_fix,
    )
    from memtend_engine.audit.confirming import stale_at, still_true
    from memtend_engine.audit.foresight import SMALL_STORE, draft_findings, evident_warnings, new_warnings
    from memtend_engine.audit.glance import at_a_glance
    from memtend_engine.audit.groups import Group
    from memtend_engine.audit.headlines import choice_title, further_proof, headline, leads_to_sweep, mentions, totals
    from memtend_engine.audit.limits import pushed_past_limit
    from memtend_engine.audit.periodic import SAVING_REPORT, AuditStep, agenda, report_text
    from memtend_engine.audit.quotes import column_of, quote_of
    from memtend_engine.audit.ranking import why_it_ranks
    from memtend_engine.audit.registry import all_rules, has_tag, require_known, rule_named, rule_names
    from memtend_engine.audit.report import Report
    from memtend_engine.audit.run import with_earlier, without_settled
else:
    __getattr__ = public_names(__name__)
