"""Making a pattern project-wide: first as a candidate, then in CLAUDE.md or a file in .claude/rules/."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memtend_engine.errors import Refusal
from memtend_engine.features.lifecycle.holdings import Holding
from memtend_engine.features.lifecycle.shared_patterns import (
    ENOUGH_AGENTS,
    ENOUGH_SESSIONS,
    Lesson,
    existing_rules,
    lesson_of,
    says_all_of,
    says_it_there,
    stated_in_instructions,
    stated_with_context,
)
from memtend_engine.features.lifecycle.stages import archive_entry, set_note
from memtend_engine.harnesses.names import RULES_FOLDER
from memtend_engine.instructions.audience import instruction_store, project_instructions
from memtend_engine.instructions.ownership import (
    framework_lines,
    is_framework,
    main_instructions,
    outline,
    ownership,
    with_block_after,
)
from memtend_engine.memo import lazy_pattern
from memtend_engine.model import Document, Role, Snapshot, joined
from memtend_engine.plans import Edits, Intent
from memtend_engine.store.agent_files import add_pattern, bullet_comments, find_pattern, nested_lines, remove_pattern
from memtend_engine.store.projections import projected_lines
from memtend_engine.text.context import carried, is_within_context
from memtend_engine.text.frontmatter import remove_field, set_field
from memtend_engine.text.lines import append_block, replace_lines
from memtend_engine.text.links import find_links
from memtend_engine.text.ownership import OwnedSection, heading_key
from memtend_engine.text.patterns import (
    Pattern,
    Stage,
    as_entry_text,
    candidate_line,
    is_note,
    parse_patterns,
    under_lines,
    with_status,
)
from memtend_engine.text.words import counted, listed, quoted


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


_RULE_NAME = lazy_pattern(r"\w[\w.-]{0,99}(?:/\w[\w.-]{0,99})*")


class Destination(NamedTuple):
    """A section's heading, or a rule's name."""

    name: str
    is_rule: bool = False


def destinations(snapshot: Snapshot) -> list[Destination]:
    """The sections that may be written, then the rules that are not generated."""
    sections = [s.heading for d in main_instructions(snapshot) for s in outline(snapshot, d) if not is_framework(s)]
    folder = joined(snapshot.project.root, RULES_FOLDER)
    writable = [document for document in existing_rules(snapshot) if not projected_lines(document)]
    rules = [document.path[len(folder) + 1 :].removesuffix(".md") for document in writable]
    return [*map(Destination, dict.fromkeys(sections)), *(Destination(rule, True) for rule in rules)]


def _section_named(snapshot: Snapshot, title: str) -> tuple[Document, OwnedSection]:
    documents = sorted(main_instructions(snapshot), key=lambda d: d.path != project_instructions(snapshot))
    if not documents:
        raise Refusal("This project has no CLAUDE.md or AGENTS.md, so no section; elevate into a rule instead")
    for document in documents:
        named = [s for s in ownership(snapshot, document).sections if heading_key(s.heading) == heading_key(title)]
        if named:
            section = min(named, key=lambda section: (is_framework(section), section.level))
            if is_framework(section):
                raise Refusal(
                    f"“{section.heading}” in {snapshot.project.short(document.path)} is framework-owned "
                    f"({section.layer}), so the installer would overwrite it. Choose a project section, or a rule"
                )
            return document, section
    names = [f"“{choice.name}”" for choice in destinations(snapshot) if not choice.is_rule]
    others = f"The project's own are {listed(names, 12)}" if names else "Elevate into a rule instead"
    raise Refusal(f"{snapshot.project.short(documents[0].path)} has no section “{title}”. {others}")


def _add_to_section(edits: Edits, document: Document, section: OwnedSection, lines: list[str]) -> None:
    """In the section's own text, above its sub-headings, since those have subjects of their own."""
    later = [s.first_line - 1 for s in ownership(edits.snapshot, document).sections if s.line > section.line]
    managed = [n - 1 for n in framework_lines(edits.snapshot, document) if n > section.line]
    _add_after(edits, document, min([section.last_line, *later, *managed]), lines)


def _add_after(edits: Edits, document: Document, after: int, lines: list[str]) -> None:
    text = with_block_after(document, after, lines)
    if len(parse_patterns(text)) <= len(parse_patterns(document.text)):
        raise Refusal(f"{edits.short(document.path)} has a code fence that is never closed; close it first")
    edits.write(document.path, text)


def _rule_path(snapshot: Snapshot, name: str) -> str:
    stem = name.strip().removesuffix(".md")
    if not _RULE_NAME.fullmatch(stem):
        raise Refusal(f"“{name}” is not a rule's name: use letters, digits, dots and dashes, as in git-habits")
    return joined(snapshot.project.root, f"{RULES_FOLDER}/{stem}.md")


def _add_to_rule(edits: Edits, path: str, lines: list[str]) -> None:
    if not edits.exists(path):
        title = path.rpartition("/")[2].removesuffix(".md").replace("-", " ").replace("_", " ").capitalize()
        store = instruction_store(edits.snapshot)
        edits.create(path, append_block(f"# {title}\n", "\n".join(lines)), Role.INSTRUCTIONS, store)
        return
    document = edits.document(path)
    if projected_lines(document):
        raise Refusal(f"{edits.short(path)} is generated from a wiki page; add the pattern there, or to another rule")
    if "\npaths:" in document.text[: document.header.end]:
        edits.note(f"{edits.short(path)} loads only for the files that its `paths` names.")
    # Above its sections, which have subjects of their own.
    inner = [s.line - 1 for n, s in enumerate(document.sections) if n or s.level > 1]
    _add_after(edits, document, min(inner, default=len(document.lines)), lines)


def _writer(edits: Edits, to: Destination) -> tuple[str, Callable[[list[str]], None]]:
    """The place's name, and how to write there. A bad destination is refused before anything else."""
    if to.is_rule:
        path = _rule_path(edits.snapshot, to.name)
        return f"`{edits.short(path)}`", lambda lines: _add_to_rule(edits, path, lines)
    document, section = _section_named(edits.snapshot, to.name)
    return f"{document.file_name} ({section.heading})", lambda lines: _add_to_section(edits, document, section, lines)


def elevating(path: str, text: str, to: Destination, *, under: str | None = None, retire: bool = False) -> Intent:
    def edit(edits: Edits) -> None:
        lesson, entry = lesson_of(edits.snapshot, path, text, under)
        place, write = _writer(edits, to)
        statement, context = as_entry_text(text), entry.pattern.under or lesson.under
        nested = [] if entry.is_memory else nested_lines(entry.document, entry.pattern)
        similar = stated_in_instructions(edits.snapshot, text) or lesson.stated
        stated = stated_with_context(edits.snapshot, text, context)
        if stated:
            place, nested = f"`{edits.short(stated.path)}`", []
            edits.note(f"It is already at {edits.short(stated.path)}:{stated.line}: {quoted(stated.text)}.")
        else:
            is_headed_so = not to.is_rule and context.casefold() == to.name.casefold()
            write([f"- {as_entry_text(carried(text, '' if is_headed_so else context))}", *nested])
            if any(find_links("\n".join([statement, *nested]), [])):
                edits.note("Its links are copied as written; check that they hold from the new place.")
            if similar:
                edits.note(f"Compare {edits.short(similar.path)}:{similar.line}: {quoted(similar.text)}.")
            elif lesson.claimed:
                edits.note(f"Its Status says “{lesson.claimed}”, though no line there is in these words.")
        if not (stated and lesson.claimed):
            for record in lesson.records:
                _set_status(edits, record, f"Elevated to {place}")
        if retire:

            def is_said(copy: Pattern) -> bool:
                if stated:
                    return says_it_there(edits.snapshot, stated, copy.text, copy.under)
                return says_all_of(statement, copy.text) and is_within_context(copy.under, context)

            _retire(edits, lesson, is_said, nested, place)
        elif lesson.copies:
            edits.note(f"Still held by {counted(len(lesson.agents), 'agent')}, whose copies can be retired.")

    return Intent(f"Elevate {quoted(text)}", edit, kind="elevate")


def _set_status(edits: Edits, record: Holding, status: str) -> None:
    path = record.document.path
    number = find_pattern(edits, path, record.pattern.text, Stage.CANDIDATE, near=record.pattern.line).text_end
    document = edits.document(path)
    line = with_status(document.line(number), status)
    edits.write(path, replace_lines(document.text, number, number, [line]), keep_age=True)


def retiring_copies(path: str, text: str, under: str | None = None) -> Intent:
    def edit(edits: Edits) -> None:
        lesson, _ = lesson_of(edits.snapshot, path, text, under)
        if not lesson.stated:
            raise Refusal(f"No line of the instructions says {quoted(text)}; elevate it before retiring its copies")
        if not lesson.copies:
            raise Refusal(f"No agent has an active copy of {quoted(text)}")
        stated = lesson.stated
        home = edits.document(stated.path)
        nested = next((nested_lines(home, p) for p in parse_patterns(home.text) if p.line == stated.line), [])
        _retire(
            edits,
            lesson,
            lambda copy: says_it_there(edits.snapshot, stated, copy.text, copy.under),
            nested,
            f"`{edits.short(stated.path)}`",
        )

    return Intent(f"Retire the copies of {quoted(text)}", edit, kind="archive")


def _retire(
    edits: Edits, lesson: Lesson, is_said: Callable[[Pattern], bool], nested: Sequence[str], place: str
) -> None:
    """Copies are archived, not deleted; a bullet that says more than the instructions stays active."""
    staying = []
    for copy in lesson.copies:
        if copy.is_memory or (is_said(copy.pattern) and set(nested_lines(copy.document, copy.pattern)) <= set(nested)):
            archive_entry(edits, copy, f"elevated to {place}")
        else:
            staying.append(copy.place)
    if staying:
        edits.note(f"Left active, since the instructions do not say it all, with its heading: {listed(staying, 6)}.")
