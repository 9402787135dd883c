from collections.abc import Iterator
from functools import partial

from memtend_engine.findings import Finding, Rule, Severity, each_document
from memtend_engine.model import Document, Role
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.agent_files import add_section, bullet_comments, find_pattern, patterns_of
from memtend_engine.text.lines import replace_lines
from memtend_engine.text.patterns import HEADINGS, Pattern, Stage, archived_line, candidate_line, stage_sections
from memtend_engine.text.words import listed


def check(document: Document) -> Iterator[Finding]:
    path, present = document.path, stage_sections(document.sections)
    if missing := [stage for stage in HEADINGS if stage not in present]:
        names = listed([HEADINGS[stage] for stage in missing])
        fix = Intent(f"Add {names}", partial(_add_sections, path=path), safe=True, kind="add-sections")
        message = f"lacks the section{'s' * (len(missing) > 1)} {names}"
        cause = "Agents' files lack sections that promotion needs"
        # A file with none of them has its team's own headings.
        yield Finding(path, 1, names, message, (fix,), cause=cause, convention=not present)
    for pattern in patterns_of(document):
        if faults := pattern.faults:
            # It would fill in a source, a date or a reason that nobody gave, so it is only offered.
            edit = partial(_complete, path=path, old=pattern)
            yield Finding(
                path,
                pattern.line,
                pattern.text,
                f"has an entry under {HEADINGS[pattern.stage]} with {listed(faults)}",
                (Intent("Rewrite it in the section's format", edit, kind="reformat"),),
                cause=f"Entries under {HEADINGS[pattern.stage]} are not in that section's format",
                quote=pattern.text,
            )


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
    Severity.NOTE,
    harm=20,
    summary="A per-agent file lacks a section, or has a malformed entry",
    why="Promotion and archiving rely on the three sections, and on each entry's source, date and reason.",
    check=each_document({Role.AGENT}, check),
)
