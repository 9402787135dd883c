"""The keys that the bottom row names for a row of the queue, the most useful first."""

from memtend_engine.audit import Group, has_tag
from memtend_engine.findings import Tag
from memtend_tui.views.triage.offer import Offer
from memtend_tui.views.triage.queue import Queue
from memtend_tui.widgets.screens import Hints


def hints_for(queue: Queue, group: Group | None, offer: Offer | None, *, is_ticked: bool, obstacle: str) -> Hints:
    if group is None and queue.query:
        return (("cancel", "clear the filter"), ("filter", "filter"), ("undo", "undo"))
    if group is None or offer is None:
        return (("view_index", "index"), ("template", "new memory"), ("stores", "stores"), ("undo", "undo"))
    can_apply = offer.choice is not None and not obstacle
    if group.first.is_from_agent:
        accept = [("apply", "accept"), ("edit", "edit first")] if can_apply else []
        keys = [("apply", "answer")] if group.first.is_question and not is_ticked else accept
        return (
            *keys,
            ("dismiss", "reject"),
            ("tick", "tick"),
            ("skip", "skip"),
            ("undo", "undo"),
            ("quit", "quit"),
        )
    return (
        *([("open", "sweep")] if offer.can_sweep else []),
        *([("reword", "reword")] if has_tag(group.first, Tag.ROOM) else []),
        *([("apply", "apply")] if can_apply else []),
        *([("next", "other fixes" if can_apply else "fixes")] if len(offer.choices) > can_apply else []),
        *([("habit", "accept habit")] if group.habit_of and not is_ticked else []),
        ("edit", "edit") if group.is_single else ("open", "open"),
        *([("cancel", "untick")] if is_ticked else [("back", "back")] if queue.opened else []),
        *(("skip", "skip"), ("dismiss", "dismiss"), ("undo", "undo"), ("apply_safe", "all safe")),
        *(("tick", "tick"), ("archive", "archive"), ("snooze", "snooze"), ("ask", "ask agent")),
        *(("filter", "filter"), ("quit", "quit")),
    )
