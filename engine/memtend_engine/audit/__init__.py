"""Running the rules, and what is done with their findings."""

from typing import TYPE_CHECKING

from memtend_engine.plugins import public_names

if TYPE_CHECKING:
    from memtend_engine.audit.choices import (
        SNOOZE_DAYS,
        Choice,
        accepting_habit,
        archiving_selected,
        bringing_back,
        can_archive,
        choices_for,
        dismissal,
        fix_of_kind,
        left_alone,
        pushed_past_limit,
        recommended_fix,
        safe_fix,
        settling_pins,
        stale_at,
        stale_warnings,
        still_true,
    )
    from memtend_engine.audit.foresight import SMALL_STORE, draft_findings, evident_warnings, new_warnings, with_earlier
    from memtend_engine.audit.glance import Standing, achieved, at_a_glance, standing
    from memtend_engine.audit.periodic import SAVING_REPORT, AuditStep, agenda, report_text
    from memtend_engine.audit.quotes import (
        choice_in_brief,
        choice_title,
        column_of,
        further_proof,
        headline,
        headline_within,
        mentions,
        quote_of,
        totals,
    )
    from memtend_engine.audit.registry import all_rules, has_tag, require_known, rule_named, rule_names, tagged
    from memtend_engine.audit.report import Group, Report
    from memtend_engine.audit.run import why_it_ranks, without_settled
else:
    __getattr__ = public_names(__name__)
