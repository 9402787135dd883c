"""The questions that come before a step in a pattern's life. Each ends in one reviewed plan."""

from memtend_engine import Refusal
from memtend_engine.features.lifecycle import (
    Destination,
    Holding,
    Lesson,
    annotating,
    archiving_entries,
    capturing,
    categories,
    destinations,
    elevating,
    gist,
    new_agent,
    restoring,
    retiring_copies,
)
from memtend_engine.model import Document, Role
from memtend_engine.store import REASONS, patterns_of
from memtend_engine.text import Basis, Owner, counted, quoted, slug
from memtend_tui.session.session import Session
from memtend_tui.views.lifecycle.rows import SectionRow

_OTHER = "\0"
_REASON_HINTS = ("a code change made it obsolete", "a newer pattern says otherwise", "it no longer applies")


async def _choose_or_type(shell: Session, title: str, choices: list[tuple[str, str]], other: str) -> str | None:
    answer = await shell.choose(title, [*choices, (f"{other}…", _OTHER)])
    return await shell.ask_text(other) if answer == _OTHER else answer


async def _category(shell: Session, document: Document) -> str | None:
    known = [(name, name) for name in categories(document)]
    return await _choose_or_type(shell, "Under which category?", [*known, ("No category", "")], "A new category")


async def add_agent(shell: Session) -> None:
    name = await shell.ask_text("The new agent's name", placeholder="such as qa")
    if name is not None and (persona := await shell.ask_text("Its persona", placeholder="optional")) is not None:
        await shell.review(new_agent(name, persona))


async def capture(shell: Session) -> None:
    snapshot = shell.snapshot
    agents = [
        (f"{document.store.name}\t{counted(len(patterns_of(document)), 'entry')}", document.path)
        for document in snapshot.with_role(Role.AGENT)
    ]
    path = await shell.choose("Capture a pattern for", [*agents, ("A new agent…", _OTHER)]) if agents else _OTHER
    if path == _OTHER:
        await add_agent(shell)
        return
    if path is None:
        return
    memories = sorted(snapshot.with_role(Role.MEMORY), key=lambda memory: -memory.mtime)
    sources = [("Type it…", ""), *((f"{memory.stem}\t{gist(memory)}", gist(memory)) for memory in memories)]
    start = await shell.choose("By hand, or from a memory", sources) if memories else ""
    if start is None or (text := await shell.ask_text("The pattern, in one line", start)) is None:
        return
    if (category := await _category(shell, snapshot.require(path))) is not None:
        await shell.review(capturing(path, text, category))


async def elevate(shell: Session, lesson: Lesson) -> None:
    path, text = lesson.lead.document.path, lesson.text
    if lesson.archived:
        raise Refusal("It is archived. X restores it.")
    if stated := lesson.stated:
        message = f"{shell.snapshot.project.short(stated.path)}:{stated.line} says {quoted(stated.text)}."
        ways = [*([("Retire the agents' copies", True)] if lesson.copies else []), ("Choose a place even so", False)]
        retire = await shell.choose("It is there already", ways, message)
        if retire:
            await shell.review(retiring_copies(path, text, lesson.under))
        if retire is not False:
            return
    places = [(f"{to.name}\t{'rule' if to.is_rule else 'section'}", to) for to in destinations(shell.snapshot)]
    new_rule = Destination("", is_rule=True)
    to = await shell.choose(f"Elevate {quoted(text)} into", [*places, ("A new rule…\tin .claude/rules", new_rule)])
    if to == new_rule:
        name = await shell.ask_text("The rule's name", slug(lesson.lead.pattern.category))
        to = None if name is None else Destination(name, is_rule=True)
    if to is None:
        return
    fates = [("Keep them", False), ("Retire them\tinto each agent's archive", True)]
    copies = counted(len(lesson.copies), "copy")
    retire = await shell.choose(f"The agents have {copies}", fates) if lesson.copies else False
    if retire is not None:
        await shell.review(elevating(path, text, to, under=lesson.under, retire=retire))


async def archive(shell: Session, entries: tuple[Holding, ...]) -> None:
    if len(entries) > 1:
        each = [(f"{entry.place}\t{entry.pattern.text}", (entry,)) for entry in entries]
        entries = await shell.choose("Archive which?", [(f"All {len(entries)}", entries), *each]) or ()
    if entries:
        reasons = [(f"{reason}\t{hint}", reason) for reason, hint in zip(REASONS, _REASON_HINTS, strict=True)]
        reason = await _choose_or_type(
            shell, f"Why archive {quoted(entries[0].pattern.text)}?", reasons, "My own words"
        )
        if reason is not None:
            await shell.review(archiving_entries(entries, reason))


async def restore(shell: Session, entry: Holding) -> None:
    category = "" if entry.is_memory or entry.pattern.under else await _category(shell, entry.document)
    if category is not None:
        await shell.review(restoring(entry, category))


async def annotate(shell: Session, row: SectionRow) -> None:
    section = row.section
    if section.basis in (Basis.ANNOTATION, Basis.BLOCK):
        raise Refusal(f"“{section.heading}” has its {section.basis} already")
    owners = [
        ("The project\tyours to edit", Owner.PROJECT),
        ("The framework\tnever written from here", Owner.FRAMEWORK),
    ]
    if owner := section.owner or await shell.choose(f"Who owns “{section.heading}”?", owners):
        await shell.review(annotating(row.document.path, section.heading, owner))
