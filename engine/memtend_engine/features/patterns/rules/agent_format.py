from collections.abc import Iterator
from functools import partial

from memtend_engine.model import Document, Edits, Finding, Intent, Role, Rule, Severity, each_document
from memtend_engine.store.agent_files import add_section, bullet_comments, find_pattern, patterns_of
from memtend_engine.text.lines import replace_lines
from memtend_engine.text.patterns import HEADINGS, Pattern, Stage, archived_line, candidate_line, stage_sections
from memtend_engine.text.words import listed, quoted


def check(document: Document) -> Iterator[Finding]:
    present = stage_sections(document.sections)
    if missing := [stage for stage in HEADINGS if stage not in present]:
        names = listed([HEADINGS[stage] for stage in missing])
        fix = Intent(f"Add {names}", partial(_add_sections, path=document.path), safe=True)
        yield Finding(document.path, 1, names, f"lacks the section{'s' * (len(missing) > 1)} {names}", (fix,))
    for pattern in patterns_of(document):
        if faults := pattern.faults:
            fix = Intent("Rewrite it in the section's format", partial(_complete, path=document.path, old=pattern))
            message = f"{quoted(pattern.text)}, under {HEADINGS[pattern.stage]}, has {listed(faults)}"
            yield Finding(document.path, pattern.line, pattern.text, message, (fix,))


def _add_sections(edits: Edits, path: str) -> None:
    for stage in HEADINGS:
        add_section(edits, path, stage)


def _complete(edits: Edits, path: str, old: Pattern) -> None:
    """What is missing is guessed: this agent, today, no reason. A date in another form is kept beside ours."""
    pattern = find_pattern(edits, path, old.text, old.stage, near=old.line)
    document, fields = edits.document(path), dict(pattern.fields)
    is_archived = pattern.stage is Stage.ARCHIVED
    day, written = pattern.date or edits.snapshot.today, fields.pop("archived" if is_archived else "detected", "")
    if is_archived:
        line = archived_line(pattern.text, day, fields.pop("reason", "") or "not recorded")
    else:
        line = candidate_line(pattern.text, [fields.pop("source", "") or document.store.name], day)
    if written:
        dated = f"{'Archived' if is_archived else 'Detected'}: "
        line = line.replace(f"{dated}{day}", dated + (written if pattern.date else f"{day} ({written})"))
    rest = [f"| {name.capitalize()}: {value}" for name, value in fields.items() if name not in ("verified", "impact")]
    line = " ".join([line, *rest, *bullet_comments(document, pattern)])
    edits.write(path, replace_lines(document.text, pattern.line, pattern.text_end, [line]), keep_age=True)


RULE = Rule(
    "agent-format",
    Severity.WARNING,
    harm=20,
    summary="A per-agent file lacks a section, or has a malformed entry",
    why="Promotion and archiving rely on the three sections, and on each entry's source, date and reason.",
    check=each_document({Role.AGENT}, check),
)
