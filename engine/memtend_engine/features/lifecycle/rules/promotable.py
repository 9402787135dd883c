from collections.abc import Iterator

from memtend_engine.features.lifecycle.holdings import agent_stores
from memtend_engine.findings import Finding, Need, Place, Rule, Severity, Tag
from memtend_engine.harnesses.names import RULES_FOLDER
from memtend_engine.model import Snapshot
from memtend_engine.text.words import listed, quoted, slug


def check(snapshot: Snapshot) -> Iterator[Finding]:
    if not agent_stores(snapshot):
        return
    from memtend_engine.features.lifecycle.promotion import Destination, elevating, promoting
    from memtend_engine.features.lifecycle.shared_patterns import lessons

    for lesson in lessons(snapshot):
        if not lesson.is_promotable:
            continue
        lead, *others = lesson.copies
        path, text = lead.document.path, lesson.text
        rule = slug(lead.pattern.category) or "shared-patterns"
        elevate = elevating(path, text, Destination(rule, is_rule=True), under=lesson.under)
        fixes = [elevate.titled(f"Elevate it into {RULES_FOLDER}/{rule}.md")]
        if not all(copy.is_memory for copy in lesson.copies):
            fixes.insert(0, promoting(path, text, under=lesson.under))
        yield Finding(
            path,
            lead.pattern.line,
            text,
            f"{quoted(text)} is {lesson.grounds}, so it could be a rule for all",
            tuple(fixes),
            tuple(Place(copy.document.path, copy.pattern.line) for copy in others),
            about=text,
            quote=text,
            proof=(f"It is at {listed([copy.place for copy in lesson.copies], 5)}.",),
            weight=len(lesson.agents) / 10,
            view="lifecycle",
        )


RULE = Rule(
    "promotable",
    Severity.NOTE,
    harm=40,
    summary="A pattern qualifies for promotion",
    why="A lesson that several agents keep, or that has held for long, belongs where every agent reads it, once.",
    check=check,
    needs=(Need.CONFIRMATIONS,),
    tags=Tag.SLOW,
)
