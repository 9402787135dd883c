"""Recording a pattern as a candidate for the whole project."""

from memtend_engine.errors import Refusal
from memtend_engine.features.lifecycle.already_stated import says_all_of
from memtend_engine.features.lifecycle.holdings import Holding
from memtend_engine.features.lifecycle.shared_patterns import ENOUGH_AGENTS, ENOUGH_SESSIONS, Lesson, lesson_of
from memtend_engine.features.lifecycle.stages import set_note
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.agent_files import add_pattern, bullet_comments, find_pattern, nested_lines, remove_pattern
from memtend_engine.text.context import is_within_context
from memtend_engine.text.frontmatter import remove_field, set_field
from memtend_engine.text.patterns import Stage, candidate_line, is_note, under_lines
from memtend_engine.text.words import listed, quoted


def _set_impact(edits: Edits, entry: Holding, affects: bool) -> None:
    path, pattern = entry.document.path, entry.pattern
    if not entry.is_memory:
        set_note(edits, path, pattern.text, pattern.stage, "impact", "framework" if affects else "")
    elif affects or entry.document.header.get("impact") == "framework":
        text = edits.text(path)
        edits.write(
            path, set_field(text, "impact", "framework") if affects else remove_field(text, "impact"), keep_age=True
        )


def marking_impact(path: str, text: str, affects: bool) -> Intent:
    def edit(edits: Edits) -> None:
        lesson, entry = lesson_of(edits.snapshot, path, text)
        for each in [entry] if affects else lesson.entries:
            _set_impact(edits, each, affects)

    return Intent(
        f"Mark {quoted(text)} as {'' if affects else 'not '}affecting the framework", edit, kind="mark-impact"
    )


def promoting(path: str, text: str, *, under: str | None = None, move: bool = False, framework: bool = False) -> Intent:
    """The active bullets stay unless `move`, so that no agent loses the pattern while it waits."""

    def edit(edits: Edits) -> None:
        lesson, entry = lesson_of(edits.snapshot, path, text, under)
        if framework:
            _set_impact(edits, entry, True)
        if lesson.records:
            edits.note(f"It is a candidate already, at {lesson.records[0].place}.")
        else:
            _record(edits, lesson, entry)
            if not lesson.criteria and not framework:
                edits.note(
                    f"It meets no criterion yet: {len(lesson.agents)} of {ENOUGH_AGENTS} agents, "
                    f"{lesson.sessions} of {ENOUGH_SESSIONS} sessions."
                )
        if lesson.stated:
            edits.note(f"It is stated already, at {edits.short(lesson.stated.path)}:{lesson.stated.line}.")
        if move:
            _leave_active(edits, lesson, lesson.records[0] if lesson.records else entry)

    return Intent(f"{'Move to candidates' if move else 'Promote'} {quoted(text)}", edit, kind="promote")


def _record(edits: Edits, lesson: Lesson, entry: Holding) -> None:
    keeper = next((copy for copy in (entry, *lesson.copies) if not copy.is_memory), None)
    if keeper is None:
        raise Refusal(f"{entry.place} is in a store with no Promotion Candidates section; elevate it directly")
    sources = [entry.agent, *(agent for agent in lesson.agents if agent != entry.agent)]
    line = candidate_line(entry.pattern.text, sources, edits.snapshot.today)
    add_pattern(edits, keeper.document.path, Stage.CANDIDATE, [line, *under_lines(entry.pattern.under)])


def _leave_active(edits: Edits, lesson: Lesson, kept: Holding) -> None:
    """A copy goes only if the candidate line says all of it."""
    staying = []
    for copy in lesson.copies:
        path = copy.document.path
        is_kept_under = is_within_context(copy.pattern.under, kept.pattern.under)
        if copy.is_memory or not is_kept_under or not says_all_of(kept.pattern.text, copy.pattern.text):
            staying.append(copy.place)
            continue
        pattern = find_pattern(edits, path, copy.pattern.text, Stage.ACTIVE, under=copy.pattern.under)
        document = edits.document(path)
        own_comments = [c for c in bullet_comments(document, pattern) if not is_note(c)]
        if nested_lines(document, pattern) or own_comments:
            staying.append(copy.place)
        else:
            remove_pattern(edits, path, pattern)
    if staying:
        edits.note(f"Left active, since the candidate line does not say all of it: {listed(staying)}.")
